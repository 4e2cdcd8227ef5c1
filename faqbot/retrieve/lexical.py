"""Lexical search over one field of text: BM25 over stems, and over character n-grams."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from faqbot.retrieve.bm25 import Postings, term_keys, write_postings
from faqbot.retrieve.term_weights import weight_of
from faqbot.retrieve.words import content_tokens, grams_of
from faqbot.settings import Settings
from faqbot.text import Pack, detect_language, pack_for

_Analyser = Callable[[list[str], Pack], list[str]]
_Keys = tuple[list[int], list[float]]  # of the terms, and their weights


def _stems(tokens: list[str], pack: Pack) -> list[str]:
    return pack.terms(tokens)


def _grams(tokens: list[str], pack: Pack) -> list[str]:
    return [gram for token in tokens for gram in grams_of(token)]


class LexicalQuery(NamedTuple):
    """A question as each of an index's languages reads it."""

    stems: list[_Keys]
    grams: list[_Keys]
    language: str | None  # the question's own, if the index has it


def lexical_query(question: str, languages: Sequence[str], settings: Settings) -> LexicalQuery:
    own = detect_language(question, languages)
    if asked_in := own or detect_language(question):
        pack = pack_for(asked_in, settings)
        words = pack.standardised(question).split()
        question = " ".join(word for word in words if content_tokens(pack.tokens(word), pack))

    def keys(analyse: _Analyser, language: str) -> _Keys:
        pack = pack_for(language, settings)
        terms = {
            term: weight_of(token, pack)
            for token in content_tokens(pack.tokens(question), pack)
            for term in analyse([token], pack)
        }
        return term_keys(terms, language), list(terms.values())

    stems, grams = ([keys(how, code) for code in languages] for how in (_stems, _grams))
    return LexicalQuery(stems, grams, own)


def write_field(
    texts: Callable[[], Iterable[tuple[str, str]]],
    folder: Path,
    settings: Settings,
    with_grams: bool = True,
) -> None:
    """`texts` gives each text with its language, as often as it is called."""

    def keys(analyse: _Analyser) -> Iterable[list[int]]:
        for text, language in texts():
            pack = pack_for(language, settings)
            tokens = pack.tokens(pack.standardised(text))
            yield term_keys(analyse(content_tokens(tokens, pack), pack), language)

    folder.mkdir()
    write_postings(keys(_stems), folder / "stems")
    if with_grams:
        write_postings(keys(_grams), folder / "grams")


class LexicalField:
    def __init__(self, folder: Path, size: int):
        self._size, self._stems = size, Postings(folder / "stems", size)
        self._grams = Postings(folder / "grams", size) if (folder / "grams").is_dir() else None

    def idf(self, terms: list[str], language: str) -> np.ndarray:
        return self._stems.idf(term_keys(terms, language))

    def scores(self, query: LexicalQuery) -> tuple[np.ndarray, np.ndarray]:
        """By stems and by n-grams: about the share of the question that each text holds."""
        stems = self._summed(self._stems, query.stems)
        return stems, self._summed(self._grams, query.grams) if self._grams else stems

    def _summed(self, postings: Postings, by_language: list[_Keys]) -> np.ndarray:
        scores = np.zeros(self._size, np.float32)
        for keys, weights in by_language:
            postings.add_scores(keys, weights, scores)
        return scores
