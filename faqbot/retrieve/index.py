"""Searches the passages of an index by their stems, character n-grams and vectors."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faqbot.artifacts.arrays import load_arrays
from faqbot.retrieve.bm25 import Postings, term_keys
from faqbot.retrieve.dense import dense_similarity, encoder_weight
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.term_weights import weight_of
from faqbot.retrieve.words import content_tokens, grams_of
from faqbot.settings import Settings
from faqbot.text import Pack, detect_language, pack_for

Analyser = Callable[[list[str], Pack], list[str]]

PASSAGES, LANGUAGES, WARNINGS = "passages.jsonl", "languages.json", "warnings.json"
_VECTOR_WEIGHT = 1.3
_OTHER_LANGUAGE = 0.7
_LEAST_GRAM_SCORE = 0.25


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    stems: float
    grams: float
    dense_similarity: float  # 0 without vectors


def stems_in(tokens: list[str], pack: Pack) -> list[str]:
    return pack.terms(tokens)


def grams_in(tokens: list[str], pack: Pack) -> list[str]:
    return [gram for token in tokens for gram in grams_of(token)]


class Index:
    def __init__(self, folder: Path, settings: Settings):
        self._settings = settings
        self.languages: list[str] = json.loads((folder / LANGUAGES).read_bytes())
        arrays = load_arrays(folder)
        self._offsets, self._language_of = arrays["offsets"], arrays["languages"]
        self._vectors = arrays.get("vectors")
        self.size = len(self._language_of)
        if self.size:
            self._lines = np.memmap(folder / PASSAGES, mode="r")
            self._stems = Postings(folder / "stems", self.size)
        grams = folder / "grams"
        self._grams = Postings(grams, self.size) if grams.is_dir() else None

    def passage(self, number: int) -> Passage:
        return Passage.parse(bytes(self._lines[self._offsets[number] : self._offsets[number + 1]]))

    def idf(self, terms: list[str], language: str) -> np.ndarray:
        return self._stems.idf(term_keys(terms, language))

    def search(
        self, question: str, count: int, embed: Callable[[str], np.ndarray] | None = None
    ) -> list[Hit]:
        """The best passages, best first. `embed` is not called if no word leads anywhere."""
        if not self.size:
            return []
        own = detect_language(question, self.languages)
        words = question
        if asked_in := own or detect_language(question):
            pack = pack_for(asked_in, self._settings)
            words = " ".join(
                word for word in words.split() if content_tokens(pack.tokens(word), pack)
            )
        stems = self._scores(self._stems, stems_in, words)
        grams = self._scores(self._grams, grams_in, words) if self._grams else stems
        if not stems.any() and grams.max() < _LEAST_GRAM_SCORE:
            return []
        scores = stems + grams
        cosines = np.zeros_like(scores)
        if embed and self._vectors is not None:
            cosines = np.einsum("pw,w->p", self._vectors, embed(question))
            scores += _VECTOR_WEIGHT * encoder_weight(question) * np.maximum(cosines, 0)
            cosines = dense_similarity(cosines, question)
        if own and len(self.languages) > 1:
            scores[self._language_of != self.languages.index(own)] *= _OTHER_LANGUAGE
        near = np.flatnonzero(scores > scores.max() / 4)
        if len(near) > count:
            near = near[np.argpartition(-scores[near], count)[:count]]
        return [
            Hit(self.passage(n), *(float(part[n]) for part in (scores, stems, grams, cosines)))
            for n in sorted(near.tolist(), key=lambda n: (-scores[n], n))
        ]

    def _scores(self, postings: Postings, analyse: Analyser, words: str) -> np.ndarray:
        """Each language's passages are searched with the question as that language reads it."""
        scores = np.zeros(self.size, np.float32)
        for language in self.languages:
            pack = pack_for(language, self._settings)
            terms = {
                term: weight_of(token, pack)
                for token in content_tokens(pack.tokens(words), pack)
                for term in analyse([token], pack)
            }
            postings.add_scores(term_keys(terms, language), list(terms.values()), scores)
        return scores
