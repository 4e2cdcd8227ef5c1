"""Finds an encoder in the cache, and has a child process build it if it is not there."""

from functools import cache
from pathlib import Path
from threading import Lock

from faqbot.artifacts.cache import digest, in_use
from faqbot.artifacts.child import in_child
from faqbot.encoder.model import FORMAT, Encoder

_lock = Lock()
_opened = cache(Encoder)


def load_encoder(name: str, cache_dir: Path) -> Encoder:
    """The encoder with this Hugging Face name or in this folder. One per process."""
    folder = in_use(
        cache_dir.absolute() / "encoders" / digest(FORMAT, _identity(name)),
        lambda unfinished: in_child("faqbot.encoder.onnx_export:build", name, unfinished),
    )
    with _lock:
        return _opened(folder)


def _identity(name: str) -> object:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return name
    files = sorted(file for file in folder.iterdir() if file.is_file())
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
