"""Turns what authors write into plain text: HTML goes, links and placeholders stay."""

import html
import re
from collections.abc import Iterator
from itertools import count
from unicodedata import normalize

_BLOCKS = ("p", "div", "ul", "ol", "table", "tr", "blockquote", "pre", "hr", "center")
_BLOCKS_AND_HEADINGS = (*_BLOCKS, "h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|mark|code|br|li|td|th|tbody|thead"
_EMBEDDED = "img|iframe|video|audio|source|button|script|style|html|body"
# Only known tags count, so that <HUMAN> and "a < b" stay as they are.
_TAG = re.compile(
    rf"<(/?)({'|'.join(_BLOCKS_AND_HEADINGS)}|{_INLINE}|{_EMBEDDED})"
    r"(\s[^<>=]*+=[^<>]*+|\s*+/?)>",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"""\b(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)
_BREAK_IN_SOURCE = re.compile(r"(<br ?/?>)[ \t]*\r?\n", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_LINK = re.compile(r"(?:https?://|mailto:|tel:)[^\s/]\S*", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")

PLACEHOLDER = re.compile(r"\{\{? ?[\w.]+ ?\}\}?|<[A-Za-z_]+>|%%\w+%%")
_SLOT = re.compile(rf"{PLACEHOLDER.pattern}|(?<![^\s])(?<!\d )\*(?![^\s?])")


def safe_link(address: str) -> str | None:
    """`address` ready to be opened, or None unless it is http(s), mailto or tel."""
    address = address.strip()
    if address.lower().startswith("www."):
        address = f"https://{address}"
    address = address.replace(" ", "" if address.lower().startswith("tel:") else "%20")
    return address if _LINK.fullmatch(address) and not _UNPRINTABLE.search(address) else None


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).split())


def pattern_text(pattern: str) -> str:
    """A slot or a wildcard stands for any words, so it leaves a gap."""
    if "{" in pattern or "<" in pattern or "*" in pattern or "%" in pattern:
        pattern = _SLOT.sub(" ", pattern)
    return one_line(pattern)


def plain_text(text: str) -> str:
    if _TAG.search(text):
        text = _without_tags(_BREAK_IN_SOURCE.sub(r"\1", text))
    text = normalize("NFC", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    return _UNPRINTABLE.sub("", "\n".join(line.rstrip() for line in text.splitlines())).strip()


def with_link(label: str, link: str) -> str:
    shown = re.sub(r"(?i)^(mailto|tel):", "", link)
    if label.strip() in ("", link, shown):
        return shown
    return f"{label.rstrip()} ({shown})"


def _without_tags(text: str) -> str:
    pieces: list[str] = []
    position, label_start, link, hidden = 0, 0, None, False

    numbers: Iterator[int] | None = None

    def end_link() -> None:
        if link:
            pieces[label_start:] = [with_link("".join(pieces[label_start:]), link)]

    for tag in _TAG.finditer(text):
        if not hidden:
            pieces.append(text[position : tag.start()])
        position, closing, name = tag.end(), bool(tag[1]), tag[2].lower()
        address = _ADDRESS.search(tag[3])
        target = safe_link("".join(address.groups(""))) if address else None
        if name in ("script", "style"):
            hidden = not closing
        elif name == "a":
            end_link()
            label_start, link = len(pieces), target
        elif name == "br" or name in _BLOCKS_AND_HEADINGS:
            pieces.append("\n")
            if name in ("ol", "ul"):
                numbers = count(1) if name == "ol" and not closing else None
        elif name == "li" and not closing:
            pieces.append(f"\n{next(numbers)}. " if numbers else "\n- ")
        elif name in ("td", "th") and closing:
            pieces.append(" ")
        elif target and not link:
            pieces.append(f" {target} ")
    if not hidden:
        pieces.append(text[position:])
    end_link()
    lines = (" ".join(line.split()) for line in "".join(pieces).splitlines())
    return re.sub(r"\n(?=\n(?:- |\d+\. ))", "", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))
