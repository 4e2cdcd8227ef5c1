"""Rate limits, and malformed payloads at every route, on the app inside this process."""

import copy
import json
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.channels import PLATFORMS
from faqbot.content.texts import BUILT_IN
from faqbot.server.app import create_app
from faqbot.server.batcher import Batcher
from faqbot.server.live_bot import LiveBot
from faqbot.server.rate_limits import USERS_PER_ADDRESS, ChatLimits
from faqbot.server.service import Service
from faqbot.settings import Settings, load_settings
from tests.fakes import graph, telegram
from tests.server.bots import HOURS
from tests.server.running import wait_until
from tests.server.sites import open_site
from tests.store.databases import KINDS

anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**30), 10**30)
    | st.floats()
    | st.text(st.characters(codec=None, exclude_categories=()), max_size=8)
    | st.sampled_from(["\0", "\ud800", "٣", "²", "9" * 5000, "start", "intent:en:"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@contextmanager
def client_of(site, **settings):
    settings = load_settings(site.bot, reload_seconds=0, **settings)
    channels = [platform.connect(site.environment, settings) for platform in PLATFORMS]
    service = Service(LiveBot(site.bot, "svm"), site.store, channels, settings, "key")
    service.start()
    try:
        yield create_app(service, ChatLimits(settings.rate_limit)).test_client()
    finally:
        service.stop()


@pytest.fixture(scope="module", params=KINDS)
def unlimited(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guards")
    with open_site(folder, request.param) as site, client_of(site, rate_limit=0) as site.client:
        site.tracebacks = []
        handler = logging.Handler()
        handler.emit = lambda record: record.exc_info and site.tracebacks.append(record.exc_info)
        logging.getLogger().addHandler(handler)
        yield site
        logging.getLogger().removeHandler(handler)


def places(value):
    """Every container in a JSON value, with each of its keys."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(data, sound):
    holder = [copy.deepcopy(sound)]
    for container, key in data.draw(
        st.lists(st.sampled_from(list(places(holder))), min_size=1, max_size=3)
    ):
        container[key] = data.draw(anything)
    return json.dumps(holder[0]).encode()


@given(data=st.data())
def test_no_payload_brings_a_500_a_traceback_or_a_stuck_queue(unlimited, data):
    client = unlimited.client
    tap = graph.message("11", "Hi", quick_reply={"payload": "start"})
    for event in (tap, graph.postback("11", "start"), graph.echo("12", app_id=5)):
        body, headers = graph.signed(damaged(data, graph.delivery(event)))
        assert client.post("/webhook", data=body, headers=headers).status_code == 200
    for update in (telegram.update("11", "Hi"), telegram.press("11", "start")):
        body = damaged(data, update)
        assert client.post("/telegram", data=body, headers=telegram.HEADERS).status_code == 200
    reply = client.post("/api/chat", json={"text": "renew"}).json
    asked = {"text": "1", "payload": None, "token": reply["token"], "language": "en"}
    assert client.post("/api/chat", data=damaged(data, asked)).status_code in {200, 400}
    verdict = {"token": reply["token"], "id": reply["id"], "helpful": False}
    assert client.post("/api/feedback", data=damaged(data, verdict)).status_code in {200, 400, 403}
    unlimited.settle()
    assert unlimited.tracebacks == []


@given(
    st.sampled_from(
        ["/", "/static/", "/webhook", "/telegram", "/api/chat", "/healthz", "/metrics"]
    ),
    st.sampled_from(["GET", "HEAD", "POST", "PUT", "OPTIONS"]),
    st.sampled_from(["", "%00", "%ff", "x" * 3000, "?hub.mode=subscribe&hub.verify_token=%ff"]),
    st.text(st.characters(min_codepoint=32, max_codepoint=255), max_size=12),
    st.binary(max_size=20),
)
def test_no_request_brings_a_500(unlimited, route, method, tail, header, body):
    names = ["Authorization", "Origin", "Range", "X-Hub-Signature-256", "If-Modified-Since"]
    headers = dict.fromkeys(names, header)
    with unlimited.client.open(route + tail, method=method, headers=headers, data=body) as response:
        assert response.status_code < 500
    assert unlimited.tracebacks == []


def test_a_flooding_web_user_is_refused_and_a_campus_is_not(site, user):
    with client_of(site, rate_limit=2, proxies=1) as client:

        def ask(address="campus", **more):
            headers = {"X-Forwarded-For": f"{id(more)}, {address}"}
            return client.post("/api/chat", json={"text": "renew"} | more, headers=headers)

        token = ask().json["token"]
        assert [ask(token=token).status_code for _ in range(3)] == [200, 429, 429]
        refusal = ask(token=token)
        assert refusal.json == {"error": BUILT_IN["en"]["slow_down"]}
        assert 0 < int(refusal.headers["Retry-After"]) <= 61
        assert {ask().status_code for _ in range(2 * USERS_PER_ADDRESS - 2)} == {200}
        assert (ask().status_code, ask("elsewhere").status_code) == (429, 200)
        body, headers = graph.signed(graph.delivery(graph.message(user, "When are you open?")))
        headers["X-Forwarded-For"] = "campus"
        assert client.post("/webhook", data=body, headers=headers).status_code == 200


def test_the_bot_notice_comes_at_the_start_and_after_a_person(site, user):
    now = time.time()
    events = [
        graph.message(user, "When are you open?", now - 9000),
        graph.message(user, "When are you open?", now - 8000),
        graph.echo(user, now - 7000),
        graph.message(user, "When are you open?", now),
    ]
    with client_of(site, bot_notice=True) as client:
        body, headers = graph.signed(graph.delivery(*events))
        client.post("/webhook", data=body, headers=headers)
        site.settle()
    greeted = f"{BUILT_IN['en']['welcome']}\n\n{HOURS}"
    assert site.graph.texts(user) == [greeted, HOURS, greeted]


def test_origins_are_kept_as_browsers_send_them():
    written = "HTTPS://Www.Example.org:443/help/, http://localhost:3000"
    origins = Settings(allowed_origins=written).allowed_origins
    assert origins == ("https://www.example.org", "http://localhost:3000")
    for wrong in ("example.org", "*", "https://a.example;script-src"):
        with pytest.raises(ValueError, match="Write each site"):
            Settings(allowed_origins=[wrong])


def test_callers_who_wait_share_one_call_and_its_failure():
    gate, batches = threading.Event(), []

    def run(items):
        batches.append(items)
        gate.wait()
        return [1 / item for item in items]

    batcher = Batcher(run)
    with ThreadPoolExecutor(3) as pool:
        first = pool.submit(batcher, 4)
        wait_until(lambda: batches)
        later = [pool.submit(batcher, item) for item in (2, 0)]
        wait_until(lambda: len(batcher._waiting) == 2)
        gate.set()
    assert first.result() == 0.25 and len(batches) == 2
    assert all(isinstance(one.exception(), ZeroDivisionError) for one in later)
    assert batcher(2) == 0.5
