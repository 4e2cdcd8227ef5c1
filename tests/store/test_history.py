import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.conversation import Message, Reply, State
from faqbot.privacy import NUMBER, mask
from faqbot.store import tables
from faqbot.store.history import DAY, Exchange

OFFERED = State(offered=("intent:a", "intent:b"))


def say(store, user, message, kind, tag=None, state=OFFERED, language="en", **changes):
    message = Message(message) if isinstance(message, str) else message
    exchange = Exchange.of(user, message, state, Reply(kind, "Reply", tag, language=language))
    store.history.record([replace(exchange, **changes)])
    return exchange.id


def listed(store):
    return [(one.text, one.reason, one.tag) for one in reversed(store.history.to_review())]


def test_the_questions_to_review_and_why(store):
    say(store, "a", "never taught", "fallback")
    say(store, "a", Message(), "fallback")
    say(store, "a", "tapped", "clarify")
    say(store, "b", "numbered", "clarify")
    say(store, "a", Message("Title", "intent:b"), "intent", "b")
    say(store, "b", "١", "intent", "a")
    say(store, "c", "moved on", "clarify")
    answered = say(store, "c", "other question", "intent", "a")
    say(store, "c", "left", "clarify")
    say(store, "d", "picked in vain", "clarify")
    store.history.give_feedback("d", say(store, "d", "2", "intent", "b"), False)
    store.history.give_feedback("d", say(store, "d", "wrong", "intent", "a"), False)
    store.history.give_feedback("d", answered, False)  # not theirs
    assert listed(store) == [
        ("never taught", "fallback", None),
        ("tapped", "picked", "b"),
        ("numbered", "picked", "a"),
        ("moved on", "unanswered", None),
        ("left", "unanswered", None),
        ("picked in vain", "unhelpful", "b"),
        ("wrong", "unhelpful", "a"),
    ]


def test_feedback_may_come_first_and_be_taken_back(store):
    store.history.give_feedback("a", "1", False)
    say(store, "a", "question", "intent", "hours", id="1")
    assert listed(store) == [("question", "unhelpful", "hours")]
    store.history.give_feedback("a", "1", True)
    assert listed(store) == []


def test_reviewing_can_be_undone(store):
    first, _ = say(store, "a", "one", "fallback"), say(store, "a", "two", "fallback")
    store.history.mark_reviewed([*map(str, range(40_000)), first])
    assert listed(store) == [("two", "fallback", None)]
    store.history.mark_reviewed([first], reviewed=False)
    assert len(listed(store)) == 2


def test_the_overview(store):
    noon = (time.time() // DAY - 1) * DAY + DAY / 2
    say(store, "a", "x", "intent", "old", time=noon - 40 * DAY)
    say(store, "a", "x", "intent", "fees", time=noon - DAY)
    say(store, "a", "x", "fallback", language="am", time=noon)
    say(store, "a", Message(payload="start"), "intent", time=noon)
    for _ in range(2):
        say(store, "a", "x", "intent", "hours", time=noon)
    overview = store.history.overview()
    assert list(overview.days.values()) == [{"intent": 1}, {"intent": 2, "fallback": 1}]
    assert list(overview.days)[-1] == f"{datetime.fromtimestamp(noon, UTC):%Y-%m-%d}"
    assert list(overview.intents.items()) == [("hours", 2), ("fees", 1)]
    assert overview.languages == {"en": 3, "am": 1}


def test_what_an_earlier_release_wrote_stays_whole_and_is_shown_masked(store):
    written = "mary[number]@post.example, (212) 555-0100, card [number] exp 12/27 cvv 123"
    say(store, "a", "", "fallback", text=written)
    shown = "[email], [number], card [number] exp [number] cvv [number]"
    assert listed(store) == [(shown, "fallback", None)]
    with store.history._database.read() as connection:
        assert connection.execute(tables.history.select()).one().text == written


def test_any_text_can_be_kept(store):
    say(store, "a", "nul \0 half \ud800 4111111111111111", "fallback", confidence=float("nan"))
    assert listed(store) == [(f"nul   half ? {NUMBER}", "fallback", None)]


@pytest.mark.parametrize(
    "number",
    [
        "4111 1111 1111 1111",
        "4111-1111-1111-1111",
        "4111 - 1111 - 1111 - 1111",
        "4111\u00a01111\u200f 1111\n1111",
        "٤١١١ ١١١١ ١١١١ ١١١١",
        "۴۱۱۱۱۱۱۱۱۱۱۱۱۱۱۱",
        "４１１１１１１１",
        "፬፩፩፩፩፩፩፩፩፩",
        "0911234567",
        "IT60X0542811101000000123456",
        "IT60 X054 2811 1010 0000 0123 456",
        "gb29 nwbk 6016 1331 9268 19",
        "MT84 MALT 0110 0001 2345 MTLC AST0 01S",
    ],
)
def test_long_numbers_are_masked(number):
    assert mask(f"it is {number}, thanks") == f"it is {NUMBER}, thanks"


@pytest.mark.parametrize(
    "text", ["on 2027-01-15", "year 2026/2027", "cs50 exam date", "12,500.00 birr", "room 101"]
)
def test_ordinary_numbers_are_kept(text):
    assert mask(text) == text


@given(st.text(), st.text(st.characters(categories=["Nd"]), min_size=7), st.text())
def test_no_long_run_of_digits_survives(before, digits, after):
    assert digits not in mask(before + digits + after)
