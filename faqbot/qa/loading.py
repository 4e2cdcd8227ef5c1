"""Finds the index of a bot's documents in the cache, and has it built if it is stale."""

import hashlib
import json
import logging
from functools import cache
from pathlib import Path

from faqbot.cache import digest, in_child
from faqbot.content.model import Content
from faqbot.errors import located
from faqbot.models import TrainedModel
from faqbot.qa.files import without_assets
from faqbot.qa.index import Index
from faqbot.qa.library import Library
from faqbot.qa.readers import load_reader
from faqbot.settings import Settings
from faqbot.text import fingerprint

WARNINGS = "warnings.json"

log = logging.getLogger(__name__)


def load_library(content: Content, settings: Settings) -> Library | None:
    """None if the bot has no readable document. A file that is left out is named in a warning."""
    root = content.path / "documents"
    keys = {
        file.relative_to(root).as_posix(): _file_key(file, settings)
        for file in without_assets(content.documents)
    }
    if not keys:
        return None
    reader = load_reader(settings, content.path)
    vectors_from = reader.embedder and reader.embedder.folder
    model = TrainedModel(
        name="index",
        bot=content.path,
        cache_dir=settings.cache_dir,
        key=digest(keys),
        recipe=digest(vectors_from and vectors_from.name),
        train=lambda target: in_child(
            "faqbot.qa.indexing:build", root, keys, vectors_from, settings, target
        ),
    )
    index, warnings = model.load(
        lambda folder: (Index(folder, settings), json.loads((folder / WARNINGS).read_bytes()))
    )
    for name, message in warnings:
        log.warning(located(message, root / name, None))
    return Library(index, reader, settings) if index.size else None


def _file_key(file: Path, settings: Settings) -> str:
    """By content, because a deployment changes every file's path and time."""
    try:
        with file.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        content = str(error.strerror)
    return digest(_code_version(), fingerprint(settings), file.suffix.lower(), content)


@cache
def _code_version() -> str:
    here = Path(__file__).parent
    names = ("document", "index", "indexing", "passages", "postings", "vectors", "words")
    sources = [*(here / f"{name}.py" for name in names), *sorted(here.glob("files/*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
