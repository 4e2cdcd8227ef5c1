"""Embeddings of patterns and passages, kept on disk so that an edit encodes only what changed."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from faqbot.artifacts.cache import cache_error, digest
from faqbot.encoder.model import Encoder, Role

_SECONDS_TO_WAIT = 120
_TEXTS_AT_ONCE = 2048
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cached_embeddings(
    encoder: Encoder,
    texts: Sequence[str],
    layers: Sequence[int],
    cache_dir: Path,
    role: Role = "query",
) -> np.ndarray:
    """What `encoder.pooled` gives, at half precision."""
    file = cache_dir / "vectors" / f"{digest(encoder.fingerprint, role)}.sqlite3"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            return _through(file, encoder, texts, layers, role)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                raise
            file.unlink(missing_ok=True)
            return _through(file, encoder, texts, layers, role)
    except (OSError, sqlite3.Error) as error:
        raise cache_error(error, file) from error


def _through(
    file: Path, encoder: Encoder, texts: Sequence[str], layers: Sequence[int], role: Role
) -> np.ndarray:
    vectors = np.empty((len(texts), len(layers), encoder.width), np.float16)
    keys, missing = [digest(text) for text in texts], []
    with closing(sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)) as database:
        database.execute(
            "create table if not exists vectors (key, layer, data, primary key (key, layer))"
        )
        for row, key in enumerate(keys):
            found = dict(database.execute("select layer, data from vectors where key = ?", [key]))
            if found.keys() >= {*layers}:
                vectors[row] = [np.frombuffer(found[layer], np.float16) for layer in layers]
            else:
                missing.append(row)
        for start in range(0, len(missing), _TEXTS_AT_ONCE):
            rows = missing[start : start + _TEXTS_AT_ONCE]
            vectors[rows] = encoder.pooled([texts[row] for row in rows], layers, role)
            new = (
                (keys[row], layer, vector.tobytes())
                for row in rows
                for layer, vector in zip(layers, vectors[row], strict=True)
            )
            with database:
                database.executemany("insert or ignore into vectors values (?, ?, ?)", new)
    return vectors
