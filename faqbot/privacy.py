"""Masks askers' e-mail addresses, and their phone, card and account numbers, in any script."""

import re

NUMBER, EMAIL = "[number]", "[email]"

_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-]++(?:'[\w.+%-]++)? ?[@＠] ?[\w-]++(?:\.[\w-]++)++")
_IBAN = re.compile(
    r"(?<![a-z\d])[a-z]{2}\d\d"
    r"(?:[a-z\d]{11,30}|(?:[\s-][a-z\d]{4}){2,7}(?:[\s-][a-z]{0,2}\d{1,3}[a-z]?)?)(?![a-z\d])",
    re.IGNORECASE,
)
_FEWEST_IBAN_DIGITS = 8
_DIGIT = r"[\d\u1369-\u137c]"  # Ethiopic numerals are not decimal digits to Unicode
_GAP = r"[\s()\-.,/_\u2010-\u2015\u2212\u066c\u200b-\u200f\u061c\u202a-\u202e\u2066-\u2069]{0,3}"
_NUMBER = re.compile(rf"[+＋]?\(?\+?{_DIGIT}(?:{_GAP}{_DIGIT}){{6,}}+")
_ORDINARY_NUMBER = re.compile(
    r"""  \d\d?([-./])\d\d?\1[12١٢][049٠٤٩]\d\d      # dates
        | [12١٢][049٠٤٩]\d\d([-./])[01٠١]?\d\2\d\d?
        | (?:19|20|١٩|٢٠)\d\d\ ?[-/–]\ ?(?:19|20|١٩|٢٠)\d\d  # academic years
        | [0-2]?\d\.[0-5][05]\ ?[-–]\ ?[0-2]?\d\.[0-5][05]  # opening hours
        | [1-9]\d{0,2}(?:[.,\ ]000){2}                      # round millions
        | \d{1,3}[.,]\d{3}[.,]\d\d                          # amounts
    """,
    re.VERBOSE,
)


def mask(text: str, number: str = NUMBER, email: str = EMAIL) -> str:
    """`text` without addresses, or numbers long enough to name a phone, a card or a person."""

    def iban(found: re.Match[str]) -> str:
        # "cs50 exam date" has an IBAN's shape, but not its digits.
        return number if sum(map(str.isdigit, found[0])) >= _FEWEST_IBAN_DIGITS else found[0]

    def long_number(found: re.Match[str]) -> str:
        listed = found[0].split(", ")
        is_ordinary = all(_ORDINARY_NUMBER.fullmatch(n) or not _NUMBER.search(n) for n in listed)
        is_a_card = sum(len(n) == 4 for n in listed) > 3
        return found[0] if is_ordinary and not is_a_card else number

    return _NUMBER.sub(long_number, _IBAN.sub(iban, _EMAIL.sub(email, text)))


def as_pattern(text: str) -> str:
    """Masked with slots, which leave a gap in a pattern and do not teach the word "number"."""
    text = text.replace(f"+{NUMBER}", NUMBER).replace(NUMBER, "{number}").replace(EMAIL, "{email}")
    return mask(text, "{phone}", "{email}")
