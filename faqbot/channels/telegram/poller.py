"""Fetches Telegram's updates by long polling."""

from collections.abc import Mapping

from faqbot.channels.json_fields import number_at
from faqbot.channels.protocol import Event, Failure, SendError
from faqbot.channels.telegram.channel import Telegram
from faqbot.errors import FaqbotError
from faqbot.settings import Settings

_ADVICE = {
    Failure.PERMISSION: "This bot has a webhook, or is polled elsewhere. Try with a second bot.",
    Failure.TOKEN: "Check TELEGRAM_TOKEN.",
}


class TelegramPoller:
    def __init__(self, environment: Mapping[str, str], settings: Settings):
        if not environment.get("TELEGRAM_TOKEN", "").strip():
            raise FaqbotError("--poll needs TELEGRAM_TOKEN. Get a token from @BotFather.")
        self._telegram = Telegram(environment, settings)
        self._offset: int | None = None
        self._last_fetched: int | None = None

    def fetch(self) -> list[Event]:
        try:
            updates = self._telegram.poll(self._offset)
        except SendError as error:
            detail = f"{error.detail} {_ADVICE.get(error.failure, '')}"
            raise SendError(error.failure, detail, error.wait) from None
        self._last_fetched = number_at(updates[-1], "update_id") if updates else None
        return [event for update in updates for event in self._telegram.events(update)]

    def confirm(self) -> None:
        # Numbers start anew after a quiet week, so an empty fetch forgets the offset.
        self._offset = None if self._last_fetched is None else self._last_fetched + 1
