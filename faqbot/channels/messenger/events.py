"""Picks out of a webhook delivery the events that the bot acts on."""

import time
from functools import partial
from typing import Any

from faqbot.artifacts.cache import digest
from faqbot.channels.json_fields import at, id_at, list_at, number_at, text_at
from faqbot.channels.protocol import WINDOW_SECONDS, Event

OUR_MARK = "faqbot"  # sent as a message's metadata, and returned in its echo
ICE_BREAKER = "first:"  # starts the payload of a question that is tapped instead of Get Started


def read_events(delivery: Any, app_id: str) -> list[Event]:
    if at(delivery, "object") != "page":
        return []
    found = (
        _event(item, app_id, standby=field == "standby")
        for entry in list_at(delivery, "entry")
        for field in ("messaging", "standby")
        for item in list_at(entry, field)
    )
    return [event for event in found if event]


def _event(item: Any, app_id: str, standby: bool) -> Event | None:
    """None for reads, deliveries, reactions, edits, referrals and whatever is added later."""
    part = next((p for p in ("message", "postback") if isinstance(at(item, p), dict)), None)
    if part is None:
        return None
    content = item[part]
    is_echo = bool(content.get("is_echo"))
    chat = id_at(item, "recipient" if is_echo else "sender", "id")
    if chat is None or content.get("is_deleted"):
        return None

    now = time.time()
    timestamp = number_at(item, "timestamp")
    sent_at = timestamp / 1000 if timestamp else now
    said = [text_at(content, "text"), text_at(content, "payload")]
    event = partial(
        Event,
        key=digest(part, is_echo, chat, text_at(content, "mid") or [timestamp or now, said]),
        chat=chat,
        sequence=timestamp or int(now * 1000),
        sent_at=sent_at,
        window_closes=0 if is_echo else min(sent_at, now) + WINDOW_SECONDS,
    )
    if is_echo:
        is_ours = content.get("metadata") == OUR_MARK or id_at(content, "app_id") == app_id
        return None if is_ours else event(kind="echo")
    if standby:
        return event(kind="standby")
    payload = text_at(content, "quick_reply", "payload") or text_at(content, "payload") or ""
    return event(
        text=text_at(content, "text") or text_at(content, "title"),
        payload=payload.removeprefix(ICE_BREAKER) or None,
        skipped_welcome=payload.startswith(ICE_BREAKER),
    )
