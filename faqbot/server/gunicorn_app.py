"""Runs the app under gunicorn."""

import gc
import os
import signal
import socket
import struct
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from faqbot.errors import FaqbotError
from faqbot.server.app import create_app
from faqbot.server.arbiter import ReloadingArbiter
from faqbot.server.launch import Launch, ignore_sigterm
from faqbot.server.rate_limits import ChatLimits
from faqbot.server.service import Service

THREADS = 32
STALLED_SECONDS = 10
REQUESTS_OF_A_CONNECTION = 100
HEADER_BYTES_KEPT = 16_384


def run_server(launch: Launch, listener: socket.socket, processes: int) -> None:
    host, port = listener.getsockname()[:2]
    print(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
    # Connections inherit this. gunicorn would let one that goes silent keep its thread for ever.
    patience = struct.pack("ll", STALLED_SECONDS, 0)
    for direction in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        listener.setsockopt(socket.SOL_SOCKET, direction, patience)
    try:
        _Gunicorn(launch, listener.detach(), processes).run()
    finally:
        ignore_sigterm()


def listen(host: str, port: int) -> socket.socket:
    """Bound here, since gunicorn would retry for five seconds and then say little."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host.strip("[]"), port), family=family, dualstack_ipv6=host.strip("[]") == "::"
        )
    except (OSError, ValueError) as error:
        raise FaqbotError(
            f"cannot listen on {host}, port {port} ({error}). Choose another --port or --host."
        ) from None


def _limit_connection(_worker: Any, request: Any) -> None:
    # A connection stays with its process, so a proxy's few could all keep to the same one.
    if request.req_number >= REQUESTS_OF_A_CONNECTION:
        request.force_close()
    # An idle connection holds on to its last request, and there may be a thousand.
    if sum(len(name) + len(value) for name, value in request.headers) > HEADER_BYTES_KEPT:
        request.force_close()


class _OurLog(Logger):
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True

    def exception(self, *arguments: Any, **options: Any) -> None:
        if not isinstance(sys.exception(), BlockingIOError):  # a stalled client is no fault of ours
            super().exception(*arguments, **options)


class _Gunicorn(BaseApplication):
    """This base class ignores GUNICORN_CMD_ARGS, by which Heroku would turn the access log on."""

    def __init__(self, launch: Launch, listener: int, processes: int):
        self._launch, self._listener, self._processes = launch, listener, processes
        self._service: Service | None = None
        self._limits = ChatLimits(launch.settings.rate_limit)
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener}",
            "workers": self._processes,
            "worker_class": "gthread",
            "threads": THREADS,
            "timeout": 120,
            "graceful_timeout": 19,
            "keepalive": 95,  # outlasts the 90 s for which Heroku's router keeps a connection
            "control_socket_disable": True,
            "logger_class": _OurLog,
            "loglevel": "warning",
            "pre_request": _limit_connection,
            "post_fork": lambda _arbiter, _worker: gc.freeze(),  # the bot too, from here on
            "post_worker_init": lambda worker: self._drain_on_sigterm(worker),
            "worker_exit": lambda _arbiter, _worker: self._stop(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        ReloadingArbiter(self, self._launch.bot, self._launch.settings.reload_seconds).run()

    def load(self) -> Flask:
        self._service = self._launch.start()
        return create_app(self._service, self._limits)

    def _drain_on_sigterm(self, worker: Any) -> None:
        """The queue drains while the requests do, not after them."""

        def drain(number: int, frame: Any) -> None:
            if self._service:
                self._service.ask_to_stop()
            worker.handle_exit(number, frame)

        signal.signal(signal.SIGTERM, drain)
        signal.siginterrupt(signal.SIGTERM, False)

    def _stop(self) -> None:
        if self._service:
            self._service.stop()
            if self._service.bot.is_outdated:
                os._exit(0)  # Python's own exit would copy the shared pages, at the peak of an edit
