"""A light stemmer for normalised Amharic. It never takes a verb's negative prefix."""

import re

from faqbot.text import fidel

_PREFIX = re.compile(r"(?:እንደ|እስከ|ስለ|ወደ|የሚ|የም(?=[ትን])|[የበለከ])(?=..)")
# A preposition swallows the አ that follows it: ባማርኛ is በ + አማርኛ, and ካልከፈልኩ is ከ + አልከፈልኩ.
_FUSED_PREFIX = re.compile(r"(?:እንዳ|ስላ|[ያባላካ])(?=...)")
_ONLY_LOOKS_PREFIXED = re.compile(
    "ከተማ|ከፍ|ከፈ|ከባድ|ከሰአ|በሽታ|በጀት|በጣም|በአል|በረራ|በር[^ሀ-ፚ]|ለውጥ|ለወጥ|ለምሳሌ|የለ[ምኝውን]|የሌለ|የካቲት|"
    "ባንክ|ባንኮ|ባንኩ|ባቡር|ባለ|ባህ|ካርድ|ካርዱ|ካርዴ|ካርዶ|ካምፓ|ካፌ|ላይብ|ላብራ|ላፕቶ|ያስ|ያለ"
)


def _letters_of_order(order: int) -> str:
    return "".join(map(chr, range(fidel.FIRST + order, fidel.LAST, 8)))


_A, _O = _letters_of_order(fidel.A_ORDER), _letters_of_order(fidel.O_ORDER)
# From the outside in. A suffix that starts with a vowel shows in the letter before it.
_SUFFIXES = (
    re.compile(r"(?<=...)[ምና]$"),  # also, and
    re.compile(r"(?<=...)(?<!ች)ን$|(?<=[ቱቴሩሬዱዴ])(?<=..)ን$"),  # object
    re.compile(rf"(?<=.[{_A}])(?:ችን|ችሁ|ቸው)$|(?<=...)(?:ው|ዋ|ዎ|ዬ|ዎት)$"),  # whose, the
    re.compile(rf"(?<=..)[ዎወ][ችቹቼቻ]ን?$|(?<=.[{_O}])[ችቹቼቻ]ን?$"),  # plural
)


def stem(token: str, protected: frozenset[str]) -> str:
    if not fidel.is_letter(token[0]):
        return token
    word = _without_prefixes(token, protected)
    for suffix in _SUFFIXES:
        if word not in protected:
            word = suffix.sub("", word)
    if word in protected or len(word) < 2:
        return word
    # The last vowel is where the remaining suffixes are: ቤት, ቤቱ, ቤቴ, ቤቶ(ች).
    return word[:-1] + fidel.in_order(word[-1], fidel.BARE_ORDER)


def _without_prefixes(word: str, protected: frozenset[str]) -> str:
    # More than once, so that a word that starts like a prefix meets its prefixed forms.
    for _ in range(3):
        if word in protected or _ONLY_LOOKS_PREFIXED.match(word):
            break
        if prefix := _PREFIX.match(word):
            word = word[prefix.end() :]
        elif prefix := _FUSED_PREFIX.match(word):
            return "አ" + word[prefix.end() :]
    return word
