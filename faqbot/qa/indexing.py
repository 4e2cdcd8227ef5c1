"""Writes an index: that of a bot's documents, in a child process, or one for a measurement."""

import json
import tempfile
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from faqbot.arrays import save_arrays
from faqbot.cache import discard, entries
from faqbot.encoder import Encoder
from faqbot.qa.document import Passage
from faqbot.qa.index import LANGUAGES, PASSAGES, WARNINGS, Analyser, Index, grams_in, stems_in
from faqbot.qa.postings import term_keys, write_postings
from faqbot.qa.shelves import shelf_of
from faqbot.qa.vectors import passage_vectors
from faqbot.qa.words import telling
from faqbot.settings import Settings
from faqbot.text import pack_for

# Past these sizes, n-grams and vectors cost more time and memory than they are worth.
_MOST_PASSAGES_WITH_GRAMS = 20_000
_MOST_PASSAGES_WITH_VECTORS = 5_000
_SHELVES = "shelves.json"


def build(
    root: Path, keys: dict[str, str], vectors_from: Path | None, settings: Settings, target: Path
) -> None:
    """`keys` has the shelf key of each file, by its path under `root`."""
    _keep_shelves(list(keys.values()), target, settings.cache_dir)
    shelves = [shelf_of(root, source, key, settings) for source, key in keys.items()]
    warnings = [(shelf.source, message) for shelf in shelves for message in shelf.warnings]
    (target / WARNINGS).write_text(json.dumps(warnings), encoding="utf-8")
    encoder = Encoder(vectors_from) if vectors_from else None
    _write(
        (passage for shelf in shelves for passage in shelf.passages()),
        (lambda: np.concatenate([one.vectors(encoder) for one in shelves])) if encoder else None,
        target,
        settings,
    )


@contextmanager
def temporary_index(
    passages: Iterable[Passage], settings: Settings, embedder: Encoder | None = None
) -> Iterator[Index]:
    listed = list(passages)
    vectors = (lambda: passage_vectors(embedder, listed)) if embedder else None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _write(listed, vectors, Path(folder), settings)
        yield Index(Path(folder), settings)


def _keep_shelves(keys: list[str], target: Path, cache_dir: Path) -> None:
    """Each index, even a half-built one, lists its shelves. Those that none lists are deleted."""
    with FileLock(cache_dir / "documents.lock"):
        (target / _SHELVES).write_text(json.dumps(keys), encoding="utf-8")
        with suppress(OSError, ValueError):  # another process may be finishing an index
            lists = (cache_dir / "indexes").rglob(_SHELVES)
            needed = {key for file in lists for key in json.loads(file.read_bytes())}
            discard(one for one in entries(cache_dir / "documents") if one.name not in needed)


def _write(
    passages: Iterable[Passage],
    vectors: Callable[[], np.ndarray] | None,
    folder: Path,
    settings: Settings,
) -> None:
    offsets, language_of = array("q", [0]), array("h")
    languages: dict[str, int] = {}
    with (folder / PASSAGES).open("wb") as file:
        for passage in passages:
            offsets.append(offsets[-1] + file.write(passage.line()))
            language_of.append(languages.setdefault(passage.language, len(languages)))
    save_arrays({"offsets": np.asarray(offsets), "languages": np.asarray(language_of)}, folder)
    (folder / LANGUAGES).write_text(json.dumps(list(languages)), encoding="utf-8")

    def keys(analyse: Analyser) -> Iterator[list[int]]:
        with (folder / PASSAGES).open("rb") as file:
            for passage in map(Passage.parse, file):
                pack = pack_for(passage.language, settings)
                tokens = pack.tokens(" ".join((passage.title, *passage.headings, passage.text)))
                yield term_keys(analyse(telling(tokens, pack), pack), passage.language)

    if not language_of:
        return
    write_postings(keys(stems_in), folder / "stems")
    if len(language_of) <= _MOST_PASSAGES_WITH_GRAMS:
        write_postings(keys(grams_in), folder / "grams")
    if vectors and len(language_of) <= _MOST_PASSAGES_WITH_VECTORS:
        save_arrays({"vectors": vectors()}, folder)
