"""Questions whose right intent is known, and the sheets that hold them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from faqbot.content.formats.rows import read_rows
from faqbot.content.keys import INTENT_KEYS
from faqbot.content.schema import Content, Intent
from faqbot.errors import FaqbotError, suggestion
from faqbot.text import detect_language

COLUMNS = {
    "text": ("text", *INTENT_KEYS["patterns"], "query", "sentence", "message"),
    "tag": (*INTENT_KEYS["tag"], "expected", "expected_tag", "label", "category"),
}


@dataclass(frozen=True)
class LabelledQuestion:
    text: str
    tag: str | None  # None is off topic
    language: str
    context: str = ""  # the one it is asked in
    other_tags: tuple[str, ...] = ()  # of intents that answer it as well


def question_for(intent: Intent, text: str) -> LabelledQuestion:
    """A follow-up is asked in the context that opens it."""
    tag = None if intent.fallback else intent.tag
    return LabelledQuestion(text, tag, intent.language, next(iter(intent.context_filter), ""))


def read_questions(file: Path, content: Content) -> list[LabelledQuestion]:
    if file.is_dir():
        raise FaqbotError("is a folder. Name a sheet with the columns text and tag.", file)
    tagged: dict[str, list[Intent]] = defaultdict(list)
    for intent in sorted(content.intents, key=lambda intent: bool(intent.context_filter)):
        tagged[intent.tag].append(intent)
    languages = list(dict.fromkeys(intent.language for intent in content.intents))
    questions = []
    for row in read_rows(file, COLUMNS, ("text", "tag")):
        text = row["text"]
        if not text:
            raise FaqbotError("this row has no text. Write one, or remove the row.", file, row.line)
        language = detect_language(text, languages) or next(iter(languages), "")
        if row["tag"]:
            written = [row["tag"]] if row["tag"] in tagged else row["tag"].split("|")
            tag, *others = (
                t if t in tagged else _tag_meant(t, tagged, file, row.line) for t in written
            )
            intents = tagged[tag]
            intent = next((i for i in intents if i.language == language), intents[0])
            questions.append(replace(question_for(intent, text), other_tags=tuple(others)))
        else:
            questions.append(LabelledQuestion(text, None, language))
    return questions


def _tag_meant(written: str, tagged: Mapping[str, list[Intent]], file: Path, line: int) -> str:
    """In another letter case; or the intent's first question, since a sheet's rows have no tags."""
    wanted = written.strip().casefold()
    alike = [tag for tag in tagged if tag.strip().casefold() == wanted] or [
        tag
        for tag, intents in tagged.items()
        if any(i.patterns and i.patterns[0].casefold() == wanted for i in intents)
    ]
    if len(alike) == 1:
        return alike[0]
    raise FaqbotError(
        f'the bot has no tag "{written[:80]}".{suggestion(written[:80], tagged)} '
        "Write one of its tags, or leave the cell blank for an off-topic question.",
        file,
        line,
    )
