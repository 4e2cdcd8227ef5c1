"""Embeddings of patterns and passages, kept on disk so that an edit encodes only what changed."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from faqbot.artifacts.cache import cache_error, digest
from faqbot.encoder.model import Encoder

_SECONDS_TO_WAIT = 120
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cached_embeddings(
    encoder: Encoder, texts: Sequence[str], layers: Sequence[int], cache_dir: Path, dtype: type
) -> np.ndarray:
    """What `encoder.pooled` gives, as `dtype`."""
    file = cache_dir / "vectors" / f"{digest(encoder.fingerprint, layers, dtype)}.sqlite3"
    vectors: np.ndarray = np.empty((len(texts), len(layers), encoder.width), dtype)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            _fill(vectors, encoder, texts, layers, file)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                raise
            file.unlink(missing_ok=True)
            _fill(vectors, encoder, texts, layers, file)
    except (OSError, sqlite3.Error) as error:
        raise cache_error(error, file) from error
    return vectors


def _fill(
    vectors: np.ndarray, encoder: Encoder, texts: Sequence[str], layers: Sequence[int], file: Path
) -> None:
    keys = [digest(text) for text in texts]
    with closing(sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)) as database, database:
        database.execute("create table if not exists vectors (key text primary key, data blob)")
        missing = []
        for row, key in enumerate(keys):
            found = database.execute("select data from vectors where key = ?", [key]).fetchone()
            if found:
                vectors[row].flat = np.frombuffer(found[0], vectors.dtype)
            else:
                missing.append(row)
        if missing:
            vectors[missing] = encoder.pooled([texts[row] for row in missing], layers)
            new = ((keys[row], vectors[row].tobytes()) for row in missing)
            database.executemany("insert or ignore into vectors values (?, ?)", new)
