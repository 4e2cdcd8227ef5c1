"""Takes values out of JSON from outside, which may have any shape."""

import hmac
import json
import re
from typing import Any


def parse_json(body: bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def list_at(value: Any, *path: str) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def text_at(value: Any, *path: str) -> str | None:
    """Without NUL and the halves of surrogate pairs, which JSON allows and little else does."""
    found = at(value, *path)
    if not isinstance(found, str):
        return None
    return found.replace("\0", " ").encode(errors="replace").decode()


def id_at(value: Any, *path: str) -> str | None:
    """Platforms send ids both as strings and as numbers."""
    found = at(value, *path)
    usable = type(found) in (str, int) and re.fullmatch(r"[!-~]{1,200}", str(found))
    return str(found) if usable else None


def number_at(value: Any, *path: str) -> int | None:
    found = at(value, *path)
    digits = type(found) in (str, int, float) and re.fullmatch(r"([0-9]{1,18})(\.\d*)?", str(found))
    return int(digits[1]) if digits else None


def language_at(value: Any, *path: str) -> str:
    """The language of a tag such as "pt-BR"; empty if there is none."""
    found = re.match(r"([a-z]{2,3})(?:[-_]|\Z)", (text_at(value, *path) or "").lower())
    return found[1] if found else ""


def same_secret(given: str | None, expected: str) -> bool:
    return bool(expected) and hmac.compare_digest(
        (given or "").encode(errors="replace"), expected.encode(errors="replace")
    )
