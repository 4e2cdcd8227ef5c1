"""What is shown to the asker: whole sentences around the answer, and where they stand."""

from dataclasses import dataclass

import numpy as np

from faqbot.documents.overlap import Match
from faqbot.documents.passages import LEAD_IN_MARKS, LONGEST_SENTENCE
from faqbot.documents.reader.spans import SpanPrediction
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.words import sentence_numbers

_WORTH_ADDING = 0.08
_WORTH_ANOTHER_PARAGRAPH = 0.3
_SUBJECT_SHARE = 0.25


@dataclass(frozen=True)
class Quote:
    sentence: str  # one, or a few in a row
    answer: str  # a part of `sentence`
    source: str
    title: str
    section: str
    page: int | None
    language: str
    confidence: float


def quote(passage: Passage, quoted: range, answer: tuple[int, int], confidence: float) -> Quote:
    start, end = _span(passage, quoted)
    inside = passage.text[max(start, answer[0]) : min(end, answer[1])].strip()
    text = passage.text[start:end]
    section = passage.headings[-1].rstrip(":፦ ") if passage.headings else ""
    where = passage.source, passage.title, section, passage.page
    return Quote(text, inside or text, *where, passage.language, confidence)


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
