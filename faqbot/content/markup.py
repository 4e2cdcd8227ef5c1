"""Turns what authors write into plain text: HTML goes, links and placeholders stay."""

import html
import re
from collections.abc import Iterator, Mapping
from itertools import count
from unicodedata import normalize

_BLOCKS = ("p", "div", "ul", "ol", "table", "tr", "blockquote", "pre", "hr", "center")
_BLOCKS_AND_HEADINGS = (*_BLOCKS, "h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|mark|code|br|li|td|th|tbody|thead"
_EMBEDDED = "img|iframe|video|audio|source|button|script|style|html|body"
# Only known tags count, so that <HUMAN> and "a < b" stay as they are.
_KNOWN_TAG = re.compile(
    rf"<(/?)({'|'.join(_BLOCKS_AND_HEADINGS)}|{_INLINE}|{_EMBEDDED})"
    r"(\s[^<>=]*+=[^<>]*+|\s*+/?)>",
    re.IGNORECASE,
)
_TAG_OR_BRACKET = re.compile(f"{_KNOWN_TAG.pattern}|<", re.IGNORECASE)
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
    if _KNOWN_TAG.search(text):
        text = _html_as_text(_BREAK_IN_SOURCE.sub(r"\1", text))
    text = normalize("NFC", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    return _UNPRINTABLE.sub("", "\n".join(line.rstrip() for line in text.splitlines())).strip()


def with_link(label: str, link: str) -> str:
    shown = re.sub(r"(?i)^(mailto|tel):", "", link)
    if label.strip() in ("", link, shown):
        return shown
    return f"{label.rstrip()} ({shown})"


def _html_as_text(text: str) -> str:
    from lxml import etree

    def for_parser(found: re.Match[str]) -> str:
        if found[0] == "<":
            return "&lt;"
        # The parser would drop a stray </br> or </p>, and take all after an open <iframe> for text.
        void = {"br": "br", "p": "br", "iframe": "img"}.get(found[2].lower())
        return f"<{void}{found[3]}>" if void else found[0]

    # Entities are left for `plain_text`, which knows that "?a&copy=1" holds none.
    markup = _TAG_OR_BRACKET.sub(for_parser, _UNPRINTABLE.sub("", text).replace("&", "&amp;"))
    written = etree.fromstring(f"<body>{markup}", etree.HTMLParser(target=_TextWriter()))
    lines = (" ".join(line.split()) for line in written.splitlines())
    return re.sub(r"\n(?=\n(?:- |\d+\. ))", "", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))


class _TextWriter:
    """A target for lxml's parser, which calls it for each tag and text."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._link: str | None = None
        self._label_start = 0
        self._is_code = False
        self._numbers: Iterator[int] | None = None

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        target = safe_link(attributes.get("href") or attributes.get("src") or "")
        self._is_code = name in ("script", "style")
        if name == "a":
            self._label_start, self._link = len(self._pieces), target
        elif name == "br" or name in _BLOCKS_AND_HEADINGS:
            self._pieces.append("\n")
            if name in ("ol", "ul"):
                self._numbers = count(1) if name == "ol" else None
        elif name == "li":
            self._pieces.append(f"\n{next(self._numbers)}. " if self._numbers else "\n- ")
        elif target and not self._link and not self._is_code:
            self._pieces.append(f" {target} ")

    def end(self, name: str) -> None:
        self._is_code = False
        if name == "a" and self._link:
            label = "".join(self._pieces[self._label_start :])
            self._pieces[self._label_start :] = [with_link(label, self._link)]
            self._link = None
        elif name in _BLOCKS_AND_HEADINGS and name != "hr":
            self._pieces.append("\n")
            if name in ("ol", "ul"):
                self._numbers = None
        elif name in ("td", "th"):
            self._pieces.append(" ")

    def data(self, text: str) -> None:
        if not self._is_code:
            self._pieces.append(text)

    def close(self) -> str:
        return "".join(self._pieces)
