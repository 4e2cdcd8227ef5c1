"""Writing systems, and the languages written in them."""

import unicodedata
from collections import Counter

import regex

from faqbot.text.characters import split_tokens
from faqbot.text.memo import Memo

# The first is taken where nothing speaks for another. Latin has no such language.
LANGUAGES_OF_SCRIPT = {
    "Ethiopic": ("am", "ti", "tig", "gez"),
    "Arabic": ("ar", "fa", "ur", "ps", "ckb", "sd", "ug"),
    "Cyrillic": ("ru", "uk", "bg", "sr", "mk", "be", "kk", "ky", "mn", "tg"),
    "Devanagari": ("hi", "ne", "mr"),
    "Han": ("zh", "ja", "yue"),
    "Kana": ("ja",),
    "Hangul": ("ko",),
    "Hebrew": ("he", "yi"),
    "Bengali": ("bn", "as"),
    "Greek": ("el",),
    "Armenian": ("hy",),
    "Georgian": ("ka",),
    "Gujarati": ("gu",),
    "Gurmukhi": ("pa",),
    "Kannada": ("kn",),
    "Khmer": ("km",),
    "Lao": ("lo",),
    "Malayalam": ("ml",),
    "Myanmar": ("my",),
    "Oriya": ("or",),
    "Sinhala": ("si",),
    "Tamil": ("ta",),
    "Telugu": ("te",),
    "Thaana": ("dv",),
    "Thai": ("th",),
    "Tibetan": ("bo",),
}

# Names, acronyms and product words in Latin letters turn up in every other script's lines.
_LATIN_WEIGHT = 0.3
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")


def script_of(text: str) -> str | None:
    """The main script, such as "Latin", "Ethiopic", "Arabic" or "Han". None without letters."""
    if text.isascii():
        return "Latin" if text.lower() != text.upper() else None
    weights: dict[str, float] = {}
    for word in text.split():
        for script, weight in _weights_of[word]:
            weights[script] = weights.get(script, 0) + weight
    if "Kana" in weights:
        weights["Kana"] += weights.pop("Han", 0)
    return max(weights, key=weights.__getitem__, default=None)


def _word_weights(word: str) -> tuple[tuple[str, float], ...]:
    counts: Counter[str] = Counter()
    for token in split_tokens(unicodedata.normalize("NFKC", word).lower()):
        if script := _token_script(token):
            counts[script] += (len(token) + 1) // 2 if script in ("Han", "Kana") else 1
    # A web or mail address is one word, however many parts it has.
    return tuple((s, _LATIN_WEIGHT if s == "Latin" else n) for s, n in counts.items())


def _token_script(token: str) -> str | None:
    if _KANA.search(token):
        return "Kana"
    letter = next((c for c in token if unicodedata.category(c) in ("Ll", "Lo")), None)
    if letter is None:
        return None
    script = unicodedata.name(letter, "Unknown").partition(" ")[0]
    return "Han" if script == "CJK" else script.title()


_weights_of = Memo(_word_weights)
