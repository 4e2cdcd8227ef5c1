"""Finds the index of a bot's documents in the cache, and has it built if it is stale."""

import json
import logging
from functools import partial

from faqbot.cache import digest, read_built
from faqbot.child import in_child
from faqbot.content.model import Content
from faqbot.errors import located
from faqbot.qa.files import without_assets
from faqbot.qa.index import WARNINGS, Index
from faqbot.qa.library import Library
from faqbot.qa.readers import load_reader
from faqbot.qa.shelves import shelf_key
from faqbot.settings import Settings

log = logging.getLogger(__name__)


def load_library(content: Content, settings: Settings) -> Library | None:
    """None if the bot has no readable document. A file that is left out is named in a warning."""
    root = content.path / "documents"
    keys = {
        file.relative_to(root).as_posix(): shelf_key(file, settings)
        for file in without_assets(content.documents)
    }
    if not keys:
        return None
    reader = load_reader(settings, content.path)
    vectors_from = reader.embedder and reader.embedder.folder
    index, warnings = read_built(
        settings.cache_dir / "indexes" / digest(keys, vectors_from and vectors_from.name),
        partial(in_child, "faqbot.qa.indexing:build", root, keys, vectors_from, settings),
        lambda folder: (Index(folder, settings), json.loads((folder / WARNINGS).read_bytes())),
    )
    for name, message in warnings:
        log.warning(located(message, root / name, None))
    return Library(index, reader, settings) if index.size else None
