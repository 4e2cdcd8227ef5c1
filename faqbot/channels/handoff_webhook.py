"""Tells the staff, at the author's `handoff_url`, that somebody wants a person."""

from faqbot.channels.client import Client
from faqbot.channels.protocol import Failure, Json, SendError
from faqbot.settings import Settings


class Staff:
    name = "staff"

    def __init__(self, settings: Settings):
        url = settings.handoff_url.get_secret_value()
        self._client = Client(url, settings.send_timeout_seconds, [url])

    def send(self, chat: str, body: Json) -> None:
        status, _ = self._client.call("", body)
        if not 200 <= status < 300:
            passing = status >= 500 or status in {408, 429}
            failure = Failure.TEMPORARY if passing else Failure.REFUSED
            raise SendError(failure, f"handoff_url answered HTTP {status}")


def staff_user(user: str) -> str:
    """Notices wait in a conversation of their own, so that their retries hold up no reply."""
    return f"{Staff.name}:{user}"
