"""Brings a bot from another tool. Each importer has `read(path)`, which is None for other kinds."""

from faqbot.content.importers.importer import Imported, import_bot

__all__ = ["Imported", "import_bot"]
