"""A self-hosted FAQ bot: `Bot.load(path).reply(text, user="42")`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faqbot.errors import FaqbotError

if TYPE_CHECKING:
    from faqbot.bot import Bot

__all__ = ["Bot", "FaqbotError"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `faqbot --help` does not wait for NumPy.
    if name == "Bot":
        return import_module("faqbot.bot").Bot
    raise AttributeError(f"module 'faqbot' has no attribute {name!r}")
