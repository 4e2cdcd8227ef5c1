"""Changes to files: written whole or not at all, never over someone else's, and undoable."""

import hashlib
import os
import shutil
import threading
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from faqbot.content.text_files import read_bytes
from faqbot.errors import FaqbotError

_WRITING = threading.Lock()


class ChangedMeanwhile(FaqbotError):
    def __init__(self, file: Path):
        super().__init__("was changed elsewhere meanwhile. Nothing was saved: reload it.", file)


@dataclass(frozen=True)
class Revision:
    """One file's bytes before and after. None means that there is no such file."""

    file: Path
    before: bytes | None
    after: bytes | None


Change = tuple[Revision, ...]


def current(file: Path) -> bytes | None:
    return read_bytes(file) if file.exists() else None


def version_of(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()[:16]


def apply(revisions: Iterable[Revision]) -> Change:
    change = tuple(revision for revision in revisions if revision.before != revision.after)
    with _WRITING:
        for revision in change:
            if current(revision.file) != revision.before:
                raise ChangedMeanwhile(revision.file)
        for done, revision in enumerate(change):
            try:
                _write(revision.file, revision.after)
            except OSError as error:
                for written in reversed(change[:done]):
                    _write(written.file, written.before)
                message = f"cannot be written ({error.strerror}). Check the folder's permissions."
                raise FaqbotError(message, revision.file) from None
    return change


def undo(change: Change) -> Change:
    """Puts the files back. Undoing the result does the change again."""
    return apply(Revision(step.file, step.after, step.before) for step in reversed(change))


def _write(file: Path, data: bytes | None) -> None:
    if data is None:
        file.unlink()
        return
    target = file.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with scratch.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
