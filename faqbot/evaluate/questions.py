"""Questions whose right intent is known, and the sheets that hold them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from faqbot.content.formats.rows import Row, read_rows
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
            intents = tagged.get(row["tag"]) or tagged[_tag_meant(row, list(tagged), file)]
            intent = next((i for i in intents if i.language == language), intents[0])
            questions.append(question_for(intent, text))
        else:
            questions.append(LabelledQuestion(text, None, language))
    return questions


def _tag_meant(row: Row, tags: Sequence[str], file: Path) -> str:
    alike = [tag for tag in tags if tag.strip().casefold() == row["tag"].casefold()]
    if len(alike) == 1:
        return alike[0]
    raise FaqbotError(
        f'the bot has no tag "{row["tag"][:80]}".{suggestion(row["tag"][:80], tags)} '
        "Write one of its tags, or leave the cell blank for an off-topic question.",
        file,
        row.line,
    )
