"""Rows under a header, from CSV, TSV and xlsx files as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from faqbot.content import limits
from faqbot.content.entries import in_sheet
from faqbot.content.formats.sheet import Sheet
from faqbot.content.keys import Aliases, Spellings
from faqbot.content.text_files import MAX_FILE_MB, read_text
from faqbot.errors import FaqbotError

HEADER_WITHIN_ROWS = 50
_DELIMITERS = "\t;,|"
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
_NUMBERING = re.compile(r"[\s\d#*:]+$|\s*\([^()]*\)$")
# These say how a row is used, and no asker sees them. They are hidden to tidy a sheet.
_READ_IF_HIDDEN = frozenset(
    {
        "tag",
        "language",
        "context_set",
        "context_filter",
        "fallback",
        "handoff",
        "small_talk",
        "taught",
    }
)
_ROWS_NAMED = 10

Lines = Iterable[tuple[int, list[str]]]
Warn = Callable[[str, str, int | None], None]  # kind, message and line


class NoRowsError(FaqbotError):
    """A sheet has its header, and nothing under it."""


@dataclass(frozen=True, slots=True)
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
    warn: Warn = lambda kind, message, line: None,
) -> list[Row]:
    """The rows under the first header that has the `required` names; there is at least one.

    `columns` maps each name to the headings that may stand for it, whatever their letter case,
    number or plural. Other columns, titles, blank rows and repeated headers are passed over.
    What is hidden is left out, with a warning.
    """
    header = _Header(columns, required)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise FaqbotError(f"{path.suffix} sheets cannot be read. Save it as xlsx or CSV.", path)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from faqbot.content.formats.xlsx import read_workbook

        sheets = read_workbook(path)
    else:
        sheets = [Sheet("", _read_delimited(path, header))]
    wanted = " and ".join(f'"{columns[name][0]}"' for name in required)
    rows: list[Row] = []
    found = False
    for sheet in sheets:
        if header.is_in(sheet.lines):
            found = True
            rows += header.rows(_visible(sheet, header, warn), sheet.name, path)
        elif sheet.is_hidden:
            warn("hidden", f'sheet "{sheet.name}" is hidden, and is left out.', None)
        elif sheet.lines:
            message = f'sheet "{sheet.name}" has no {wanted} header, and is left out.'
            warn("skipped-sheet", message, None)
    if not found:
        first = next((line for sheet in sheets for line in sheet.lines), None)
        seen = f'the first row is "{", ".join(first[1])[:80]}"' if first else "the file is empty"
        message = f"there is no header row with {wanted}: {seen}. Put one above the columns."
        raise FaqbotError(message, path, first[0] if first else 1)
    if any(sheet.hidden_rows or sheet.hidden_columns for sheet in sheets) and not any(
        row.cells.keys() >= set(required) for row in rows
    ):
        raise FaqbotError(f"no row shows {wanted}. Unhide its rows and columns.", path)
    if not rows:
        raise NoRowsError("there are no rows under the header. Fill in at least one.", path)
    return rows


def defuse(cell: str) -> str:
    """`cell` as a CSV file must hold it for no spreadsheet to run it. `read_rows` undoes this."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


class _Header:
    def __init__(self, columns: Aliases, required: Sequence[str]):
        self._spellings, self._required = Spellings(columns), set(required)

    def names(self, cells: Sequence[str]) -> dict[str, list[int]]:
        return self._spellings.match([_NUMBERING.sub("", cell[:60].strip()) for cell in cells])

    def places(self, cells: Sequence[str]) -> dict[str, list[int]]:
        found = self.names(cells)
        return found if self._required <= found.keys() else {}

    def is_in(self, lines: Lines) -> bool:
        return any(self.places(cells) for _, cells in islice(lines, HEADER_WITHIN_ROWS))

    def rows(self, lines: Lines, sheet: str, path: Path) -> Iterator[Row]:
        """The first of `lines` is the header."""
        (_, heading), *below = lines
        places = self.names(heading)
        for line, cells in below:
            if not sheet and any(cells[len(heading) :]):
                message = (
                    f"this row has {len(cells)} cells, but the header has {len(heading)}. "
                    'Put "quotes" round a text that holds the separator.'
                )
                raise FaqbotError(message, path, line)
            filled = {
                name: values
                for name, columns in places.items()
                if (values := [cells[at] for at in columns if at < len(cells) and cells[at]])
            }
            if filled:
                yield Row(filled, line, sheet)


def _visible(sheet: Sheet, header: _Header, warn: Warn) -> Lines:
    """The header, and what shows of the rows below it."""
    top, heading = next(line for line in sheet.lines if header.places(line[1]))
    below = [(line, cells) for line, cells in sheet.lines if line > top and cells != heading]
    hidden = [line for line, _ in below if line in sheet.hidden_rows]
    if hidden:
        listed = ", ".join(map(str, hidden[:_ROWS_NAMED])) + "…" * (len(hidden) > _ROWS_NAMED)
        message = (
            f"hidden rows are left out: {listed}. To use them, unhide them or clear the filter."
        )
        warn("hidden", in_sheet(sheet.name, message), hidden[0])
    columns = {
        at
        for at, cell in enumerate(heading)
        if at in sheet.hidden_columns and header.names([cell]).keys() - _READ_IF_HIDDEN
    }
    for at in sorted(columns):
        message = f'the hidden column "{heading[at]}" is left out. To use it, unhide it.'
        warn("hidden", in_sheet(sheet.name, message), top)

    def shown(cells: list[str]) -> list[str]:
        return (
            ["" if at in columns else cell for at, cell in enumerate(cells)] if columns else cells
        )

    yield top, shown(heading)
    yield from ((line, shown(cells)) for line, cells in below if line not in sheet.hidden_rows)


def _read_delimited(path: Path, header: _Header) -> list[tuple[int, list[str]]]:
    text = read_text(path)
    limits.CELLS.check(max(map(text.count, _DELIMITERS)), path)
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
    line, filled = 1, 0
    try:
        for written in reader:
            limits.COLUMNS.check(len(written), path)
            cells = [(c[1:] if c[:1] == "'" and _FORMULA.match(c) else c).strip() for c in written]
            if any(cells):
                filled += 1
                limits.ROWS.check(filled, path)
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        message = (
            "a cell that starts with a quote does not end with one. "
            'Close it, and write a quote inside it as "".'
        )
        raise FaqbotError(message, path, line) from None
