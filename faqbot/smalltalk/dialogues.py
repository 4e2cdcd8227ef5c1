"""Reads the author's dialogues: sheets of pairs, and the Cornell Movie-Dialogs format."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from faqbot.content import Intent
from faqbot.content.files import SHEET_SUFFIXES, files_under
from faqbot.content.formats.rows import read_rows
from faqbot.content.keys import INTENT_KEYS
from faqbot.content.languages import language_code, with_languages
from faqbot.content.text_files import read_text
from faqbot.errors import FaqbotError

_COLUMNS = {
    "message": ("message", "prompt", *INTENT_KEYS["patterns"], "user", "human"),
    "reply": ("reply", *INTENT_KEYS["responses"], "bot", "assistant"),
    "language": INTENT_KEYS["language"],
}
_SHEETS = (*SHEET_SUFFIXES, ".xls", ".ods", ".numbers")  # `read_rows` explains the last three
_LINES, _CONVERSATIONS = "movie_lines.txt", "movie_conversations.txt"
_SEPARATOR = "+++$+++"
_EMPHASIS = re.compile(r"</?[biu]>", re.IGNORECASE)


class Pair(NamedTuple):
    message: str
    reply: str
    language: str


def dialogue_files(bot: Path) -> list[Path]:
    folder = bot / "dialogues"
    files = [
        file
        for file in files_under(folder)
        if file.suffix.lower() in _SHEETS or file.name.lower() in (_LINES, _CONVERSATIONS)
    ]
    if not files:
        raise FaqbotError(
            "small_talk is on, but there are no dialogues here. Add a CSV file with the columns "
            f'"message" and "reply", or {_LINES} and {_CONVERSATIONS}; or set small_talk = false.',
            folder,
        )
    return files


def read_pairs(files: Sequence[Path]) -> list[Pair]:
    """Languages that the author left out are told as those of intents are."""
    exchanges = [
        Intent(f"{file} {number}", pair.language, (pair.message,), (pair.reply,), file=file)
        for file in files
        for number, pair in enumerate(_pairs_in(file, files))
    ]
    return [Pair(e.patterns[0], e.responses[0], e.language) for e in with_languages(exchanges)]


def _pairs_in(file: Path, files: Sequence[Path]) -> Iterator[Pair]:
    if file.suffix.lower() in _SHEETS:
        yield from _sheet_pairs(file)
        return
    wanted = _LINES if file.name.lower() == _CONVERSATIONS else _CONVERSATIONS
    other = next((f for f in files if (f.parent, f.name.lower()) == (file.parent, wanted)), None)
    if other is None:
        raise FaqbotError(f"is one of two files. Put {wanted} beside it.", file)
    if wanted == _LINES:
        yield from _cornell_pairs(file, other)


def _sheet_pairs(file: Path) -> Iterator[Pair]:
    for row in read_rows(file, _COLUMNS, required=("message", "reply")):
        for name in ("message", "reply"):
            if not row[name]:
                message = f"this row has no {name}. Fill it in, or delete the row."
                raise FaqbotError(message, file, row.line)
        language = language_code(row["language"], file, row.line)
        for message in row.cells["message"]:
            yield from (Pair(message, reply, language) for reply in row.cells["reply"])


def _cornell_pairs(conversations: Path, lines: Path) -> Iterator[Pair]:
    said = {fields[0]: _EMPHASIS.sub("", fields[-1]).strip() for _, fields in _records(lines, 5)}
    for line, fields in _records(conversations, 4):
        turns = re.findall(r"""[^\s,'"‘’\[\]]+""", fields[-1])
        if missing := [turn for turn in turns if turn not in said]:
            cause = f"{missing[0][:40]} is not in {lines.name}. Add it there, or remove it here."
            raise FaqbotError(cause, conversations, line)
        for message, reply in pairwise(said[turn] for turn in turns):
            if message and reply:  # the published corpus has empty lines
                yield Pair(message, reply, "")


def _records(file: Path, count: int) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(re.split(r"\r\n?|\n", read_text(file)), start=1):
        fields = [field.strip() for field in text.split(_SEPARATOR, count - 1)]
        if len(fields) == count:
            yield line, fields
        elif text.strip():
            cause = f'this line has {len(fields)} of {count} fields. Put " {_SEPARATOR} " between.'
            raise FaqbotError(cause, file, line)
