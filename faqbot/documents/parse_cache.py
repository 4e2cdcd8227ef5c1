"""Each file's passages, cached by its content so that only a changed file is parsed again."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from faqbot.artifacts.cache import digest, read_built, source_digest
from faqbot.documents.parsers import read_document
from faqbot.documents.passages import split_sections
from faqbot.documents.schema import Document
from faqbot.errors import FaqbotError
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.records import Records, write_records
from faqbot.settings import Settings
from faqbot.text import fingerprint

_PASSAGES, SECTIONS, WARNINGS = "passages.jsonl", "sections.jsonl", "warnings.json"


def parse_key(file: Path, settings: Settings) -> str:
    """By content, because a deployment changes every file's path and time."""
    try:
        with file.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        content = str(error.strerror)
    code = source_digest("documents", "retrieve", "content")
    return digest(code, fingerprint(settings), file.suffix.lower(), content)


class ParsedFile:
    def __init__(self, source: str, folder: Path):
        self.source, self._folder = source, folder
        self.warnings: list[str] = json.loads((folder / WARNINGS).read_bytes())

    @property
    def has_text(self) -> bool:
        return any(Records(self._folder / name) for name in (_PASSAGES, SECTIONS))

    def passages(self) -> Iterator[Passage]:
        return self._read(_PASSAGES)

    def sections(self) -> Iterator[Passage]:
        return self._read(SECTIONS)

    def _read(self, name: str) -> Iterator[Passage]:
        for record in Records(self._folder / name):
            yield Passage.from_record(record | {"source": self.source})


def parsed_file(root: Path, source: str, key: str, settings: Settings) -> ParsedFile:
    fill = partial(_fill, root / source, key, settings)
    return read_built(settings.cache_dir / "documents" / key, fill, partial(ParsedFile, source))


def _fill(file: Path, key: str, settings: Settings, folder: Path) -> None:
    document = _read(file)
    if parse_key(file, settings) != key:  # or the old text, once restored, would quote the new
        raise FaqbotError("changed while it was being read. Try again.", file)
    sections = list(split_sections(document))
    write_records(
        (vars(one) for section in sections for one in section.passages), folder / _PASSAGES
    )
    write_records((vars(section.whole) for section in sections if section.whole), folder / SECTIONS)
    warnings = document.warnings or (["has no text, so it is left out."] if not sections else [])
    (folder / WARNINGS).write_text(json.dumps(warnings), encoding="utf-8")


def _read(file: Path) -> Document:
    try:
        return read_document(file)
    except FaqbotError as error:  # the other files are still indexed
        return Document([], warnings=(f"{error.message} It is left out.",))
