"""Finds the index of a bot's documents in the cache, and has it built if it is stale."""

import json
import logging
from functools import partial
from pathlib import Path

from faqbot.artifacts.cache import digest, read_built
from faqbot.artifacts.child import in_child
from faqbot.content.schema import Content
from faqbot.documents.parse_cache import SECTIONS, WARNINGS, parse_key
from faqbot.documents.parsers import without_assets
from faqbot.documents.qa import DocumentQA
from faqbot.documents.reader.readers import Reader, load_reader
from faqbot.encoder import Encoder, load_encoder
from faqbot.errors import FaqbotError, located
from faqbot.retrieve.passage_index import PassageIndex
from faqbot.retrieve.records import Records
from faqbot.settings import Settings

log = logging.getLogger(__name__)


def load_document_qa(
    content: Content, settings: Settings, encoder: Encoder | None = None
) -> DocumentQA | None:
    """None if the bot has no readable document. A file that is left out is named in a warning.

    `encoder` is the one that the bot's intents use, if any.
    """
    root = content.path / "documents"
    keys = {
        file.relative_to(root).as_posix(): parse_key(file, settings)
        for file in without_assets(content.documents)
    }
    if not keys:
        return None
    reader = load_reader(settings, content.path)
    encoder = encoder or search_encoder(reader, settings)

    def read(folder: Path) -> DocumentQA:
        for name, message in json.loads((folder / WARNINGS).read_bytes()):
            log.warning(located(message, root / name, None))
        index, sections = PassageIndex(folder, settings), Records(folder / SECTIONS)
        return DocumentQA(index, reader, encoder, settings, sections, folder.name)

    qa = read_built(
        settings.cache_dir / "indexes" / digest(keys, encoder and encoder.fingerprint),
        partial(
            in_child,
            "faqbot.documents.indexer:build",
            root,
            keys,
            encoder and encoder.folder,
            settings,
        ),
        read,
    )
    return qa if qa.index.size or qa.sections else None


def search_encoder(reader: Reader, settings: Settings) -> Encoder | None:
    """Only beside faqbot's own reader: the others promise no download but their own."""
    if reader.kind != "head":
        return None
    try:
        return load_encoder(settings.encoder, settings.cache_dir)
    except FaqbotError as error:
        log.warning("Documents are searched by keyword only, because %s", error)
        return None
