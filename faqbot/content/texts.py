"""What the bot says by itself. An author replaces any of it under "texts" in an intents file."""

from faqbot.content.languages import UNKNOWN
from faqbot.content.schema import Content
from faqbot.text.languages import LANGUAGES

BUILT_IN = {code: language.texts for code, language in LANGUAGES.items() if language.texts}
NAMES = tuple(BUILT_IN["en"])


def text_for(content: Content, name: str, language: str) -> str:
    """The author's text, else the built-in one. A language that has neither gets English."""
    for code in (language, UNKNOWN, "en"):
        if text := content.texts.get(code, {}).get(name) or BUILT_IN.get(code, {}).get(name):
            return text
    raise KeyError(name)
