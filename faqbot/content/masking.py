"""Keeps askers' phone numbers and e-mail addresses out of files."""

import re

# Written as slots, so that a masked pattern has a gap there.
PHONE, EMAIL = "{phone}", "{email}"
_FEWEST_DIGITS = 7

_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-]++(?:'[\w.+%-]++)? ?[@＠] ?[\w-]++(?:\.[\w-]++)++")
_GAP = r"[ \u00a0\u202f\u200e\u200f()./\-‐‑–]"
_NUMBER = re.compile(rf"[+＋]?\(?\+?\d(?:{_GAP}{{0,3}}\d)++")
_NOT_A_PHONE = re.compile(
    r"""  \d\d?([-./])\d\d?\1[12١٢][049٠٤٩]\d\d      # dates
        | [12١٢][049٠٤٩]\d\d([-./])[01٠١]?\d\2\d\d?
        | (?:19|20|١٩|٢٠)\d\d\ ?[-/–]\ ?(?:19|20|١٩|٢٠)\d\d  # academic years
        | [0-2]?\d\.[0-5][05]\ ?[-–]\ ?[0-2]?\d\.[0-5][05]  # opening hours
        | [1-9]\d{0,2}(?:[.\ ]?000){2}                      # round millions
    """,
    re.VERBOSE,
)


def mask(text: str) -> str:
    """`text` without addresses, or numbers long enough to name a phone, a card or a person."""
    return _NUMBER.sub(_masked, _EMAIL.sub(EMAIL, text))


def _masked(number: re.Match[str]) -> str:
    is_long = sum(map(str.isdecimal, number[0])) >= _FEWEST_DIGITS
    return PHONE if is_long and not _NOT_A_PHONE.fullmatch(number[0]) else number[0]
