"""Limits on calibrated confidences, for queries that have the very terms of a pattern."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from faqbot.classify.kernel.model import Pattern
from faqbot.classify.phrases import Parser, Phrase

_NEGATED_CONFIDENCE = 0.2


class Constraints:
    def __init__(self, patterns: Sequence[Pattern], parser: Parser):
        self._parser = parser
        self._labels_by_terms: dict[str, set[int]] = defaultdict(set)
        for pattern in patterns:
            self._labels_by_terms[pattern.terms].update(pattern.labels)

    def applied(self, confidences: np.ndarray, candidates: list[int], phrase: Phrase) -> np.ndarray:
        # With the terms of patterns of several intents, it is no more one than the other.
        labels = self._labels_with(phrase.terms)
        if len(shared := [place for place, n in enumerate(candidates) if n in labels]) > 1:
            confidences[shared] = confidences[shared].mean()
        if negated := self._negated_labels(phrase):
            limits = [_NEGATED_CONFIDENCE if n in negated else 1 for n in candidates]
            return np.minimum(confidences, limits)
        return confidences

    def _negated_labels(self, phrase: Phrase) -> set[int]:
        """The labels of the pattern that the phrase negates, as "no thanks" does "thanks"."""
        negations = self._parser.pack(phrase.language).negations
        if negations.isdisjoint(phrase.terms):
            return set()
        affirmed = self._labels_with([term for term in phrase.terms if term not in negations])
        return affirmed - self._labels_with(phrase.terms)

    def _labels_with(self, terms: Sequence[str]) -> set[int]:
        return self._labels_by_terms.get(" ".join(terms), set())
