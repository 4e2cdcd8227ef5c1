"""HTML: the page's own text, without its menus and scripts."""

from pathlib import Path
from typing import Any

from lxml import etree, html
from lxml.html import defs

from faqbot.content import limits
from faqbot.content.text_files import read_text
from faqbot.documents.parsers.hidden_html import hidden_parts
from faqbot.documents.parsers.layout import (
    BULLET,
    MINOR_HEADING,
    could_be_heading,
    hidden_text_warnings,
    raised,
    table_blocks,
    tidy,
    tidy_lines,
)
from faqbot.documents.schema import Block, Document, Kind
from faqbot.errors import FaqbotError

_HEADINGS = {f"h{n}": n for n in range(1, 7)} | {"summary": MINOR_HEADING, "dt": MINOR_HEADING}
_UNREAD = (
    "//head | //script | //style | //template | //noscript | //nav | //svg | //select | //s"
    " | //del | //strike | //*[@role='navigation']"
    " | //footer[not(ancestor::main or ancestor::article)]"
)
_SECTIONS = {"article", "aside", "details", "figure", "footer", "header", "main", "section"}
_BLOCKS = defs.block_tags - {"ins"} | _SECTIONS | {*_HEADINGS, "body", "caption", "figcaption"}
_WIDEST_SPAN = 50


def read_html(file: Path) -> Document:
    return parse_html(read_text(file), file)


def parse_html(text: str, file: Path) -> Document:
    limits.HTML_ELEMENTS.check(text.count("<") - text.count("</"), file)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(errors="replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise FaqbotError(f"cannot be parsed ({fatal[0].message}). Simplify it.", file)
    if root is None:
        return Document([])
    title = tidy(root.findtext("head/title") or "")
    hidden = hidden_parts(root)
    for element in root.xpath(_UNREAD):
        element.drop_tree()
    left_out = [
        str(part)
        for part in hidden
        if root in part.element.iterancestors() and tidy(part.take_out())
    ]
    for element in root.xpath("//sup//*|//sup"):
        element.text = raised(element.text or "")
    return Document(_blocks(root), title, hidden_text_warnings(left_out))


def _blocks(element: Any) -> list[Block]:
    page = _Page()
    page.walk(element, "paragraph", 0)
    page.flush("paragraph", 0)
    return page.blocks


class _Page:
    """The parser refuses more than 256 levels, which bounds the recursion."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._text: list[str] = []
        self._marker = ""

    def walk(self, element: Any, kind: Kind, level: int) -> None:
        self._add(element.text, element)
        number = _whole(element.get("start"), 10**6) - 1
        for child in element:
            if child.tag == "br":
                self._text.append("\n")
            elif child.tag not in _BLOCKS:
                self.walk(child, kind, level)
                self._add_address(child)
            else:
                self.flush(kind, level)
                if child.tag == "li":
                    number += 1
                    self._marker = f"{number}." if element.tag == "ol" else BULLET
                self._block(child, kind, level)
            self._add(child.tail, element)

    def flush(self, kind: Kind, level: int) -> None:
        text = tidy_lines("".join(self._text))
        self._text = []
        if kind == "heading":
            text = tidy(text).rstrip(" ¶#")
        if text:
            marked = f"{self._marker} {text}".lstrip() if kind == "item" else text
            self.blocks.append(Block(kind, marked, level))
            self._marker = ""

    def _block(self, element: Any, kind: Kind, level: int) -> None:
        if element.tag == "table" and _holds_data(element):
            self.blocks += _table(element)
            return
        if element.tag in _HEADINGS:
            kind, level = "heading", _HEADINGS[element.tag]
        elif element.tag == "li":
            kind = "item"
        elif kind == "paragraph" and _is_bold_line(element):
            kind, level = "heading", MINOR_HEADING
        self.walk(element, kind, level)
        self.flush(kind, level)

    def _add(self, text: str | None, parent: Any) -> None:
        if text:
            keeps_lines = parent.tag == "pre" or (
                parent.getparent() is not None and (parent.getparent().tag == "pre")
            )
            self._text.append(text if keeps_lines else text.replace("\n", " ").replace("\r", " "))

    def _add_address(self, element: Any) -> None:
        """ "Apply here" is no answer without its link."""
        address = element.get("href", "") if element.tag == "a" else ""
        shown = tidy(element.text_content()) if address else ""
        if address.startswith(("https://", "http://")) and shown and shown not in address:
            self._text.append(f" ({address})")


def _is_bold_line(element: Any) -> bool:
    if len(element) != 1 or element[0].tag not in ("b", "strong"):
        return False
    alone = not tidy((element.text or "") + (element[0].tail or ""))
    return alone and could_be_heading(tidy(element[0].text_content()))


def _holds_data(table: Any) -> bool:
    """Old pages use tables for their layout."""
    return not table.xpath(".//table | .//h1 | .//h2 | .//h3") and bool(table.xpath(".//tr[*[2]]"))


def _table(table: Any) -> list[Block]:
    rows: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}  # by column: a cell from above, and its last row
    lines = table.xpath(".//tr")
    for number, line in enumerate(lines):
        row: list[str] = []
        for cell in [*line.xpath("td | th"), None]:
            while hanging.get(len(row), ("", -1))[1] >= number:
                row.append(hanging[len(row)][0])
            if cell is None:
                break
            text = _cell_text(cell)
            for _ in range(_whole(cell.get("colspan"), _WIDEST_SPAN)):
                hanging[len(row)] = (text, number + _whole(cell.get("rowspan"), len(lines)) - 1)
                row.append(text)
        rows.append(row)
    caption = [Block("paragraph", _cell_text(one)) for one in table.xpath("caption")]
    headed = any(rows[0]) and not lines[0].xpath("td[normalize-space()]")
    return caption + table_blocks(rows, headed)


def _cell_text(cell: Any) -> str:
    return tidy(" ".join(block.text for block in _blocks(cell)))


def _whole(attribute: str | None, most: int) -> int:
    digits = (attribute or "").strip()[:9]
    return min(max(int(digits), 1), most) if digits.isdecimal() else 1
