"""PDF: headings, paragraphs, lists and tables, told from where the text stands on the page."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median_low

import pypdfium2

from faqbot.content import limits
from faqbot.content.text_files import read_bytes
from faqbot.documents.parsers.layout import (
    MINOR_HEADING,
    as_item,
    could_be_heading,
    ends_sentence,
    table_blocks,
)
from faqbot.documents.parsers.pdf_glyphs import Run, page_runs
from faqbot.documents.schema import Block, Document
from faqbot.errors import FaqbotError

_LARGER = 1.12
_TALLEST_ROW = 10  # in font sizes; a longer way up leads to the page's next column
_LONGEST_FIRST_CELL = 80
_MARGIN = 0.12  # of the page's height
_PAGE_NUMBER = re.compile(r"\W*(\w+ )?#( ?(/|\w+) ?#)?\W*")

Row = list[list[Run]]  # cells, each of lines; an ordinary line is a row of one cell


def read_pdf(file: Path) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(read_bytes(file))
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise FaqbotError("is encrypted. Save a copy without a password.", file) from None
        raise FaqbotError("is damaged, or not a PDF. Export it again.", file) from None
    with pdf:
        limits.PAGES.check(len(pdf), file)
        pages, heights, scanned = [], [], []
        for number, page in enumerate(pdf, start=1):
            pages.append(page_runs(page))
            heights.append(page.get_height())
            if not pages[-1] and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
            page.close()
    remedy = "Run OCR on it, for example with ocrmypdf."
    if not any(pages):
        raise FaqbotError(f"has no text: it may be a scan. {remedy}", file)
    pages = _without_running_heads(pages, heights)
    style = _Style([run for runs in pages for run in runs])
    blocks = [b for n, runs in enumerate(pages, start=1) for b in _page_blocks(runs, style, n)]
    listed = ", ".join(map(str, scanned[:20]))
    warning = f"has {len(scanned)} pages that are only pictures ({listed}). {remedy}"
    return Document(list(_mended(blocks)), warnings=(warning,) if scanned else ())


def _without_running_heads(pages: list[list[Run]], heights: list[float]) -> list[list[Run]]:
    """Drops page numbers, and what the margins of most pages repeat."""

    def mark(run: Run, height: float) -> tuple[str, int] | None:
        inside = _MARGIN * height < run.baseline < (1 - _MARGIN) * height
        return None if inside else (re.sub(r"\d+", "#", run.text), round(run.baseline))

    marks = [[mark(run, h) for run in runs] for runs, h in zip(pages, heights, strict=True)]
    counts = Counter(one for page in marks for one in set(page) if one)
    least = max(3, 0.4 * len(pages))
    repeated = {
        one for one, n in counts.items() if n >= (2 if _PAGE_NUMBER.fullmatch(one[0]) else least)
    }
    return [
        [run for run, one in zip(runs, page, strict=True) if one not in repeated]
        for runs, page in zip(pages, marks, strict=True)
    ]


class _Style:
    """What the document's ordinary text looks like."""

    def __init__(self, runs: list[Run]):
        sizes: Counter[float] = Counter()
        for run in runs:
            sizes[run.size] += len(run.text)
        body = max(sizes, key=sizes.__getitem__, default=0)
        self._larger = sorted((size for size in sizes if size > _LARGER * body), reverse=True)
        steps = [
            (above.baseline - run.baseline) / run.size
            for above, run in pairwise(runs)
            if above.size == run.size and run.size < above.baseline - run.baseline < 3 * run.size
            if len(above.text) > 40 and not ends_sentence(above.text)
        ]
        self.line_step = median_low(steps or [1.3])

    def heading_level(self, run: Run, text: str) -> int | None:
        if run.size in self._larger and not text.endswith((".", "።")):
            return min(self._larger.index(run.size) + 1, MINOR_HEADING - 1)
        return MINOR_HEADING if run.bold and could_be_heading(text) else None


def _rows(runs: list[Run]) -> list[Row]:
    """Producers draw a table cell by cell, so a step sideways or up begins the row's next cell."""
    rows: list[Row] = []
    for run in runs:
        last = rows[-1][-1][-1] if rows else run
        rise = (run.baseline - last.baseline) / run.size
        beside = not _overlap(run, last) and -0.8 < rise < _TALLEST_ROW
        below = -2 < rise < 0 and run.bold == last.bold
        if beside and len(rows[-1]) == 1 and as_item(f"{last.text} x") and len(last.text) < 5:
            left, right = min(last.left, run.left), max(last.right, run.right)
            rows[-1] = [[run._replace(text=f"{last.text} {run.text}", left=left, right=right)]]
        elif beside:
            while _is_wrapped_first_cell(rows, run):
                rows[-2:] = [[rows[-2][0] + rows[-1][0]]]
            rows[-1].append([run])
        elif below and _overlap(run, last) and not _overlap(run, rows[-1][0][0]):
            rows[-1][-1].append(run)
        else:
            rows.append([[run]])
    return rows


def _is_wrapped_first_cell(rows: list[Row], second: Run) -> bool:
    if len(rows) < 2 or len(rows[-1]) > 1 or len(rows[-2]) > 1:
        return False
    above = rows[-2][0][0]
    return not _overlap(above, second) and above.baseline < second.baseline + 0.8 * second.size


def _overlap(one: Run, other: Run) -> bool:
    return one.left < other.right and other.left < one.right


def _page_blocks(runs: list[Run], style: _Style, page: int) -> Iterator[Block]:
    for tabular, group in groupby(_rows(runs), key=lambda row: len(row) > 1):
        rows = list(group)
        if tabular and not _is_text_in_columns(rows):
            for table in _tables(rows):
                yield from table_blocks(_in_columns(table), _is_bold(table[0]), page)
            continue
        for lines in _paragraphs([run for row in rows for cell in row for run in cell], style):
            text = _joined(lines)
            if (level := style.heading_level(lines[0], text)) is not None:
                yield Block("heading", text, level, page)
            elif item := as_item(text):
                yield Block("item", item, page=page)
            else:
                yield Block("paragraph", text, page=page)


def _is_text_in_columns(rows: list[Row]) -> bool:
    """A few lines in columns, as on a last page, stand like one tall row."""
    first = rows[0][0]
    return len(rows) == 1 and len(first) > 1 and len(_joined(first)) > _LONGEST_FIRST_CELL


def _is_bold(row: Row) -> bool:
    return all(cell[0].bold for cell in row)


def _tables(rows: list[Row]) -> Iterator[list[Row]]:
    """A bold row with others below it heads a new table."""
    starts = [n for n in range(1, len(rows) - 1) if _is_bold(rows[n]) and not _is_bold(rows[n - 1])]
    for start, end in pairwise([0, *starts, len(rows)]):
        yield rows[start:end]


def _in_columns(rows: list[Row]) -> list[list[str]]:
    """An empty cell leaves no trace, so a shorter row is laid against a full one."""
    full = max(rows, key=len)
    middles = [cell[0].left + cell[0].right for cell in full]
    table = []
    for row in rows:
        texts = [""] * len(full)
        for column, cell in enumerate(row):
            if len(row) < len(full):
                column = min(
                    range(len(full)), key=lambda n: abs(middles[n] - cell[0].left - cell[0].right)
                )
            texts[column] = f"{texts[column]} {_joined(cell)}"
        table.append(texts)
    return table


def _paragraphs(lines: list[Run], style: _Style) -> Iterator[list[Run]]:
    widest = max(line.right - line.left for line in lines)
    paragraph = lines[:1]
    for above, line in pairwise(lines):
        step = (above.baseline - line.baseline) / line.size
        alike = abs(above.size - line.size) < 0.6 and above.bold == line.bold
        full = above.right - above.left > 0.75 * widest
        cut_off = not ends_sentence(above.text) and (full or line.text[0].islower())
        close = 0 < step < 1.2 * style.line_step
        goes_on = (close and (full or cut_off)) or (cut_off and step < 2.2)
        if alike and goes_on and not as_item(line.text):
            paragraph.append(line)
        else:
            yield paragraph
            paragraph = [line]
    yield paragraph


def _joined(lines: list[Run]) -> str:
    text = "\n".join(line.text for line in lines)
    return re.sub(r"(?<=[^\W\d])-\n(?=[a-zà-ÿ])", "", text).replace("-\n", "-").replace("\n", " ")


def _mended(blocks: list[Block]) -> Iterator[Block]:
    """A sentence that runs over a page's end is cited where it begins."""
    for n, (block, following) in enumerate(pairwise(blocks)):
        block = blocks[n]
        both_text = block.kind == following.kind == "paragraph"
        cut = len(block.text) > 60 and not ends_sentence(block.text)
        if both_text and cut and block.page != following.page:
            end = re.search(r"[.!?؟።](\s|$)|$", following.text)
            rest = end.end() if end else 0
            block = Block(
                "paragraph", f"{block.text} {following.text[:rest]}".strip(), 0, block.page
            )
            blocks[n + 1] = Block("paragraph", following.text[rest:], 0, following.page)
        if block.text:
            yield block
    yield from (block for block in blocks[-1:] if block.text)
