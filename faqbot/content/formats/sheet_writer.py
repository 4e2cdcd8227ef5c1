"""A bot as a sheet that loads back the same, and in which no cell runs as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from faqbot.content.formats.json_writer import as_written, fields_of, needed_fields
from faqbot.content.formats.rows import defuse
from faqbot.content.formats.sheet_reader import CLEAR, TEXT_PREFIX
from faqbot.content.revisions import Revision, apply, current
from faqbot.content.schema import Content, Intent
from faqbot.errors import FaqbotError

_ALWAYS = ("tag", "language", "question", "answer")
_IF_USED = (
    "title",
    "context_filter",
    "context_set",
    "buttons",
    "fallback",
    "handoff",
    "small_talk",
    "taught",
)
_EXCEL_CELL_LENGTH = 32767


def export_sheet(content: Content, file: Path, replace: bool = False) -> int:
    """Writes `file`, a CSV, TSV or xlsx sheet, and returns the number of its rows."""
    suffix = file.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx"):
        raise FaqbotError("is no sheet. End the name with .xlsx, .csv or .tsv.", file)
    if (content.path / "intents").resolve() in file.resolve().parents:
        raise FaqbotError("would be read as more intents. Export it outside intents/.", file)
    if not content.intents:
        raise FaqbotError("has no intents to export. Write some first.", content.path)
    before = current(file)
    if before is not None and not replace:
        raise FaqbotError("already exists. To overwrite it, add --replace.", file)
    rows = [row for intent in content.intents for row in _rows(intent)]
    rows += [
        {"tag": TEXT_PREFIX + name, "language": language, "answer": as_written(text)}
        for language, texts in content.texts.items()
        for name, text in texts.items()
    ]
    header = [*_ALWAYS, *(name for name in _IF_USED if any(row.get(name) for row in rows))]
    table = [header, *([row.get(name, "") for name in header] for row in rows)]
    data = _workbook(table, file) if suffix == ".xlsx" else _delimited(table, suffix)
    apply([Revision(file, before, data)])
    return len(rows)


def _rows(intent: Intent) -> Iterator[dict[str, str]]:
    """Each question and each answer stands once, so that a change is made in one cell."""
    fields = needed_fields(fields_of(intent))
    contexts = "\n".join(intent.context_filter)
    if contexts.startswith("["):
        contexts = json.dumps(intent.context_filter, ensure_ascii=False)
    same = {"tag": intent.tag, "language": intent.language, "context_filter": contexts}
    once = {
        "title": intent.title,
        "context_set": CLEAR if intent.context_set == "" else intent.context_set or "",
        "buttons": json.dumps(fields["buttons"], ensure_ascii=False) if intent.buttons else "",
    }
    for name in ("fallback", "handoff", "small_talk"):
        once[name] = {True: "yes", False: "no", None: ""}[fields.get(name)]
    for question, answer in zip_longest(intent.patterns or [""], fields["responses"], fillvalue=""):
        taught = "yes" if question in intent.taught else ""
        yield same | once | {"question": question, "answer": answer, "taught": taught}
        once = {}


def _delimited(table: list[list[str]], suffix: str) -> bytes:
    text = io.StringIO()
    # Quoted throughout: a program that splits at semicolons must not find a formula after one.
    writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",", quoting=csv.QUOTE_ALL)
    writer.writerows([defuse(cell) for cell in row] for row in table)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a code page


def _workbook(table: list[list[str]], file: Path) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "intents", "A2"
    for column, width in zip("ABCD", (24, 10, 50, 80), strict=True):
        sheet.column_dimensions[column].width = width
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(table, 1):
        for place, text in enumerate(row, 1):
            if len(text) > _EXCEL_CELL_LENGTH:
                raise FaqbotError(f'a text of "{row[0]}" is too long for Excel. Use .csv.', file)
            if text:
                cell = sheet.cell(number, place, re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text))
                cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
