"""Runs heavy work in a new process, so that its imports and memory never stay in ours."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from faqbot.errors import FaqbotError

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from faqbot.artifacts.child import _serve_parent; _serve_parent()"
)
_REFUSED = 2


def in_child(function: str, *arguments: Any) -> None:
    """Call "module:name". Not by `multiprocessing`, which would run the caller's script again."""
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
        raise FaqbotError(
            f"{function} stopped with status {child.returncode}. If nothing above says why, "
            "it ran out of memory: run `faqbot train` on a larger machine."
        )


def _serve_parent() -> None:
    from pkgutil import resolve_name

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    # What a library prints must not reach the parent's standard output, which may carry JSON.
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    function, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        resolve_name(function)(*arguments)
    except (FaqbotError, OSError) as error:
        with to_parent:
            pickle.dump(error, to_parent)
        sys.exit(_REFUSED)


def _end_with_parent() -> None:
    os.read(0, 1)  # returns when the parent's end closes
    os._exit(1)
