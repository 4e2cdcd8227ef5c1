"""What each of the platforms' errors means, and the set-up of a Page."""

import threading
from pathlib import Path

import pytest

from faqbot.channels.messenger import Messenger
from faqbot.channels.messenger.setup import set_up_page
from faqbot.channels.protocol import SendError
from faqbot.channels.telegram import Telegram
from faqbot.content.schema import Content, Intent
from faqbot.errors import FaqbotError
from faqbot.settings import Settings
from tests.fakes.graph import PAGE_TOKEN, FakeGraph, delivery, echo, graph_error
from tests.fakes.service import Refusal
from tests.fakes.telegram import TOKEN, FakeTelegram, telegram_error

GRAPH_ERRORS = {
    "temporary": [(1,), (2,), (1, 1357046), (9999, None, 500)],
    "throttled": [(4,), (17,), (341,), (613,), (613, 2534040), (32,), (80001,), (80006,)],
    "token": [(190,), (190, 460), (102,)],
    "expired": [(10, 2018278), (10, 2534022), (10, 2018065)],
    "blocked": [(551,), (551, 1545041), (200, 1545041), (10, 2018108), (100, 2018001)],
    "refused": [(100,), (100, 2018014), (100, 2018109), (100, None, 500), (9999,)],
    "taken_over": [(2018300,), (10, 2018300), (2018321,), (100, 2018321)],
    "permission": [(3,), (10,), (200, 2018028), (299,), (10, 1893063), (368,), (613, 2018338)],
}


@pytest.fixture
def graph():
    with FakeGraph() as fake:
        yield fake


def failure_of(channel):
    with pytest.raises(SendError) as failed:
        channel.send("11", {"text": "Hello"})
    return failed.value


@pytest.mark.parametrize("meaning", GRAPH_ERRORS)
def test_graph_errors_are_told_apart_by_subcode_then_code(graph, meaning):
    for codes in GRAPH_ERRORS[meaning]:
        graph.outage = graph_error(*codes)
        error = failure_of(Messenger(graph.environment, Settings()))
        assert (error.failure, error.whole_channel) == (meaning, meaning in {"throttled", "token"})


@pytest.mark.parametrize(
    "outage",
    [
        Refusal(502, "<html>"),
        Refusal(403, ""),
        Refusal(200, "Log in"),
        graph_error(7, is_transient=True),
    ],
)
def test_an_answer_that_blames_nothing_is_temporary(graph, outage):
    graph.outage = outage
    assert failure_of(Messenger(graph.environment, Settings())).failure == "temporary"


def test_an_error_that_quotes_the_token_is_redacted(graph):
    graph.token = "another"
    detail = failure_of(Messenger(graph.environment, Settings())).detail
    assert "190/460" in detail and PAGE_TOKEN not in detail


def test_telegram_errors():
    with FakeTelegram() as fake:
        channel = Telegram(fake.environment, Settings())
        meanings = {
            400: "refused",
            401: "token",
            403: "blocked",
            429: "throttled",
            502: "temporary",
        }
        for status, meaning in meanings.items():
            fake.outage = telegram_error(status, f"about {TOKEN}")
            error = failure_of(channel)
            assert error.failure == meaning and TOKEN not in error.detail


def test_a_time_out_is_temporary_and_does_not_quote_the_url():
    gate = threading.Event()
    with FakeTelegram() as fake:
        fake.faults["11"] = [gate.wait]
        error = failure_of(Telegram(fake.environment, Settings(send_timeout_seconds=0.05)))
        gate.set()
    assert (error.failure, error.detail) == ("temporary", "no answer (ReadTimeout)")


def test_an_echo_with_our_app_id_is_ours():
    messenger = Messenger({}, Settings(messenger_app_id=555))
    echoes = delivery(echo("11", app_id=555), echo("12", app_id="555"), echo("13", app_id=556))
    assert [(one.kind, one.chat) for one in messenger.events(echoes)] == [("echo", "13")]


def set_up(graph, **settings):
    intents = tuple(
        Intent(f"t{n}", language, (f"{language} {n} " + "long " * 30,), ("Yes",))
        for language in ("en", "am")
        for n in range(30)
    )
    chosen = Settings(**settings)
    page = Messenger(graph.environment, chosen).graph
    return list(set_up_page(page, Content(Path(), intents), chosen))


def test_the_menu_follows_its_setting_in_each_language(graph):
    set_up(graph, menu=[f"t{n}" for n in range(29, 0, -1)], handoff_contact="Call us")
    menus = {one["locale"]: one["call_to_actions"] for one in graph.profile["persistent_menu"]}
    assert {locale: items[0]["title"][:5] for locale, items in menus.items()} == {
        "default": "am 29",
        "en_GB": "en 29",
        "en_US": "en 29",
    }
    assert menus["default"][-1]["payload"] == "person"


def test_a_token_that_may_not_read_the_pages_name_is_enough(graph):
    graph.may_read_page = False
    set_up(graph)
    assert "messages" in graph.subscribed and "get_started" in graph.profile


def test_an_unknown_menu_tag_changes_nothing(graph):
    with pytest.raises(FaqbotError, match='Did you mean "t1"'):
        set_up(graph, menu=["T1"])
    assert graph.profile == {}


def test_a_field_that_facebook_drops_in_silence_is_reported(graph):
    graph.silently_drops = {"ice_breakers"}
    with pytest.raises(FaqbotError, match="did not keep ice_breakers"):
        set_up(graph)
