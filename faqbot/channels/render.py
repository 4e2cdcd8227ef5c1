"""Renders a reply within a platform's limits, which are counted in UTF-16 units."""

import re
from bisect import bisect_right
from urllib.parse import urlsplit

from faqbot.conversation import Link, Option, Reply

_NOT_SPACE = re.compile(r"\S")


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split()) or "…"
    if units(text) <= limit:
        return text
    return text[: _last_whole_letter(text, 0, _reach(text, 0, limit - 1))].rstrip() + "…"


def split(text: str, limit: int, language: str) -> list[str]:
    """Parts that end with a sentence, or else a word, or else a letter. None is empty."""
    text = text.strip()
    if units(text) <= limit:
        return [text or "…"]
    from faqbot.text import pack_for

    sentence_ends = [end for _, end in pack_for(language or "und").sentences(text)] + [len(text)]
    word_ends = [word.end() for word in re.finditer(r"\S+", text)]
    parts, start = [], 0
    while first := _NOT_SPACE.search(text, start):
        start = first.start()
        reach = _reach(text, start, limit)
        end = (
            _last_between(sentence_ends, start, reach)
            or _last_between(word_ends, start, reach)
            or _last_whole_letter(text, start, reach)
        )
        parts.append(text[start:end].strip())
        start = end
    return parts


def labelled(reply: Reply) -> list[Option]:
    """A did-you-mean's buttons carry their numbers, since shortened titles may look alike."""
    if reply.kind != "clarify":
        return list(reply.options)
    return [Option(f"{n}. {one.title}", one.payload) for n, one in enumerate(reply.options, 1)]


def text_and_buttons(reply: Reply) -> tuple[str, list[Link]]:
    """Only a public web address may be a button. Others, such as mailto:, join the text."""
    buttons = [link for link in reply.links if _is_public(link.url)]
    written = [f"{link.title}: {link.url}" for link in reply.links if link not in buttons]
    return "\n".join([reply.text, *written]), buttons


def _is_public(url: str) -> bool:
    try:
        address = urlsplit(url)
    except ValueError:
        return False
    return address.scheme in {"http", "https"} and "." in address.netloc and " " not in url


def _reach(text: str, start: int, limit: int) -> int:
    fitting = text[start : start + limit].encode("utf-16-le", "replace")[: 2 * limit]
    return start + len(fitting.decode("utf-16-le", "ignore"))


def _last_between(ends: list[int], start: int, reach: int) -> int | None:
    index = bisect_right(ends, reach)
    return ends[index - 1] if index and ends[index - 1] > start else None


def _last_whole_letter(text: str, start: int, reach: int) -> int:
    import regex

    ends = [start + letter.end() for letter in regex.finditer(r"\X", text[start : reach + 1])]
    return _last_between(ends, start, reach) or reach
