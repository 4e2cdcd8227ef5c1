"""How text is normalised and stemmed."""

from faqbot.settings.group import Group


class LanguageSettings(Group):
    pass
