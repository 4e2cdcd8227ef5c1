"""Reads a file in a process of its own, which is ended if it takes too much memory or time.

Counting cannot catch every file that unfolds: a PDF's streams are inflated inside PDFium, and
tables, style sheets and shared strings all multiply what they hold.
"""

import mmap
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, TypeVar

from faqbot.errors import FaqbotError

T = TypeVar("T")

BASE_MB, MB_PER_MB = 200, 20
BASE_SECONDS, SECONDS_PER_MB, MOST_SECONDS = 10, 60, 900
_POLL_SECONDS = 0.01
_SLOWEST_MACHINE = 20  # seconds on the clock for one of CPU time
_REMEDY = "Save it again in a simpler form, or split it."


class _Allowance(NamedTuple):
    megabytes: int
    seconds: int


def watched(read: Callable[[Path], T], file: Path) -> T:
    """`read(file)`. It is watched only on Linux, where forking is both safe and quick."""
    if sys.platform != "linux" or not file.is_file():
        return read(file)
    size = file.stat().st_size / (1 << 20)
    allowed = _Allowance(
        round(BASE_MB + MB_PER_MB * size),
        min(round(BASE_SECONDS + SECONDS_PER_MB * size), MOST_SECONDS),
    )
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_send, args=(read, file, allowed.seconds, sender))
    with receiver:
        with sender:
            child.start()
        try:
            _wait(receiver, child.pid or 0, allowed, file)
            result, error = receiver.recv()
        except EOFError:
            child.join()
            raise _cause_of_death(child.exitcode, allowed, file) from None
        finally:
            child.kill()
            child.join()
    if error:
        raise error
    return result


def _send(read: Callable[[Path], object], file: Path, seconds: int, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process, even inside C
    try:
        sender.send((read(file), None))
    except (FaqbotError, ImportError, MemoryError) as error:
        sender.send((None, error))


def _wait(receiver: Connection, pid: int, allowed: _Allowance, file: Path) -> None:
    most = _megabytes("self") + allowed.megabytes
    deadline = time.monotonic() + _SLOWEST_MACHINE * allowed.seconds
    while not receiver.poll(_POLL_SECONDS):
        if _megabytes(pid) > most:
            message = f"takes more than {allowed.megabytes} MB of memory to read. {_REMEDY}"
            raise FaqbotError(message, file)
        if time.monotonic() > deadline:
            raise _too_slow(allowed, file)


def _megabytes(process: int | str) -> float:
    """Without mapped files, whose pages a new process has not touched yet."""
    with suppress(OSError):
        _, resident, mapped, *_ = Path(f"/proc/{process}/statm").read_bytes().split()
        return (int(resident) - int(mapped)) * mmap.PAGESIZE / (1 << 20)
    return 0


def _cause_of_death(status: int | None, allowed: _Allowance, file: Path) -> Exception:
    if status == -signal.SIGPROF:
        return _too_slow(allowed, file)
    if status in (-signal.SIGKILL, -signal.SIGINT, -signal.SIGTERM):  # not the file's fault
        return InterruptedError(f"the system stopped the reading of {file}")
    return FaqbotError(f"crashes the program that reads it. {_REMEDY}", file)


def _too_slow(allowed: _Allowance, file: Path) -> FaqbotError:
    return FaqbotError(f"takes more than {allowed.seconds} seconds to read. {_REMEDY}", file)
