"""Other ways to read a message: without its greeting, as two questions, or respelt."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import islice

import regex

from faqbot.text import Pack, script_of
from faqbot.text.latin import latin_key

_WORD = regex.compile(r"[\w']+")
_LONGEST_GREETING = 5
_MOST_JOINTS = 3
_MOST_SENTENCES = 4
_FEWEST_WORDS = 2
_SHARE_RESPELT = 0.66
_FEWEST_CONSONANTS = 3


def without_greeting(text: str, pack: Pack) -> str:
    """The question after a greeting. A text that is no more than a greeting stays as it is."""
    starts = [word.start() for word in islice(_WORD.finditer(text), 1, _LONGEST_GREETING + 1)]
    for start in reversed([*starts, len(text)]):
        if tuple(pack.tokens(text[:start])) in pack.greetings:
            return text[start:] or text
    return text


def splits(text: str, pack: Pack) -> list[list[str]]:
    """The ways in which the text could be several questions."""
    sentences = [text[start:end] for start, end in pack.sentences(text)]
    if len(sentences) > 1:
        return [sentences] if len(sentences) <= _MOST_SENTENCES else []
    joints = islice(_joints(pack.language.joiners).finditer(text), _MOST_JOINTS)
    halves = [[text[: joint.start()], text[joint.end() :]] for joint in joints]
    return [two for two in halves if len(two[1].split()) >= _FEWEST_WORDS]


@cache
def _joints(joiners: str) -> regex.Pattern[str]:
    words = [rf"\s{w[:-1]}(?=\w\w)" if w.endswith("-") else rf"\s{w}\s" for w in joiners.split()]
    return regex.compile("|".join([r"[,،፣，;؛፤]", *words]), regex.IGNORECASE)


class Respeller:
    """Spells Amharic or Arabic that was typed in Latin letters with the bot's own words."""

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
