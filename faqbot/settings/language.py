"""How text is normalised and stemmed."""

from typing import Literal

from pydantic import Field

from faqbot.settings.group import Group


class LanguageSettings(Group):
    drop_stop_words: bool = Field(True, description="Leave articles and the like out of the terms.")
    stemming: bool = Field(True, description="Reduce terms to stems.")
    arabic_stemmer: Literal["light", "snowball", "isri"] = Field(
        "light",
        description="`isri` is NLTK's root stemmer. It needs the `nltk` extra, and loads NLTK "
        "into every serving process.",
    )
