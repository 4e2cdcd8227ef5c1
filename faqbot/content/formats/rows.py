"""Rows under a header, from CSV, TSV and xlsx files as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from faqbot.content.keys import Aliases, Spellings
from faqbot.content.text_files import MAX_FILE_MB, read_text
from faqbot.errors import FaqbotError

HEADER_WITHIN_ROWS = 50
_DELIMITERS = "\t;,|"
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
_NUMBERING = re.compile(r"[\s\d#*:]+$|\s*\([^()]*\)$")

Lines = Iterable[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    """`row[name]` is the trimmed cell, or "". A name may head several columns: see `cells`."""

    cells: dict[str, list[str]]  # without the empty ones
    line: int
    sheet: str = ""

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, [""])[0]


def read_rows(
    path: Path,
    columns: Aliases,
    required: Sequence[str],
    on_skipped_sheet: Callable[[str], None] = lambda name: None,
) -> list[Row]:
    """The rows under the first header that has the `required` names; there is at least one.

    `columns` maps each name to the headings that may stand for it, whatever their letter case,
    number or plural. Other columns, titles, blank rows and repeated headers are passed over.
    """
    header = _Header(columns, required)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise FaqbotError(f"{path.suffix} sheets cannot be read. Save it as xlsx or CSV.", path)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from faqbot.content.formats.xlsx import read_workbook

        sheets = read_workbook(path)
    else:
        sheets = {"": _read_delimited(path, header)}
    rows: list[Row] = []
    found = False
    for name, lines in sheets.items():
        if header.is_in(lines):
            found = True
            rows += header.rows(lines, name, path)
        elif lines:
            on_skipped_sheet(name)
    if not found:
        wanted = " and ".join(f'"{columns[name][0]}"' for name in required)
        first = next((line for lines in sheets.values() for line in lines), None)
        seen = f'the first row is "{", ".join(first[1])[:80]}"' if first else "the file is empty"
        message = f"there is no header row with {wanted}: {seen}. Put one above the columns."
        raise FaqbotError(message, path, first[0] if first else 1)
    if not rows:
        raise FaqbotError("there are no rows under the header. Fill in at least one.", path)
    return rows


def defuse(cell: str) -> str:
    """`cell` as a CSV file must hold it for no spreadsheet to run it. `read_rows` undoes this."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


class _Header:
    def __init__(self, columns: Aliases, required: Sequence[str]):
        self._spellings, self._required = Spellings(columns), set(required)

    def places(self, cells: Sequence[str]) -> dict[str, list[int]]:
        found = self._spellings.match([_NUMBERING.sub("", cell[:60].strip()) for cell in cells])
        return found if self._required <= found.keys() else {}

    def is_in(self, lines: Lines) -> bool:
        return any(self.places(cells) for _, cells in islice(lines, HEADER_WITHIN_ROWS))

    def rows(self, lines: Lines, sheet: str, path: Path) -> Iterator[Row]:
        places: dict[str, list[int]] = {}
        heading: list[str] = []
        for line, cells in lines:
            if not places:
                places, heading = self.places(cells), cells
            elif not sheet and any(cells[len(heading) :]):
                message = (
                    f"this row has {len(cells)} cells, but the header has {len(heading)}. "
                    'Put "quotes" round a text that holds the separator.'
                )
                raise FaqbotError(message, path, line)
            elif cells != heading:
                filled = {
                    name: values
                    for name, columns in places.items()
                    if (values := [cells[at] for at in columns if at < len(cells) and cells[at]])
                }
                if filled:
                    yield Row(filled, line, sheet)


def _read_delimited(path: Path, header: _Header) -> list[tuple[int, list[str]]]:
    text = read_text(path)
    csv.field_size_limit(MAX_FILE_MB << 20)
    for delimiter in _DELIMITERS:
        if header.is_in(_split(text, delimiter, path)):
            try:
                return list(_split(text, delimiter, path, strict=True))
            except FaqbotError:
                if delimiter != "\t":
                    raise
                # Many programs write tab-separated text with no quoting at all.
                return list(_split(text, delimiter, path, quoted=False))
    return list(islice(_split(text, ",", path), 1))


def _split(
    text: str, delimiter: str, path: Path, strict: bool = False, quoted: bool = True
) -> Lines:
    # Blanks after a closing quote are harmless, but the strict reader refuses them.
    lines = (re.sub(r'" +(?=[\r\n]*$)', '"', line) for line in io.StringIO(text, newline=None))
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
        quotechar='"' if quoted else None,
    )
    line = 1
    try:
        for written in reader:
            cells = [(c[1:] if c[:1] == "'" and _FORMULA.match(c) else c).strip() for c in written]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        message = (
            "a cell that starts with a quote does not end with one. "
            'Close it, and write a quote inside it as "".'
        )
        raise FaqbotError(message, path, line) from None
