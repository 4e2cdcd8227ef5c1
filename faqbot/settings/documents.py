"""How documents are searched and read."""

from pydantic import Field

from faqbot.settings.group import Group


class DocumentSettings(Group):
    # "default", "none", a folder that `faqbot train-reader` wrote, or an extractive checkpoint.
    reader: str = Field("default", min_length=1)
