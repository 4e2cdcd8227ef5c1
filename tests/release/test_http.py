"""The routes, fields, statuses and metrics that the release's docs show."""

import shutil

import pytest
import requests

from tests.fakes import graph, telegram
from tests.release.conftest import FIXTURES
from tests.server.running import wait_until
from tests.server.sites import open_site

HOURS = "We are open from 9 to 18."
POOL = "The swimming pool is 25 metres long and is free for students."
ORIGIN = "https://www.example.org"
APP_ID = 4321
METRICS = [
    'faqbot_replies_total{channel="messenger",kind="intent"}',
    'faqbot_reply_seconds_count{channel="messenger"}',
    'faqbot_reply_seconds_sum{channel="messenger"}',
    'faqbot_reply_seconds_bucket{channel="messenger",le="+Inf"}',
    'faqbot_sends_total{channel="messenger",outcome="sent"}',
    'faqbot_refusals_total{status="404"}',
    "faqbot_inbox",
    "faqbot_outbox",
    "faqbot_oldest_waiting_seconds",
    'faqbot_failing{channel="messenger",reason="permission"}',
    'faqbot_unanswered{reason="blocked"}',
    "faqbot_paused_users",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with open_site(folder, "sqlite") as site:
        site.bot = shutil.copytree(FIXTURES / "served", folder / "served")
        (site.bot / "documents").mkdir()
        (site.bot / "documents" / "campus.md").write_text(POOL)
        site.environment |= {
            "SECRET_KEY": "one key for all machines",
            "FAQBOT_READER": "none",
            "FAQBOT_ALLOWED_ORIGINS": ORIGIN,
            "FAQBOT_MESSENGER_APP_ID": str(APP_ID),
        }
        yield site


@pytest.fixture(scope="module")
def server(site):
    return site.start(FAQBOT_RETRY_SECONDS="30")


@pytest.mark.parametrize(
    ("path", "content"),
    [("/", "html"), ("/?language=ar", "html"), ("/embed.js", "javascript"), ("/healthz", "")],
)
def test_a_page_is_served_without_cookies(server, path, content):
    response = server.get(path)
    assert (response.status_code, len(response.cookies)) == (200, 0)
    assert content in response.headers["Content-Type"]


def test_a_reply_has_its_fields(server):
    reply = server.chat(text="How do I get a card?")
    expected = {
        "kind": "intent",
        "text": "Do you live in town?",
        "tag": "card",
        "answer": None,
        "source": None,
        "language": "en",
        "handoff": False,
    }
    assert {field: reply[field] for field in expected} == expected
    [link], option, best = reply["links"], reply["options"][0], reply["ranked"][0]
    assert (link["title"], link["url"]) == ("Apply online", "https://library.example/join")
    assert (option["title"], server.chat(payload=option["payload"])["text"]) == ("Hours", HOURS)
    assert (best["tag"], best["confidence"]) == ("card", reply["confidence"])
    assert 0 <= reply["confidence"] <= 1
    assert server.chat(text="yes", token=reply["token"])["tag"] == "card_yes"
    verdict = {"token": reply["token"], "id": reply["id"], "helpful": False}
    assert server.post("/api/feedback", json=verdict).json() == {"ok": True}


def test_the_other_kinds_of_reply(server):
    assert server.chat(text="renew")["kind"] == "clarify"
    assert server.chat(text="Who won the match?", token="wrong")["kind"] == "fallback"
    assert server.chat(payload="start", language="it-IT")["language"] == "it"
    quote = server.chat(text="How long is the swimming pool?")
    assert (quote["kind"], quote["answer"], quote["source"]) == ("document", POOL, "campus.md")


def test_staff_are_told_of_a_hand_off(site, server):
    reply = server.chat(text="I want to complain")
    assert reply["handoff"] is True
    assert site.environment["FAQBOT_HANDOFF_CONTACT"] in reply["text"]
    [notice] = wait_until(lambda: site.staff.sent[""], 30)
    assert notice["text"] == f"{notice['user']} asks for a person."
    assert (notice["language"], notice["message"]) == ("en", "I want to complain")


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "/api/chat", [], 400),
        ("POST", "/api/chat", {"text": ""}, 400),
        ("GET", "/metrics", None, 401),
        ("POST", "/webhook", {}, 403),
        ("POST", "/telegram", {}, 403),
        ("POST", "/api/feedback", {"token": "wrong", "id": "0" * 24, "helpful": True}, 403),
        ("GET", "/no-such-route", None, 404),
        ("POST", "/api/chat", {"text": "a" * 70_000}, 413),
    ],
)
def test_an_error_has_its_status_and_cause(server, method, path, body, status):
    response = requests.request(method, server.url + path, json=body, timeout=30)
    assert response.status_code == status
    assert response.json()["error"]


def test_a_listed_site_may_call_the_api(server):
    response = server.post("/api/chat", json={"text": "renew"}, headers={"Origin": ORIGIN})
    assert response.headers["Access-Control-Allow-Origin"] == ORIGIN


def test_the_webhooks(site, server):
    query = {"hub.mode": "subscribe", "hub.verify_token": graph.VERIFY_TOKEN, "hub.challenge": "42"}
    assert server.get("/webhook", params=query).text == "42"
    server.deliver(graph.echo("1", app_id=APP_ID))
    server.deliver(graph.message("1", "When are you open?"))
    server.update(telegram.update("2", "When are you open?"))
    assert wait_until(lambda: site.graph.texts("1"), 30) == [HOURS]
    assert wait_until(lambda: site.telegram.texts("2"), 30) == [HOURS]


def test_the_metrics(site, server):
    site.graph.faults["4"].append(graph.graph_error(551))
    site.graph.faults["5"].append(graph.graph_error(200, 2018028))
    server.deliver(*(graph.message(user, "When are you open?") for user in "345"))
    server.get("/no-such-route")
    wait_until(lambda: server.metrics().keys() >= set(METRICS), 30)


def test_another_machine_takes_a_token_and_limits_its_rate(site, server, tmp_path):
    token = server.chat(text="How do I get a card?")["token"]
    other = site.start(
        DATABASE_URL=f"sqlite:///{tmp_path}/other.sqlite3", FAQBOT_RATE_LIMIT="1", APP_SECRET=""
    )
    assert other.chat(text="yes", token=token)["tag"] == "card_yes"
    # Twice more, in case a minute ends in between.
    answers = [other.post("/api/chat", json={"text": "yes", "token": token}) for _ in range(2)]
    refused = next(answer for answer in answers if answer.status_code == 429)
    assert int(refused.headers["Retry-After"]) > 0
    assert other.post("/webhook").status_code == 404
