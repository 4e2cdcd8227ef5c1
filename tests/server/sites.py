"""What a server test runs on."""

import functools
from contextlib import ExitStack, contextmanager

from faqbot.store import Store, tables
from faqbot.store.store import connect
from tests.fakes.graph import FakeGraph
from tests.fakes.service import FakeService
from tests.fakes.telegram import FakeTelegram
from tests.server.bots import CONTACT, INTENTS, ORIGIN
from tests.server.running import Process, drained, wait_until, write_bot
from tests.store.databases import new_database


class Site:
    """A bot, a database and the fake platforms, on which a test starts processes."""

    def __init__(self, stack, folder, kind):
        self._stack = stack
        self.bot = write_bot(folder / "bot", INTENTS)
        self.graph, self.telegram, self.staff = (
            stack.enter_context(fake()) for fake in (FakeGraph, FakeTelegram, FakeService)
        )
        self.environment = self.graph.environment | self.telegram.environment
        self.environment |= {
            "DATABASE_URL": new_database(kind, folder),
            "FAQBOT_HANDOFF_CONTACT": CONTACT,
            "FAQBOT_HANDOFF_URL": f"{self.staff.address}/hooks/staff-secret-path",
            "FAQBOT_ALLOWED_ORIGINS": ORIGIN,
        }
        self.processes = []

    @functools.cached_property
    def store(self):
        store = Store(connect(self.environment["DATABASE_URL"]))
        self._stack.callback(store.close)
        return store

    def spawn(self, *command, module="faqbot", **environment):
        process = Process(self.bot, self.environment | environment, *command, module=module)
        self._stack.callback(process.kill)
        self.processes.append(process)
        return process

    def start(self, *command, **options):
        return self.spawn(*command, **options).ready()

    def run(self, *command, **environment):
        process = self.spawn(*command, **environment)
        return process.wait(), process.log

    def settle(self):
        """Waits until all that was acknowledged has been dealt with."""
        wait_until(lambda: drained(self.store))

    def rows(self, table, user):
        with self.store.database.read() as connection:
            query = table.select().where(table.c.user == user).order_by(*table.primary_key)
            return connection.execute(query).all()

    def unanswered(self, user):
        return [row.reason for row in self.rows(tables.unanswered, user)]


@contextmanager
def open_site(folder, kind):
    with ExitStack() as stack:
        site = Site(stack, folder, kind)
        yield site
        print(*(process.log for process in site.processes), sep="\n---\n")
        violations = site.graph.violations + site.telegram.violations
        assert not violations, violations
