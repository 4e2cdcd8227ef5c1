"""Hides card numbers, IBANs and other long numbers, in any script, before a text is kept."""

import re

MASK = "[number]"

_DIGIT = r"[\d\u1369-\u137c]"  # Ethiopic numerals are not decimal digits to Unicode
_GAP = r"[\s\-.,/_\u2010-\u2015\u2212\u066c\u200b-\u200f\u061c\u202a-\u202e\u2066-\u2069]{0,3}"
# Seven in a row, or nine in groups: a date, or a pair of years, has eight and is left alone.
_NUMBER = re.compile(rf"{_DIGIT}(?:{_GAP}{_DIGIT}){{8,}}|{_DIGIT}{{7,}}")
_IBAN = re.compile(
    r"(?<![a-z\d])[a-z]{2}\d\d"
    r"(?:[a-z\d]{11,30}|(?:[\s-][a-z\d]{4}){2,7}(?:[\s-][a-z]{0,2}\d{1,3}[a-z]?)?)(?![a-z\d])",
    re.IGNORECASE,
)
_FEWEST_IBAN_DIGITS = 8


def hide_numbers(text: str) -> str:
    return _NUMBER.sub(MASK, _IBAN.sub(_mask_iban, text))


def _mask_iban(found: re.Match[str]) -> str:
    # "cs50 exam date" has an IBAN's shape, but not its digits.
    return MASK if sum(map(str.isdigit, found[0])) >= _FEWEST_IBAN_DIGITS else found[0]
