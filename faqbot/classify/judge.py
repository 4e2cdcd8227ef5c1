"""The judge scores a question for each label by its likeness to the examples.

Every backend has one, because confidence has to come from likeness: a classifier's own scores say
only which intent is the least bad. With the encoder, it is the whole of the `hybrid` backend.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from faqbot.arrays import Arrays, load_arrays, save_arrays, unit, within
from faqbot.classify.examples import Examples, Label
from faqbot.classify.features import Vocabulary
from faqbot.classify.likeness import Mix, encoder_texts, mixed
from faqbot.classify.phrases import Phrase
from faqbot.classify.sparse import Sparse
from faqbot.classify.spelling import Speller, words_of
from faqbot.encoder import Encoder
from faqbot.settings import Settings
from faqbot.text import pack_for

CLOSED = -1.0  # the score of a label that the context does not open


class View(NamedTuple):
    """One way to score a question: by its wording alone, or by its meaning too."""

    mix: Mix
    score_levels: list[float]  # how it scores questions that it should answer, and should not
    blocks: list[tuple[np.ndarray, np.ndarray, np.ndarray]]  # labels, rows and weights


class Overlap(NamedTuple):
    """What a question's wording has in common with the examples."""

    wording: np.ndarray  # by example: the likeness in wording alone
    familiarity: float  # the share of the question's wording that any example has
    covered: np.ndarray  # by label: the share of that wording that the label's examples have
    core: np.ndarray  # by label: the share that the question has of what they mostly say


class Case(NamedTuple):
    """A question as it comes before the judge."""

    phrase: Phrase
    is_open: np.ndarray  # by label: whether it may answer
    overlap: Overlap


class Evidence(NamedTuple):
    """What one view found for a case."""

    view: View
    scores: np.ndarray  # by label: near 1 for its own patterns, near 0 for anything else
    likeness: np.ndarray  # by example


class Pattern(NamedTuple):
    text: str
    terms: str
    language: str | None  # None if several languages have it
    labels: list[int]
    left_out_pick: int


class Judge:
    def __init__(self, about: dict[str, Any], arrays: Arrays, encoder: Encoder | None):
        self.labels = [Label(tag, tuple(contexts)) for tag, contexts in about["labels"]]
        self.patterns = {key: Pattern(*pattern) for key, pattern in about["patterns"].items()}
        self.terms = frozenset(about["terms"])
        self.languages: list[str] = about["languages"]
        self.members = [np.array(rows, int) for rows in about["members"]]
        self.off_topic = arrays["off_topic"]
        self._about, self._arrays, self._encoder = about, arrays, encoder
        protected = frozenset().union(*(pack_for(code).protected for code in self.languages))
        self._speller = encoder and Speller(about["words"], encoder, protected)
        self._vocabulary = Vocabulary(**within("vocabulary", arrays))
        self._index = Sparse(**within("index", arrays))
        self._profiles = Sparse(**within("profiles", arrays))
        blocks = [
            {part: arrays[f"block{n}.{part}"] for part in ("labels", "rows", "weights")}
            for n in range(sum(name.endswith(".weights") for name in arrays))
        ]
        # The last is the most thorough.
        self.views = [
            View(Mix(*mix), levels, [(b["labels"], b["rows"], b["weights"][n]) for b in blocks])
            for n, (mix, levels) in enumerate(about["views"])
        ]

    @classmethod
    def train(cls, examples: Examples, encoder: Encoder | None, settings: Settings) -> "Judge":
        from faqbot.classify.fitting import fit

        fitted = fit(examples, encoder, settings)
        # Patterns are the first examples, so a pattern's place here is its example's number too.
        written = [example for example in examples.items if example.origin == "pattern"]
        authored = [e.phrase for e in examples.items if e.origin in ("pattern", "name")]
        about = {
            "labels": examples.labels,
            "patterns": {
                e.phrase.key: Pattern(
                    e.phrase.text,
                    " ".join(e.phrase.terms),
                    None if e.in_several_languages else e.phrase.language,
                    e.labels,
                    int(pick),
                )
                for e, pick in zip(written, fitted.picks, strict=False)
            },
            "languages": list(dict.fromkeys(example.phrase.language for example in written)),
            "terms": sorted({term for phrase in authored for term in phrase.terms}),
            "words": words_of(authored),
            "members": [rows.tolist() for rows in examples.members()],
            "views": fitted.views,
        }
        return cls(about, fitted.arrays, encoder)

    @classmethod
    def load(cls, folder: Path, encoder: Encoder | None) -> "Judge":
        return cls(json.loads((folder / "judge.json").read_bytes()), load_arrays(folder), encoder)

    def save(self, folder: Path) -> None:
        (folder / "judge.json").write_text(json.dumps(self._about), encoding="ascii")
        save_arrays(self._arrays, folder)

    def repaired(self, text: str) -> str:
        return self._speller.repaired(text) if self._speller else text

    def case(self, phrase: Phrase, is_open: np.ndarray) -> Case:
        features, weights = self._vocabulary.row(phrase)
        wording = self._index.sum_of_rows(features, weights, self._arrays["meaning"].shape[1])
        lengths, labels, core_shares = self._profiles.entries(features)
        shares = weights * weights
        covered = np.bincount(labels, shares.repeat(lengths), len(self.labels))
        core = np.bincount(labels, core_shares, len(self.labels))
        return Case(phrase, is_open, Overlap(wording, float(shares.sum()), covered, core))

    def meaning(self, phrases: Sequence[Phrase], mix: Mix) -> np.ndarray:
        """By layer, phrase and width. This is what runs the encoder."""
        if not self._encoder or not mix.layers:
            return np.zeros((0, len(phrases), 0), np.float32)
        pooled = self._encoder.pooled(encoder_texts(phrases), mix.layers)
        return unit(unit(pooled.swapaxes(0, 1)) - self._arrays["centre"])

    def weigh(self, cases: Sequence[Case], view: View) -> list[Evidence]:
        wording = np.array([case.overlap.wording for case in cases])
        is_open = np.array([case.is_open for case in cases])
        meaning = self.meaning([case.phrase for case in cases], view.mix)
        likeness = mixed(view.mix, wording, meaning, self._arrays["meaning"])
        scores = np.full(is_open.shape, CLOSED, np.float32)
        for labels, rows, weights in view.blocks:
            if is_open.take(labels, axis=1).any():
                found = likeness.take(rows, axis=1) @ weights
                scores[:, labels] = np.maximum(scores.take(labels, axis=1), found)
        scores[~is_open] = CLOSED
        return [Evidence(view, *found) for found in zip(scores, likeness, strict=True)]
