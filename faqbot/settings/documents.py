"""How documents are searched and read."""

from faqbot.settings.group import Group


class DocumentSettings(Group):
    pass
