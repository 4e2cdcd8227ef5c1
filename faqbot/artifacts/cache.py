"""The cache folder: entries that are built once, atomically, and pruned by last use."""

import errno
import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from faqbot.errors import FaqbotError

T = TypeVar("T")

DAMAGE = (OSError, ValueError, LookupError, TypeError, EOFError)  # from reading broken files
SIZES = ".sizes.json"  # in each entry: the size of each of its files
# How many entries each folder of the cache keeps: those last used.
_KEPT = {"models": 40, "indexes": 8, "entries": 20, "unfinished": 3, "encoders": 6, "vectors": 6}
_ENTRY = re.compile(r"[0-9a-f]{24}(\.(?!lock)\w+)?")
_BUILDING = ".faqbot-building-"
_LEAST_FREE_BYTES = 2**20
_A_WEEK = 7 * 24 * 3600


def digest(*parts: Any) -> str:
    """A short name for JSON-like values."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@cache
def source_digest(*packages: str) -> str:
    """Changes with the code and word lists of these packages, named by their paths in faqbot/."""
    folders = [Path(__file__).parents[1] / package for package in packages]
    sources = sorted(f for one in folders for kind in ("*.py", "*.txt") for f in one.rglob(kind))
    return digest([source.read_text(encoding="utf-8") for source in sources])


def built(folder: Path, build: Callable[[Path], None]) -> Path:
    """`folder`, first filled by `build` unless it is whole. Safe when processes start together."""
    if _is_whole(folder):
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                _build_aside(folder, build)
    except OSError as error:
        raise cache_error(error, folder) from error
    return folder


def cache_error(error: Exception, place: Path) -> FaqbotError:
    is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or _is_full(place)
    cause = (
        "the cache's disk is full" if is_full else f"cannot build this part of the cache ({error})"
    )
    return FaqbotError(
        f"{cause}. Set FAQBOT_CACHE_DIR to a writable folder with free space.", place
    )


def _build_aside(folder: Path, build: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=_BUILDING) as scratch:
        unfinished = Path(scratch, folder.name)
        unfinished.mkdir()
        try:
            build(unfinished)
        except Exception as error:
            # Each library words a failed write its own way, and the scratch folder is about to go.
            if _is_full(folder):
                raise cache_error(error, folder) from error
            raise
        files = (file for file in unfinished.rglob("*") if file.is_file())
        sizes = {file.relative_to(unfinished).as_posix(): file.stat().st_size for file in files}
        (unfinished / SIZES).write_text(json.dumps(sizes), encoding="utf-8")
        unfinished.rename(folder)


def _is_whole(folder: Path) -> bool:
    """A crash, a full disk or an interrupted copy leaves files missing or cut short."""
    with suppress(*DAMAGE):
        sizes = json.loads((folder / SIZES).read_bytes())
        return all((folder / name).stat().st_size == sizes[name] for name in sizes)
    return False


def _is_full(place: Path) -> bool:
    existing = next(folder for folder in place.absolute().parents if folder.exists())
    return shutil.disk_usage(existing).free < _LEAST_FREE_BYTES


def read_built(folder: Path, build: Callable[[Path], None], read: Callable[[Path], T]) -> T:
    """What `read` makes of an entry of the cache, which is built again if it is damaged."""
    try:
        return read(in_use(folder, build))
    except DAMAGE:
        discard([folder])
        return read(in_use(folder, build))


def in_use(folder: Path, build: Callable[[Path], None]) -> Path:
    """Builds `cache_dir/kind/digest` if need be, marks it used, and evicts the least used."""
    is_new = not folder.is_dir()
    try:
        built(folder, build)
        with suppress(OSError):  # the cache may be read-only
            os.utime(folder)
    finally:  # an interrupted training leaves an entry too
        if is_new:
            _prune(folder.parent.parent)
    return folder


def _prune(cache_dir: Path) -> None:
    for name, kept in _KEPT.items():
        with suppress(OSError):  # another process may be pruning too
            discard(sorted(entries(cache_dir / name), key=os.path.getmtime)[:-kept])
            begun = (cache_dir / name).glob(f"{_BUILDING}*")  # a killed process leaves its own
            discard(one for one in begun if time.time() - one.stat().st_mtime > _A_WEEK)


def entries(folder: Path) -> list[Path]:
    """Only what a digest names, because `cache_dir` may be a folder with the user's own files."""
    return [path for path in folder.glob("*") if _ENTRY.fullmatch(path.name)]


def discard(unwanted: Iterable[Path]) -> None:
    for entry in unwanted:
        shutil.rmtree(entry, ignore_errors=True)
        for file in (entry, entry.with_name(f"{entry.name}.lock")):
            with suppress(OSError):
                file.unlink()
