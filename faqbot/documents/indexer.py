"""Indexes a bot's documents. It runs in a child process, which may import the parsers."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from faqbot.artifacts.cache import discard, entries
from faqbot.documents.parse_cache import parsed_file
from faqbot.encoder.loader import open_encoder
from faqbot.retrieve.dense import passage_vectors
from faqbot.retrieve.index import WARNINGS
from faqbot.retrieve.indexer import write_index
from faqbot.settings import Settings

_PARSE_KEYS = "parse_keys.json"


def build(
    root: Path, keys: dict[str, str], vectors_from: Path | None, settings: Settings, target: Path
) -> None:
    """`keys` has the parse key of each file, by its path under `root`."""
    _prune_parse_cache(list(keys.values()), target, settings.cache_dir)
    files = [parsed_file(root, source, key, settings) for source, key in keys.items()]
    warnings = [(file.source, message) for file in files for message in file.warnings]
    (target / WARNINGS).write_text(json.dumps(warnings), encoding="utf-8")
    embed = None
    if vectors_from:
        embed = partial(passage_vectors, open_encoder(vectors_from), cache_dir=settings.cache_dir)
    write_index((passage for file in files for passage in file.passages()), embed, target, settings)


def _prune_parse_cache(keys: list[str], target: Path, cache_dir: Path) -> None:
    """Each index, even a half-built one, lists its files. Those that none lists are deleted."""
    with FileLock(cache_dir / "documents.lock"):
        (target / _PARSE_KEYS).write_text(json.dumps(keys), encoding="utf-8")
        with suppress(OSError, ValueError):  # another process may be finishing an index
            lists = (cache_dir / "indexes").rglob(_PARSE_KEYS)
            needed = {key for file in lists for key in json.loads(file.read_bytes())}
            discard(one for one in entries(cache_dir / "documents") if one.name not in needed)
