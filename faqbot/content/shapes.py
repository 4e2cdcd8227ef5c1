"""Reads data in which any part may be missing or of another type."""

from typing import Any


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
    return [
        "\n\n".join(variants[turn % len(variants)] for variants in messages)
        for turn in range(max(map(len, messages), default=0))
    ]
