"""Builds the index of a bot's documents, reading only changed files. Runs in a child process."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from faqbot.cache import built
from faqbot.encoder import Encoder
from faqbot.errors import FaqbotError
from faqbot.qa.document import Document, Passage
from faqbot.qa.files import read_document
from faqbot.qa.index import MOST_PASSAGES_WITH_VECTORS, parse_passage, passage_line, write_index
from faqbot.qa.loading import WARNINGS
from faqbot.qa.passages import split_document
from faqbot.qa.vectors import passage_vectors
from faqbot.settings import Settings

_PASSAGES = "passages.jsonl"


def build(
    root: Path, keys: dict[str, str], vectors_from: Path | None, settings: Settings, target: Path
) -> None:
    shelves = {
        name: built(settings.cache_dir / "documents" / key, partial(_shelve, root / name))
        for name, key in keys.items()
    }
    warnings = [
        (name, message)
        for name, shelf in shelves.items()
        for message in json.loads((shelf / WARNINGS).read_bytes())
    ]
    (target / WARNINGS).write_text(json.dumps(warnings), encoding="utf-8")
    passages = (replace(p, source=name) for name, shelf in shelves.items() for p in _shelved(shelf))
    count = write_index(passages, target, settings)
    if vectors_from and 0 < count <= MOST_PASSAGES_WITH_VECTORS:
        encoder = Encoder(vectors_from)
        vectors = [_vectors(shelf, encoder) for shelf in shelves.values()]
        np.save(target / "vectors.npy", np.concatenate(vectors))


def _shelve(file: Path, shelf: Path) -> None:
    document = _read(file)
    with (shelf / _PASSAGES).open("wb") as lines:
        lines.writelines(map(passage_line, split_document(document)))
        empty = not lines.tell()
    warnings = document.warnings or (["has no text, so it is left out."] if empty else [])
    (shelf / WARNINGS).write_text(json.dumps(warnings), encoding="utf-8")


def _read(file: Path) -> Document:
    try:
        return read_document(file)
    except FaqbotError as error:
        cause = error.message
    except (ImportError, MemoryError):  # not the file's fault, so not to be remembered
        raise
    except Exception as error:  # whatever a parser makes of one damaged file, the rest are indexed
        cause = f"cannot be read ({type(error).__name__}: {error}). Save it again."
    return Document([], warnings=(f"{cause} It is left out.",))


def _shelved(shelf: Path) -> Iterator[Passage]:
    with (shelf / _PASSAGES).open("rb") as lines:
        yield from map(parse_passage, lines)


def _vectors(shelf: Path, encoder: Encoder) -> np.ndarray:
    def write(folder: Path) -> None:
        np.save(folder / "vectors.npy", passage_vectors(encoder, _shelved(shelf)))

    return np.load(built(shelf / encoder.fingerprint, write) / "vectors.npy")
