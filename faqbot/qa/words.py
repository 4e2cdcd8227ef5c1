"""The words of a text, and how well those of a question are met by those of a passage."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from faqbot.qa.document import Passage
from faqbot.text import Pack
from faqbot.text.characters import UNSPACED

_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[\w--[{UNSPACED}]]+", regex.V1)
_FIRST_SYLLABIC_LETTER = "\u1100"
_LONGEST_WORD = 40
LOOSE_MATCH = 0.35  # a likeness below this is chance


class Word(NamedTuple):
    plain: str  # normalised
    terms: tuple[str, ...]  # its stems; none for a stop word
    grams: frozenset[str]


class Words(NamedTuple):
    spans: list[tuple[int, int]]
    words: list[Word]


def words_of(text: str, pack: Pack) -> Words:
    found = list(_WORD.finditer(text))
    return Words([m.span() for m in found], [_word(m[0][:_LONGEST_WORD], pack) for m in found])


def telling(tokens: list[str], pack: Pack) -> list[str]:
    """The tokens that say what a text is about. "When" is rare in documents, yet says nothing."""
    return [t for t in tokens if t not in pack.stop_words and t not in pack.question_words]


def grams_of(token: str) -> list[str]:
    """Character n-grams. A letter that is a whole syllable counts for more."""
    size = 2 if token[:1] >= _FIRST_SYLLABIC_LETTER else 3
    padded = f" {token} "
    return [padded[start : start + size] for start in range(max(1, len(padded) - size + 1))]


def likeness(asked: list[Word], written: list[Word]) -> np.ndarray:
    """[asked, written]: 1 for the same word or stem, else the share of n-grams in common."""
    table = np.zeros((len(asked), len(written)), np.float32)
    grams, terms = {g for one in asked for g in one.grams}, {w.terms for w in asked if w.terms}
    for column, other in enumerate(written):
        if other.terms in terms or not grams.isdisjoint(other.grams):  # most have nothing in common
            table[:, column] = [_alike(one, other) for one in asked]
    return table


def _alike(one: Word, other: Word) -> float:
    if one.plain == other.plain or (one.terms and one.terms == other.terms):
        return 1.0
    return 1.8 * len(one.grams & other.grams) / (len(one.grams) + len(other.grams))


@lru_cache(maxsize=8192)
def _word(written: str, pack: Pack) -> Word:
    tokens = pack.tokens(written)
    plain = "".join(tokens)
    return Word(plain, tuple(pack.terms(telling(tokens, pack))), frozenset(grams_of(plain)))


def by_sentence(asked: list[Word], written: Words, passage: Passage) -> np.ndarray:
    """[sentences, asked]: each asked word's best likeness in each sentence of the passage."""
    table = likeness(asked, written.words)
    owner = sentence_numbers(passage, np.array([start for start, _ in written.spans]))
    best = [table[:, owner == n].max(axis=1, initial=0) for n in range(len(passage.sentences))]
    return np.array(best)


def sentence_numbers(passage: Passage, places: np.ndarray) -> np.ndarray:
    return np.searchsorted([start for start, _ in passage.sentences], places, "right") - 1
