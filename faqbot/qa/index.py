"""Passages on disk, and the search over their stems, character n-grams and vectors."""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faqbot.qa.asking import weight_of
from faqbot.qa.document import Passage
from faqbot.qa.postings import Postings, mapped, term_keys, write_postings
from faqbot.qa.vectors import nearness, trust_in
from faqbot.qa.words import grams_of, telling
from faqbot.settings import Settings
from faqbot.text import Pack, detect_language, pack_for

# Past these sizes, n-grams and vectors cost more time and memory than they are worth.
_MOST_PASSAGES_WITH_GRAMS = 20_000
MOST_PASSAGES_WITH_VECTORS = 5_000
_VECTOR_WEIGHT = 1.3
_OTHER_LANGUAGE = 0.7
_LEAST_GRAM_SCORE = 0.25


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    stems: float
    grams: float
    nearness: float  # of meaning; 0 without vectors


def passage_line(passage: Passage) -> bytes:
    return json.dumps(vars(passage), ensure_ascii=False).encode(errors="replace") + b"\n"


def parse_passage(line: bytes) -> Passage:
    saved = json.loads(line)
    return Passage(**saved | {"headings": tuple(saved["headings"])})


def write_index(passages: Iterable[Passage], folder: Path, settings: Settings) -> int:
    """Returns the number of passages. Vectors, if any, are saved beside them as vectors.npy."""
    offsets, kinds = array("q", [0]), array("h")
    languages: dict[str, int] = {}
    with (folder / "passages.jsonl").open("wb") as file:
        for passage in passages:
            offsets.append(offsets[-1] + file.write(passage_line(passage)))
            kinds.append(languages.setdefault(passage.language, len(languages)))
    for name, values in {"offsets": offsets, "languages": kinds}.items():
        np.save(folder / f"{name}.npy", np.asarray(values))
    (folder / "languages.json").write_text(json.dumps(list(languages)), encoding="utf-8")

    def keys(analyse: Callable[[list[str], Pack], list[str]]) -> Iterator[list[int]]:
        with (folder / "passages.jsonl").open("rb") as file:
            for passage in map(parse_passage, file):
                pack = pack_for(passage.language, settings)
                tokens = pack.tokens(" ".join((passage.title, *passage.headings, passage.text)))
                yield term_keys(analyse(telling(tokens, pack), pack), passage.language)

    if kinds:
        write_postings(keys(_stems), folder / "stems")
    if 0 < len(kinds) <= _MOST_PASSAGES_WITH_GRAMS:
        write_postings(keys(_grams), folder / "grams")
    return len(kinds)


def _stems(tokens: list[str], pack: Pack) -> list[str]:
    return pack.terms(tokens)


def _grams(tokens: list[str], pack: Pack) -> list[str]:
    return [gram for token in tokens for gram in grams_of(token)]


class Index:
    def __init__(self, folder: Path, settings: Settings):
        self._settings = settings
        self.languages: list[str] = json.loads((folder / "languages.json").read_bytes())
        self._offsets, self._language_of = (
            mapped(folder / f"{name}.npy") for name in ("offsets", "languages")
        )
        self.size = len(self._language_of)
        if self.size:
            self._lines = np.memmap(folder / "passages.jsonl", mode="r")
            self._stems = Postings(folder / "stems", self.size)
        grams, vectors = folder / "grams", folder / "vectors.npy"
        self._grams = Postings(grams, self.size) if grams.is_dir() else None
        self._vectors = mapped(vectors) if vectors.is_file() else None

    def passage(self, number: int) -> Passage:
        return parse_passage(bytes(self._lines[self._offsets[number] : self._offsets[number + 1]]))

    def rarity(self, terms: list[str], language: str) -> np.ndarray:
        return self._stems.rarity(term_keys(terms, language))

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
            words = " ".join(word for word in words.split() if telling(pack.tokens(word), pack))
        stems = self._scores(self._stems, _stems, words)
        grams = self._scores(self._grams, _grams, words) if self._grams else stems
        if not stems.any() and grams.max() < _LEAST_GRAM_SCORE:
            return []
        scores = stems + grams
        cosines = np.zeros_like(scores)
        if embed and self._vectors is not None:
            cosines = np.einsum("pw,w->p", self._vectors, embed(question))
            scores += _VECTOR_WEIGHT * trust_in(question) * np.maximum(cosines, 0)
            cosines = nearness(cosines, question)
        if own and len(self.languages) > 1:
            scores[self._language_of != self.languages.index(own)] *= _OTHER_LANGUAGE
        near = np.flatnonzero(scores > scores.max() / 4)
        if len(near) > count:
            near = near[np.argpartition(-scores[near], count)[:count]]
        return [
            Hit(self.passage(n), *(float(part[n]) for part in (scores, stems, grams, cosines)))
            for n in sorted(near.tolist(), key=lambda n: (-scores[n], n))
        ]

    def _scores(
        self, postings: Postings, analyse: Callable[[list[str], Pack], list[str]], words: str
    ) -> np.ndarray:
        """Each language's passages are searched with the question as that language reads it."""
        scores = np.zeros(self.size, np.float32)
        for language in self.languages:
            pack = pack_for(language, self._settings)
            terms = {
                term: weight_of(token, pack)
                for token in telling(pack.tokens(words), pack)
                for term in analyse([token], pack)
            }
            postings.add_scores(term_keys(terms, language), list(terms.values()), scores)
        return scores
