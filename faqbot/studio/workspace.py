"""The bot that the studio has open: its files, its model, its history, and what can be undone."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from faqbot.bot import Bot
from faqbot.content.editor import Change, ChangedMeanwhile, Editor, undo
from faqbot.content.revisions import Revision
from faqbot.errors import FaqbotError
from faqbot.reload import Reloader
from faqbot.store import open_store
from faqbot.store.history import History

UNDO_STEPS = 100


@dataclass
class Step:
    """All that one click did, to be undone as one."""

    name: str
    reviewed: Sequence[str]
    change: Change = ()

    def add(self, change: Change) -> None:
        by_file: dict[Path, Revision] = {}
        for revision in self.change + change:
            by_file[revision.file] = replace(
                by_file.get(revision.file, revision), after=revision.after
            )
        self.change = tuple(by_file.values())


class Workspace:
    def __init__(self, path: Path, backend: str | None = None):
        self.path = path
        self.editor = Editor(path)
        self._reloader = Reloader(path, backend)
        self._steps: deque[Step] = deque(maxlen=UNDO_STEPS)
        self._writing = threading.Lock()

    def bot(self) -> Bot:
        return self._reloader.current()

    @cached_property
    def history(self) -> History:
        """Opened late, so that a database out of reach stops the review list but not the editor."""
        return open_store(self.path).history

    def name_of(self, file: Path | None) -> str | None:
        """The short name by which the author, and the editor, know a file."""
        if file and file != self.path and file.is_relative_to(self.path):
            return file.relative_to(self.path).as_posix()
        return str(file) if file else None

    @contextmanager
    def step(self, name: str, reviewed: Sequence[str] = ()) -> Iterator[Step]:
        """Does all or nothing. The questions `reviewed` leave the review list."""
        step = Step(name, reviewed)
        with self._writing:
            try:
                yield step
                if reviewed:
                    self.history.mark_reviewed(reviewed)
            except BaseException:
                undo(step.change)
                raise
            if step.change or reviewed:
                self._steps.append(step)

    @property
    def undoable(self) -> str | None:
        return self._steps[-1].name if self._steps else None

    def undo(self) -> str:
        with self._writing:
            if not self._steps:
                raise FaqbotError("there is nothing to undo.")
            step = self._steps[-1]
            try:
                redo = undo(step.change)
            except ChangedMeanwhile as error:
                self._steps.pop()
                message = "was changed elsewhere since, and undoing would lose that. Edit it back."
                raise FaqbotError(message, error.file) from None
            try:
                if step.reviewed:
                    self.history.mark_reviewed(step.reviewed, False)
            except FaqbotError:
                undo(redo)
                raise
            return self._steps.pop().name
