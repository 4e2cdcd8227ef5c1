"""The webhook's checks, updates as events, and calls to the Bot API."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from faqbot.artifacts.cache import digest
from faqbot.channels.client import Client, base_url
from faqbot.channels.json_fields import (
    at,
    id_at,
    language_at,
    list_at,
    number_at,
    same_secret,
    text_at,
)
from faqbot.channels.protocol import WINDOW_SECONDS, Event, Failure, Json, Limits, SendError
from faqbot.channels.render import labelled, shortened, split, text_and_buttons
from faqbot.conversation import WELCOME_PAYLOAD, Reply
from faqbot.errors import FaqbotError
from faqbot.settings import Settings

DEFAULT_URL = "https://api.telegram.org"
LIMITS = Limits(text=4096, buttons=100, button_title=64)
UPDATES = ["message", "callback_query"]
POLL_SECONDS = 20

_WELCOME_COMMAND = re.compile(r"/(start|help)(@\w+)?(\s|\Z)")
# These come as messages, but ask nothing.
_SERVICE_NOTES = ("pinned_message", "message_auto_delete_timer_changed", "chat_background_set")
_BY_STATUS = {
    400: Failure.REFUSED,
    401: Failure.TOKEN,
    403: Failure.BLOCKED,
    404: Failure.TOKEN,  # the token is part of the path
    409: Failure.PERMISSION,
    429: Failure.THROTTLED,
}


class Telegram:
    name = "telegram"

    def __init__(self, environment: Mapping[str, str], settings: Settings):
        token = environment.get("TELEGRAM_TOKEN", "").strip()
        self._bot_id = token.partition(":")[0]
        self._secret = environment.get("TELEGRAM_SECRET", "").strip()
        url = f"{base_url(environment, 'TELEGRAM_API_URL', DEFAULT_URL)}/bot{token}/"
        self._client = Client(url, settings.send_timeout_seconds, [token, self._secret])

    def handshake(self, query: Mapping[str, str]) -> None:
        """Telegram has none."""

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool:
        return same_secret(headers.get("X-Telegram-Bot-Api-Secret-Token"), self._secret)

    def events(self, delivery: Any) -> list[Event]:
        number, press = number_at(delivery, "update_id"), at(delivery, "callback_query")
        message = at(press or delivery, "message")
        if press and not message:
            chat = id_at(press, "from", "id")
        else:
            chat = (
                id_at(message, "chat", "id") if at(message, "chat", "type") == "private" else None
            )
        if number is None or chat is None or any(at(message, note) for note in _SERVICE_NOTES):
            return []
        now = time.time()
        event = partial(
            Event,
            key=digest(self._bot_id, number),
            chat=chat,
            sequence=number,
            window_closes=now + WINDOW_SECONDS,
            language=language_at(press or message, "from", "language_code"),
        )
        if press:
            query = id_at(press, "id")
            receipt = {"callback_query_id": query} if query else None
            return [event(sent_at=now, payload=text_at(press, "data"), receipt=receipt)]
        text = text_at(message, "text") or text_at(message, "caption")
        payload = WELCOME_PAYLOAD if _WELCOME_COMMAND.match(text or "") else None
        return [event(sent_at=number_at(message, "date") or now, text=text, payload=payload)]

    def render(self, reply: Reply) -> list[Json]:
        text, links = text_and_buttons(reply)
        messages: list[Json] = [{"text": part} for part in split(text, LIMITS.text, reply.language)]
        buttons = [(option.title, {"callback_data": option.payload}) for option in labelled(reply)]
        buttons += [(link.title, {"url": link.url}) for link in links]
        if rows := [
            [{"text": shortened(title, LIMITS.button_title)} | does] for title, does in buttons
        ]:
            messages[-1]["reply_markup"] = {"inline_keyboard": rows[: LIMITS.buttons]}
        return messages

    def send(self, chat: str, body: Json) -> None:
        if "callback_query_id" in body:
            # It only stops the button's spinner, and is refused when late.
            with suppress(SendError):
                self.call("answerCallbackQuery", body)
        else:
            chat_id = int(chat) if re.fullmatch(r"-?[0-9]+", chat) else chat
            self.call("sendMessage", {"chat_id": chat_id} | body)

    def poll(self, offset: int | None) -> list[Any]:
        """Wait for updates. Telegram forgets those before `offset`."""
        wanted = {"timeout": POLL_SECONDS, "allowed_updates": UPDATES}
        wanted |= {} if offset is None else {"offset": offset}
        return list_at(self.call("getUpdates", wanted, POLL_SECONDS), "result")

    def register_webhook(self, url: str) -> str:
        """Returns the bot's user name."""
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", self._secret):
            raise FaqbotError(
                "Telegram takes 1 to 256 letters, digits, _ and - here. Set it to such a text.",
                "TELEGRAM_SECRET",
            )
        name = text_at(self.call("getMe", {}), "result", "username")
        self.call(
            "setWebhook", {"url": url, "secret_token": self._secret, "allowed_updates": UPDATES}
        )
        return name or ""

    def call(self, method: str, body: Json, extra_seconds: float = 0) -> Any:
        status, answer = self._client.call(method, body, extra_seconds)
        if at(answer, "ok") is True:
            return answer
        # An answer that is not Telegram's own, such as a proxy's, says nothing against the message.
        failure = _BY_STATUS.get(status) if at(answer, "ok") is False else None
        raise SendError(
            failure or Failure.TEMPORARY,
            self._client.safe(
                f"error {status}: {text_at(answer, 'description') or 'no reason given'}"
            ),
            wait=number_at(answer, "parameters", "retry_after"),
            whole_channel=failure == Failure.TOKEN,
        )
