"""The error that faqbot raises for anything its user can put right, and phrases for messages."""

from collections.abc import Iterable
from pathlib import Path


class FaqbotError(Exception):
    """`message` gives the cause and the remedy; `file` and `line` say where."""

    def __init__(self, message: str, file: Path | str | None = None, line: int | None = None):
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        return located(self.message, self.file, self.line)


def located(message: str, file: Path | str | None, line: int | None) -> str:
    if file is None:
        return message
    return f"{file}, line {line}: {message}" if line else f"{file}: {message}"


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, naming the nearest known word; empty if none is near."""
    from rapidfuzz import fuzz, process

    nearest = process.extractOne(wrong.casefold(), list(known), scorer=fuzz.ratio, score_cutoff=60)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
