"""Checks and builds all that a server needs, once, before its processes start."""

import gc
import logging
import os
import signal
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from faqbot.channels import PLATFORMS
from faqbot.channels.protocol import Channel
from faqbot.errors import FaqbotError
from faqbot.server.live_bot import LiveBot
from faqbot.server.logs import set_up_logging
from faqbot.server.service import Service
from faqbot.settings import Settings, load_settings
from faqbot.store import StoreError, open_store

log = logging.getLogger(__name__)


class Launch:
    def __init__(self, path: Path, backend: str | None = None, poll: bool = False):
        _refuse_sqlite_on_a_dyno()
        self.settings = load_settings(path, backend=backend)
        set_up_logging(self.settings)
        self._pollers = {
            platform.name: platform.poller(os.environ, self.settings)
            for platform in PLATFORMS
            if poll and platform.poller
        }
        self.channels = _channels(self.settings, self._pollers)
        # The collector writes to all that it visits, and so would copy the pages that forks share.
        gc.freeze()  # the libraries, but not the bot, which an edit makes garbage
        self.bot = LiveBot(path, backend)
        self._store = open_store(path)
        self._secret_key = os.environ.get("SECRET_KEY") or self._store.secret_key()
        with suppress(StoreError):  # a full disk must not keep the web chat from starting
            self._store.clock.synchronise()
        self._store.close()

    def start(self) -> Service:
        """Call it after any fork, which threads and connections do not survive."""
        service = Service(self.bot, self._store, self.channels, self.settings, self._secret_key)
        service.start(self._pollers)
        return service


def run_worker(launch: Launch) -> None:
    """Answers and sends, with no HTTP, until SIGTERM or Ctrl-C."""
    if not launch.channels:
        raise FaqbotError("a worker needs a channel. Set the Messenger or the Telegram secrets.")
    signals: SimpleQueue[int] = SimpleQueue()  # the one kind of queue that a handler may use
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda number, _: signals.put(number))
    service = launch.start()
    service.follow_edits()
    print(f"Working for {', '.join(service.channels)}.", flush=True)
    signals.get()
    service.stop()
    ignore_sigterm()


def ignore_sigterm() -> None:
    """Heroku may repeat it, and Python drops its handlers before it has exited."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _refuse_sqlite_on_a_dyno() -> None:
    if "DYNO" in os.environ and not os.environ.get("DATABASE_URL", "").startswith("postgres"):
        raise FaqbotError(
            "a dyno's disk is wiped every day, and waiting messages with it, so DATABASE_URL must "
            "name a PostgreSQL database. Run: heroku addons:create heroku-postgresql:essential-0"
        )


def _channels(settings: Settings, polled: Collection[str]) -> list[Channel]:
    channels = []
    for platform in PLATFORMS:
        if platform.name not in polled and (missing := platform.missing(os.environ)):
            level = logging.INFO if len(missing) == len(platform.secrets) else logging.WARNING
            log.log(level, "%s is off: set %s.", platform.name.title(), ", ".join(missing))
        else:
            channels.append(platform.connect(os.environ, settings))
            where = "by polling" if platform.name in polled else f"at {platform.route}"
            log.info("%s is on, %s.", platform.name.title(), where)
    return channels
