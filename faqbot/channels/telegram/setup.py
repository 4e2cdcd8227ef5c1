"""Registers the bot's webhook with Telegram."""

import os
from collections.abc import Iterator
from pathlib import Path

from faqbot.channels.client import setting_up
from faqbot.channels.telegram import PLATFORM, Telegram
from faqbot.errors import FaqbotError
from faqbot.settings import load_settings


def set_up(bot: Path, url: str) -> Iterator[str]:
    if not url.startswith("https://"):
        raise FaqbotError("Telegram needs an address that starts with https://.", url)
    webhook = url.rstrip("/").removesuffix(PLATFORM.route) + PLATFORM.route
    with setting_up("Telegram", *PLATFORM.secrets):
        name = Telegram(os.environ, load_settings(bot)).register_webhook(webhook)
    yield f"Messages to @{name} now go to {webhook}."
