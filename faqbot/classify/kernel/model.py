"""Kernel ridge regression from a query's similarity to each example to a score for each label.

Every backend has one, because confidence has to come from similarity: a classifier's own scores say
only which intent is the least bad. With the encoder, it is the whole of the `hybrid` backend.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from faqbot.artifacts.arrays import Arrays, load_arrays, save_arrays, unit, within
from faqbot.classify.examples import Examples, Label
from faqbot.classify.kernel.similarity import KernelWeights, encoder_texts, kernel_matrix
from faqbot.classify.sparse import Sparse
from faqbot.classify.speller import Speller, words_of
from faqbot.classify.tfidf import Vocabulary
from faqbot.encoder import Encoder
from faqbot.settings import Settings
from faqbot.text import pack_for
from faqbot.text.phrases import Phrase

CLOSED = -1.0  # the score of a label that the context does not open


class Regressor(NamedTuple):
    """The model under one set of kernel weights: lexical alone, or lexical and dense."""

    weighting: KernelWeights
    score_levels: list[float]  # quantiles of leave-one-out scores, in scope and out of it
    blocks: list[tuple[np.ndarray, np.ndarray, np.ndarray]]  # labels, rows and weights


class LexicalOverlap(NamedTuple):
    """What a query's TF-IDF vector has in common with the examples."""

    lexical: np.ndarray  # by example: the TF-IDF cosine
    known_share: float  # the share of the query's squared weight that any example has
    covered: np.ndarray  # by label: the share of that weight that the label's examples have
    core: np.ndarray  # by label: the share of its class term weights that the query has


class Sample(NamedTuple):
    """A query with its lexical features, ready to be scored."""

    phrase: Phrase
    is_open: np.ndarray  # by label: whether it may answer
    overlap: LexicalOverlap


class KernelScores(NamedTuple):
    """One regressor's output for a sample."""

    regressor: Regressor
    scores: np.ndarray  # by label: near 1 for its own patterns, near 0 for anything else
    similarity: np.ndarray  # by example


class Pattern(NamedTuple):
    text: str
    terms: str
    language: str | None  # None if several languages have it
    labels: list[int]
    left_out_pick: int


class KernelModel:
    def __init__(self, about: dict[str, Any], arrays: Arrays, encoder: Encoder | None):
        self.labels = [Label(tag, tuple(contexts)) for tag, contexts in about["labels"]]
        self.patterns = {key: Pattern(*pattern) for key, pattern in about["patterns"].items()}
        self.terms = frozenset(about["terms"])
        self.languages: list[str] = about["languages"]
        self.members = [np.array(rows, int) for rows in about["members"]]
        self.off_topic = arrays["off_topic"]
        self._about, self._arrays, self.encoder = about, arrays, encoder
        protected = frozenset().union(*(pack_for(code).protected for code in self.languages))
        self._speller = encoder and Speller(about["words"], encoder, protected)
        self._vocabulary = Vocabulary(**within("vocabulary", arrays))
        self._index = Sparse(**within("index", arrays))
        self._class_terms = Sparse(**within("class_terms", arrays))
        blocks = [
            {part: arrays[f"block{n}.{part}"] for part in ("labels", "rows", "weights")}
            for n in range(sum(name.endswith(".weights") for name in arrays))
        ]
        # The last is the most thorough.
        self.regressors = [
            Regressor(
                KernelWeights(*weighting),
                levels,
                [(b["labels"], b["rows"], b["weights"][n]) for b in blocks],
            )
            for n, (weighting, levels) in enumerate(about["regressors"])
        ]

    @classmethod
    def train(
        cls, examples: Examples, encoder: Encoder | None, settings: Settings
    ) -> "KernelModel":
        from faqbot.classify.kernel.train import fit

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
            "regressors": fitted.regressors,
        }
        return cls(about, fitted.arrays, encoder)

    @classmethod
    def load(cls, folder: Path, encoder: Encoder | None) -> "KernelModel":
        return cls(json.loads((folder / "kernel.json").read_bytes()), load_arrays(folder), encoder)

    def save(self, folder: Path) -> None:
        (folder / "kernel.json").write_text(json.dumps(self._about), encoding="ascii")
        save_arrays(self._arrays, folder)

    def repaired(self, text: str) -> str:
        return self._speller.repaired(text) if self._speller else text

    def sample(self, phrase: Phrase, is_open: np.ndarray) -> Sample:
        features, weights = self._vocabulary.row(phrase)
        lexical = self._index.sum_of_rows(features, weights, self._arrays["dense"].shape[1])
        lengths, labels, core_shares = self._class_terms.entries(features)
        shares = weights * weights
        covered = np.bincount(labels, shares.repeat(lengths), len(self.labels))
        core = np.bincount(labels, core_shares, len(self.labels))
        return Sample(phrase, is_open, LexicalOverlap(lexical, float(shares.sum()), covered, core))

    def dense(self, phrases: Sequence[Phrase], weighting: KernelWeights) -> np.ndarray:
        """By layer, phrase and width. This is what runs the encoder."""
        if not self.encoder or not weighting.layers:
            return np.zeros((0, len(phrases), 0), np.float32)
        pooled = self.encoder.pooled(encoder_texts(phrases), weighting.layers)
        return unit(unit(pooled.swapaxes(0, 1)) - self._arrays["centre"])

    def score(self, samples: Sequence[Sample], regressor: Regressor) -> list[KernelScores]:
        lexical = np.array([sample.overlap.lexical for sample in samples])
        is_open = np.array([sample.is_open for sample in samples])
        dense = self.dense([sample.phrase for sample in samples], regressor.weighting)
        similarity = kernel_matrix(regressor.weighting, lexical, dense, self._arrays["dense"])
        scores = np.full(is_open.shape, CLOSED, np.float32)
        for labels, rows, weights in regressor.blocks:
            if is_open.take(labels, axis=1).any():
                found = similarity.take(rows, axis=1) @ weights
                scores[:, labels] = np.maximum(scores.take(labels, axis=1), found)
        scores[~is_open] = CLOSED
        return [KernelScores(regressor, *found) for found in zip(scores, similarity, strict=True)]
