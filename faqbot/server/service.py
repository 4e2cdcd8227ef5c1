"""The parts of one serving process, and the threads that run beside its requests."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence

from faqbot.channels.handoff_webhook import Staff
from faqbot.channels.protocol import Channel, Event, Poller, Sender, SendError
from faqbot.server.answerer import Answerer
from faqbot.server.batcher import Batcher
from faqbot.server.dispatcher import Dispatcher
from faqbot.server.live_bot import LiveBot
from faqbot.server.memory import trim_heap
from faqbot.server.recorder import Recorder
from faqbot.server.worker import Worker
from faqbot.settings import Settings
from faqbot.store import Store, StoreError
from faqbot.store.history import DAY
from faqbot.store.queue_records import Arrival

log = logging.getLogger(__name__)

FLUSH_SECONDS = 0.2
ERASE_SECONDS = 5
TRIM_SECONDS = 2
PURGE_SECONDS = 600
POLL_RETRY_SECONDS = 2


class Service:
    def __init__(
        self,
        bot: LiveBot,
        store: Store,
        channels: Sequence[Channel],
        settings: Settings,
        secret_key: str,
    ):
        self.bot, self.store, self.settings, self.secret_key = bot, store, settings, secret_key
        self.channels = {channel.name: channel for channel in channels}
        self.recorder = Recorder(store)
        self._stopped = threading.Event()
        self._store_together = Batcher(self._store_all)
        self._probe_together = Batcher(self._probe)
        self._workers = {
            channel.name: self._worker(
                channel, Answerer(channel, bot, store, self.recorder, settings)
            )
            for channel in channels
        }
        if settings.handoff_url:
            self._workers[Staff.name] = self._worker(Staff(settings), None)

    def receive(self, channel: Channel, events: Sequence[Event]) -> None:
        """Returns once the events are on disk."""
        if events:
            self._store_together([arrival_of(channel.name, event) for event in events])
            self._wake(channel.name)

    def check(self) -> None:
        """Raises StoreError unless an event could be received just now."""
        self._probe_together(None)

    def start(self, pollers: Mapping[str, Poller] | None = None) -> None:
        for worker in self._workers.values():
            worker.start()
        if self._workers:
            _in_thread(self.store.database.listen, self._wake, self._stopped)
        for name, poller in (pollers or {}).items():
            _in_thread(self._poll, self.channels[name], poller)
        _in_thread(self._repeat, self.recorder.flush, FLUSH_SECONDS)
        _in_thread(self._repeat, self.store.database.erase_deleted, ERASE_SECONDS)
        _in_thread(
            self._repeat, self._purge, min(PURGE_SECONDS, self.settings.retention_days * DAY)
        )
        _in_thread(self._repeat, trim_heap, TRIM_SECONDS)

    def follow_edits(self) -> None:
        """For a process that is alone. Those of a server are replaced instead."""
        if self.settings.reload_seconds:
            _in_thread(self._repeat, self.bot.refresh, self.settings.reload_seconds)

    def ask_to_stop(self) -> None:
        for worker in self._workers.values():
            worker.ask_to_stop()

    def stop(self) -> None:
        self.ask_to_stop()
        self._stopped.set()
        for worker in self._workers.values():
            worker.stop()
        try:
            self.recorder.flush()
        except StoreError as error:
            log.error("The last web conversations are not kept. %s", error)
        self.store.close()

    def _worker(self, sender: Sender, answerer: Answerer | None) -> Worker:
        dispatcher = Dispatcher(sender, self.recorder, self.store.clock, self.settings)
        return Worker(
            sender.name, self.store.queue, answerer, dispatcher, self.settings.lease_seconds
        )

    def _wake(self, channel: str) -> None:
        if worker := self._workers.get(channel):
            worker.wake()

    def _store_all(self, deliveries: list[list[Arrival]]) -> list[None]:
        # Waking every process for every message would cost more than answering it.
        behind = [channel for channel, worker in self._workers.items() if worker.is_behind]
        self.store.queue.receive([one for delivery in deliveries for one in delivery], behind)
        return [None] * len(deliveries)

    def _probe(self, callers: list[None]) -> list[None]:
        self.store.queue.probe()
        return callers

    def _poll(self, channel: Channel, poller: Poller) -> None:
        while not self._stopped.is_set() and not self.bot.is_outdated:
            try:
                self.receive(channel, poller.fetch())
                poller.confirm()  # only what is stored
            except SendError as error:
                if self.bot.is_outdated:  # its successor has taken the poll over
                    return
                log.error("Polling %s failed: %s", channel.name.title(), error)
                self._stopped.wait(error.wait or POLL_RETRY_SECONDS)
            except StoreError as error:
                log.error("%s", error)
                self._stopped.wait(POLL_RETRY_SECONDS)

    def _purge(self) -> None:
        self.store.clock.synchronise()
        while self.store.purge(self.settings.retention_days) and not self._stopped.wait(0.1):
            pass

    def _repeat(self, job: Callable[[], None], seconds: float) -> None:
        while not self._stopped.is_set():
            try:
                job()
            except StoreError as error:
                log.error("%s", error)
            except Exception:
                log.exception("A background job failed, and will run again.")
            self._stopped.wait(seconds)


def arrival_of(channel: str, event: Event) -> Arrival:
    user = f"{channel}:{event.chat}"
    return Arrival(f"{channel}:{event.key}", user, event.sequence, event.window_closes, vars(event))


def _in_thread(job: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=job, args=arguments, daemon=True).start()
