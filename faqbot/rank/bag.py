"""A text as a bag of stems and character n-grams, in which other words can be looked up."""

from collections.abc import Iterable

from faqbot.retrieve.term_weights import is_key_word
from faqbot.retrieve.words import Word
from faqbot.text import Pack

_SAME_WORD = 0.6  # the share of n-grams that allows for a typo or another ending


def key_words(words: Iterable[Word], pack: Pack) -> list[Word]:
    """Without those that only frame or link a question."""
    return [word for word in words if is_key_word(word.plain, pack)]


class Bag:
    def __init__(self, words: list[Word]):
        self.terms = {word.terms for word in words}
        self._grams = frozenset().union(*(word.grams for word in words))

    def holds(self, word: Word) -> float:
        """1 for the word's stem, less for most of its n-grams, else 0."""
        if word.terms in self.terms:
            return 1.0
        share = len(word.grams & self._grams) / len(word.grams)
        return share if share >= _SAME_WORD else 0.0
