"""How the server, the worker and the channels behave."""

from faqbot.settings.group import Group


class ServingSettings(Group):
    pass
