"""Intents as a file holds them: under their usual names, but not yet checked."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from faqbot.artifacts.cache import digest
from faqbot.content.formats.json_tree import Node
from faqbot.content.languages import language_code
from faqbot.content.markup import plain_text
from faqbot.content.schema import Finding

NO_INTENTS = "no-intents"  # the finding for a sound file that holds none
_TAG_LENGTH = 48


@dataclass(eq=False)
class Entry:
    fields: dict[str, Any]
    line: int | None = None
    lines: dict[str, int] = field(default_factory=dict)  # of single fields
    sheet: str = ""
    file: Path | None = None  # where an imported bot is spread over many
    node: Node | None = None
    merges_quietly: bool = False  # its tag is expected to come again


@dataclass
class Source:
    """One intents file."""

    file: Path
    entries: list[Entry] = field(default_factory=list)
    language: str = ""
    texts: list[tuple[str, str, str]] = field(default_factory=list)  # language or "", name, text
    findings: list[Finding] = field(default_factory=list)

    def add_text(self, language: str, name: str, text: str, line: int) -> None:
        self.texts.append((language_code(language, self.file, line), name, plain_text(text)))

    def warn(
        self, kind: str, message: str, line: int | None = None, tag: str | None = None
    ) -> None:
        self.findings.append(Finding(kind, message, self.file, line, tag))


def in_sheet(sheet: str, message: str) -> str:
    return f'in sheet "{sheet}", {message}' if sheet else message


class TagMaker:
    """Names untagged intents after their first question. One answer gets one tag."""

    def __init__(self) -> None:
        self._by_answer: dict[object, str] = {}
        self._taken: set[str] = set()

    def tag(self, question: str, answer: object) -> str:
        if answer not in self._by_answer:
            kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in question.casefold())
            tag = "_".join("".join(kept).split())
            if not tag or len(tag) > _TAG_LENGTH:
                whole_words = re.sub(r"_[^_]*$", "", tag[:_TAG_LENGTH])
                tag = f"{whole_words or 'intent'}_{digest(question)[:4]}"
            if tag in self._taken:
                tag += f"_{digest(answer)[:6]}"
            self._taken.add(tag)
            self._by_answer[answer] = tag
        return self._by_answer[answer]
