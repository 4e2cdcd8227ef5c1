"""Finds the index of a bot's documents in the cache, and has it built if it is stale."""

import json
import logging
from functools import partial

from faqbot.artifacts.cache import digest, read_built
from faqbot.artifacts.child import in_child
from faqbot.content.schema import Content
from faqbot.documents.parse_cache import parse_key
from faqbot.documents.parsers import without_assets
from faqbot.documents.qa import DocumentQA
from faqbot.documents.reader.readers import load_reader
from faqbot.errors import located
from faqbot.retrieve.index import WARNINGS, Index
from faqbot.settings import Settings

log = logging.getLogger(__name__)


def load_document_qa(content: Content, settings: Settings) -> DocumentQA | None:
    """None if the bot has no readable document. A file that is left out is named in a warning."""
    root = content.path / "documents"
    keys = {
        file.relative_to(root).as_posix(): parse_key(file, settings)
        for file in without_assets(content.documents)
    }
    if not keys:
        return None
    reader = load_reader(settings, content.path)
    vectors_from = reader.embedder and reader.embedder.folder
    index, warnings = read_built(
        settings.cache_dir / "indexes" / digest(keys, vectors_from and vectors_from.name),
        partial(in_child, "faqbot.documents.indexer:build", root, keys, vectors_from, settings),
        lambda folder: (Index(folder, settings), json.loads((folder / WARNINGS).read_bytes())),
    )
    for name, message in warnings:
        log.warning(located(message, root / name, None))
    return DocumentQA(index, reader, settings) if index.size else None
