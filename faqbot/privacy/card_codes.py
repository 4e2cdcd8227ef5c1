"""PINs and security codes, and the expiry date beside a card number."""

import re

from faqbot.privacy.marks import CURRENCY

_CODE_WORDS = (
    r"(?<![a-z])(?:cv[vc]2?|cv2|ccv|csc|pin|otp|security code|codice di sicurezza)(?![a-z])"
    r"|رمز (?:الأمان|الامان|التحقق)|ال(?:رقم|رمز) السري|[ሚም]ስጥር (?:ቁጥ[ርሬ]|ኮድ)|የደህንነት ኮድ|ፒን"
)
_SPACED_WORDS = _CODE_WORDS.replace(" ", r"\ ")  # for verbose patterns
_CARD_WORDS = re.compile(
    rf"{_CODE_WORDS}|(?<![a-z])(?:exp(?:ir|\b)|valid |scad)|نتهاء|تنتهي|صلاحي|የሚያበቃ|ማብቂያ", re.I
)
_CODE = rf"(?P<code>\d{{3,6}}+)(?![.,:/-]?\d| ?{CURRENCY})"
_NAMED_CODE = re.compile(rf"(?:{_CODE_WORDS})[^\d\[{{?؟]{{0,20}}+{_CODE}", re.IGNORECASE)
_CODE_THEN_NAME = re.compile(
    rf"""(?<!\d)(?<!\d[.,:/-])(?P<code>\d{{3,6}}+)
        (?=\ (?:is|was|è|e'|هو)\ (?:(?:my|the|its|il|mio|card|card's)\ ){{0,2}}(?:{_SPACED_WORDS})
          |\ ?\((?:{_SPACED_WORDS})\))""",
    re.VERBOSE | re.IGNORECASE,
)
_CODE_OF_CARD = re.compile(rf"(?:code|codice|back|retro|رمز|كود|ኮድ)\D{{0,12}}+{_CODE}", re.I)
_EXPIRY = re.compile(
    rf"""(?<!\d)(?<!\d[./-])
        (?: \d\d?\ ?[/-]\ ?(?:[2٢][0٠])?[2-4٢-٤]\d
          | (?:exp|scad)[a-z]{{0,7}}\W{{0,3}}\d\d[\ .]?\d\d(?:\d\d)? )
        (?![./:-]?\d|\ ?{CURRENCY})
        (?:\W{{1,3}}(?:(?:and|e|و|እና)\ ?)?\d{{3,4}}(?![.,:/-]?\d|\ ?{CURRENCY}))?""",
    re.VERBOSE | re.IGNORECASE,
)
_MONTH = r"(?:jan|feb|ma[ryg]|apr|ju[nl]|aug|sep|oct|nov|dec|gen|giu|lug|ago|set|ott|dic)[a-z]{0,6}"
_EXPIRY_IN_WORDS = re.compile(
    rf"""(?:(?<![a-z])(?:exp(?:ir[a-z]{{1,5}})?|valid|scad[a-z]{{1,5}})|نتهاء|تنتهي|ማብቂያ|የሚያበቃው?)
        \W{{1,3}}(?:(?:date|is|in|on|thru|through|until|to|a|il|nel|في)\W{{1,3}}){{0,2}}
        (?P<code>(?:(?:[^\W\d]{{3,12}}\W{{1,2}})?[2٢][0٠]|{_MONTH}\W{{0,2}}(?:20)?)[2-4٢-٤]\d
          (?![./:-]?\d|\ ?{CURRENCY})
          (?:\W{{1,3}}\d{{3,4}}(?![.,:/-]?\d|\ ?{CURRENCY}))?)""",
    re.VERBOSE | re.IGNORECASE,
)


def mask_named_codes(text: str, number: str) -> str:
    return _without_code(_CODE_THEN_NAME, _without_code(_NAMED_CODE, text, number), number)


def speaks_of_a_card(text: str) -> bool:
    return bool(_CARD_WORDS.search(text))


def mask_card_details(text: str, number: str) -> str:
    """For a text that held a card's number: elsewhere these are ordinary dates and numbers."""
    text = _without_code(_EXPIRY_IN_WORDS, _EXPIRY.sub(number, text), number)
    return _without_code(_CODE_OF_CARD, text, number)


def _without_code(pattern: re.Pattern[str], text: str, number: str) -> str:
    return pattern.sub(lambda found: found[0].removesuffix(found["code"]) + number, text)
