"""The web chat's API, the pages' headers, and monitoring."""

import json

import pytest
import requests

from faqbot.content.texts import BUILT_IN
from faqbot.conversation import Reply
from faqbot.store import tables
from tests.fakes.graph import message
from tests.server.bots import CONTACT, HOURS, ORIGIN
from tests.server.running import PATIENCE, wait_until

OPEN = "When are you open?"


def to_review(site, exchange):
    return [(q.text, q.reason, q.tag) for q in site.store.history.to_review() if q.id == exchange]


def test_a_reply_has_the_documented_fields(live):
    reply = live.server.chat(text=OPEN)
    assert (reply["kind"], reply["tag"], reply["text"]) == ("intent", "hours", HOURS)
    assert set(reply) == {*Reply("intent", "").to_json(), "token", "id"}
    assert set(reply["ranked"][0]) == {"tag", "confidence"}


def test_the_token_carries_the_conversation_and_a_bad_one_starts_a_new_one(live):
    token = live.server.chat(text="How do I get a card?")["token"]
    assert live.server.chat(text="yes", token=token)["tag"] == "card_yes"
    for bad in (None, 5, "é", token[:-5], token.replace(".", "x.", 2)):
        assert live.server.chat(text="yes", token=bad)["tag"] != "card_yes"


def test_the_language_hint_picks_the_welcome(live):
    assert live.server.chat(payload="start", language="it-IT")["text"] == BUILT_IN["it"]["welcome"]
    assert live.server.chat(payload="start", language="../")["text"] == BUILT_IN["en"]["welcome"]


def test_a_pick_and_a_thumb_down_reach_the_authors_inbox(live):
    asked = live.server.chat(text="renew")
    picked = live.server.chat(payload=asked["options"][1]["payload"], token=asked["token"])
    wait_until(lambda: to_review(live, asked["id"]) == [("renew", "picked", picked["tag"])])
    reply = live.server.chat(text=OPEN)
    verdict = {"id": reply["id"], "helpful": False}
    assert live.server.post("/api/feedback", json=verdict).status_code == 403
    assert live.server.post("/api/feedback", json=verdict | {"token": reply["token"]}).ok
    wait_until(lambda: to_review(live, reply["id"]) == [(OPEN, "unhelpful", "hours")])


def test_two_fallbacks_offer_a_person_and_the_staff_are_told(live):
    reply = live.server.chat(text="zzqx vvkj")
    reply = live.server.chat(text="jjwq xxzv", token=reply["token"])
    assert reply["options"][-1]["payload"] == "person"
    assert CONTACT in live.server.chat(payload="person", token=reply["token"])["text"]
    live.settle()
    assert live.staff.sent[""][-1]["user"].startswith("web:")


def test_refusals_are_json_with_the_right_status(live):
    server, huge = live.server, json.dumps({"text": "x" * 100_000}).encode()
    for response, status in (
        (server.post("/api/chat", b"{"), 400),
        (server.post("/api/chat", json=["text"]), 400),
        (server.post("/api/chat", json={"text": " "}), 400),
        (server.post("/api/chat", json={"text": 7}), 400),
        (server.post("/api/feedback", json={"id": "1", "helpful": "no"}), 400),
        (server.post("/api/chat", huge), 413),
        (server.post("/api/chat", iter([huge])), 413),
        (server.get("/api/chat"), 405),
        (server.get("/static/%2e%2e/app.py"), 404),
        (server.get("/metrics"), 401),
        (server.get("/metrics", headers={"Authorization": "Bearer wrong"}), 401),
    ):
        assert response.status_code == status and response.json()["error"]


def test_the_longest_message_is_read_and_a_longer_one_is_refused_in_words(live):
    assert live.server.chat(text="😀" * 5000)["text"] != BUILT_IN["en"]["too_long"]
    assert live.server.chat(text="x" * 5001)["text"] == BUILT_IN["en"]["too_long"]


@pytest.mark.parametrize(("path", "kind"), [("/", "text/html"), ("/embed.js", "text/javascript")])
def test_pages_have_security_headers_and_no_cookie(live, path, kind):
    headers = live.server.get(path).headers
    policy = headers["Content-Security-Policy"]
    assert policy.endswith(f"frame-ancestors 'self' {ORIGIN}") and "unsafe" not in policy
    assert headers["Content-Type"].startswith(kind)
    assert headers["X-Content-Type-Options"] == "nosniff" and "Set-Cookie" not in headers


def test_only_listed_origins_may_call_the_api(live):
    for origin, allowed in ((ORIGIN, ORIGIN), (f"{ORIGIN}.example", None), ("null", None)):
        for method in ("OPTIONS", "POST"):
            url, headers = f"{live.server.url}/api/chat", {"Origin": origin}
            response = requests.request(method, url, headers=headers, timeout=PATIENCE)
            assert response.headers.get("Access-Control-Allow-Origin") == allowed


def test_metrics_add_up_across_processes(site, user):
    servers = [site.start(WEB_CONCURRENCY="2"), site.spawn()]
    for server in servers:
        server.ready().deliver(message(user, OPEN))
        for _ in range(5):
            server.chat(text=OPEN)
    expected = {
        'faqbot_replies_total{channel="web",kind="intent"}': 10,
        'faqbot_reply_seconds_count{channel="web"}': 10,
        'faqbot_sends_total{channel="messenger",outcome="sent"}': 2,
        "faqbot_outbox": 0,
    }
    for server in servers:
        wait_until(lambda server=server: expected.items() <= server.metrics().items())
    with site.store.database.read() as connection:
        assert len(connection.execute(tables.history.select()).all()) == 12


def test_a_connection_is_closed_after_a_hundred_requests(live):
    with requests.Session() as session:
        replies = [session.get(f"{live.server.url}/healthz", timeout=PATIENCE) for _ in range(101)]
    assert {reply.status_code for reply in replies} == {200}
    assert [n for n, r in enumerate(replies, 1) if r.headers["Connection"] == "close"] == [100]
