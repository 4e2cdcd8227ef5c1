"""Repairs a word that is one typing error away from a word of the patterns.

Letter n-grams survive such an error, but the encoder's vector of a short question does not.
"""

from collections import Counter
from collections.abc import Sequence

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from faqbot.encoder import Encoder
from faqbot.text.characters import WORD, plain
from faqbot.text.memo import Memo
from faqbot.text.phrases import Phrase

_SHORTEST_WORD = 4
_LONGEST_WORD = 30
# Not the part before an apostrophe: the "hasn" of "hasn't" is no slip for "has".
_WHOLE_WORD = regex.compile(rf"(?>{WORD.pattern})(?:'(*SKIP)(*FAIL))?")


def words_of(phrases: Sequence[Phrase]) -> list[str]:
    """The commonest first."""
    counts = Counter(word for phrase in phrases for word in WORD.findall(plain(phrase.text)))
    return [word for word, _ in counts.most_common()]


class Speller:
    def __init__(self, words: Sequence[str], encoder: Encoder, protected: frozenset[str]):
        self._words = [word for word in words if word not in protected]
        self._known, self._protected = frozenset(words), protected
        self._encoder = encoder
        self._repair_of = Memo(self._repair)

    def repaired(self, text: str) -> str:
        return _WHOLE_WORD.sub(lambda word: self._repair_of[word[0]], plain(text))

    def _repair(self, word: str) -> str:
        if word in self._known or word in self._protected:
            return word
        if not _SHORTEST_WORD <= len(word) <= _LONGEST_WORD:
            return word
        # The encoder has common words whole, so "cook" is no slip for "book".
        pieces = self._pieces(word)
        if pieces == 1:
            return word
        nearest = extractOne(word, self._words, scorer=OSA.distance, score_cutoff=1)
        if nearest and self._pieces(nearest[0]) < pieces:
            return nearest[0]
        halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1))
        return next((" ".join(two) for two in halves if self._known.issuperset(two)), word)

    def _pieces(self, word: str) -> int:
        return len(self._encoder.tokenize(word).ids)
