"""Word-level similarity between a question and a passage, by stem and by character n-grams."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import regex

from faqbot.retrieve.passage import Passage
from faqbot.text import Pack, fidel
from faqbot.text.characters import UNSPACED
from faqbot.text.memo import Memo

_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[\w--[{UNSPACED}]]+", regex.V1)
_FIRST_SYLLABIC_LETTER = "\u1100"
_LONGEST_WORD = 40
LOOSE_MATCH = 0.35  # a similarity below this is chance


class Word(NamedTuple):
    plain: str  # normalised
    terms: tuple[str, ...]  # its stems; none for a stop word
    grams: frozenset[str]


class Words(NamedTuple):
    spans: list[tuple[int, int]]
    words: list[Word]


def words_of(text: str, pack: Pack) -> Words:
    found, words = list(_WORD.finditer(text)), _words_in(pack)
    return Words([m.span() for m in found], [words[m[0][:_LONGEST_WORD]] for m in found])


def content_words(text: str, pack: Pack) -> list[Word]:
    return list({word.terms: word for word in words_of(text, pack).words if word.terms}.values())


def content_tokens(tokens: list[str], pack: Pack) -> list[str]:
    """Without stop words and question words: "when" has a high IDF, yet names no topic."""
    return [t for t in tokens if t not in pack.stop_words and t not in pack.question_words]


def grams_of(token: str) -> list[str]:
    """Character n-grams. A letter that is a whole syllable counts for more."""
    grams = _runs(f" {token} ", 2 if token[:1] >= _FIRST_SYLLABIC_LETTER else 3)
    if token and fidel.is_letter(token[0]):
        # An Amharic verb changes its vowels, and keeps its consonants: ማመልከት, አመለክታለሁ.
        grams += _runs(token.translate(fidel.CONSONANTS), 3)
    return grams


def _runs(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(max(1, len(text) - size + 1))]


def word_similarity(query: list[Word], written: list[Word]) -> np.ndarray:
    """[query, written]: 1 for the same word or stem, else the share of n-grams in common."""
    table = np.zeros((len(query), len(written)), np.float32)
    grams, terms = {g for one in query for g in one.grams}, {w.terms for w in query if w.terms}
    for column, other in enumerate(written):
        if other.terms in terms or not grams.isdisjoint(other.grams):  # most have nothing in common
            table[:, column] = [_alike(one, other) for one in query]
    return table


def _alike(one: Word, other: Word) -> float:
    if one.plain == other.plain or (one.terms and one.terms == other.terms):
        return 1.0
    return 1.8 * len(one.grams & other.grams) / (len(one.grams) + len(other.grams))


@lru_cache(maxsize=64)
def _words_in(pack: Pack) -> Memo[Word]:
    return Memo(partial(_word, pack))


def _word(pack: Pack, written: str) -> Word:
    tokens = pack.tokens(written)
    plain = "".join(tokens)
    return Word(plain, tuple(pack.terms(content_tokens(tokens, pack))), frozenset(grams_of(plain)))


def by_sentence(query: list[Word], written: Words, passage: Passage) -> np.ndarray:
    """[sentences, query]: each query word's best similarity in each sentence of the passage."""
    table = word_similarity(query, written.words)
    owner = sentence_numbers(passage, np.array([start for start, _ in written.spans]))
    best = [table[:, owner == n].max(axis=1, initial=0) for n in range(len(passage.sentences))]
    return np.array(best)


def sentence_numbers(passage: Passage, places: np.ndarray) -> np.ndarray:
    return np.searchsorted([start for start, _ in passage.sentences], places, "right") - 1
