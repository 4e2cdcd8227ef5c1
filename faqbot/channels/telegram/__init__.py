"""Telegram, in private chats."""

from faqbot.channels.protocol import Platform
from faqbot.channels.telegram.channel import LIMITS, Telegram
from faqbot.channels.telegram.poller import TelegramPoller

_SECRETS = ("TELEGRAM_TOKEN", "TELEGRAM_SECRET")
PLATFORM = Platform(Telegram.name, "/telegram", _SECRETS, Telegram, LIMITS, TelegramPoller)

__all__ = ["PLATFORM", "Telegram"]
