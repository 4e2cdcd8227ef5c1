"""Reads a request's body, up to a limit, and writes a response's."""

import json
import shutil
import threading
from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import Any

from flask import Response, request
from werkzeug.exceptions import RequestEntityTooLarge, ServiceUnavailable

_HELD_WHILE_ARRIVING = 2**16
_checking = threading.Lock()


def read_body(limit: int) -> bytes:
    _limit_stream(limit)
    body = request.get_data()
    _refuse_over(limit, len(body))
    return body


def read_authentic_body(limit: int, is_authentic: Callable[[bytes], bool]) -> bytes | None:
    """Anybody can send a large body on every thread, so those wait on disk to be checked."""
    _limit_stream(limit)
    try:
        with SpooledTemporaryFile(_HELD_WHILE_ARRIVING) as spool:
            shutil.copyfileobj(request.stream, spool)
            _refuse_over(limit, spool.tell())
            spool.seek(0)
            with _checking:
                body = spool.read()
                return body if is_authentic(body) else None
    except OSError as error:
        cause = f"The body cannot be kept ({error.strerror})."
        raise ServiceUnavailable(cause, retry_after=5) from None


def _limit_stream(limit: int) -> None:
    # One more, because a chunked body is cut off at the limit without a word.
    request.max_content_length = limit + 1
    _refuse_over(limit, request.content_length or 0)


def _refuse_over(limit: int, size: int) -> None:
    if size > limit:
        raise RequestEntityTooLarge(f"The body is over the limit of {limit} bytes.")


def json_response(value: Any, status: int = 200) -> Response:
    """Dataclasses become objects, several times faster than `asdict` makes them."""
    body = json.dumps(value, ensure_ascii=False, default=vars).encode(errors="replace")
    return Response(body, status, mimetype="application/json")
