"""Things that are slow to make and can be made again: built once, whole or not at all."""

import hashlib
import json
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from faqbot.errors import FaqbotError

_CHILD = "from faqbot.cache import _serve_parent; _serve_parent()"
_REFUSED = 2


def digest(*parts: Any) -> str:
    """A short name for JSON-like values."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def built(folder: Path, build: Callable[[Path], None]) -> Path:
    """`folder`, first filled by `build` if it is missing. Safe when processes start together."""
    if folder.is_dir():
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not folder.is_dir():
                with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
                    unfinished = Path(scratch, folder.name)
                    unfinished.mkdir()
                    build(unfinished)
                    unfinished.rename(folder)
    except OSError as error:
        raise FaqbotError(
            f"cannot build this part of the cache ({error}). "
            "Set FAQBOT_CACHE_DIR to a writable folder with free space.",
            folder,
        ) from error
    return folder


def in_child(function: str, *arguments: Any) -> None:
    """Call "module:name" in a new process, so that its imports and memory never stay in ours.

    Not `multiprocessing`: that would run the main script of a program that uses faqbot again.
    """
    job = pickle.dumps(sys.path) + pickle.dumps((function, arguments))
    start = f"import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); {_CHILD}"
    done = subprocess.run([sys.executable, "-P", "-c", start], input=job, stdout=subprocess.PIPE)
    if done.returncode == _REFUSED:
        raise pickle.loads(done.stdout)
    if done.returncode:
        raise FaqbotError(
            f"{function} stopped with status {done.returncode}. If nothing above says why, "
            "it ran out of memory: run `faqbot train` on a larger machine."
        )


def _serve_parent() -> None:
    import os
    from pkgutil import resolve_name

    # What a library prints must not reach the parent's standard output, which may carry JSON.
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        resolve_name(function)(*arguments)
    except FaqbotError as error:
        with to_parent:
            pickle.dump(error, to_parent)
        sys.exit(_REFUSED)
