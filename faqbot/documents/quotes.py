"""What is shown to the asker: whole sentences around the answer, and where they stand."""

import re
import textwrap
from dataclasses import dataclass, replace

import numpy as np

from faqbot.conversation import QUOTE_PAYLOAD
from faqbot.documents.passages import LEAD_IN_MARKS, LONGEST_SENTENCE
from faqbot.documents.reader.spans import SpanPrediction
from faqbot.retrieve.overlap import Match
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.words import sentence_numbers
from faqbot.text import Pack
from faqbot.text.characters import QUESTION_MARKS

_WORTH_ADDING = 0.08
_WORTH_ANOTHER_PARAGRAPH = 0.3
_SUBJECT_SHARE = 0.25
_LONGEST_OPENING = 70
_SHORT_CLAUSE = re.compile(r"\w{1,12}(?: \w{1,12})?(?:[,.!;:،፣።，。、]|$)")


@dataclass(frozen=True)
class Quote:
    sentence: str  # one, or a few in a row
    answer: str  # a part of `sentence`
    source: str
    title: str
    section: str
    page: int | None
    language: str
    heading: str  # what an option shows of it
    payload: str
    under_question: bool
    confidence: float = 0.0


def quote(passage: Passage, quoted: range, answer: tuple[int, int]) -> Quote:
    start, end = _span(passage, quoted)
    inside = passage.text[max(start, answer[0]) : min(end, answer[1])].strip()
    text = passage.text[start:end]
    section = passage.section
    opening = textwrap.shorten(text, _LONGEST_OPENING, placeholder="…").strip("…") or text
    opening = opening[:_LONGEST_OPENING] + "…" * (len(text) > _LONGEST_OPENING)
    return Quote(
        *(text, inside or text, passage.source, passage.title, section, passage.page),
        language=passage.language,
        heading=f"{section}: {opening}" if section else opening,
        payload=f"{QUOTE_PAYLOAD}{passage.key:x}",
        under_question=passage.under_question,
    )


def whole_quote(passage: Passage, pack: Pack) -> Quote:
    """All of it. A bare "Yes" or "No" stands under its question, which the asker's may reverse."""
    whole = quote(passage, range(len(passage.sentences)), passage.sentences[0])
    if whole.section.endswith(QUESTION_MARKS) and _opens_with_yes_or_no(whole.sentence, pack):
        whole = replace(whole, sentence=f"{whole.section}\n{whole.sentence}")
    return replace(whole, heading=whole.section or whole.heading)


def _opens_with_yes_or_no(text: str, pack: Pack) -> bool:
    """In any language, such an answer's first clause is a word or two."""
    first = pack.tokens(text[:40])[:1]
    return bool(_SHORT_CLAUSE.match(text)) or bool((pack.affirmations | pack.negations) & {*first})


def sentences_around(match: Match, prediction: SpanPrediction) -> range:
    """The answer's sentence. A neighbour joins if it may hold the answer, or names its subject."""
    passage = match.passage
    ends = np.array([prediction.start, max(prediction.start, prediction.end - 1)])
    first, last = map(int, sentence_numbers(passage, ends))
    quoted = range(first, first + 1)
    before = max(first - 1, 0)
    met = np.maximum(match.in_sentences[first], match.in_label)
    names_subject = match.cover(np.maximum(match.in_sentences[before] - met, 0)) > _SUBJECT_SHARE
    own = np.array(passage.paragraph_numbers) == passage.paragraph_numbers[first]
    worthwhile = prediction.sentences > np.where(own, _WORTH_ADDING, _WORTH_ANOTHER_PARAGRAPH)
    likely = [int(n) for n in np.argsort(-prediction.sentences) if worthwhile[n]]
    for number in [last, *likely, *([before] if names_subject and own[before] else [])]:
        wider = range(min(quoted.start, number), max(quoted.stop, number + 1))
        if len(wider) <= len(quoted) + 2 and _fits(passage, wider):
            quoted = wider
    leads_in = passage.text.endswith(LEAD_IN_MARKS, 0, _span(passage, quoted)[1])
    return filled(passage, quoted) if leads_in else quoted


def filled(passage: Passage, quoted: range) -> range:
    """`quoted`, and as many of the next sentences as a reply has room for."""
    runs = (range(quoted.start, stop) for stop in range(len(passage.sentences), quoted.stop, -1))
    return next((run for run in runs if _fits(passage, run)), quoted)


def _span(passage: Passage, quoted: range) -> tuple[int, int]:
    return passage.sentences[quoted[0]][0], passage.sentences[quoted[-1]][1]


def _fits(passage: Passage, quoted: range) -> bool:
    start, end = _span(passage, quoted)
    return end - start <= LONGEST_SENTENCE
