"""The webhook's checks, and replies in the Send API's terms."""

import hmac
from collections.abc import Mapping
from typing import Any

from faqbot.channels.json_fields import same_secret
from faqbot.channels.messenger.events import OUR_MARK, read_events
from faqbot.channels.messenger.graph import Graph
from faqbot.channels.protocol import Event, Json, Limits
from faqbot.channels.render import labelled, shortened, split, text_and_buttons, units
from faqbot.conversation import Link, Reply
from faqbot.settings import Settings

LIMITS = Limits(text=2000, buttons=13, button_title=20)
TEMPLATE_TEXT_LIMIT = 640
MOST_TEMPLATE_BUTTONS = 3


class Messenger:
    name = "messenger"

    def __init__(self, environment: Mapping[str, str], settings: Settings):
        self._verify_token = environment.get("VERIFY_TOKEN", "").strip()
        self._app_id = settings.messenger_app_id
        self.graph = Graph(environment, settings.send_timeout_seconds)

    def handshake(self, query: Mapping[str, str]) -> str | None:
        known = same_secret(query.get("hub.verify_token"), self._verify_token)
        return (
            query.get("hub.challenge") if known and query.get("hub.mode") == "subscribe" else None
        )

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool:
        expected = "sha256=" + hmac.digest(self.graph.app_secret, body, "sha256").hex()
        return same_secret(headers.get("X-Hub-Signature-256"), expected)

    def events(self, delivery: Any) -> list[Event]:
        return read_events(delivery, self._app_id)

    def render(self, reply: Reply) -> list[Json]:
        text, links = text_and_buttons(reply)
        parts = split(text, LIMITS.text, reply.language)
        caption = parts.pop() if links and units(parts[-1]) <= TEMPLATE_TEXT_LIMIT else None
        messages: list[Json] = [{"text": part} for part in parts]
        for start in range(0, len(links), MOST_TEMPLATE_BUTTONS):
            messages.append(_template(caption, links[start : start + MOST_TEMPLATE_BUTTONS]))
            caption = None
        if reply.options:
            messages[-1]["quick_replies"] = [
                {
                    "content_type": "text",
                    "title": shortened(option.title, LIMITS.button_title),
                    "payload": option.payload,
                }
                for option in labelled(reply)[: LIMITS.buttons]
            ]
        return messages

    def send(self, chat: str, body: Json) -> None:
        message = body | {"metadata": OUR_MARK}
        self.graph.call(
            "/me/messages",
            {"recipient": {"id": chat}, "messaging_type": "RESPONSE", "message": message},
        )


def _template(caption: str | None, links: list[Link]) -> Json:
    titles = shortened(" · ".join(link.title for link in links), TEMPLATE_TEXT_LIMIT)
    buttons = [
        {"type": "web_url", "url": link.url, "title": shortened(link.title, LIMITS.button_title)}
        for link in links
    ]
    payload = {"template_type": "button", "text": caption or titles, "buttons": buttons}
    return {"attachment": {"type": "template", "payload": payload}}
