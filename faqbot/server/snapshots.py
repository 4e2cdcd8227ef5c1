"""What a served bot is built from. A file that cannot be used holds back no other file's edit."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

from faqbot.content import Content
from faqbot.content.entries import Source
from faqbot.content.files import files_under
from faqbot.content.loader import EmptyBotError, assemble, read_source
from faqbot.errors import FaqbotError
from faqbot.optional_models import content_with_warnings
from faqbot.reload import signature, stamp
from faqbot.settings import Settings, load_settings

log = logging.getLogger(__name__)

_READ_BY_THE_BOT = ("documents", "dialogues", "models")
_OLD_ONE_STAYS = "An edited file cannot be used, so the old one stays. %s"


@dataclass(frozen=True)
class Snapshot:
    content: Content
    settings: Settings
    stamps: dict[Path, object]  # of the files that a bot reads by itself

    @property
    def is_stale(self) -> bool:
        return any(stamp(file) != known for file, known in self.stamps.items())

    def fallbacks(self, served: "Snapshot") -> list["Snapshot"]:
        """This one, and what to serve if it cannot be trained. All are better than `served`."""
        documents = self.content.documents
        unchanged = tuple(f for f in documents if (f, self.stamps[f]) in served.stamps.items())
        # No document at all is better than one that has been changed or deleted.
        fewest = unchanged if unchanged == served.content.documents else ()
        best_first = [
            self._with(self.content, documents, self.settings),
            self._with(self.content, documents, served.settings),
            self._with(self.content, unchanged, self.settings),
            self._with(self.content, unchanged, served.settings),
            self._with(self.content, fewest, self.settings),
            self._with(self.content, fewest, served.settings),
            self._with(served.content, documents, self.settings),
            self._with(served.content, documents, served.settings),
            self._with(served.content, unchanged, self.settings),
            self._with(served.content, unchanged, served.settings),
            self._with(served.content, fewest, self.settings),
            self._with(served.content, fewest, served.settings),
        ]
        better = best_first[: best_first.index(served)] if served in best_first else best_first
        return [one for place, one in enumerate(better) if one not in better[:place]]

    def _with(
        self, intents_of: Content, documents: tuple[Path, ...], settings: Settings
    ) -> "Snapshot":
        left_out = set(self.content.documents) - set(documents)
        stamps = {file: one for file, one in self.stamps.items() if file not in left_out}
        return Snapshot(replace(intents_of, documents=documents), settings, stamps)


class SnapshotReader:
    """The first reading refuses a broken file. Later ones take it as it last was when sound."""

    def __init__(self, path: Path, backend: str | None):
        self._path, self._backend = path, backend
        self._sources: dict[Path, Source] = {}
        self._signature, stamps = signature(path), self._stamps()
        content = content_with_warnings(path, self._read_and_keep)
        self.latest = _snapshot(content, load_settings(path, backend=backend), stamps)

    def is_edited(self) -> bool:
        return signature(self._path) != self._signature

    def read(self) -> Snapshot:
        seen, stamps = signature(self._path), self._stamps()
        self._sources = {file: one for file, one in self._sources.items() if file.exists()}
        self.latest = _snapshot(self._content(), self._settings(), stamps)
        self._signature = seen  # last, so that a reading that was interrupted is done again
        return self.latest

    def _stamps(self) -> dict[Path, object]:
        folders = (self._path / name for name in _READ_BY_THE_BOT)
        return {file: stamp(file) for folder in folders for file in files_under(folder)}

    def _content(self) -> Content:
        try:
            return content_with_warnings(self._path, self._read_or_recall)
        except EmptyBotError as error:
            log.error("The bot has nothing left to answer from. %s", error)
            return Content(self._path)
        except FaqbotError as error:
            log.error(_OLD_ONE_STAYS, error)
            documents = tuple(files_under(self._path / "documents"))
            return replace(self.latest.content, documents=documents)

    def _settings(self) -> Settings:
        try:
            return load_settings(self._path, backend=self._backend)
        except FaqbotError as error:
            log.error(_OLD_ONE_STAYS, error)
            return self.latest.settings

    def _read_and_keep(self, file: Path) -> Source:
        self._sources[file] = read_source(file)
        return self._sources[file]

    def _read_or_recall(self, file: Path) -> Source:
        try:
            source = read_source(file)
            assemble(self._path, [source])  # alone, so that a fault is known to be this file's
            self._sources[file] = source
        except FaqbotError as error:
            log.error(_OLD_ONE_STAYS, error)
        return self._sources.get(file, Source(file))


def _snapshot(content: Content, settings: Settings, stamps: dict[Path, object]) -> Snapshot:
    """A document may have come since the stamps were taken."""
    return Snapshot(content, settings, dict.fromkeys(content.documents) | stamps)
