"""Down-weights the words that only frame a question, since its answer seldom repeats them."""

from functools import cache

from faqbot.text import Pack
from faqbot.text.languages import LANGUAGES

_WEIGHT = 0.25
# Those of all languages, because a passage is also searched with questions in another.
_FRAMING = " ".join(language.framing_words for language in LANGUAGES.values())
_LINKING = " ".join(language.linking_words for language in LANGUAGES.values())


def is_key_word(token: str, pack: Pack) -> bool:
    return token not in _tokens(_FRAMING, pack) and token not in _tokens(_LINKING, pack)


def weight_of(token: str, pack: Pack) -> float:
    return _WEIGHT if token in _tokens(_FRAMING, pack) else 1.0


@cache
def _tokens(words: str, pack: Pack) -> frozenset[str]:
    return frozenset(pack.tokens(words))
