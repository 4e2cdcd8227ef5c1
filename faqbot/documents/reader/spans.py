"""From a reader's start and end logits to an answer, and the chance of each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faqbot.documents.reader.features import Features
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.words import sentence_numbers

_LONGEST_ANSWER = 48
_CONTENDERS = 30
_RULED_OUT = 1e-6
_COST_PER_TOKEN = 0.07  # starts and ends are scored apart, which favours long spans
_TRIMMED = " \n\t,;:،؛፣፤።"


@dataclass(frozen=True)
class SpanPrediction:
    start: int  # the answer's place in the passage's text
    end: int
    sentences: np.ndarray  # the chance of each to hold the answer, if the passage does
    presence: float  # the log odds that the passage holds the answer
    expected_f1: float  # the F1 that the answer can expect, if the passage does


def decode(
    logits: np.ndarray, features: Features, passage: Passage, ruled_out: Sequence[int] = ()
) -> SpanPrediction:
    """`logits` is [tokens, 2], the first for "not here". `ruled_out` are sentences."""
    count = len(features.spans)
    starts, ends = logits[features.body : features.body + count].astype(np.float64).T
    length = np.arange(count)[None] - np.arange(count)[:, None]
    allowed = (
        (length >= 0) & (length < _LONGEST_ANSWER) & np.outer(features.can_start, features.can_end)
    )
    sentence = sentence_numbers(passage, features.spans[:, 1] - 1)
    paragraph = np.array(passage.paragraph_numbers)[sentence]
    first, last = np.nonzero(allowed & np.equal.outer(paragraph, paragraph))
    if not len(first):
        return SpanPrediction(0, 0, np.zeros(len(passage.sentences)), -20.0, 0.0)
    scores = starts[first] + ends[last]
    chances = np.exp(scores - scores.max())
    presence = (scores.max() + np.log(chances.sum()) - logits[0].sum()) / 2
    chances[np.isin(sentence[first], ruled_out)] *= _RULED_OUT
    chances /= chances.sum()

    by_sentence = np.bincount(sentence[first], chances, len(passage.sentences))

    # The span that overlaps the likely ones most beats the single likeliest on F1.
    chances = chances * np.exp(-_COST_PER_TOKEN * (last - first))
    chances /= chances.sum()
    best = np.argsort(-chances)[:_CONTENDERS]
    first, last, chances = first[best], last[best], chances[best]
    words_before = np.concatenate([[0], np.cumsum(features.can_start)])
    low, high = words_before[first], words_before[last + 1]
    shared = np.maximum(np.minimum.outer(high, high) - np.maximum.outer(low, low), 0)
    expected = (2 * shared / np.add.outer(high - low, high - low) * chances).sum(axis=1)
    pick = expected.argmax()
    start, end = _trimmed(
        passage.text, features.spans[first[pick], 0], features.spans[last[pick], 1]
    )
    return SpanPrediction(start, end, by_sentence, float(presence), float(expected[pick]))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    answer = text[start:end]
    kept = answer.strip(_TRIMMED).rstrip(".") or answer.strip()
    start = int(start) + answer.find(kept)
    return start, start + len(kept)
