"""The databases that the release's server wrote, and the tokens and buttons that it gave out."""

import json
import re
import sqlite3
import time
from contextlib import closing

import psycopg
import pytest

from tests.fakes import graph, telegram
from tests.release.conftest import FIXTURES
from tests.server.running import Process, wait_until
from tests.server.sites import open_site
from tests.store.databases import KINDS

DAY = 86400
HOURS = "We are open from 9 to 18."
FINES = "A late book costs 20 cents a day."
FREE = "Then the card is free."
WELCOME = "I am the library's bot."
ROWS = {
    "history": 10,
    "feedback": 2,
    "conversations": 7,
    "inbox": 2,
    "outbox": 3,
    "unanswered": 1,
    "seen": 9,
    "channel_pauses": 2,
    "keys": 1,
}
CLOCK = """
import time

now, now_ns, shift = time.time, time.time_ns, {shift}
time.time = lambda: now() + shift
time.time_ns = lambda: now_ns() + shift * 10**9
"""


def held_from(kind):
    return json.loads((FIXTURES / f"{kind}.json").read_bytes())


def connect(url):
    if url.startswith("sqlite"):
        return closing(sqlite3.connect(url.removeprefix("sqlite:///")))
    return psycopg.connect(url, autocommit=True, client_encoding="utf8")


def age_of(kind):
    """The seconds from two minutes after the release's server stopped until now."""
    return round(time.time() - 120 - held_from(kind)["written_at"])


def restore(kind, url, shift):
    """With `shift` added to every stored time, since contexts and windows expire."""
    written_at = held_from(kind)["written_at"]

    def moved(found):
        number = float(found[0])
        return repr(number + shift) if abs(number - written_at) < 2 * DAY else found[0]

    sql = (FIXTURES / f"{kind}.sql").read_text(encoding="utf-8")
    sql = re.sub(r"(?<=[ ,(\[])\d+(\.\d+)?(e\+\d+)?\b", moved, sql)
    with connect(url) as connection:
        if kind == "sqlite":
            connection.executescript(f"PRAGMA journal_mode = WAL; {sql}")
        else:
            connection.execute(sql)


def rows_of(url, table, columns=()):
    names = ", ".join(f'"{column}"' for column in columns) or "*"
    with connect(url) as connection:
        found = connection.execute(f"SELECT {names} FROM {table} ORDER BY 1, 2")
        header = [column[0] for column in found.description]
        return [dict(zip(header, row, strict=True)) for row in found]


def first_text(fake, chat):
    return wait_until(lambda: fake.texts(chat), 30)[0]


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def held(kind):
    return held_from(kind)


@pytest.fixture
def empty_site(kind, served, tmp_path):
    with open_site(tmp_path, kind) as site:
        site.bot, site.url = served, site.environment["DATABASE_URL"]
        yield site


@pytest.fixture
def site(kind, empty_site):
    restore(kind, empty_site.url, age_of(kind))
    return empty_site


def test_it_opens_whole(site, cli):
    before = {table: rows_of(site.url, table) for table in [*ROWS, "counters"]}
    assert {table: len(before[table]) for table in ROWS} == ROWS

    done = cli("status", "--json", "--bot", site.bot, env={"DATABASE_URL": site.url})
    assert done.returncode == 0, done.stderr
    status = json.loads(done.stdout)
    assert (status["inbox"], status["outbox"]) == (2, 3)
    assert status["paused_users"] == ["messenger:104"]
    assert status["unanswered"] == {"taken_over": 1}
    for table, rows in before.items():
        assert rows_of(site.url, table, columns=rows[0]) == rows


def test_what_waited_goes_out_and_conversations_go_on(site, held):
    history = rows_of(site.url, "history")
    server = site.start()
    assert [first_text(site.graph, "101"), first_text(site.telegram, "201")] == [FREE, FREE]
    assert [first_text(site.graph, "102"), first_text(site.telegram, "202")] == [HOURS, HOURS]
    assert wait_until(lambda: site.staff.sent[""], 30)[0]["message"] == "I want to complain"

    server.deliver(held["delivered"], graph.message("103", "2"), graph.message("104", "renew"))
    site.settle()
    assert site.graph.texts("101") == [FREE], "a repeated delivery was answered"
    assert site.graph.texts("103") == ["Films do not renew."]
    assert site.graph.texts("104") == [], "the bot spoke while staff had the conversation"

    now = rows_of(site.url, "history", columns=history[0])
    assert [row for row in history if row not in now] == []
    assert server.metrics()['faqbot_replies_total{channel="web",kind="intent"}'] == 3


def test_buttons_on_messenger_and_telegram_still_work(site, held):
    profile = held["messenger_profile"]
    ice_breaker = profile["ice_breakers"][-1]["call_to_actions"][0]
    menu = profile["persistent_menu"][-1]["call_to_actions"]
    quick_reply = held["messenger_card"][0]["quick_replies"][1]
    [key] = held["telegram_card"][0]["reply_markup"]["inline_keyboard"][1]

    server = site.start()
    server.deliver(
        graph.postback("1", profile["get_started"]["payload"]),
        graph.postback("2", ice_breaker["payload"]),
        graph.postback("3", menu[0]["payload"]),
        graph.postback("4", menu[-1]["payload"]),
        graph.message("5", "Fines", quick_reply={"payload": quick_reply["payload"]}),
    )
    # Under a number that the stored database has not seen, or it would be dropped as a repeat.
    server.update(telegram.press("6", key["callback_data"]) | {"update_id": 10**9})
    assert first_text(site.graph, "1") == WELCOME
    assert first_text(site.graph, "2") == f"{WELCOME}\n\n{HOURS}"
    assert first_text(site.graph, "3") == HOURS
    assert site.environment["FAQBOT_HANDOFF_CONTACT"] in first_text(site.graph, "4")
    assert first_text(site.graph, "5") == FINES
    assert first_text(site.telegram, "6") == FINES


def test_web_chat_tokens_and_buttons_still_work(kind, empty_site, held, tmp_path):
    # A token's time is signed and cannot be moved, so here the server's clock is moved instead.
    site, clock = empty_site, tmp_path / "clock"
    restore(kind, site.url, shift=0)
    clock.mkdir()
    (clock / "sitecustomize.py").write_text(CLOCK.format(shift=-age_of(kind)))
    server = site.start(PYTHONPATH=str(clock))
    card, offer, amharic = held["web_card"], held["web_offer"], held["web_amharic"]

    assert server.chat(text="yes", token=card["token"])["text"] == FREE
    assert server.chat(text="2", token=offer["token"])["tag"] == "renew_film"
    assert server.chat(payload="start", token=amharic["token"])["language"] == "am"
    tapped = [server.chat(payload=one["payload"], token=card["token"]) for one in card["options"]]
    assert [reply["text"] for reply in tapped] == [HOURS, FINES]

    verdict = {"token": card["token"], "id": card["id"], "helpful": False}
    assert server.post("/api/feedback", json=verdict).json() == {"ok": True}
    assert [bool(row["helpful"]) for row in rows_of(site.url, "feedback")] == [False, False]


def test_an_operator_can_resume_and_forget_its_users(site):
    assert site.run("resume", "messenger:104")[0] == 0
    assert site.run("forget", "101")[0] == 0
    status = json.loads(site.run("status", "--json")[1])
    assert (status["paused_users"], status["inbox"]) == ([], 1)
    users = [row["user"] for row in rows_of(site.url, "history")]
    assert (len(users), "messenger:101" in users) == (9, False)


@pytest.mark.parametrize(
    ("bot", "file"),
    [(".", ".faqbot/faqbot.sqlite3"), ("intents/en.json", "intents/.faqbot/en.json.sqlite3")],
)
def test_the_sqlite_file_is_found_where_the_release_kept_it(served, cli, bot, file):
    (served / file).parent.mkdir()
    restore("sqlite", f"sqlite:///{served / file}", age_of("sqlite"))
    status = json.loads(cli("status", "--json", "--bot", served / bot).stdout)
    assert (status["inbox"], status["outbox"]) == (2, 3)

    with graph.FakeGraph() as facebook:
        server = Process(served / bot, facebook.environment)
        try:
            server.ready()
            assert first_text(facebook, "101") == FREE
        finally:
            server.kill()
