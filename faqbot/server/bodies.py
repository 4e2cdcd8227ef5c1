"""Reads a request's body, up to a limit, and writes a response's."""

import json
from typing import Any

from flask import Response, request
from werkzeug.exceptions import RequestEntityTooLarge


def read_body(limit: int) -> bytes:
    # One more, because a chunked body is cut off at the limit without a word.
    request.max_content_length = limit + 1
    if (request.content_length or 0) > limit or len(body := request.get_data()) > limit:
        raise RequestEntityTooLarge(f"The body is over the limit of {limit} bytes.")
    return body


def json_response(value: Any, status: int = 200) -> Response:
    """Dataclasses become objects, several times faster than `asdict` makes them."""
    body = json.dumps(value, ensure_ascii=False, default=vars).encode(errors="replace")
    return Response(body, status, mimetype="application/json")
