"""Intents as clean JSON, which loads back the same."""

import html
import json
from collections.abc import Mapping, Sequence
from typing import Any

from faqbot.content.cross_references import has_fallback_name
from faqbot.content.markup import plain_text
from faqbot.content.schema import Intent


def as_written(text: str) -> str:
    """Plain text, escaped if it would be taken for HTML."""
    return text if plain_text(text) == text else html.escape(text, quote=False)


def fields_of(intent: Intent) -> dict[str, Any]:
    """Every field, as JSON values."""
    return {
        "tag": intent.tag,
        "language": intent.language,
        "title": intent.title,
        "patterns": list(intent.patterns),
        "taught": list(intent.taught),
        "responses": [as_written(response) for response in intent.responses],
        "buttons": [{k: v for k, v in vars(button).items() if v} for button in intent.buttons],
        "context_filter": list(intent.context_filter),
        "context_set": intent.context_set,
        "fallback": intent.fallback,
        "handoff": intent.handoff,
        "small_talk": intent.small_talk,
    }


def needed_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """`fields` without those that say what holds anyway."""
    like_fallback = not fields.get("patterns") or has_fallback_name(fields.get("tag", ""))
    needed = {
        name: value
        for name, value in fields.items()
        if value
        or name in ("patterns", "responses")
        or (name == "context_set" and value == "")
        or (name == "fallback" and like_fallback)
    }
    if len(needed.get("context_filter", ())) == 1:
        needed["context_filter"] = needed["context_filter"][0]
    return needed


def intents_json(intents: Sequence[Intent], texts: Mapping[str, Mapping[str, str]]) -> bytes:
    languages = {intent.language for intent in intents} | texts.keys()
    entries = [needed_fields(fields_of(intent)) for intent in intents]
    document: dict[str, Any] = {}
    if len(languages) == 1:
        if language := languages.pop():
            document["language"] = language
        for entry in entries:
            entry.pop("language", None)
    if texts:
        document["texts"] = {
            language: {name: as_written(text) for name, text in named.items()}
            for language, named in texts.items()
        }
    document["intents"] = entries
    return json_bytes(document)


def json_bytes(document: Mapping[str, Any]) -> bytes:
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()
