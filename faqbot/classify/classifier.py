"""Ranks a bot's intents for a query, each with the probability that it is right."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from faqbot.classify.backends import Ranker, backend_named
from faqbot.classify.calibration import features, probabilities
from faqbot.classify.contexts import ContextFilter
from faqbot.classify.examples import Label
from faqbot.classify.kernel.model import CLOSED, KernelModel, KernelScores, Sample
from faqbot.settings import Settings
from faqbot.text.phrases import Parser, Phrase

CANDIDATES = 5
_NO_RESEMBLANCE, _LONE_WORD_SCORE, _LONE_WORD_SHARE = 0.25, 0.5, 0.25
_BATCH = 128
_DECISIVE = 0.95  # a lexical confidence this high spares the query the encoder
_SCORE_AS_LOGIT = 12
_NEAREST_SHOWN = 5
_SAME_LANGUAGE_SIMILARITY = 0.3


class Query(NamedTuple):
    text: str
    language: str
    context: str = ""


class Prediction(NamedTuple):
    label: Label
    confidence: float
    score: float


class Ranking(NamedTuple):
    predictions: list[Prediction]  # best first
    is_exact: bool = False
    language: str | None = None  # of the pattern that the query is worded like, if any

    @property
    def confidence(self) -> float:
        return self.predictions[0].confidence if self.predictions else 0.0


class Classifier:
    def __init__(self, kernel: KernelModel, ranker: Ranker | None, settings: Settings):
        self.kernel, self._ranker = kernel, ranker
        self._patterns = list(kernel.patterns.values())
        self._is_ensemble = backend_named(settings.backend).is_ensemble
        self.parser = Parser(settings)
        self._decisive = max(_DECISIVE, settings.caution)
        self._contexts = ContextFilter(kernel.labels)
        self._labels_by_terms: dict[str, set[int]] = defaultdict(set)
        for pattern in self._patterns:
            self._labels_by_terms[pattern.terms].update(pattern.labels)

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        rankings = [self.exact(query) for query in queries]
        unknown = [number for number, ranking in enumerate(rankings) if ranking is None]
        for start in range(0, len(unknown), _BATCH):
            numbers = unknown[start : start + _BATCH]
            for number, ranking in zip(
                numbers, self._predict([queries[n] for n in numbers]), strict=True
            ):
                rankings[number] = ranking
        return [ranking or Ranking([]) for ranking in rankings]

    def exact(self, query: Query) -> Ranking | None:
        """The open intents that have this very pattern. None of them, if it is off topic."""
        is_open = self._contexts.open_in(query.context)
        for language in dict.fromkeys([query.language, *self.kernel.languages]):
            key = self.parser.key(query.text, language)
            if not key:
                return Ranking([])
            if pattern := self.kernel.patterns.get(key):
                labels = [self.kernel.labels[n] for n in pattern.labels if is_open[n]]
                labels = [label for label in labels if label.contexts] or labels
                if labels or not pattern.labels:
                    predictions = [Prediction(label, 1 / len(labels), 1) for label in labels]
                    return Ranking(predictions, True, pattern.language)
        return None

    def nearest_patterns(self, query: Query) -> list[dict[str, Any]]:
        sample = self._sample(query)
        (scored,) = self.kernel.score([sample], self.kernel.regressors[-1])
        patterns = self._patterns
        return [
            {
                "pattern": patterns[row].text,
                "tag": ", ".join(self.kernel.labels[n].tag for n in patterns[row].labels) or None,
                "similarity": round(float(scored.similarity[row]), 3),
            }
            for row in np.argsort(-scored.similarity[: len(patterns)])[:_NEAREST_SHOWN]
        ]

    def confusions(self) -> list[tuple[str, str, str]]:
        """Each pattern that would go to another tag were it not taught: it, its tag, that tag."""
        tags = [label.tag for label in self.kernel.labels]
        return [
            (text, tags[labels[0]], tags[pick])
            for text, _, _, labels, pick in self._patterns
            if labels and pick >= 0 and tags[pick] not in [tags[n] for n in labels]
        ]

    def phrase(self, query: Query) -> Phrase:
        # Synonyms first: the word that they replace is unknown too, and must not be "repaired".
        phrase = self.parser.parse(query.text, query.language)
        repaired = self.kernel.repaired(phrase.text)
        return phrase if repaired == phrase.text else self.parser.parse(repaired, phrase.language)

    def _sample(self, query: Query) -> Sample:
        return self.kernel.sample(self.phrase(query), self._contexts.open_in(query.context))

    def _predict(self, queries: Sequence[Query]) -> list[Ranking]:
        samples = [self._sample(query) for query in queries]
        if self._ranker:
            found = self.kernel.score(samples, self.kernel.regressors[-1])
            return list(
                map(self._ranking, samples, found, self._ranker([s.phrase for s in samples]))
            )
        rankings = [Ranking([])] * len(samples)
        for regressor in self.kernel.regressors:
            if undecided := [n for n, r in enumerate(rankings) if r.confidence < self._decisive]:
                found = self.kernel.score([samples[n] for n in undecided], regressor)
                for number, scored in zip(undecided, found, strict=True):
                    rankings[number] = self._ranking(samples[number], scored)
        return rankings

    def _ranking(
        self, sample: Sample, scored: KernelScores, order: np.ndarray | None = None
    ) -> Ranking:
        phrase, lexical = sample.phrase, sample.overlap.lexical[: len(self._patterns)]
        scores = self._contexts.preferring_follow_ups(scored.scores)
        by = scores if order is None else np.where(scores > CLOSED, order, -np.inf)
        if self._is_ensemble:
            by = by + _SCORE_AS_LOGIT * scores
        candidates = [n for n in (-by).argsort()[:CANDIDATES].tolist() if scores[n] > CLOSED]
        if not candidates:
            return Ranking([])
        confidences = probabilities(
            features(self.kernel, sample, scored, candidates), scored.regressor
        )
        if order is not None:
            combine = _pooled if self._is_ensemble else _in_order
            confidences = combine(confidences, order[candidates])
        if len(phrase.tokens) == 1 and lexical.max() < _NO_RESEMBLANCE:
            # An encoder puts any short string near the short patterns, be it "hhhh" or an emoji.
            is_weak = scores[candidates] < _LONE_WORD_SCORE
            confidences = np.where(is_weak, confidences * _LONE_WORD_SHARE, confidences)
        # With the very terms of patterns of several intents, it is no more one than the other.
        labels = self._labels_by_terms.get(" ".join(phrase.terms), ())
        if len(shared := [place for place, n in enumerate(candidates) if n in labels]) > 1:
            confidences[shared] = confidences[shared].mean()
        predictions = [
            Prediction(self.kernel.labels[n], confidence, float(scores[n]))
            for n, confidence in zip(candidates, confidences.tolist(), strict=True)
        ]
        predictions.sort(key=lambda prediction: -prediction.confidence)
        nearest = lexical.argmax()
        is_near = lexical[nearest] >= _SAME_LANGUAGE_SIMILARITY
        return Ranking(predictions, language=self._patterns[nearest].language if is_near else None)


def _in_order(confidences: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """No candidate is likelier than one that the backend puts before it."""
    return np.minimum.accumulate(confidences)


def _pooled(confidences: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Shares out the kernel model's total probability by the scores of both models."""
    shares = np.sqrt(confidences * np.exp(logits - logits.max()))
    return confidences.sum() * shares / shares.sum()
