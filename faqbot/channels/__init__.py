"""The platforms that faqbot talks to. A new one is a module and a line in `PLATFORMS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from faqbot.channels.messenger import Messenger
from faqbot.channels.protocol import Channel
from faqbot.channels.telegram import Telegram
from faqbot.settings import Settings


@dataclass(frozen=True)
class Platform:
    name: str
    route: str
    secrets: tuple[str, ...]  # environment variables; the channel is off without them
    connect: Callable[[Mapping[str, str], Settings], Channel]

    def missing(self, environment: Mapping[str, str]) -> list[str]:
        return [name for name in self.secrets if not environment.get(name, "").strip()]


PLATFORMS = (
    Platform(
        "messenger", "/webhook", ("VERIFY_TOKEN", "APP_SECRET", "PAGE_ACCESS_TOKEN"), Messenger
    ),
    Platform("telegram", "/telegram", ("TELEGRAM_TOKEN", "TELEGRAM_SECRET"), Telegram),
)
