"""The languages with a pack of their own. A new one is a file here and a line in the table."""

from faqbot.text.language import Language, base_code
from faqbot.text.languages import amharic, arabic, english, italian
from faqbot.text.languages.generic import generic

LANGUAGES = {
    "am": amharic.AMHARIC,
    "ar": arabic.ARABIC,
    "en": english.ENGLISH,
    "it": italian.ITALIAN,
}


def language_for(code: str) -> Language:
    return LANGUAGES.get(base_code(code)) or generic(base_code(code))
