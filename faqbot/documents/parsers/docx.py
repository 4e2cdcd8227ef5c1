"""Word's DOCX. It has no fixed pages, so citations name the section."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from faqbot.content import limits
from faqbot.content.archives import open_zip
from faqbot.content.text_files import read_bytes
from faqbot.documents.parsers.layout import (
    BULLET,
    MINOR_HEADING,
    as_item,
    could_be_heading,
    hidden_text_warnings,
    raised,
    table_blocks,
    tidy,
    tidy_lines,
)
from faqbot.documents.schema import Block, Document
from faqbot.errors import FaqbotError

_HEADING_STYLE = re.compile(r"heading (\d)", re.IGNORECASE)
_BODY_OUTLINE_LEVEL = 9
_DEEPEST_STYLE = 20
_MOST_COLUMNS = 63  # Word's own limit
_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
# Every run, in links, fields and tracked insertions too, unless deleted, moved or struck.
_RUNS = (
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
    f"[not(w:rPr/*[self::w:strike or self::w:dstrike]{_ON})]"
)


def read_word(file: Path) -> Document:
    open_zip(file, "a Word document").close()
    try:
        document = docx.Document(io.BytesIO(read_bytes(file)))
    except (KeyError, ValueError, SyntaxError):
        raise FaqbotError("is not a Word document. Save it again as .docx.", file) from None
    limits.PARAGRAPHS.check(int(document.element.xpath("count(//w:p)")), file)
    body = _Body(document)
    blocks = list(body.blocks(document.element.body))
    return Document(blocks, warnings=hidden_text_warnings(body.hidden))


class _Body:
    def __init__(self, document: Any):
        self._document = document
        self._styles: dict[str | None, list[Any]] = {}
        self._hiding_styles = _hiding_styles(document)
        self._paragraphs = 0
        self.hidden: list[str] = []  # where text was left out

    def blocks(self, parent: Any) -> Iterator[Block]:
        for element in parent:
            if element.tag == qn("w:p"):
                yield from self._paragraph(element)
            elif element.tag == qn("w:tbl"):
                yield from self._table(element)
            elif element.tag in (qn("w:sdt"), qn("w:sdtContent")):
                yield from self.blocks(element)

    def _paragraph(self, element: Any) -> Iterator[Block]:
        written = [run for run in element.xpath(_RUNS) if run.text] if len(element) else []
        if not written:
            return
        self._paragraphs += 1
        runs = [run for run in written if not self._is_hidden(run, element)]
        if len(runs) < len(written):
            self.hidden.append(f"paragraph {self._paragraphs}")
        text = tidy_lines("".join(map(_text, runs)))
        styles = self._styles_of(element)
        if not text or any(_name(style).startswith(("toc ", "contents ")) for style in styles):
            return
        formats = [element, *(style.element for style in styles)]
        if (level := _heading_level(styles, formats)) is not None:
            yield Block("heading", tidy(text), level)
        elif could_be_heading(text) and all(_is_bold(run) for run in runs if run.text.strip()):
            yield Block("heading", text, MINOR_HEADING)
        elif _first(formats, "w:pPr/w:numPr/w:numId/@w:val") not in (None, "0"):
            yield Block("item", f"{BULLET} {text}")
        elif item := as_item(text):
            yield Block("item", item)
        else:
            yield Block("paragraph", text)

    def _is_hidden(self, run: Any, paragraph: Any) -> bool:
        if run.rPr is not None and run.rPr.vanish is not None:
            return run.rPr.vanish.val
        return bool(self._hiding_styles) and bool(
            self._hiding_styles & {run.style, paragraph.style}
        )

    def _table(self, element: Any) -> Iterator[Block]:
        rows = list(self._rows(element))
        if all(len(row) < 2 for row in rows):
            yield from (block for row in rows for cell in row for block in cell)
            return
        bold = all(block.kind == "heading" for cell in rows[0] for block in cell)
        headed = bold or bool(element.xpath("w:tr[1]/w:trPr/w:tblHeader"))
        texts = [[" ".join(block.text for block in cell) for cell in row] for row in rows]
        yield from table_blocks(texts, headed)

    def _rows(self, table: Any) -> Iterator[list[list[Block]]]:
        """Merged cells are repeated. python-docx's `cells` would climb to the top for each."""
        latest: dict[int, list[Block]] = {}  # by column
        for line in table.tr_lst:
            row: list[list[Block]] = []
            for cell in line.tc_lst:
                column = line.grid_before + len(row)
                if cell.vMerge != "continue" or column not in latest:
                    latest[column] = list(self.blocks(cell))
                row += [latest[column]] * min(cell.grid_span, _MOST_COLUMNS)
            yield row

    def _styles_of(self, element: Any) -> list[Any]:
        """Its style and those that it is based on. Looking one up is slow."""
        if element.style not in self._styles:
            self._styles[element.style] = _with_bases(Paragraph(element, self._document).style)
        return self._styles[element.style]


def _with_bases(style: Any) -> list[Any]:
    chain: list[Any] = []
    while style is not None and len(chain) < _DEEPEST_STYLE:
        chain.append(style)
        style = getattr(style, "base_style", None)
    return chain


def _hiding_styles(document: Any) -> set[str]:
    if not document.styles.element.xpath("w:style/w:rPr/w:vanish"):
        return set()
    hiding = set()
    for style in document.styles:
        settings = (one.font.hidden for one in _with_bases(style) if hasattr(one, "font"))
        if next((hidden for hidden in settings if hidden is not None), False):
            hiding.add(style.style_id)
    return hiding


def _name(style: Any) -> str:
    return (style.name or "").lower()


def _heading_level(styles: list[Any], formats: list[Any]) -> int | None:
    for name in map(_name, styles):
        if name == "title":
            return 0
        if found := _HEADING_STYLE.fullmatch(name):
            return int(found[1])
    outline = int(_first(formats, "w:pPr/w:outlineLvl/@w:val") or _BODY_OUTLINE_LEVEL)
    return outline + 1 if outline < _BODY_OUTLINE_LEVEL else None


def _first(elements: list[Any], path: str) -> str | None:
    return next((value for element in elements for value in element.xpath(path)), None)


def _text(run: Any) -> str:
    return raised(run.text) if run.rPr is not None and run.rPr.superscript else run.text


def _is_bold(run: Any) -> bool:
    return bool(run.xpath(f"w:rPr/w:b{_ON} | w:rPr/w:rStyle[@w:val='Strong']"))
