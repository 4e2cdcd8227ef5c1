"""The cells of an xlsx workbook, as the text that its author sees."""

import datetime
import re
import warnings
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from faqbot.content.archives import open_zip
from faqbot.errors import FaqbotError

MAX_COLUMNS = 200
_LAST_ROW = 1 << 20
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def read_workbook(path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    """The filled rows of each visible sheet, with their numbers."""
    with open_zip(path, "an xlsx workbook") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl names each feature of Excel that it lacks
        try:
            book = load_workbook(archive.fp, read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _rows(sheet, archive) for sheet in visible}
        except Exception as error:  # a damaged workbook raises errors of any kind
            message = f"the workbook is damaged ({error}). Open it and save it again."
            raise FaqbotError(message, path) from None


def _rows(sheet: Any, archive: ZipFile) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs write them wrongly
    rows = {}
    for number, cells in zip(range(1, _LAST_ROW + 1), sheet.iter_rows(), strict=False):
        texts = [_text(cell) for cell in cells[:MAX_COLUMNS]]
        if any(texts):
            rows[number] = texts
    # One answer merged down beside several questions belongs to each of them.
    last = max(rows, default=0)
    for merged in _MERGED.findall(archive.read(sheet._worksheet_path)):
        column, top, _, bottom = range_boundaries(merged.decode())
        for value in rows.get(top, [])[column - 1 : column]:
            for number in range(top + 1, min(bottom, last) + 1):
                if row := rows.get(number):
                    row += [""] * (column - len(row))
                    row[column - 1] = value
    return list(rows.items())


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
