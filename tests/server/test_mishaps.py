"""A machine that is not as it should be: its files, its clock, its database's limits."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

from faqbot.content.texts import BUILT_IN
from faqbot.conversation import Message, State
from faqbot.server.live_bot import LiveBot
from faqbot.store import tables
from faqbot.store.history import DAY
from tests.fakes.graph import delivery, message
from tests.fakes.service import Refusal
from tests.release.test_database import CLOCK
from tests.server.bots import HOURS, intent
from tests.server.running import new_user, wait_until
from tests.server.test_guards import client_of

OPEN = "When are you open?"
on_postgres = pytest.mark.parametrize("site", ["postgres"], indirect=True)
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


@on_sqlite
def test_a_deleted_database_gives_no_false_200(site, user, tmp_path):
    server, folder = site.start(DATABASE_URL="", WEB_CONCURRENCY="2"), site.bot / ".faqbot"

    def statuses():
        webhooks = {server.webhook(delivery(message(new_user(), OPEN))) for _ in range(6)}
        return webhooks | {server.get("/healthz").status_code}

    assert statuses() == {200}
    folder.rename(tmp_path / "moved")
    assert statuses() == {503}
    (tmp_path / "moved").rename(folder)
    assert statuses() == {200}
    shutil.rmtree(folder)
    assert statuses() == {503}
    assert site.run("status", DATABASE_URL="")[0] == 0  # which makes another
    assert statuses() == {503}
    assert server.chat(text=OPEN)["text"] == HOURS and "deleted or replaced" in server.log
    assert "Restore it from a backup, then restart" in server.log


@on_sqlite
@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's prlimit")
def test_health_fails_on_a_full_disk_before_any_webhook_does(site):
    server = site.start()
    [process] = psutil.Process(server.process.pid).children()
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (1, limits[1]))
    assert server.get("/healthz").status_code == 503
    assert server.webhook(delivery(message("1", OPEN) | {"padding": "x" * 10**6})) == 503
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    wait_until(lambda: server.get("/healthz").status_code == 200)


def limited_role(site, connections):
    """The address of the site's database, for a role such as a hosting plan gives."""
    url = site.environment["DATABASE_URL"]
    with psycopg.connect(url, autocommit=True) as admin:
        role = f"plan_{admin.info.dbname}"
        admin.execute(f"CREATE ROLE {role} LOGIN CONNECTION LIMIT {connections}")
        admin.execute(f"GRANT ALL ON SCHEMA public TO {role}")
    return url.replace("postgres@", f"{role}@")


@on_postgres
def test_health_fails_on_a_database_that_can_only_be_read(site):
    url = limited_role(site, 20)
    server = site.start(DATABASE_URL=url)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("REVOKE INSERT ON inbox FROM current_user")
    assert server.get("/healthz").status_code == 503


@on_postgres
@pytest.mark.parametrize(("dynos", "plan"), [(3, 20), (1, 5)])
def test_dynos_fit_in_a_plan_or_wait_for_a_connection(site, dynos, plan):
    url, users = limited_role(site, plan), [new_user() for _ in range(300)]
    servers = [site.spawn(DATABASE_URL=url, WEB_CONCURRENCY="2") for _ in range(dynos)]
    servers = [server.ready() for server in servers]

    def deliver(user):
        return servers[int(user) % dynos].webhook(delivery(message(user, OPEN)))

    with ThreadPoolExecutor(30) as pool:
        assert set(pool.map(deliver, users)) == {200}
    site.settle()
    assert [site.graph.texts(user) for user in users] == [[HOURS]] * len(users)
    if dynos == 3:
        assert site.run("status", DATABASE_URL=url)[0] == 0


@on_sqlite
@pytest.mark.parametrize(("seconds", "goes_on"), [(-3, True), (-DAY, True), (31 * DAY, False)])
def test_a_token_is_taken_by_a_machine_whose_clock_is_behind(site, monkeypatch, seconds, goes_on):
    with client_of(site) as client:
        token = client.post("/api/chat", json={"text": "How do I get a card?"}).json["token"]
        now = time.time()
        monkeypatch.setattr(time, "time", lambda: now + seconds)
        reply = client.post("/api/chat", json={"text": "yes", "token": token}).json
        verdict = {"token": token, "id": reply["id"], "helpful": True}
        assert (reply["tag"] == "card_yes") == goes_on
        assert client.post("/api/feedback", json=verdict).status_code == (200 if goes_on else 403)
        monkeypatch.undo()


def test_a_start_with_the_clock_far_ahead_deletes_nothing(site, user, tmp_path):
    site.graph.outage = Refusal(503, "")
    server = site.start()
    server.deliver(message(user, OPEN))
    wait_until(lambda: site.graph.attempts[user])
    server.process.terminate()
    server.wait()

    (tmp_path / "sitecustomize.py").write_text(CLOCK.format(shift=100 * DAY))
    tried = len(site.graph.attempts[user])
    server = site.start(PYTHONPATH=str(tmp_path))
    wait_until(lambda: len(site.graph.attempts[user]) > tried + 1)
    site.graph.outage = None
    site.settle()
    assert site.graph.texts(user) == [HOURS] and "100 days past" in server.log
    assert len(site.rows(tables.history, f"messenger:{user}")) == 1


def test_the_apology_is_in_the_askers_language_or_else_the_bots_usual_one(tmp_path):
    (tmp_path / "intents").mkdir()
    for language, pattern in (("am", "መቼ ይከፈታል?"), ("en", OPEN), ("it", "Quando aprite?")):
        written = {"language": language, "intents": [intent("hours", pattern, "9")]}
        (tmp_path / "intents" / f"{language}.json").write_text(json.dumps(written))
    bot = LiveBot(tmp_path, "nb")
    for text, before, language in (
        (None, "", "en"),
        ("42", "it", "it"),
        ("42", "xx", "en"),
        ("Dove si trova la biblioteca?", "", "it"),
        ("መቼ ይከፈታል?", "en", "am"),
    ):
        reply, _ = bot.apology((Message(text), State(language=before)))
        assert (reply.text, reply.language) == (BUILT_IN[language]["error"], language)
    assert bot.text("slow_down", "") == BUILT_IN["en"]["slow_down"]
