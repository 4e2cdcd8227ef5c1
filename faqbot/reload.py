"""Notices when a bot's files change, and reloads it."""

import threading
from pathlib import Path

from faqbot.bot import Bot
from faqbot.content.files import files_under
from faqbot.optional_models import content_with_warnings
from faqbot.settings import load_settings

_FOLDERS = ("intents", "documents", "dialogues", "models")


class Reloader:
    def __init__(self, path: Path, backend: str | None = None):
        self._path, self._backend = path, backend
        self._loaded: tuple[object, Bot] | None = None
        self._loading = threading.Lock()

    def current(self) -> Bot:
        """The bot as its files are now: the same object, unless they have changed."""
        with self._loading:
            files = signature(self._path)
            if self._loaded is None or self._loaded[0] != files:
                content = content_with_warnings(self._path)
                settings = load_settings(self._path, backend=self._backend)
                self._loaded = files, Bot(content, settings)
            return self._loaded[1]


def signature(path: Path) -> tuple[object, ...]:
    """Differs from its earlier value once a file of the bot is changed, added or removed."""
    if path.is_dir():
        files = [file for folder in _FOLDERS for file in files_under(path / folder)]
        return tuple(stamp(file) for file in [path / "faqbot.toml", *files])
    return (stamp(path),)


def stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return str(file), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
