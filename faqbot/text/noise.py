"""Typing errors, for measuring robustness and for training on noised copies."""

import random
from collections.abc import Callable
from functools import cache

import regex

from faqbot.text import fidel
from faqbot.text.characters import without_latin_accents
from faqbot.text.language import Language
from faqbot.text.languages import LANGUAGES, language_for

_OTHER_KEYBOARDS = (("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"),)


def add_noise(text: str, kind: str, language: str, rng: random.Random) -> str:
    """`text` with one error of this kind, or a random edit where it has no room for that kind.

    Digits are left alone: a changed number is another question. A text without letters comes back
    as it is.
    """
    if not any(map(str.isalpha, text)):
        return text
    rules = language_for(language)
    return _MAKERS[kind](text, rules, rng) or _edit(text, rules, rng)


def _misspelling(text: str, language: Language, rng: random.Random) -> str | None:
    places = [
        (found, replacement)
        for pattern, replacement in _compiled(language.misspellings)
        for found in pattern.finditer(text)
    ]
    if not places:
        return _misspelling_in_any_language(text, rng)
    found, replacement = rng.choice(places)
    return text[: found.start()] + found.expand(replacement) + text[found.end() :]


def _misspelling_in_any_language(text: str, rng: random.Random) -> str | None:
    """A lost accent, or a double letter written once."""
    slips = [(at, bare) for at, c in enumerate(text) if (bare := without_latin_accents(c)) != c]
    slips += [(at, "") for at in _letters(text) if text[at] == text[at + 1 : at + 2]]
    return _replaced(text, *rng.choice(slips)) if slips else None


def _edit(text: str, language: Language, rng: random.Random) -> str:
    """A letter doubled, added, lost, replaced or swapped, or a space lost."""
    letters = _letters(text)
    at = rng.choice(letters)
    letter, other, following = text[at], text[rng.choice(letters)], text[at + 1 : at + 2]
    edits = [_replaced(text, at, letter * 2), _replaced(text, at, letter + other)]
    if len(letters) > 1:
        edits.append(_replaced(text, at, ""))
    if other != letter:
        edits.append(_replaced(text, at, other))
    if following.isalpha() and following != letter:
        edits.append(text[:at] + following + letter + text[at + 2 :])
    if spaces := [space.start() for space in regex.finditer(r"(?<=\p{L}) (?=\p{L})", text)]:
        edits.append(_replaced(text, rng.choice(spaces), ""))
    return rng.choice(edits)


def _keyboard(text: str, language: Language, rng: random.Random) -> str | None:
    """A neighbouring key, or in Fidel the same consonant with another vowel."""
    neighbours = _neighbours(language.keyboard)
    places = [at for at in _letters(text) if text[at].lower() in neighbours]
    if not places:
        return None
    at = rng.choice(places)
    hit = rng.choice(neighbours[text[at].lower()])
    return _replaced(text, at, hit.upper() if text[at].isupper() else hit)


@cache
def _neighbours(own_keyboard: tuple[str, ...]) -> dict[str, list[str]]:
    near: dict[str, list[str]] = {}
    for letter in filter(str.isalpha, map(chr, range(fidel.FIRST, fidel.LAST + 1))):
        near[letter] = sorted({fidel.in_order(letter, n) for n in range(fidel.ORDERS)} - {letter})
    for rows in (*_OTHER_KEYBOARDS, *(each.keyboard for each in LANGUAGES.values()), own_keyboard):
        keys = {(y, x): k for y, row in enumerate(rows) for x, k in enumerate(row) if k != " "}
        for (y, x), key in keys.items():
            # Each row starts a little to the right of the one above.
            around = [
                (y, x - 1),
                (y, x + 1),
                (y - 1, x),
                (y - 1, x + 1),
                (y + 1, x - 1),
                (y + 1, x),
            ]
            near[key] = [keys[place] for place in around if place in keys]
    return near


@cache
def _compiled(rules: tuple[tuple[str, str], ...]) -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(pattern), replacement) for pattern, replacement in rules]


def _letters(text: str) -> list[int]:
    return [at for at, character in enumerate(text) if character.isalpha()]


def _replaced(text: str, at: int, new: str) -> str:
    return text[:at] + new + text[at + 1 :]


_MAKERS: dict[str, Callable[[str, Language, random.Random], str | None]] = {
    "misspelling": _misspelling,
    "edit": _edit,
    "keyboard": _keyboard,
}
KINDS = tuple(_MAKERS)
