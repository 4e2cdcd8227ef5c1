"""How text is normalised and stemmed."""

from typing import Literal

from faqbot.settings.group import Group


class LanguageSettings(Group):
    drop_stop_words: bool = True
    stemming: bool = True
    arabic_stemmer: Literal["light", "snowball", "isri"] = "light"
