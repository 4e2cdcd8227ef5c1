"""Phone, card and account numbers.

Any number of seven digits or more is private unless it reads as a date, a time or a price. A list
of the world's phone formats would need the asker's country, and pass a number with a typo in it.
"""

import re
import unicodedata
from itertools import accumulate, groupby, pairwise

from faqbot.privacy.marks import CURRENCY, UNSEEN

_FEWEST_PRIVATE_DIGITS = 7
_FEWEST_IBAN_DIGITS = 8
_FEWEST_CARD_DIGITS = 13
_NEARBY = 24  # characters
_LONGEST_STEP = 10  # between sizes or rooms in a row

DIGIT = re.compile(r"[\d\u1369-\u137c]")  # Ethiopic numerals are not decimal digits to Unicode
_IBAN_OR_TAX_CODE = re.compile(
    r"""(?<![a-z\d])(?:
          (?P<tax_code>[a-z]{6}\d\d[a-z]\d\d[a-z]\d{3}[a-z])
        | [a-z]{2}\d\d
          (?:[a-z\d]{11,30}|(?:[\s-][a-z\d]{4}){2,7}(?:[\s-][a-z]{0,2}\d{1,3}[a-z]?)?)
    )(?![a-z\d])""",
    re.VERBOSE | re.IGNORECASE,
)
_GAP = rf"[\s()\-.,:/_*·\u2010-\u2015\u2212\u066b\u066c（）－．{UNSEEN}]"
_LONG_NUMBER = re.compile(
    rf"[+＋]?\(?\+?{DIGIT.pattern}(?:{_GAP}{{0,4}}+{DIGIT.pattern}){{6,}}+"
    r"(?:\ ?(?:x|ext\.?|int\.)\ ?\d{1,5}\b)?"
)
_BETWEEN_WORDS = re.compile(rf"((?<=\d)[,.)]?\s{_GAP}*+)")
_PRICE_BEFORE = re.compile(rf"{CURRENCY} ?$", re.IGNORECASE)
_PRICE_AFTER = re.compile(rf" ?{CURRENCY}", re.IGNORECASE)
_COURSE_BEFORE = re.compile(r"(?<![A-Za-z])(?!TEL|FAX|CELL|ID)[A-Z]{2,4} ?$")
_YEAR, _DAY = r"(?:19|20|14)\d\d", r"[0-3]?\d"
_DATE = rf"(?:{_DAY}[-./]{_DAY}[-./]{_YEAR}|{_DAY}/{_DAY}/\d\d|{_YEAR}[-./][01]?\d[-./]{_DAY})"
_TIME = r"(?:[0-2]?\d(?::[0-5]\d){1,2}|[0-2]?\d\.[0-5][05])"
_CENTS = r"(?:[.,]\d\d?)"
_ROUND = r"[1-9]\d{0,3}[05]0"
_AMOUNT = (
    rf"(?:[1-9]\d{{0,2}}(?:[.,]\d{{3}})?[.,]000{_CENTS}?|[1-9]\d{{0,2}}[.,]\d{{3}}[.,]\d\d"
    rf"|[1-9]\d{{0,2}}[.,]\d00|[1-9][.,]\d{{3}}[.,]\d{{3}}{_CENTS}?|[1-9]\d{{0,2}}(?:[.,]000){{3}})"
)
_ORDINARY = re.compile(
    rf"""\(?(?: {_DATE}(?:-{_DATE})? | {_DAY}-{_DATE} | {_TIME}(?:-{_TIME})?(?:[/,]{_TIME}-{_TIME})?
        | {_YEAR}[-/]{_YEAR} | {_AMOUNT}(?:-{_AMOUNT})? )""",
    re.VERBOSE,
)
# These are ordinary only by themselves: among other digits they may be part of a phone number.
_ORDINARY_ALONE = re.compile(
    rf"""\(?(?: {_YEAR}(?:\ ?[-/,]?\ ?{_YEAR}){{1,5}}(?<!\d{{5}}) | {_ROUND}\ ?[-/]\ ?{_ROUND}
        | [1-9]\d{{0,2}}\ 000\ 000 | [1-9]\ \d00\ 000 )""",
    re.VERBOSE,
)
_ONE_PRICE = rf"[1-9](?:\d{{0,2}}(?:[.,]\d{{3}}){{1,3}}|\d{{3,5}}000|\d{{0,5}}){_CENTS}?"
_PRICE = re.compile(rf"{_ONE_PRICE}(?:\ ?[-/]\ ?{_ONE_PRICE})?|[1-9]\d?(?:\ \d{{3}}){{2}}{_CENTS}?")
_COURSE = re.compile(rf"[1-9]\d{{2,3}}(?:(?:/[1-9]\d\d)+|[ /(-]+{_YEAR})")
_PHONE_BEFORE = re.compile(
    r"(?:\b(?:call|ring|dial|(?:tele|cell)?phone|tel|mobile|cell|fax|whatsapp|number|numero"
    r"|telefono|cellulare|chiama(?:mi|re|te|temi)?)|ስል[ክኬ]|ቁጥ[ርሬ]|رقمي?|هاتفي?|جوالي?|اتصل)"
    r"(?:\W{1,3}(?:is|me|us|at|on|no|è|al|il|هو|على)){0,2}\W{0,3}$",
    re.IGNORECASE,
)
_HOURS_BEFORE = re.compile(r"\b(?:open|hours|apert[oaie]|orari)|ክፍት|ሰዓት|مفتوح|دوام", re.IGNORECASE)
_HOURS = re.compile(r"[1-9]\d?\ ?-\ ?\d\d?[ ,/]{1,3}\d\d\ ?-\ ?\d\d")
_SERIES_BEFORE = re.compile(
    r"(?:\b(?:sizes?|rooms?|pages|seats|tagli[ae]|aule|stanze|pagine)|ክፍሎች|مقاسات|غرف):? $", re.I
)
_SERIES = re.compile(r"[1-9]\d\d?(?:[ /][1-9]\d\d?){2,}")
_MARKS = str.maketrans("\u066b\u066c\u2010\u2011\u2012\u2013\u2014\u2212\u00a0\u202f", ".,------  ")


def mask_numbers(text: str, number: str) -> tuple[str, bool]:
    """The masked text, and whether it held a number as long as a card's."""
    has_card = False

    def account(found: re.Match[str]) -> str:
        # "cs50 exam date" has an IBAN's shape, but not its digits.
        return number if found["tax_code"] or _digits(found[0]) >= _FEWEST_IBAN_DIGITS else found[0]

    def long_number(found: re.Match[str]) -> str:
        nonlocal has_card
        masked = _without_private_digits(found, number)
        has_card |= _digits(found[0]) - _digits(masked) >= _FEWEST_CARD_DIGITS
        return masked

    text = _LONG_NUMBER.sub(long_number, _IBAN_OR_TAX_CODE.sub(account, text))
    return text, has_card


def _without_private_digits(found: re.Match[str], number: str) -> str:
    """A run may hold several numbers, as in "order 90817 12/03/2025 10:30"."""
    run, text = found[0], found.string
    plain = _in_ascii(run)
    before = text[max(found.start() - _NEARBY, 0) : found.start()]
    price_follows = _PRICE_AFTER.match(text, found.end())
    if (price_follows or _PRICE_BEFORE.search(before)) and _PRICE.fullmatch(plain):
        return run
    if _COURSE.fullmatch(plain) and _COURSE_BEFORE.search(before):
        return run
    is_phone = bool(_PHONE_BEFORE.search(before))
    if not is_phone and _is_hours_or_series(plain, before):
        return run
    pieces = ["", *_BETWEEN_WORDS.split(plain)]
    gaps, words = pieces[::2], pieces[1::2]
    ordinary = [bool(_ORDINARY.fullmatch(word)) for word in words]
    if not ordinary[0] and words[0].lstrip("(").startswith(("+", "＋", "0")):
        # What follows a dialling code is its phone number, whatever else it looks like.
        dialled = accumulate(map(_digits, words[:-1]), initial=0)
        ordinary = [
            o and n >= _FEWEST_PRIVATE_DIGITS for o, n in zip(ordinary, dialled, strict=True)
        ]
    if price_follows and gaps[-1].strip() and _PRICE.fullmatch(words[-1]):
        ordinary[-1] = True
    kept, start = [], 0
    for is_ordinary, group in groupby(zip(ordinary, gaps, words, strict=True), lambda one: one[0]):
        gap, *rest = (piece for _, *pair in group for piece in pair)
        stretch, middle = "".join(rest), start + len(gap)
        end = middle + len(stretch)
        is_private = not is_ordinary and _is_private(stretch, is_phone)
        kept += [run[start:middle], number if is_private else run[middle:end]]
        start = end
    return "".join(kept)


def _is_hours_or_series(run: str, before: str) -> bool:
    """Such as "open 9-12 14-18" or "sizes 38 40 42". Only the word tells them from a phone's."""
    are_hours = _HOURS.fullmatch(run) and _HOURS_BEFORE.search(before)
    if not are_hours and not (_SERIES.fullmatch(run) and _SERIES_BEFORE.search(before)):
        return False
    values = [int(digits) for digits in re.findall(r"\d+", run)]
    rises = all(0 < after - one <= _LONGEST_STEP for one, after in pairwise(values))
    return rises and (not are_hours or values[-1] <= 24)


def _is_private(stretch: str, is_phone: bool) -> bool:
    if _digits(stretch) < _FEWEST_PRIVATE_DIGITS:
        return False
    if not is_phone and _ORDINARY_ALONE.fullmatch(stretch):
        return False
    listed = stretch.split(", ")
    is_a_card = sum(len(item) == 4 for item in listed) > 3
    return is_a_card or any(_digits(item) >= _FEWEST_PRIVATE_DIGITS for item in listed)


def _in_ascii(run: str) -> str:
    """Of the same length, so that a place in one is the same place in the other."""
    if run.isascii():
        return run
    return "".join(str(unicodedata.decimal(mark, mark)) for mark in run.translate(_MARKS))


def _digits(text: str) -> int:
    return sum(map(str.isnumeric, text))
