"""Masks askers' e-mail addresses, their phone, card and account numbers, and a card's codes.

Any number of seven digits or more is private unless it reads as a date, a time or a price. A list
of the world's phone formats would need the asker's country, and pass a number with a typo in it.
Every pattern here takes linear time, as every message goes through them.
"""

import re
import unicodedata
from itertools import accumulate, groupby

NUMBER, EMAIL = "[number]", "[email]"

_FEWEST_PRIVATE_DIGITS = 7
_FEWEST_IBAN_DIGITS = 8
_FEWEST_CARD_DIGITS = 13
_NEARBY = 12  # characters

_UNSEEN = r"\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069"
# With brackets, for "anna[number]@x.org": the first release masked only the digits of an address.
_MAILBOX = rf"[\w.+%'’\[\]{{}}\u0300-\u036f{_UNSEEN}-]"
_LABEL = rf"(?:[\w{_UNSEEN}-]|\[number\]|\{{(?:number|phone)\}})++"
_DOT = r"(?:\.++|\ ?[(\[](?:dot|punto)[)\]]\ ?|\ (?:dot|punto)\ )"
_ENDING = r"(?:com|org|net|edu|gov|it|et)\b"
_PROVIDER = r"(?:gmail|yahoo|hotmail|outlook|icloud|libero)"
_DOMAIN = rf"{_LABEL}(?:{_DOT}{_LABEL}|(?:[,،]|\ [.,]\ ?|\.\ ){_ENDING})++"
_AT_SIGN = re.compile(r"[@＠﹫]|at[)\]]|chiocciola|dot |gmail|yahoo|hotmail|outlook|icloud|libero")
_EMAIL = re.compile(
    rf"""(?<!{_MAILBOX})(?:(?!\[at\]){_MAILBOX})++(?:
          \ ?(?:[@＠﹫]++|\(at\)|\[at\]|\ chiocciola\ )\ ?
          (?!\d++[.,]\d)(?:{_DOMAIN}|{_PROVIDER}\b)
        | [@＠﹫][^\W\d]{_LABEL}
        | \ at\ (?={_PROVIDER}\.|{_LABEL}\ dot\ ){_DOMAIN}
    )""",
    re.VERBOSE | re.IGNORECASE,
)

_DIGIT = re.compile(r"[\d\u1369-\u137c]")  # Ethiopic numerals are not decimal digits to Unicode
_IBAN_OR_TAX_CODE = re.compile(
    r"""(?<![a-z\d])(?:
          (?P<tax_code>[a-z]{6}\d\d[a-z]\d\d[a-z]\d{3}[a-z])
        | [a-z]{2}\d\d
          (?:[a-z\d]{11,30}|(?:[\s-][a-z\d]{4}){2,7}(?:[\s-][a-z]{0,2}\d{1,3}[a-z]?)?)
    )(?![a-z\d])""",
    re.VERBOSE | re.IGNORECASE,
)
_GAP = rf"[\s()\-.,:/_*·\u2010-\u2015\u2212\u066b\u066c（）－．{_UNSEEN}]"
_LONG_NUMBER = re.compile(
    rf"[+＋]?\(?\+?{_DIGIT.pattern}(?:{_GAP}{{0,4}}+{_DIGIT.pattern}){{6,}}+"
    r"(?:\ ?(?:x|ext\.?|int\.)\ ?\d{1,5}\b)?"
)
_BETWEEN_WORDS = re.compile(rf"((?<=\d)[,.)]?\s{_GAP}*+)")
_CURRENCY = (
    r"(?:[$€£¥₪₹]|ብር|ዶላር|دينار|دنانير|ريال|درهم|جنيه|شيكل|شيقل|دولار|يورو|ليرة"
    r"|(?<![a-z])(?:birr|euros?|dollar[si]?|pounds|etb|eur|usd|gbp|sar|aed|egp|jod|ils)(?![a-z]))"
)
_PRICE_BEFORE = re.compile(rf"{_CURRENCY} ?$", re.IGNORECASE)
_PRICE_AFTER = re.compile(rf" ?{_CURRENCY}", re.IGNORECASE)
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

_CODE_WORDS = (
    r"(?<![a-z])(?:cv[vc]2?|cv2|ccv|csc|pin|otp|security code|codice di sicurezza)(?![a-z])"
    r"|رمز (?:الأمان|الامان|التحقق)|ال(?:رقم|رمز) السري|[ሚም]ስጥር (?:ቁጥ[ርሬ]|ኮድ)|የደህንነት ኮድ|ፒን"
)
_CARD_WORDS = re.compile(
    rf"{_CODE_WORDS}|(?<![a-z])(?:exp(?:ir|\b)|valid |scad)|نتهاء|تنتهي|صلاحي|የሚያበቃ|ማብቂያ", re.I
)
_CODE = rf"(?P<code>\d{{3,6}}+)(?![.,:/-]?\d| ?{_CURRENCY})"
_NAMED_CODE = re.compile(rf"(?:{_CODE_WORDS})[^\d\[{{?؟]{{0,20}}+{_CODE}", re.IGNORECASE)
_CODE_OF_CARD = re.compile(rf"(?:code|codice|back|retro|رمز|كود|ኮድ)\D{{0,12}}+{_CODE}", re.I)
_EXPIRY = re.compile(
    rf"""(?<!\d)(?<!\d[./-])
        (?: \d\d?\ ?[/-]\ ?(?:[2٢][0٠])?[2-4٢-٤]\d
          | (?:exp|scad)[a-z]{{0,7}}\W{{0,3}}\d\d[\ .]?\d\d(?:\d\d)? )
        (?![./:-]?\d|\ ?{_CURRENCY})
        (?:\W{{1,3}}(?:(?:and|e|و|እና)\ ?)?\d{{3,4}}(?![.,:/-]?\d|\ ?{_CURRENCY}))?""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = str.maketrans("\u066b\u066c\u2010\u2011\u2012\u2013\u2014\u2212\u00a0\u202f", ".,------  ")


def mask(text: str, number: str = NUMBER, email: str = EMAIL) -> str:
    """`text` without what names or charges a person. Text that was masked less well is mended."""
    if _AT_SIGN.search(text.lower()):
        text = _EMAIL.sub(email, text)
    if not _DIGIT.search(text):
        return text
    has_card = False

    def account(found: re.Match[str]) -> str:
        # "cs50 exam date" has an IBAN's shape, but not its digits.
        return number if found["tax_code"] or _digits(found[0]) >= _FEWEST_IBAN_DIGITS else found[0]

    def long_number(found: re.Match[str]) -> str:
        nonlocal has_card
        masked = _without_private_digits(found, number)
        has_card |= _digits(found[0]) - _digits(masked) >= _FEWEST_CARD_DIGITS
        return masked

    def code(found: re.Match[str]) -> str:
        return found[0].removesuffix(found["code"]) + number

    text = _LONG_NUMBER.sub(long_number, _IBAN_OR_TAX_CODE.sub(account, text))
    text = _NAMED_CODE.sub(code, text)
    if has_card or ((number in text or "{number}" in text) and _CARD_WORDS.search(text)):
        text = _CODE_OF_CARD.sub(code, _EXPIRY.sub(number, text))
    return text


def as_pattern(text: str) -> str:
    """Masked with slots, which leave a gap in a pattern and do not teach the word "number"."""
    text = text.replace(f"+{NUMBER}", NUMBER).replace(NUMBER, "{number}").replace(EMAIL, "{email}")
    return mask(text, "{phone}", "{email}")


def was_masked(pattern: str) -> bool:
    return any(slot in pattern for slot in ("{number}", "{phone}", "{email}"))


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
        is_private = not is_ordinary and _is_private(stretch)
        kept += [run[start:middle], number if is_private else run[middle:end]]
        start = end
    return "".join(kept)


def _is_private(stretch: str) -> bool:
    if _digits(stretch) < _FEWEST_PRIVATE_DIGITS or _ORDINARY_ALONE.fullmatch(stretch):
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
