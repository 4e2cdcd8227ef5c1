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
from faqbot.classify.likeness import Mix, Points, encoder_texts, mixed
from faqbot.classify.phrases import Phrase
from faqbot.classify.sparse import Sparse
from faqbot.classify.spelling import Speller, words_of
from faqbot.encoder import Encoder
from faqbot.settings import Settings
from faqbot.text import pack_for

CLOSED = -1.0  # the score of a label that the context does not open


class Evidence(NamedTuple):
    """What the judge found for one question."""

    scores: np.ndarray  # by label: near 1 for its own patterns, near 0 for anything else
    likeness: np.ndarray  # by example
    wording: np.ndarray  # by example: the likeness in wording alone
    familiarity: float  # the share of the question's wording that any example has
    covered: np.ndarray  # by label: the share of that wording that the label's examples have
    core: np.ndarray  # by label: the share that the question has of what they mostly say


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
        self.score_levels: list[float] = about["score_levels"]
        self.mix = Mix(*map(tuple, about["mix"]))
        self.off_topic = arrays["off_topic"]
        self._about, self._arrays, self._encoder = about, arrays, encoder
        protected = frozenset().union(*(pack_for(code).protected for code in self.languages))
        self._speller = encoder and Speller(about["words"], encoder, protected)
        self._vocabulary = Vocabulary(**within("vocabulary", arrays))
        self._index = Sparse(**within("index", arrays))
        self._profiles = Sparse(**within("profiles", arrays))
        self._blocks = [
            [arrays[f"block{n}.{name}"] for name in ("labels", "rows", "weights")]
            for n in range(sum(name.endswith(".weights") for name in arrays))
        ]

    @classmethod
    def train(cls, examples: Examples, encoder: Encoder | None, settings: Settings) -> "Judge":
        from faqbot.classify.ridge import fit

        fitted = fit(examples, encoder, settings)
        # Patterns are the first examples, so a pattern's place here is its example's number too.
        written = [example for example in examples.items if example.origin == "pattern"]
        taught = [row for row, example in enumerate(written) if example.labels] or [0]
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
            # How this bot scores questions that it should answer, and ones that it should not.
            "score_levels": [
                *np.quantile(fitted.own_scores[taught], [0.2, 0.5]).tolist(),
                *np.quantile(fitted.stray_scores[taught], [0.5, 0.8]).tolist(),
            ],
            "mix": fitted.mix,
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

    def points(self, phrases: Sequence[Phrase]) -> Points:
        meaning = np.zeros((0, len(phrases), 0), np.float32)
        if self._encoder:
            pooled = self._encoder.pooled(encoder_texts(phrases), self.mix.layers)
            meaning = unit(unit(pooled.swapaxes(0, 1)) - self._arrays["centre"])
        return Points(self._vocabulary.weigh(phrases), meaning)

    def weigh(self, phrases: Sequence[Phrase], is_open: np.ndarray) -> list[Evidence]:
        """`is_open` says, for each phrase and label, whether the label may answer."""
        points, theirs = self.points(phrases), self._arrays["meaning"]
        wording = points.wording.times(self._index, theirs.shape[1])
        likeness = mixed(self.mix, wording, points.meaning, theirs)
        scores = np.full((len(phrases), len(self.labels)), CLOSED, np.float32)
        needed = is_open.max(axis=0)
        for labels, rows, weights in self._blocks:
            if needed[labels].any():
                scores[:, labels] = np.maximum(scores[:, labels], likeness[:, rows] @ weights)
        scores[~is_open] = CLOSED
        shares = points.wording._replace(values=np.square(points.wording.values))
        present = points.wording._replace(values=np.ones_like(shares.values))
        covered = shares.times(self._profiles, 2 * len(self.labels))[:, 0::2]
        core = present.times(self._profiles, 2 * len(self.labels))[:, 1::2]
        familiarity = [float(values.sum()) for _, values in shares.rows()]
        return list(map(Evidence, scores, likeness, wording, familiarity, covered, core))
