"""The way from a bot's files to a bot, for those who keep one while its files are edited."""

import threading
from pathlib import Path

from faqbot.bot import Bot
from faqbot.content.watch import signature
from faqbot.parts import content_with_warnings
from faqbot.settings import load_settings


class Follower:
    def __init__(self, path: Path, backend: str | None = None, apart: bool = False):
        self._path, self._backend, self._apart = path, backend, apart
        self._loaded: tuple[object, Bot] | None = None
        self._last_seen: object = None
        self._loading = threading.Lock()

    def is_edited(self) -> bool:
        """Since `current` last looked, whether or not it could use the files."""
        return signature(self._path) != self._last_seen

    def current(self) -> Bot:
        """The bot as its files are now: the same object, unless they have changed."""
        with self._loading:
            files = self._last_seen = signature(self._path)
            if self._loaded is None or self._loaded[0] != files:
                content = content_with_warnings(self._path)
                settings = load_settings(self._path, backend=self._backend)
                self._loaded = files, Bot(content, settings, apart=self._apart)
            return self._loaded[1]
