"""Answers from a bot's documents: retrieve, read, and quote or decline."""

from faqbot.qa.library import Library
from faqbot.qa.loading import load_library
from faqbot.qa.quoting import Quote

__all__ = ["Library", "Quote", "load_library"]
