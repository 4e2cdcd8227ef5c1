"""A question-and-answer sheet as an intents file: rows are grouped by tag, else by answer."""

import re
import unicodedata
from pathlib import Path
from typing import Any

import pyjson5

from faqbot.content import limits
from faqbot.content.entries import NO_INTENTS, Entry, Source, TagMaker, in_sheet
from faqbot.content.fields import flag
from faqbot.content.formats.rows import NoRowsError, Row, read_rows
from faqbot.content.keys import INTENT_KEYS
from faqbot.content.texts import NAMES
from faqbot.errors import FaqbotError

COLUMNS = {name: aliases for name, aliases in INTENT_KEYS.items() if name != "context"} | {
    "patterns": ("question", *INTENT_KEYS["patterns"]),
    "responses": ("answer", *INTENT_KEYS["responses"]),
}
TEXT_PREFIX = "texts."  # the tag "texts.welcome" replaces the built-in welcome
CLEAR = "-"  # in context_set, where an empty cell keeps the context
_TEXT_TAGS = {TEXT_PREFIX + name: name for name in NAMES}
_AFTER_A_QUESTION = re.compile(r"(?<=[?؟፧？])[ \t]*\n")


def read_sheet(file: Path) -> Source:
    source = Source(file)
    tags = TagMaker()
    entries: dict[tuple[str, ...], Entry] = {}
    try:
        rows = read_rows(file, COLUMNS, ("patterns", "responses"), source.warn)
    except NoRowsError as error:
        source.warn(NO_INTENTS, error.message)
        return source
    limits.INTENTS.check(len({(row["tag"], row["responses"]) for row in rows}), file)
    spelt = _tag_spellings(rows)
    tag_of_answer = {_tidied(row["responses"]): row["tag"] for row in reversed(rows) if row["tag"]}
    for row in rows:
        if row["tag"] in _TEXT_TAGS and row["responses"]:
            source.add_text(row["language"], _TEXT_TAGS[row["tag"]], row["responses"], row.line)
            continue
        if not row["tag"] and not (row["patterns"] and row["responses"]):
            missing = "answer" if row["patterns"] else "question"
            message = (
                f"this row has no {missing} and no tag, and is left out. "
                "If it belongs to the row above, repeat that row's answer or tag."
            )
            source.warn("incomplete-row", in_sheet(row.sheet, message), row.line)
            continue
        answer = _tidied(row["responses"])
        if not row["tag"]:
            question = _AFTER_A_QUESTION.split(row["patterns"])[0]
            tag = tag_of_answer.get(answer) or tags.tag(question, answer)
        else:
            tag = spelt[row["tag"], answer]
        # A row without an answer adds a wording to its tag, whatever else it leaves blank.
        key: tuple[str, ...] = (
            tag,
            row.sheet,
            row["language"],
            row["context_filter"],
            row["responses"],
        )
        if not any(key[2:]) and (tag, row.sheet) in entries:
            key = (tag, row.sheet)
        if key not in entries:
            entries[key] = Entry({"tag": tag}, row.line, sheet=row.sheet, merges_quietly=True)
            source.entries.append(entries[key])
        entries[tag, row.sheet] = entries[key]
        _add_row(entries[key].fields, row, file)
    if not source.entries and not source.texts:
        message = "no row has both a question and an answer. Fill in at least one."
        raise FaqbotError(message, file, rows[0].line)
    return source


def _tag_spellings(rows: list[Row]) -> dict[tuple[str, str], str]:
    """The tag meant by each tag and answer. A spreadsheet capitalises what is typed into it, so
    two spellings are one tag unless each has an answer of its own.
    """
    written = dict.fromkeys((row["tag"], _tidied(row["responses"])) for row in rows)
    first: dict[tuple[str, str], str] = {}
    meant: dict[tuple[str, str], str] = {}
    for tag, answer in sorted(written, key=lambda pair: not pair[1]):
        folded = _tidied(tag).casefold()
        spelling = meant.setdefault((tag, answer), first.setdefault((folded, answer), tag))
        first.setdefault((folded, ""), spelling)
        meant.setdefault((tag, ""), spelling)
    return meant


def _tidied(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split()).rstrip(".")


def _add_row(fields: dict[str, Any], row: Row, file: Path) -> None:
    for name, cells in row.cells.items():
        if name == "patterns":
            questions = [part for cell in cells for part in _AFTER_A_QUESTION.split(cell)]
            fields.setdefault(name, []).extend(questions)
            if flag(row["taught"]):
                fields.setdefault("taught", []).extend(questions)
        elif name not in fields and name != "taught":
            fields[name] = cells if name == "responses" else _value(name, row, file)


def _value(name: str, row: Row, file: Path) -> Any:
    cell = row[name]
    if name == "context_set" and cell == CLEAR:
        return ""
    if name not in ("buttons", "context_filter"):
        return cell
    if not cell.startswith("["):
        return cell.splitlines()
    try:
        return pyjson5.decode(cell)
    except pyjson5.Json5DecoderException:
        message = f'the "{name}" cell is no valid JSON list. Mend it, or write one item on a line.'
        raise FaqbotError(in_sheet(row.sheet, message), file, row.line) from None
