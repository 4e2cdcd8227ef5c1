"""Whatever the reply, the strict fakes accept it and none of it is lost."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.channels.messenger import Messenger
from faqbot.channels.render import shortened, split, units
from faqbot.channels.telegram import Telegram
from faqbot.conversation import Link, Option, Reply
from faqbot.settings import Settings
from tests.fakes.graph import FakeGraph
from tests.fakes.telegram import FakeTelegram

FAMILY = "👨‍👩‍👧"
pieces = st.sampled_from(["Hi. ", "ሰላም። ", "مرحبا؟ ", "😀" * 700, "x" * 1999, " ", "\n", FAMILY])
long_texts = st.lists(pieces | st.text(max_size=8), max_size=12).map("".join)
urls = st.sampled_from(["https://a.example/x", "mailto:a@b.example", "http://[", "http://intranet"])
replies = st.builds(
    Reply,
    kind=st.sampled_from(["intent", "clarify"]),
    text=long_texts,
    options=st.lists(st.builds(Option, long_texts, st.just("intent:en:1")), max_size=15).map(tuple),
    links=st.lists(st.builds(Link, st.text(max_size=30), urls), max_size=5).map(tuple),
    language=st.sampled_from(["", "en", "am", "ar"]),
)


@pytest.fixture(scope="module", params=[(FakeGraph, Messenger), (FakeTelegram, Telegram)])
def platform(request):
    with request.param[0]() as fake:
        yield fake, request.param[1](fake.environment, Settings())


@given(reply=replies)
def test_the_platform_accepts_every_reply(platform, reply):
    fake, channel = platform
    fake.sent.clear()
    for body in channel.render(reply):
        channel.send("11", body)
    assert fake.sent["11"] and fake.violations == []
    assert all(link.url in str(fake.sent["11"]) for link in reply.links)


@given(long_texts.filter(str.strip), st.integers(20, 2000))
def test_splitting_keeps_every_letter_within_the_limit(text, limit):
    parts = split(text, limit, "en")
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < units(part) <= limit for part in parts)


@pytest.mark.parametrize(
    ("text", "language", "parts"),
    [
        ("One two. Three four five six.", "en", ["One two.", "Three four five six."]),
        ("ሰላም ነው። እንዴት ነህ ዛሬ ጠዋት ላይ።", "am", ["ሰላም ነው።", "እንዴት ነህ ዛሬ ጠዋት ላይ።"]),
        ("one two three four five six", "en", ["one two three four", "five six"]),
        (FAMILY * 3, "en", [FAMILY * 2, FAMILY]),
    ],
)
def test_a_split_prefers_sentences_then_words_then_whole_letters(text, language, parts):
    assert split(text, 20, language) == parts


def test_a_title_is_shortened_only_when_it_must_be():
    assert shortened("x" * 20, 20) == "x" * 20
    assert shortened(FAMILY * 3, 20) == FAMILY * 2 + "…"


def test_links_are_buttons_under_the_text_on_messenger():
    reply = Reply("intent", "See the map.", links=(Link("Map", "https://a.example/map"),))
    [body] = Messenger({}, Settings()).render(reply)
    assert body["attachment"]["payload"] == {
        "template_type": "button",
        "text": "See the map.",
        "buttons": [{"type": "web_url", "url": "https://a.example/map", "title": "Map"}],
    }
