"""Spells Amharic or Arabic that was typed in Latin letters with the bot's own words."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from faqbot.text import Pack, script_of
from faqbot.text.latin import latin_key

_SHARE_RESPELT = 0.66
_FEWEST_CONSONANTS = 3


class Respeller:
    def __init__(self, keys_of_patterns: Iterable[str]):
        self._keys = keys_of_patterns

    def respelt(self, text: str, pack: Pack) -> str | None:
        if not text.isascii() or not self._native:
            return None
        tokens = pack.tokens(text)
        keys = [latin_key(token) for token in tokens if token not in self._counts]
        found = [key for key in keys if key in self._native]
        if len(found) < _SHARE_RESPELT * len(keys) or len(found) < len(tokens) / 2:
            return None
        # Any short English word has the consonants of some word or other.
        if max(map(len, found), default=0) < _FEWEST_CONSONANTS:
            return None
        return " ".join(
            t if t in self._counts else self._native.get(latin_key(t), t) for t in tokens
        )

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(token for key in self._keys for token in key.split())

    @cached_property
    def _native(self) -> dict[str, str]:
        rarest_first = reversed(self._counts.most_common())
        return {latin_key(w): w for w, _ in rarest_first if script_of(w) in ("Ethiopic", "Arabic")}
