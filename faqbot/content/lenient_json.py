"""Reads data in which any part may be missing or of another type."""

from typing import Any

from faqbot.content import limits


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str) and item.strip()]


def text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def in_sequence(messages: list[list[str]]) -> list[str]:
    """Messages that are sent one after another, each with its variants, as variants of one."""
    messages = [variants for variants in messages if variants]
    turns = max(map(len, messages), default=0)
    limits.CHARACTERS.check(turns * sum(max(map(len, variants)) + 2 for variants in messages), None)
    return [
        "\n\n".join(variants[turn % len(variants)] for variants in messages)
        for turn in range(turns)
    ]
