"""Asks FAQ bots of many shapes, and notes each entry's features and whether it was right."""

import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from faqbot.bot import Bot
from faqbot.classify import Query, Ranking
from faqbot.content import Content, Intent
from faqbot.documents.squad import holds_answer
from faqbot.rank.ranker import classified
from faqbot.retrieve.confidence import Features
from faqbot.settings import Settings
from training.helpdesk_data import HelpDesk, HelpDeskQuestion, read_help_desks
from training.sources import nonsense, read_rows, strangers

FAQS = {"qa4faq-it": "it", "stackfaq-en": "en", "covid-en": "en", "university-am": "am"}
_STRANGERS_ASKED = 100
_SMALL_FAQ = 15


class Trial(NamedTuple):
    """One question, and its candidates of one kind."""

    source: str
    kind: str  # "answerable", "near" or "far"
    outcomes: list[tuple[Features, bool]]


@dataclass(frozen=True)
class Setting:
    source: str
    intents: Sequence[Intent]
    questions: Sequence[HelpDeskQuestion]
    handbook: str = ""


def entry_trials(data: Path, settings: Settings) -> list[Trial]:
    rng = random.Random(0)
    bots = [one for name in FAQS for one in _public_faq(data, name, rng)]
    bots += [one for desk in read_help_desks() for one in _help_desk(desk, rng)]
    return [trial for bot in bots for trial in _trials(bot, settings)]


def _public_faq(data: Path, name: str, rng: random.Random) -> Iterator[Setting]:
    """Whole; with a quarter missing; small; and taught half of its askers' wordings."""
    language, folder = FAQS[name], data / "faq" / name
    intents = [
        Intent(row["tag"], language, (row["question"],), (row["answer"],))
        for row in read_rows(folder / "faq.csv")
    ]
    asked = [
        HelpDeskQuestion("reworded", row["text"], row["tag"].split("|"), [])
        for row in read_rows(folder / "dev.csv")
    ]
    rng.shuffle(asked)

    def far(count: int) -> list[HelpDeskQuestion]:
        return [HelpDeskQuestion("far", t, [], []) for t in strangers(data, language, count, rng)]

    yield Setting(name, intents, asked + far(_STRANGERS_ASKED))
    yield Setting(name, rng.sample(intents, len(intents) * 3 // 4), asked)
    few = rng.sample(intents, _SMALL_FAQ)
    own = [one for one in asked if any(intent.tag in one.tags for intent in few)]
    yield Setting(name, few, own + asked[:20] + far(20))
    taught = [
        replace(i, patterns=(*i.patterns, *(q.text for q in asked[::2] if q.tags[0] == i.tag)))
        for i in rng.sample(intents, len(intents) * 7 // 8)
    ]
    yield Setting(name, taught, asked[1::2] + far(30))


def _help_desk(desk: HelpDesk, rng: random.Random) -> Iterator[Setting]:
    def with_patterns(counts: Sequence[int]) -> list[Intent]:
        return [replace(i, patterns=i.patterns[: rng.choice(counts)]) for i in desk.intents]

    def terse(intent: Intent) -> Intent:
        words = intent.responses[0].split()[: rng.randint(2, 7)]
        return replace(intent, responses=(" ".join(words),))

    asked = [one for one in desk.questions if one.kind != "long"]
    by_patterns = [one for one in asked if one.kind != "response"]
    setting = partial(Setting, "help desks")
    yield setting(with_patterns([1]), asked)
    yield setting(desk.intents, asked, desk.handbook)
    yield setting(with_patterns([1, 2, 3, 4]), asked, desk.handbook)
    yield setting([terse(one) for one in with_patterns([1, 3, 3, 5])], by_patterns)
    few = [rng.choice([i, terse(i)]) for i in rng.sample(with_patterns([1, 3, 4]), 6)]
    own = [one for one in by_patterns if any(intent.tag in one.tags for intent in few)]
    yield setting(few, own + rng.sample(by_patterns, 20) + _strange(asked, rng))
    for count in (1, 3):
        three = rng.sample(with_patterns([count]), 3)
        own = [one for one in asked if any(intent.tag in one.tags for intent in three)]
        yield setting(three, own + rng.sample(asked, 15) + _strange(asked, rng))
    title, *sections = re.split(r"\n+(?=## )", desk.handbook)
    for size in (len(sections), min(4, len(sections))):
        handbook = "\n\n".join([title, *rng.sample(sections, size)])
        spanned = [q._replace(spans=[s for s in q.spans if s in handbook]) for q in asked]
        yield setting([], [q for q in spanned if not q.tags or rng.random() < 0.3], handbook)


def _strange(asked: Sequence[HelpDeskQuestion], rng: random.Random) -> list[HelpDeskQuestion]:
    return [HelpDeskQuestion("far", nonsense(q.text, rng), [], []) for q in rng.sample(asked, 4)]


def _trials(setting: Setting, settings: Settings) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder:
        handbook = Path(folder, "documents", "handbook.md")
        handbook.parent.mkdir()
        handbook.write_text(setting.handbook, encoding="utf-8")
        content = Content(Path(folder), (*setting.intents,), (handbook,) * bool(setting.handbook))
        # Nothing is read here, so no reader is needed.
        ranker = Bot(
            content, settings.model_copy(update={"reader": "none"}), use_cache=False
        ).ranker
    if not ranker.entries:
        return
    language = ranker.entries.index.languages[0]
    tags = {intent.tag for intent in setting.intents}
    for question in setting.questions:
        query = Query(question.text, language)
        (ranking,) = ranker.classifier.rank([query]) if ranker.classifier else [Ranking([])]
        if ranking.is_exact or not ranker.parser.key(question.text, language):
            continue
        embed = partial(ranker.vector, query)
        passages = ranker.qa.retrieve(query.text, embed) if ranker.qa else []
        cover = max((one.cover for one in passages), default=0)
        proposals, _ = ranker.entries.propose(query.text, embed(), classified(ranking), cover)
        intents, sections = [], []
        for hit, _, features, _ in proposals:
            if hit.entry.section:
                sections.append((features, holds_answer(hit.entry.answer, question.spans)))
            elif not hit.entry.has_only_patterns or hit.entry.tag in question.tags:
                intents.append((features, hit.entry.tag in question.tags))
        unanswerable = "far" if question.kind == "far" else "near"
        for outcomes, is_there in ((intents, tags & {*question.tags}), (sections, question.spans)):
            if outcomes:
                yield Trial(setting.source, "answerable" if is_there else unanswerable, outcomes)
