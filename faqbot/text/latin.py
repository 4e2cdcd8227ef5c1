"""A loose Latin key, on which Fidel meets romanised Amharic and Arabic meets Arabizi.

Chat spelling has no standard, and its vowels are the least reliable part. So the key is a word's
consonants, with those that people write for one another merged.
"""

import re
import unicodedata

from faqbot.text import fidel
from faqbot.text.characters import plain, without_latin_accents
from faqbot.text.memo import Memo

_ARABIC = dict(
    zip(
        "بتثجحخدذرزسشصضطظغفقكلمنهپچکگڤ",
        "b t t j h h d d r z s sh s d t z g f k k l m n h b sh k g f".split(),  # noqa: SIM905
        strict=True,
    )
) | dict.fromkeys("اأإآٱءؤئعةىويی", "a")
# Where the consonant in a letter's Unicode name is not the one that people type.
_FIDEL_NAMES = {"x": "h", "kx": "h", "c": "ch", "ny": "n", "tz": "ts", "sz": "s", "ph": "p"}
_FIDEL_NAMES |= {"th": "t", "qh": "q", "zh": "j"}
_ARABIZI_DIGITS = str.maketrans("2356789", "aahthks")

_MERGES = [
    (re.compile(old), new)
    for old, new in (
        ("sh|ch", "š"),
        ("kh", "h"),
        ("gh", "g"),
        ("zh", "j"),
        ("ny", "n"),
        ("ph|v", "f"),
        ("th", "t"),
        ("dh", "d"),
        ("t[sz]", "s"),
        ("[qc]", "k"),
        ("p", "b"),
        ("x", "ks"),
        ("[aeiouwy']", ""),  # w and y are vowels as often as not
        ("(?<=..)h$", ""),  # ة is typed as a, ah or eh, and normalised to ه
        ("gn", "n"),  # typed for ኝ, and for ግን
        (r"(.)\1+", r"\1"),
    )
]


def latin_key(token: str) -> str:
    """`slm` for ሰላም, سلام, selam and salaam. Numbers and other scripts stay as they are."""
    return _key_of[token]


def _key(token: str) -> str:
    word = without_latin_accents(plain(token))
    if re.fullmatch(r"[0-9']*[a-z][a-z0-9']*", word) and not re.search(r"[014]|\d\d\d", word):
        word = word.replace("3'", "gh").translate(_ARABIZI_DIGITS)
    spelt = "".join(map(_spelt, word))
    if not (spelt.isascii() and spelt.replace("'", "").isalpha()):
        return token
    for pattern, replacement in _MERGES:
        spelt = pattern.sub(replacement, spelt)
    return spelt or "a"


def _spelt(letter: str) -> str:
    """With a vowel after it, so that two letters are never read as one sound."""
    if fidel.is_letter(letter) and letter.isalpha():
        consonant = re.sub("(?<=.)W|[AEIOU]", "", unicodedata.name(letter).split()[-1]).lower()
        consonant = _FIDEL_NAMES.get(consonant, consonant)
        return consonant + "a"
    return _ARABIC[letter] + "a" if letter in _ARABIC else letter


_key_of = Memo(_key)
