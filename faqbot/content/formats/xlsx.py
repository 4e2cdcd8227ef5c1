"""The cells of an xlsx workbook, as the text that its author sees."""

import datetime
import re
import warnings
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from faqbot.content import limits
from faqbot.content.archives import open_zip
from faqbot.content.formats.sheet import Sheet
from faqbot.content.watchdog import watched
from faqbot.errors import FaqbotError

MAX_COLUMNS = 200


def read_workbook(path: Path) -> list[Sheet]:
    return watched(_sheets, path)


def _sheets(path: Path) -> list[Sheet]:
    with open_zip(path, "an xlsx workbook") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl names each feature of Excel that it lacks
        try:
            book = load_workbook(archive.fp, read_only=True, data_only=True)
            sheets = [_sheet(sheet, path) for sheet in book.worksheets]
        except FaqbotError:
            raise
        except Exception as error:  # a damaged workbook raises errors of any kind
            message = f"the workbook is damaged ({error}). Open it and save it again."
            raise FaqbotError(message, path) from None
    rows = [cells for sheet in sheets for _, cells in sheet.lines]
    limits.ROWS.check(len(rows), path)
    limits.CHARACTERS.check(sum(len(cell) for cells in rows for cell in cells), path)
    return sheets


def _sheet(sheet: Any, path: Path) -> Sheet:
    """By openpyxl's parser: its read-only sheet tells nothing of what is hidden or merged."""
    if sheet.sheet_state != "visible":
        return Sheet(sheet.title, [], is_hidden=True)
    book, rows, hidden_rows = sheet.parent, {}, set()
    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        for number, cells in parser.parse():
            look = parser.row_dimensions.pop(str(number), {})
            texts = {
                cell["column"]: _text(ReadOnlyCell(sheet, **cell))
                for cell in cells
                if cell["column"] <= MAX_COLUMNS and cell["value"] is not None
            }
            if any(texts.values()):
                rows[number] = [texts.get(column + 1, "") for column in range(max(texts))]
                limits.ROWS.check(len(rows), path)
                if _is_hidden(look, "ht"):
                    hidden_rows.add(number)
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        _fill_down(rows, merged)
    hidden_columns = {
        column
        for look in parser.column_dimensions.values()
        if _is_hidden(look, "width")
        for column in range(int(look["min"]) - 1, min(int(look["max"]), MAX_COLUMNS))
    }
    return Sheet(sheet.title, sorted(rows.items()), False, hidden_rows, hidden_columns)


def _is_hidden(look: dict[str, str], size: str) -> bool:
    return look.get("hidden") in ("1", "true") or float(look.get(size, 1)) == 0


def _fill_down(rows: dict[int, list[str]], merged: Any) -> None:
    """One answer merged down beside several questions belongs to each of them."""
    column, top, _, bottom = merged.bounds
    for value in rows.get(top, [])[column - 1 : column]:
        for number in range(top + 1, min(bottom, next(reversed(rows))) + 1):
            if row := rows.get(number):
                row += [""] * (column - len(row))
                row[column - 1] = value


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return unescape(value).strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, datetime.time):
        return value.isoformat("minutes")
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    return str(value)


def _number(value: float, style: str) -> str:
    """Keeps what changes a number's meaning: its percent sign, currency and leading zeros."""
    style = style.split(";")[0]
    if "%" in style:
        return f"{value * 100:.12g}%"
    if re.fullmatch("0{2,}", style):
        return f"{value:0{len(style)}.0f}"
    if unit := re.search(r'\[\$([^\]-]+)|"([^"]*[^"\s][^"]*)"|(?<!\[)([$€£¥])', style):
        amount = f"{value:.2f}" if ".00" in style else f"{value:.15g}"
        return f"{amount} {''.join(unit.groups('')).strip()}"
    return f"{value:.15g}"
