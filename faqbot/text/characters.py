"""The normalising and tokenising that every language shares."""

import unicodedata

import regex

from faqbot.text.fidel import numeral_value

QUESTION_MARKS = ("?", "؟", "፧", "？")
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
WORD = regex.compile(r"[\p{L}\p{M}]+")

# Invisible marks, emoji variants and skin tones, and the optional vowel marks and stretching of
# Arabic, Hebrew and Ethiopic.
_IGNORED = regex.compile(
    r"[\p{Cf}\p{Variation_Selector}\U0001f3fb-\U0001f3ff\u20e3™®©"
    r"\u0640\u064b-\u065f\u0670\u0591-\u05bd\u05c1\u05c2\u135d-\u135f]+"
)
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´`", "'"))
# NFKC would turn 10² into 102, and 1½ into 11/2.
_BEFORE_POWER_OR_FRACTION = regex.compile(r"(?<=\d)(?=\p{No})")
_SEPARATORS = str.maketrans("٫٬٪፡⁄−–", ".,%:/--")
_OTHER_NUMERAL = regex.compile(r"(?P<ethiopic>[፩-፼]{1,24})|[^\D0-9]")

_TOKEN = regex.compile(
    rf"""
      [0-9]+ (?: [.,:/] [0-9]+ )+                                 # 1.5  8:00  1/9/2027
    | (?: [a-z]- | [a-z]{{1,2}} (?: \+\+? | \# ) ) (?! [a-z0-9] ) # B-  A+  C++
    | [\p{{Latin}}0-9] (?: '? [\p{{Latin}}0-9] | \p{{M}} )*       # 3arabi  boba'uu
    | [የበለከ]? [ሀ-ፚ] (?: / [ሀ-ፚ]+ )+                               # ት/ቤት
    | [[{UNSPACED}]&&[\p{{L}}\p{{M}}]]+
    | [\p{{L}}--[\p{{Latin}}{UNSPACED}]] [[\p{{L}}\p{{M}}]--[\p{{Latin}}{UNSPACED}]]*
    | \p{{Regional_Indicator}}{{2}}
    | [\p{{Extended_Pictographic}}\p{{Sc}}\p{{N}}%]
    """,
    regex.VERBOSE | regex.VERSION1,
)
_ETHIOPIC_ABBREVIATION_DOT = regex.compile(r"(?<=(?<![ሀ-ፚ])[የበለከ]?[ሀ-ፚ])\.(?=[ሀ-ፚ])")
_UNSPACED_LETTER = regex.compile(rf"[{UNSPACED}]\p{{M}}*")
_IDEOGRAPH = regex.compile(r"\p{Han}")

_STRETCH = regex.compile(rf"([\p{{L}}--[{UNSPACED}]])\1{{2,}}", regex.VERSION1)
_MEANT_RUN = regex.compile(r"[xvl]*iii|xxx[ivx]*|www|aaa")

# Arabic vowel marks and tatweel, and end marks, which authors type and askers do not.
_DECORATION = regex.compile(r"[\u0640\u064b-\u065f]|(?<![\s.?!؟።])[\s.?!؟።]+$")


def plain(text: str) -> str:
    """One form for each character, in lower case, with ASCII digits."""
    if text.isascii():
        return text.lower().replace("`", "'")
    text = _BEFORE_POWER_OR_FRACTION.sub(" ", _IGNORED.sub("", text).translate(_APOSTROPHES))
    # Presentation forms may hold vowel marks, and Turkish İ folds to an i with a second dot.
    text = _IGNORED.sub("", unicodedata.normalize("NFKC", text)).casefold().replace("i\u0307", "i")
    text = _ETHIOPIC_ABBREVIATION_DOT.sub("/", text.translate(_SEPARATORS))
    return _OTHER_NUMERAL.sub(_in_ascii, text)


def encoder_text(text: str) -> str:
    """Not the packs' normal form: an encoder knows words as they are usually spelt."""
    return _DECORATION.sub("", plain(text))


def is_longer(text: str, most: int) -> bool:
    """As typed, or once normalised: NFKC makes 18 characters of U+FDFA."""
    return len(text) > most or len(unicodedata.normalize("NFKC", text)) > most


def _in_ascii(numeral: regex.Match[str]) -> str:
    if numeral["ethiopic"]:
        return str(numeral_value(numeral[0]))
    return str(unicodedata.digit(numeral[0], numeral[0]))


def without_latin_accents(text: str) -> str:
    if text.isascii():
        return text
    bare = regex.sub(r"(?<=[a-z])\p{M}+", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare)


def split_tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def unstretched(token: str, known: frozenset[str]) -> str:
    """`hello` for `hellooo`, `good` for `goooood`. Doubles carry meaning, and stay."""
    if not _STRETCH.search(token) or _MEANT_RUN.fullmatch(token):
        return token
    doubled, single = _STRETCH.sub(r"\1\1", token), _STRETCH.sub(r"\1", token)
    if doubled in known:
        return doubled
    if single in known or token[0] > "\u024f":  # past the Latin letters, doubles are rare
        return single
    return doubled[:-1] if token.endswith(token[-1] * 3) else doubled


def unspaced_terms(token: str) -> list[str]:
    """Stand-ins for the words in a script without spaces: letter pairs, and each ideograph."""
    letters = _UNSPACED_LETTER.findall(token)
    if len(letters) < 2:
        return []
    return [*map(str.__add__, letters, letters[1:]), *_IDEOGRAPH.findall(token)]
