"""Finds an encoder in the cache, and has a child process build it if it is not there."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock

from faqbot.artifacts.cache import digest, in_use
from faqbot.artifacts.child import in_child
from faqbot.encoder.hub import REVISIONS, content_hash, embedding_rules
from faqbot.encoder.model import FORMAT, Encoder

_lock = Lock()
_opened = cache(Encoder)


def load_encoder(name: str, cache_dir: Path) -> Encoder:
    """The encoder with this Hugging Face name or in this folder. One per process."""
    folder = in_use(
        cache_dir.absolute() / "encoders" / digest(FORMAT, _identity(name)),
        lambda unfinished: in_child("faqbot.encoder.onnx_export:build", name, unfinished),
    )
    return open_encoder(folder)


def open_encoder(folder: Path) -> Encoder:
    """A built one. A forked child gets the one that its parent has open."""
    with _lock:
        return _opened(folder)


def _identity(name: str) -> object:
    """A folder is known by its content, since a deployment keeps neither paths nor times."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return name, REVISIONS.get(name)
    stamps = [file.stat() for file in sorted(folder.iterdir()) if file.is_file()]
    content = _hash_once(folder, tuple((s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stamps))
    with suppress(ValueError):  # building it will say what is wrong
        return content, embedding_rules(name, folder)
    return content


@cache
def _hash_once(folder: Path, _stamps: object) -> str:
    return content_hash(folder)
