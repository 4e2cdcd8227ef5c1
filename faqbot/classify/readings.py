"""Other ways to read a message: without its greeting, as two questions, or respelt."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import regex

from faqbot.text import Pack, script_of
from faqbot.text.language import base_code
from faqbot.text.latin import latin_key

# What may open a message, and what may then still be part of the opening.
_GREETINGS = {
    "am": ("ሰላም ሀሎ ሄሎ ሃይ ጤና ይቅርታ", "ይስጥልኝ ነው ነህ ነሽ ናችሁ እንዴት"),
    "ar": ("مرحبا اهلا هلا السلام سلام صباح مساء هاي عفوا", "عليكم ورحمة الله وبركاته الخير وسهلا"),
    "en": ("hi hii hello hey heya greetings good excuse", "morning afternoon evening there me sir"),
    "it": ("ciao salve buongiorno buonasera scusi scusa ehi", "a tutti"),
}
_NOT_ALONE = {"good", "excuse", "ጤና", "صباح", "مساء"}
_NOT_LAST = {"a", "እንዴት"}
_JOINT = regex.compile(
    r"[,،፣;؛፤]\s*|\s(?:and|also|plus|e|ed|inoltre|እና|ደግሞ|و)\s|\s(?=و\w\w)", regex.I
)
_MOST_JOINTS = 3
_MOST_SENTENCES = 4
_FEWEST_WORDS = 2
_SHARE_RESPELT = 0.66
_FEWEST_CONSONANTS = 3


def without_greeting(text: str, pack: Pack) -> str:
    """The question after a greeting. A text that is no more than a greeting stays as it is."""
    greetings = _GREETINGS.get(base_code(pack.language.code), _GREETINGS["en"])
    openers, followers = (pack.tokens(words) for words in greetings)
    words = text.split()
    if not words or " ".join(pack.tokens(words[0])) not in openers:
        return text
    not_last = pack.tokens(" ".join(_NOT_ALONE | _NOT_LAST))
    end = 0
    for number, word in enumerate(words, start=1):
        token = " ".join(pack.tokens(word))
        if token and token not in openers and token not in followers:
            break
        if token not in not_last:
            end = number
    return " ".join(words[end:]) if pack.tokens(" ".join(words[end:])) else text


def splits(text: str, pack: Pack) -> list[list[str]]:
    """The ways in which the text could be several questions."""
    sentences = [text[start:end] for start, end in pack.sentences(text)]
    if len(sentences) > 1:
        return [sentences] if len(sentences) <= _MOST_SENTENCES else []
    halves = [[text[: joint.start()], text[joint.end() :]] for joint in _JOINT.finditer(text)]
    return [two for two in halves if min(len(h.split()) for h in two) >= _FEWEST_WORDS][
        :_MOST_JOINTS
    ]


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
