"""Indexes a bot's documents. It runs in a child process, which may import the parsers."""

import json
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from faqbot.artifacts.cache import discard, entries
from faqbot.documents.parse_cache import SECTIONS, WARNINGS, ParsedFile, parsed_file
from faqbot.encoder.loader import open_encoder
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.passage_index import write_passage_index
from faqbot.retrieve.records import write_records
from faqbot.settings import Settings

_PARSE_KEYS = "parse_keys.json"
_MOST_TOPICS = 2000


def build(
    root: Path, keys: dict[str, str], vectors_from: Path | None, settings: Settings, target: Path
) -> None:
    """`keys` has the parse key of each file, by its path under `root`."""
    _prune_parse_cache(list(keys.values()), target, settings.cache_dir)
    files = [parsed_file(root, source, key, settings) for source, key in keys.items()]
    warnings = [(file.source, message) for file in files for message in file.warnings]
    (target / WARNINGS).write_text(json.dumps(warnings), encoding="utf-8")
    passages = (passage for file in files for passage in file.passages())
    encoder = open_encoder(vectors_from) if vectors_from else None
    write_passage_index(passages, encoder, target, settings)
    write_records(map(vars, _entry_sections(files)), target / SECTIONS)


def _entry_sections(files: list[ParsedFile]) -> list[Passage]:
    """In a large collection, only those under a question. The rest are searched as passages."""
    asked, topics = list[Passage](), list[Passage]()
    for section in (section for file in files for section in file.sections()):
        if section.under_question:
            asked.append(section)
        elif len(topics) <= _MOST_TOPICS:
            topics.append(section)
    return asked + topics if len(topics) <= _MOST_TOPICS else asked


def _prune_parse_cache(keys: list[str], target: Path, cache_dir: Path) -> None:
    """Each index, even a half-built one, lists its files. Those that none lists are deleted."""
    with FileLock(cache_dir / "documents.lock"):
        (target / _PARSE_KEYS).write_text(json.dumps(keys), encoding="utf-8")
        with suppress(OSError, ValueError):  # another process may be finishing an index
            lists = (cache_dir / "indexes").rglob(_PARSE_KEYS)
            needed = {key for file in lists for key in json.loads(file.read_bytes())}
            discard(one for one in entries(cache_dir / "documents") if one.name not in needed)
