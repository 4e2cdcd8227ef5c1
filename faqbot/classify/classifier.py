"""Ranks a bot's intents for a question, with the chance that each is right."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from faqbot.classify.backends import Ranker, backend_named
from faqbot.classify.calibration import chances, signals
from faqbot.classify.examples import Label
from faqbot.classify.judge import CLOSED, Case, Evidence, Judge
from faqbot.classify.phrases import Parser, Phrase
from faqbot.settings import Settings

CANDIDATES = 5
_BATCH = 128
_DECISIVE = 0.95  # this sure from its words, a question is spared the encoder
_TWIN_SHARE = 0.7  # of the best score: a follow-up this close takes the question
_NEGATED_CONFIDENCE = 0.2
_SCORE_AS_LOGIT = 12
_NEAREST_SHOWN = 5
_SAME_LANGUAGE_LIKENESS = 0.3


class Question(NamedTuple):
    text: str
    language: str
    context: str = ""


class Guess(NamedTuple):
    label: Label
    confidence: float
    score: float


class Ranking(NamedTuple):
    guesses: list[Guess]  # best first
    is_exact: bool = False
    language: str | None = None  # of the pattern that the question is worded like, if any

    @property
    def confidence(self) -> float:
        return self.guesses[0].confidence if self.guesses else 0.0


@dataclass(frozen=True)
class Explanation:
    language: str
    tokens: list[str]
    terms: list[str]
    nearest: list[dict[str, Any]]
    scores: list[dict[str, Any]]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Classifier:
    def __init__(self, judge: Judge, ranker: Ranker | None, settings: Settings):
        self.judge, self._ranker = judge, ranker
        self._patterns = list(judge.patterns.values())
        self._labels_by_terms: dict[str, set[int]] = defaultdict(set)
        for pattern in self._patterns:
            self._labels_by_terms[pattern.terms].update(pattern.labels)
        self._shares_the_vote = backend_named(settings.backend).shares_the_vote
        self.parser = Parser(settings)
        self._decisive = max(_DECISIVE, settings.caution)
        self._is_follow_up = np.array([bool(label.contexts) for label in judge.labels])
        self._open_in = {"": ~self._is_follow_up}
        for number, label in enumerate(judge.labels):
            for context in label.contexts:
                self._open_in.setdefault(context, ~self._is_follow_up)[number] = True

    def rank(self, questions: Sequence[Question]) -> list[Ranking]:
        rankings = [self.exact(question) for question in questions]
        unknown = [number for number, ranking in enumerate(rankings) if ranking is None]
        for start in range(0, len(unknown), _BATCH):
            numbers = unknown[start : start + _BATCH]
            for number, ranking in zip(
                numbers, self._guess([questions[n] for n in numbers]), strict=True
            ):
                rankings[number] = ranking
        return [ranking or Ranking([]) for ranking in rankings]

    def exact(self, question: Question) -> Ranking | None:
        """The open intents that have this very pattern. None of them, if it is off topic."""
        is_open = self._open(question)
        for language in dict.fromkeys([question.language, *self.judge.languages]):
            key = self.parser.key(question.text, language)
            if not key:
                return Ranking([])
            if pattern := self.judge.patterns.get(key):
                labels = [self.judge.labels[n] for n in pattern.labels if is_open[n]]
                labels = [label for label in labels if label.contexts] or labels
                if labels or not pattern.labels:
                    guesses = [Guess(label, 1 / len(labels), 1) for label in labels]
                    return Ranking(guesses, True, pattern.language)
        return None

    def explain(self, question: Question) -> Explanation:
        case = self._case(question)
        (evidence,) = self.judge.weigh([case], self.judge.views[-1])
        phrase, patterns = case.phrase, self._patterns
        nearest = [
            {
                "pattern": patterns[row].text,
                "tag": ", ".join(self.judge.labels[n].tag for n in patterns[row].labels) or None,
                "similarity": round(float(evidence.likeness[row]), 3),
            }
            for row in np.argsort(-evidence.likeness[: len(patterns)])[:_NEAREST_SHOWN]
        ]
        scores = [
            {"tag": label.tag, "score": round(score, 3), "confidence": round(confidence, 3)}
            for label, confidence, score in self.rank([question])[0].guesses
        ]
        return Explanation(question.language, phrase.tokens, phrase.terms, nearest, scores)

    def confusions(self) -> list[tuple[str, str, str]]:
        """Each pattern that would go to another tag were it not taught: it, its tag, that tag."""
        tags = [label.tag for label in self.judge.labels]
        return [
            (text, tags[labels[0]], tags[pick])
            for text, _, _, labels, pick in self._patterns
            if labels and pick >= 0 and tags[pick] not in [tags[n] for n in labels]
        ]

    def _case(self, question: Question) -> Case:
        # Synonyms first: the word that they replace is unknown too, and must not be "repaired".
        phrase = self.parser.parse(question.text, question.language)
        if (repaired := self.judge.repaired(phrase.text)) != phrase.text:
            phrase = self.parser.parse(repaired, phrase.language)
        return self.judge.case(phrase, self._open(question))

    def _open(self, question: Question) -> np.ndarray:
        return self._open_in.get(question.context, self._open_in[""])

    def _guess(self, questions: Sequence[Question]) -> list[Ranking]:
        cases = [self._case(question) for question in questions]
        if self._ranker:
            found = self.judge.weigh(cases, self.judge.views[-1])
            return list(map(self._ranking, cases, found, self._ranker([c.phrase for c in cases])))
        rankings = [Ranking([])] * len(cases)
        for view in self.judge.views:
            if unsure := [n for n, r in enumerate(rankings) if r.confidence < self._decisive]:
                found = self.judge.weigh([cases[n] for n in unsure], view)
                for number, evidence in zip(unsure, found, strict=True):
                    rankings[number] = self._ranking(cases[number], evidence)
        return rankings

    def _ranking(self, case: Case, evidence: Evidence, order: np.ndarray | None = None) -> Ranking:
        phrase, wording = case.phrase, case.overlap.wording[: len(self._patterns)]
        scores = self._without_twins(evidence.scores)
        by = scores if order is None else np.where(scores > CLOSED, order, -np.inf)
        if self._shares_the_vote:
            by = by + _SCORE_AS_LOGIT * scores
        candidates = [n for n in (-by).argsort()[:CANDIDATES].tolist() if scores[n] > CLOSED]
        if not candidates:
            return Ranking([])
        confidences = chances(signals(self.judge, case, evidence, candidates), evidence.view)
        if order is not None:
            combine = _pooled if self._shares_the_vote else _in_order
            confidences = combine(confidences, order[candidates])
        # With the very terms of patterns of several intents, it is no more one than the other.
        labels = self._labels_with(phrase.terms)
        if len(shared := [place for place, n in enumerate(candidates) if n in labels]) > 1:
            confidences[shared] = confidences[shared].mean()
        if negated := self._negated_labels(phrase):
            limits = [_NEGATED_CONFIDENCE if n in negated else 1 for n in candidates]
            confidences = np.minimum(confidences, limits)
        guesses = [
            Guess(self.judge.labels[n], confidence, float(scores[n]))
            for n, confidence in zip(candidates, confidences.tolist(), strict=True)
        ]
        guesses.sort(key=lambda guess: -guess.confidence)
        nearest = wording.argmax()
        is_near = wording[nearest] >= _SAME_LANGUAGE_LIKENESS
        return Ranking(guesses, language=self._patterns[nearest].language if is_near else None)

    def _without_twins(self, scores: np.ndarray) -> np.ndarray:
        """An open follow-up that fits about as well as the best intent puts its twins out."""
        follow_up = scores[self._is_follow_up].max(initial=CLOSED)
        if follow_up <= 0 or follow_up < _TWIN_SHARE * scores.max():
            return scores
        return np.where(~self._is_follow_up & (scores > _TWIN_SHARE * follow_up), CLOSED, scores)

    def _negated_labels(self, phrase: Phrase) -> list[int]:
        """The labels of the pattern that the phrase denies, as "no thanks" does "thanks"."""
        negations = self.parser.pack(phrase.language).negations
        if negations.isdisjoint(phrase.terms):
            return []
        affirmed = self._labels_with([term for term in phrase.terms if term not in negations])
        return list(affirmed - self._labels_with(phrase.terms))

    def _labels_with(self, terms: Sequence[str]) -> set[int]:
        return self._labels_by_terms.get(" ".join(terms), set())


def _in_order(confidences: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """No candidate is likelier than one that the backend puts before it."""
    return np.minimum.accumulate(confidences)


def _pooled(confidences: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """The judge says how likely it is that any candidate is right, and both say which."""
    shares = np.sqrt(confidences * np.exp(logits - logits.max()))
    return confidences.sum() * shares / shares.sum()
