"""Writes the files of an index."""

import json
import tempfile
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from faqbot.artifacts.arrays import save_arrays
from faqbot.encoder import Encoder
from faqbot.retrieve.bm25 import term_keys, write_postings
from faqbot.retrieve.dense import passage_vectors
from faqbot.retrieve.index import LANGUAGES, PASSAGES, Analyser, Index, grams_in, stems_in
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.words import content_tokens
from faqbot.settings import Settings
from faqbot.text import pack_for

# Past these sizes, n-grams and vectors cost more time and memory than they are worth.
_MOST_PASSAGES_WITH_GRAMS = 20_000
_MOST_PASSAGES_WITH_VECTORS = 5_000


@contextmanager
def temporary_index(
    passages: Iterable[Passage], settings: Settings, embedder: Encoder | None = None
) -> Iterator[Index]:
    embed = partial(passage_vectors, embedder) if embedder else None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_index(passages, embed, Path(folder), settings)
        yield Index(Path(folder), settings)


def write_index(
    passages: Iterable[Passage],
    embed: Callable[[Iterable[Passage]], np.ndarray] | None,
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

    def written() -> Iterator[Passage]:
        with (folder / PASSAGES).open("rb") as file:
            yield from map(Passage.parse, file)

    def keys(analyse: Analyser) -> Iterator[list[int]]:
        for passage in written():
            pack = pack_for(passage.language, settings)
            tokens = pack.tokens(" ".join((passage.title, *passage.headings, passage.text)))
            yield term_keys(analyse(content_tokens(tokens, pack), pack), passage.language)

    if not language_of:
        return
    write_postings(keys(stems_in), folder / "stems")
    if len(language_of) <= _MOST_PASSAGES_WITH_GRAMS:
        write_postings(keys(grams_in), folder / "grams")
    if embed and len(language_of) <= _MOST_PASSAGES_WITH_VECTORS:
        save_arrays({"vectors": embed(written())}, folder)
