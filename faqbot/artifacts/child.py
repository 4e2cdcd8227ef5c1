"""Runs heavy work in a new process, so that its imports and memory never stay in ours."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, Generic, NoReturn, TypeVar

from faqbot.errors import FaqbotError

T = TypeVar("T")

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from faqbot.artifacts.child import _serve_parent; _serve_parent()"
)
_REFUSED = 2
_PASSED_ON = (FaqbotError, OSError)
_is_fork = False


def in_child(function: str, *arguments: Any) -> None:
    """Call "module:name". Not by `multiprocessing`, which would run the caller's script again."""
    if _is_fork:  # it is known to be safe to fork again, which shares the libraries and encoders
        Fork(function, lambda: _call(function, arguments)).result()
        return
    command, pipe = [sys.executable, "-P", "-c", _START], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as child:
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError):  # its status will say why
            child.stdin.write(pickle.dumps(sys.path) + pickle.dumps((function, arguments)))
            child.stdin.flush()
        refusal = child.stdout.read()
        child.wait()
    if child.returncode == _REFUSED:
        raise pickle.loads(refusal)
    if child.returncode:
        raise _death(f"{function} stopped with status {child.returncode}")


class Fork(Generic[T]):
    """Runs `job` in a copy of this process, in which no other thread may be at work.

    Not a `multiprocessing.Process`, which needs the exit status that gunicorn takes for itself.
    """

    def __init__(self, name: str, job: Callable[[], T]):
        from multiprocessing import Pipe

        self._name = name
        self._pipe, theirs = Pipe()
        self._pid = os.fork()
        if not self._pid:
            self._pipe.close()
            _serve_as_fork(job, theirs)
        theirs.close()

    def is_done(self) -> bool:
        return self._pipe.poll()

    def result(self) -> T:
        try:
            outcome = self._pipe.recv()
        except EOFError:
            outcome = _death(f"{self._name} stopped")
        with self._pipe, suppress(ChildProcessError):
            os.waitpid(self._pid, 0)
        if isinstance(outcome, _PASSED_ON):
            raise outcome
        return outcome


def _death(what: str) -> FaqbotError:
    return FaqbotError(
        f"{what}. If nothing above says why, it ran out of memory: "
        "run `faqbot train` on a larger machine."
    )


def _serve_as_fork(job: Callable[[], object], to_parent: Any) -> NoReturn:
    global _is_fork
    _is_fork = True
    try:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGCHLD):
            signal.signal(number, signal.SIG_DFL)
        threading.Thread(target=_end_with_parent, args=[to_parent.fileno()], daemon=True).start()
        to_parent.send(job())
    except _PASSED_ON as error:
        to_parent.send(error)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)  # never back into the parent's code


def _serve_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    # What a library prints must not reach the parent's standard output, which may carry JSON.
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    function, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, args=[0], daemon=True).start()
    try:
        _call(function, arguments)
    except _PASSED_ON as error:
        with to_parent:
            pickle.dump(error, to_parent)
        sys.exit(_REFUSED)


def _call(function: str, arguments: tuple[Any, ...]) -> None:
    resolve_name(function)(*arguments)


def _end_with_parent(from_parent: int) -> None:
    with suppress(OSError):
        os.read(from_parent, 1)  # returns when the parent's end closes
    os._exit(1)
