"""E-mail addresses, also when they are mistyped or spelt out."""

import re

from faqbot.privacy.marks import UNSEEN

# With brackets, for "anna[number]@x.org": the first release masked only the digits of an address.
_MAILBOX = rf"[\w.+%'’\[\]{{}}\u0300-\u036f{UNSEEN}-]"
_LABEL = rf"(?:[\w{UNSEEN}-]|\[number\]|\{{(?:number|phone)\}})++"
_DOT = r"(?:\.++|\ ?[(\[](?:dot|punto)[)\]]\ ?|\ (?:dot|punto)\ )"
_ENDING = r"(?:com|org|net|edu|gov|it|et)\b"
_PROVIDER = r"(?:gmail|yahoo|hotmail|outlook|icloud|libero)"
_DOMAIN = rf"{_LABEL}(?:{_DOT}{_LABEL}|(?:[,،]|\ [.,]\ ?|\.\ ){_ENDING})++"
_AT_SIGN = re.compile(r"[@＠﹫]|at[)\]]|chiocciola|dot |gmail|yahoo|hotmail|outlook|icloud|libero")
# "pay at outlook.com" names a site. After any other word it is taken for an address.
_NO_NAME = (
    r"(?:it|this|that|one|them|me|us|you|is|are|in|up|pay|buy|order|book|shop|look|apply|register"
    r"|login|online|account|address|e?-?mail|available|sold|found)"
)
_EMAIL = re.compile(
    rf"""(?<!{_MAILBOX})(?!{_NO_NAME}\ at\ {_PROVIDER}\.)(?:(?!\[at\]){_MAILBOX})++(?:
          \ ?(?:[@＠﹫]++|\(at\)|\[at\]|\ chiocciola\ )\ ?
          (?!\d++[.,]\d)(?:{_DOMAIN}|{_PROVIDER}\b)
        | [@＠﹫][^\W\d]{_LABEL}
        | \ at\ (?={_PROVIDER}\.|{_LABEL}\ dot\ ){_DOMAIN}
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# The @ is left out, or another key is hit for it. "www.gmail.com" is a site.
_WITHOUT_AT_SIGN = re.compile(
    rf"""(?<![a-z\d._+-])(?<!//)(?!(?:www|mail|login|accounts?|help|support)\.{_PROVIDER})
        [._+-]*+[a-z\d][a-z\d._+-]*?[\#&*!]?{_PROVIDER}
        (?:\.(?:co\.)?[a-z]{{2}}\b|[.,]{_ENDING})""",
    re.VERBOSE | re.IGNORECASE,
)
# Chinese has no spaces, and Amharic and Arabic join small words to the next.
_OTHER_LETTER = r"[^\W\d\x00-\u058f\u1e00-\u1eff\uff00-\uffef]"
_UNSPACED_LETTER = r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
_AFTER_AN_ENDING = "|".join(rf"(?<=[.,][a-z]{{{length}}})" for length in (2, 3, 4))
_CHANGE_OF_SCRIPT = re.compile(
    rf"(?<={_OTHER_LETTER})(?=[a-z])|(?<={_UNSPACED_LETTER})(?=[0-9])"
    rf"|(?={_OTHER_LETTER})(?:{_AFTER_AN_ENDING})",
    re.IGNORECASE,
)


def mask_emails(text: str, email: str) -> str:
    if not _AT_SIGN.search(text.lower()):
        return text
    pieces = _CHANGE_OF_SCRIPT.split(text)
    return "".join(_WITHOUT_AT_SIGN.sub(email, _EMAIL.sub(email, piece)) for piece in pieces)
