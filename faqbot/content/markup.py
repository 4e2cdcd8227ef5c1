"""Turns what authors write into plain text: HTML goes, links and placeholders stay."""

import html
import re
from collections.abc import Iterator, Mapping
from itertools import count
from unicodedata import normalize

_PARAGRAPHS = ("p", "div", "blockquote", "pre", "center", "h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("ul", "ol", "table", "tr", "hr", *_PARAGRAPHS)
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|mark|code|br|li|td|th|tbody|thead"
_EMBEDDED = "img|iframe|video|audio|source|button|script|style|html|body"
# Only known tags count, so that <HUMAN> and "a < b" stay as they are.
_KNOWN_TAG = re.compile(
    rf"<(/?)({'|'.join(_BLOCKS)}|{_INLINE}|{_EMBEDDED})"
    r"(\s[^<>=]*+=[^<>]*+|\s*+/?)>",
    re.IGNORECASE,
)
_TAG_OR_BRACKET = re.compile(f"{_KNOWN_TAG.pattern}|<", re.IGNORECASE)
_QUOTED_VALUE, _OPEN_QUOTE = re.compile(r"""=\s*(?:"[^"]*"|'[^']*')"""), re.compile(r"""=\s*["']""")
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

    # Entities are left for `plain_text`, which knows that "?a&copy=1" holds none.
    printable = _UNPRINTABLE.sub("", "\n".join(text.splitlines())).replace("&", "&amp;")
    markup = _TAG_OR_BRACKET.sub(_for_parser, printable)
    written = etree.fromstring(f"<body>{markup}", etree.HTMLParser(target=_TextWriter()))
    lines = (" ".join(line.split()) for line in written.splitlines())
    return re.sub(r"\n(?=\n(?:- |\d+\. ))", "", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))


def _for_parser(found: re.Match[str]) -> str:
    """Mends what authors mistype, where the parser would drop text or join words."""
    if found[0] == "<":
        return "&lt;"
    closing, name, attributes = (
        found[1],
        found[2].lower(),
        re.sub(r"""(?<=["'\s])/$|^/$""", "", found[3]),
    )
    if _OPEN_QUOTE.search(_QUOTED_VALUE.sub("", attributes)):
        attributes = ""
    if name in ("br", "hr") or name in _PARAGRAPHS:  # opening or closing, matched or stray
        return "<br>"
    if name == "iframe":  # all after an open one would be taken for its text
        return f"<img{attributes}>"
    return f"<{closing}{name}{attributes}>" + " " * (name in ("td", "th"))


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
        elif name == "br" or name in _BLOCKS:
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
        elif name in _BLOCKS:
            self._pieces.append("\n")
            if name in ("ol", "ul"):
                self._numbers = None

    def data(self, text: str) -> None:
        if not self._is_code:
            self._pieces.append(text)

    def close(self) -> str:
        return "".join(self._pieces)
