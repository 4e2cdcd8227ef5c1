"""Three stemmers for Arabic: a light one, Snowball's, and NLTK's ISRI, which finds roots."""

import re

from faqbot.artifacts.extras import require_extra
from faqbot.settings.language import LanguageSettings
from faqbot.text.language import Stemmer
from faqbot.text.snowball import snowball

# A bare ب, ك, ل or ف often belongs to the word, so it goes only together with the article.
_PREFIX = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)(?=..)|و(?=...))")
_ENDINGS = (
    re.compile(r"(?<=...)(?:ت?(?:ها|هم|كم|نا|ك)|تي|ته|ني)$"),  # a pronoun; before it ة is ت
    re.compile(r"(?<=...)(?:ات|ان|ون|ين|يه|وا|ه|ي|ا)$"),
)
# Dialects wrap a verb in its negation: ماوصلتش, "it did not arrive".
_NEGATED_VERB = re.compile(r"و?م.{2,}ش")


def light(token: str, protected: frozenset[str]) -> str:
    stem = _PREFIX.sub("", token)
    for ending in _ENDINGS:
        if stem not in protected:
            stem = ending.sub("", stem)
    return stem


def _isri() -> Stemmer:
    require_extra("nltk", "nltk", 'arabic_stemmer = "isri"')
    from nltk.stem.isri import ISRIStemmer

    isri = ISRIStemmer()
    return lambda token, protected: isri.stem(token)


_STEMMERS = {"light": lambda: light, "snowball": lambda: snowball("ar"), "isri": _isri}


def chosen_stemmer(settings: LanguageSettings) -> Stemmer:
    stem = _STEMMERS[settings.arabic_stemmer]()
    assert stem
    return lambda token, protected: (
        token if _NEGATED_VERB.fullmatch(token) else stem(token, protected)
    )
