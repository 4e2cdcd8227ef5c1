"""Keeps the studio to this machine and to its own pages. That is its lock: it has no password."""

import logging
import socket
from pathlib import Path

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden
from werkzeug.serving import BaseWSGIServer, make_server

from faqbot.errors import FaqbotError
from faqbot.studio.app import create_app
from faqbot.studio.workspace import Workspace

LOOPBACK = "127.0.0.1"
_OWN_NAMES = (LOOPBACK, "localhost")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def local_server(bot: Path, backend: str | None, port: int) -> BaseWSGIServer:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise FaqbotError(f"port {port} cannot be used ({error}). Choose another --port.") from None
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with listener:
        workspace = Workspace(bot, backend)
        workspace.bot().explain("ready")  # so that the first question does not wait for the encoder
        app = guarded(create_app(workspace))
        port = listener.getsockname()[1]
        return make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno())


def guarded(app: Flask) -> Flask:
    app.before_request(_refuse_strangers)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _refuse_strangers() -> None:
    host = request.headers.get("Host", "").lower()
    # Another name for this address is how a site would get round the same-origin rule.
    if host.partition(":")[0] not in _OWN_NAMES or any(map(request.headers.get, _PROXY_HEADERS)):
        raise Forbidden(f"The studio answers only on this machine, as {' or '.join(_OWN_NAMES)}.")
    is_own_origin = request.origin in (None, f"http://{host}")
    is_own_site = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    if not (is_own_origin and is_own_site):
        raise Forbidden("The studio takes no request from another site. Type its address yourself.")
