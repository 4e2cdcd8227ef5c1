"""The answering policy, through `Bot`, on the default backend."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot import Bot
from faqbot.conversation import Message, State
from tests.conftest import LIBRARY, ROOT


def intent(tag, *patterns, **more):
    return {"tag": tag, "patterns": list(patterns), "responses": [tag]} | more


FOLLOW_UPS = [
    *LIBRARY,
    intent("rooms", "Can I book a study room?", "I need a quiet room", context_set="rooms"),
    intent("events", "What events are coming up?", "Any author talks?", context_set="events"),
    intent("book_room", "yes", "sure", context_filter="rooms", context_set="booked"),
    intent("mail_events", "yes", "yes please", "go ahead", context_filter="events"),
    intent("room_price", "How much is it?", "What does it cost?", context_filter="rooms"),
    intent("price", "How much is it?", "What does it cost?"),
    intent("reset", "start over", context_set=""),
]


@pytest.fixture(scope="module")
def university():
    return Bot.load(ROOT)


def test_each_user_has_a_context_of_their_own(make_bot):
    bot = Bot.load(make_bot(FOLLOW_UPS))
    bot.reply("Can I book a study room?", user="a")
    bot.reply("Any author talks?", user="b")
    assert bot.reply("yes", user="b").tag == "mail_events"
    assert bot.reply("yes", user="a").tag == "book_room"
    assert bot.reply("yes", user="a").kind == "fallback"  # it needed one context and set another


@pytest.mark.parametrize("text", ["yes", "yes please", "sure"])
def test_a_follow_up_without_its_context_gets_the_fallback(make_bot, text):
    assert Bot.load(make_bot(FOLLOW_UPS)).reply(text).kind == "fallback"


def test_the_wording_of_one_follow_up_does_not_count_against_another(make_bot):
    bot = Bot.load(make_bot(FOLLOW_UPS))
    bot.reply("Can I book a study room?")
    assert bot.reply("yes please").tag == "book_room"


@pytest.mark.parametrize("text", ["How much is it?", "and what does it cost then"])
def test_an_open_follow_up_wins_over_its_twin(make_bot, text):
    bot = Bot.load(make_bot(FOLLOW_UPS))
    assert bot.reply(text).tag == "price"
    bot.reply("Can I book a study room?")
    assert bot.reply(text).tag == "room_price"


def test_a_context_is_kept_until_it_is_cleared(make_bot):
    bot = Bot.load(make_bot(FOLLOW_UPS))
    for text in ("Any author talks?", "When are you open?", "qqq zzz"):
        bot.reply(text)
    assert bot.reply("yes").tag == "mail_events"
    bot.reply("start over")
    assert bot.reply("yes").kind == "fallback"


def test_a_context_survives_a_restart_and_expires(make_bot, monkeypatch):
    folder = make_bot(FOLLOW_UPS)
    _, state = Bot.load(folder).respond(Message("Any author talks?"), State())
    bot, state = Bot.load(folder), State.from_json(json.loads(json.dumps(state.to_json())))
    assert bot.respond(Message("yes"), state)[0].tag == "mail_events"
    later = time.time() + 21 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert bot.respond(Message("yes"), state)[0].kind == "fallback"


@pytest.mark.parametrize("pick", ["2", " 2. ", "٢", "፪"])
def test_a_shared_pattern_asks_back_and_takes_a_number(make_bot, pick):
    twins = [
        intent("lost_card", "I lost it", "My card is gone", title="Replace a lost library card"),
        intent("lost_book", "i lost it!", "I lost a book", "I lost a book I borrowed"),
    ]
    bot = Bot.load(make_bot([*LIBRARY, *twins]))
    reply = bot.reply("I lost it")
    assert (reply.kind, reply.tag) == ("clarify", None)
    assert reply.text == "Did you mean…?\n1. Replace a lost library card\n2. I lost a book"
    assert bot.reply(pick).tag == "lost_book"
    assert bot.reply(pick).kind == "fallback"
    assert bot.reply(payload=reply.options[0].payload, user="other").tag == "lost_card"


def test_buttons_lead_to_links_and_intents(make_bot):
    buttons = [
        {"title": "Map", "url": "https://library.example/map"},
        {"title": "H", "tag": "hours"},
    ]
    bot = Bot.load(make_bot([*LIBRARY, intent("where", "Where are you?", buttons=buttons)]))
    reply = bot.reply("Where are you?")
    assert [link.url for link in reply.links] == ["https://library.example/map"]
    assert bot.reply(payload=reply.options[0].payload).tag == "hours"
    assert bot.reply(payload="intent:en:gone").kind == "fallback"


def test_a_response_is_picked_at_random(make_bot):
    bot = Bot.load(make_bot([intent("hi", "hello") | {"responses": ["a", "b"]}]))
    assert {bot.reply("hello").text for _ in range(60)} == {"a", "b"}


def test_what_cannot_be_read_gets_its_own_text(make_bot):
    bot = Bot.load(make_bot())
    assert bot.reply(None).text.startswith("I can only read text")
    assert bot.reply("word " * 2000).text.startswith("That message is too long")
    assert bot.reply("  ").kind == "fallback"


def test_the_authors_fallback_replaces_the_built_in_one(make_bot):
    bot = Bot.load(make_bot([*LIBRARY, {"tag": "noanswer", "responses": ["Ask at the desk."]}]))
    assert bot.reply("who won the cup final").text == "Ask at the desk."


def test_a_fallback_bound_to_a_context_speaks_only_there(make_bot):
    again = {"tag": "again", "responses": ["Yes or no?"], "fallback": True}
    bot = Bot.load(make_bot([*FOLLOW_UPS, again | {"context_filter": "rooms"}]))
    assert bot.reply("qqq zzz").text.startswith("Sorry")
    bot.reply("I need a quiet room")
    assert bot.reply("qqq zzz").text == "Yes or no?"


def test_the_fallback_can_set_a_context(make_bot):
    offer = {"tag": "fallback", "responses": ["Shall we call you?"], "context_set": "offer"}
    bot = Bot.load(make_bot([*LIBRARY, offer, intent("call", "yes", context_filter="offer")]))
    assert [bot.reply(text).tag for text in ("qqq zzz", "yes")] == [None, "call"]


def test_a_language_that_the_bot_lacks_gets_english(university):
    assert university.reply("Где библиотека?", user="ru").language == "en"


def test_the_built_in_fallback_is_in_the_askers_language(make_bot):
    assert Bot.load(make_bot()).reply("chi ha vinto la partita?").text.startswith("Mi dispiace")


def test_two_fallbacks_in_a_row_offer_a_person_only_once_that_is_set_up(make_bot):
    folder = make_bot()
    assert not [Bot.load(folder).reply("qqq zzz") for _ in range(2)][1].options
    bot = Bot.load(folder, handoff_contact="Call the desk.")
    first, second = bot.reply("qqq zzz"), bot.reply("zzz qqq")
    assert not first.options
    handed = bot.reply(payload=second.options[0].payload)
    assert handed.handoff and handed.text.endswith("Call the desk.")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("what time does the library close today?", "en"),
        ("a che ora chiude la biblioteca stasera?", "it"),
        ("متى تغلق المكتبة اليوم؟", "ar"),
        ("ቤተ መጻሕፍቱ ዛሬ ስንት ሰዓት ይዘጋል?", "am"),
    ],
)
def test_one_tag_answers_each_asker_in_their_language(university, text, language):
    reply = university.reply(text, user=language)
    written = [i for i in university.content.intents if reply.text in i.responses]
    assert [(i.language, "library" in i.tag) for i in written] == [(language, True)]


def test_every_pattern_of_the_example_bot_gives_its_intent(university):
    for written in university.content.intents:
        context = next(iter(written.context_filter), "")
        state = State(context, time.time() + 600)
        for pattern in written.patterns:
            reply, _ = university.respond(Message(pattern), state)
            assert reply.tag == (None if written.fallback else written.tag), pattern


@given(st.text(st.characters(), max_size=80), st.none() | st.text(max_size=20))
def test_any_message_gets_a_well_formed_reply(university, text, payload):
    reply, _ = university.respond(Message(text, payload), State())
    confidences = [ranked.confidence for ranked in reply.ranked]
    assert reply.text.strip()
    assert 0 <= reply.confidence <= 1
    assert confidences == sorted(confidences, reverse=True)


def test_a_batch_is_answered_as_its_messages_are_alone(university):
    texts = ["how do i pay tuition", "orari della mensa", "asdf", "hi, is there wifi?"]
    messages = [(Message(text), State()) for text in texts]
    for (together, _), message in zip(university.respond_all(messages), messages, strict=True):
        alone, _ = university.respond(*message)
        assert (together.kind, together.tag) == (alone.kind, alone.tag)
        assert together.confidence == pytest.approx(alone.confidence, abs=1e-3)


def test_a_message_is_measured_as_it_will_be_read(make_bot):
    bot = Bot.load(make_bot(), backend="nb")
    assert bot.reply("\ufdfa" * 300).text == bot.reply("x" * 5001).text
    assert bot.reply("When are you open? \ufdfa").tag == "hours"
