"""Messenger, from the webhook of the real server to the fake Graph API."""

import threading
import time

import pytest

from faqbot.content.texts import BUILT_IN
from faqbot.server.webhooks import BODY_LIMIT
from faqbot.store import tables
from tests.fakes.graph import (
    INBOX_APP,
    VERIFY_TOKEN,
    delivery,
    echo,
    event,
    graph_error,
    message,
    postback,
    signed,
)
from tests.fakes.service import Refusal
from tests.server.bots import CONTACT, FINES, HOURS, RULES
from tests.server.running import PATIENCE, new_user, wait_until

TEXTS = BUILT_IN["en"]
OPEN, FEE = "When are you open?", "How much is the late fee?"


def talk(site, user, *events):
    """Delivers the events one by one, and returns every text that the user has been sent."""
    for one in events:
        site.server.deliver(message(user, one) if isinstance(one, str) else one)
        site.settle()
    return site.graph.texts(user)


def test_verification_returns_the_challenge_only_for_the_token(live):
    query = {"hub.mode": "subscribe", "hub.verify_token": VERIFY_TOKEN, "hub.challenge": "<b>WORD"}
    response = live.server.get("/webhook", params=query)
    assert (response.status_code, response.text) == (200, "<b>WORD")
    assert response.headers["Content-Type"].startswith("text/plain")
    for wrong in ({"hub.verify_token": "é"}, {"hub.verify_token": None}, {"hub.mode": "other"}):
        assert live.server.get("/webhook", params=query | wrong).status_code == 403


def test_a_missing_or_wrong_signature_is_refused(live, user):
    body, headers = signed(delivery(message(user, OPEN)))
    assert live.server.post("/webhook", body).status_code == 403
    assert live.server.post("/webhook", body + b" ", headers=headers).status_code == 403
    assert (
        live.server.post("/webhook", body, headers={"X-Hub-Signature-256": "é"}).status_code == 403
    )
    assert talk(live, user, FEE) == [FINES]


def test_the_signature_covers_the_bytes_as_they_came(live, user):
    assert talk(live, user, "Is the café open 24/7? ☕") == ["The café closes at 17."]


def test_a_redelivered_message_is_answered_once(live, user):
    asked = message(user, OPEN)
    live.server.deliver(asked, asked)
    assert talk(live, user, asked, asked) == [HOURS]


def test_a_slow_send_holds_up_neither_the_200_nor_another_user(live, user):
    gate, other = threading.Event(), new_user()
    live.graph.faults[user] = [lambda: gate.wait(PATIENCE)]
    try:
        live.server.deliver(message(user, OPEN))
        wait_until(lambda: live.graph.attempts[user])
        live.server.deliver(message(user, FEE), message(other, FEE))
        wait_until(lambda: live.graph.sent[other])
        assert live.graph.texts(user) == []
    finally:
        gate.set()
    live.settle()
    assert live.graph.texts(user) == [HOURS, FINES]


def test_its_own_echo_is_not_answered_and_does_not_silence_it(live, user):
    assert talk(live, user, echo(user, app_id=555, metadata="faqbot"), OPEN) == [HOURS]


@pytest.mark.parametrize("kind", ["sticker", "image", "hologram"])
def test_a_sticker_or_file_gets_a_short_reply(live, user, kind):
    sticker = message(user, attachments=[{"type": kind, "payload": {"sticker_id": 42}}])
    assert talk(live, user, sticker) == [TEXTS["text_only"]]


def test_every_event_of_a_batch_is_handled_in_the_order_of_its_timestamp(live, user):
    other, now = new_user(), time.time()
    batch = delivery(message(user, FEE, now), {"message": "odd"}, message(other, OPEN))
    batch["entry"][0]["messaging"] += [None, message(user, OPEN, now - 1)]
    assert live.server.webhook(batch) == 200
    live.settle()
    assert (live.graph.texts(user), live.graph.texts(other)) == ([HOURS, FINES], [HOURS])


def test_a_batch_of_a_thousand_events_is_taken(live):
    users = [new_user() for _ in range(250)]
    reads = [event(user, read={"watermark": 1}) for user in users * 3]
    live.server.deliver(*reads, *(message(user, OPEN) for user in users))
    live.settle()
    assert [live.graph.texts(user) for user in users] == [[HOURS]] * 250


def test_unknown_shapes_get_200_and_no_reply(live, user):
    for odd in (
        {"object": "page", "entry": [{"changes": [{"field": "messages"}]}]},
        {"object": "page", "entry": [{"messaging": [{"message": "TEST_MESSAGE"}]}]},
        delivery(message(user, OPEN)) | {"object": "instagram"},
        delivery(message(user, OPEN) | {"sender": {"user_ref": "x"}}),
        delivery(message(user, is_deleted=True)),
        delivery(event(user, read={"watermark": 1}), event(user, delivery={"mids": ["m"]})),
        delivery(event(user, reaction={"mid": "m", "action": "react"})),
        delivery(event(user, message_edit={"mid": "m", "text": OPEN, "num_edit": "1"})),
        delivery(event(user, referral={"ref": "flyer"})),
        b"not JSON \xff",
        b"[" * 100_000,
    ):
        assert live.server.webhook(odd) == 200
    assert talk(live, user, FEE) == [FINES]


def test_an_oversized_body_is_refused(live):
    assert live.server.webhook(b" " * BODY_LIMIT) == 200
    assert live.server.webhook(b" " * (BODY_LIMIT + 1)) == 413


def test_each_user_has_a_context_whichever_process_answers(live, user):
    other = new_user()
    talk(live, user, "How do I get a card?")
    talk(live, other, "Can I book a room?")
    assert talk(live, user, "yes")[-1] == "Then the card is free."
    assert talk(live, other, "yes")[-1] == "Then take room 4."


def test_did_you_mean_takes_a_tap_or_a_number(live, user):
    talk(live, user, "renew")
    first, second = live.graph.sent[user][0]["quick_replies"]
    assert first["title"] != second["title"]
    tapped = talk(live, user, message(user, OPEN, quick_reply={"payload": second["payload"]}))[-1]
    assert tapped in {"Books renew online.", "Films do not renew."}
    assert talk(live, user, "renew", "2")[-1] == tapped


def test_get_started_says_that_this_is_a_bot(live, user):
    start = postback(user, "start")
    assert talk(live, user, start, start) == [TEXTS["welcome"]]
    assert "bot" in TEXTS["welcome"]


def test_a_long_reply_is_split_between_sentences_with_its_buttons_last(live, user):
    parts = talk(live, user, "What are the rules?")
    assert len(parts) == 3 and " ".join(parts) == RULES
    assert all(part.endswith(".") for part in parts)
    assert ["quick_replies" in sent for sent in live.graph.sent[user]] == [False, False, True]


def test_a_retry_repeats_no_part_that_was_sent(live, user):
    live.graph.faults[user] = [None, graph_error(2, status=500), Refusal(502, "<html>")]
    live.server.deliver(message(user, "What are the rules?"))
    live.server.deliver(message(user, OPEN))
    live.settle()
    assert " ".join(live.graph.texts(user)) == f"{RULES} {HOURS}"


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (graph_error(551, 1545041), "blocked"),
        (graph_error(10, 2018278), "expired"),
        (graph_error(10, 2018300), "taken_over"),
        (graph_error(100), "refused"),
    ],
)
def test_a_permanent_error_is_recorded_and_blocks_nothing(live, user, error, reason):
    live.graph.faults[user] = [error]
    assert talk(live, user, OPEN, FEE) == [FINES]
    assert live.unanswered(f"messenger:{user}") == [reason]


def test_a_message_older_than_the_window_is_shown_to_the_operator_and_not_answered(live, user):
    assert talk(live, user, message(user, OPEN, time.time() - 25 * 3600)) == []
    assert live.graph.attempts[user] == []
    status, output = live.run("status")
    assert status == 0 and f"messenger:{user}  expired" in output


def test_retries_end_when_the_window_closes(live, user):
    live.graph.faults[user] = [graph_error(2)] * 1000
    assert talk(live, user, message(user, OPEN, time.time() - 24 * 3600 + 1)) == []
    assert live.unanswered(f"messenger:{user}") == ["expired"]


def test_throttling_pauses_the_whole_page(live, user):
    live.graph.faults[user] = [graph_error(613)]
    assert talk(live, user, OPEN) == [HOURS]
    with live.store.database.read() as connection:
        assert connection.scalars(tables.channel_pauses.select()).all() == ["messenger"]
    first, second = live.graph.attempts[user]
    assert second - first > 0.25


def test_a_flood_is_cut_off_with_one_warning_and_a_backlog_is_not(live, user):
    patient, now = new_user(), time.time()
    live.server.deliver(*(message(user, OPEN, now) for _ in range(70)))
    live.server.deliver(*(message(patient, OPEN, now - 5 * n) for n in range(70)))
    live.settle()
    assert live.graph.texts(user) == [HOURS] * 60 + [TEXTS["slow_down"]]
    assert live.unanswered(f"messenger:{user}") == ["flooding"] * 10
    assert live.graph.texts(patient) == [HOURS] * 70


@pytest.mark.parametrize("sender", [{"app_id": INBOX_APP}, {}])
def test_staff_silence_the_bot_until_resume(live, user, sender):
    asked = message(user, OPEN, time.time() - 60)
    assert talk(live, user, asked, echo(user, time.time() - 30, **sender), FEE) == [HOURS]
    assert live.unanswered(f"messenger:{user}") == ["taken_over"]
    assert live.run("resume", user) == (0, f"The bot answers {user} again.\n")
    assert talk(live, user, FEE) == [HOURS, FINES]


def test_the_silence_ends_by_itself(live, user):
    assert talk(live, user, echo(user, time.time() - 61 * 60), OPEN) == [HOURS]


@pytest.mark.parametrize("order", [1, -1])
def test_an_instant_automatic_reply_does_not_silence_it(live, user, order):
    now = time.time() - 10
    events = [message(user, OPEN, now), echo(user, now + 1, app_id=INBOX_APP)]
    assert talk(live, user, *events[::order], FEE) == [HOURS, FINES]


def test_a_quick_reply_by_staff_who_have_taken_over_keeps_the_silence(live, user):
    now = time.time() - 60
    events = [echo(user, now), message(user, OPEN, now + 20), echo(user, now + 21)]
    assert talk(live, user, *events, FEE) == []


def test_a_thread_that_another_app_owns_is_left_alone(live, user):
    assert live.server.webhook(delivery(message(user, OPEN), field="standby")) == 200
    assert talk(live, user) == []
    live.settle()
    assert live.unanswered(f"messenger:{user}") == ["taken_over"]


def test_a_call_for_a_person_reaches_the_staff_and_their_outage_delays_no_reply(live, user):
    live.staff.outage = Refusal(503, "")
    live.server.deliver(message(user, "I want to complain"))
    live.server.deliver(message(user, OPEN))
    wait_until(lambda: len(live.graph.sent[user]) == 2)
    assert CONTACT in live.graph.texts(user)[0]
    live.staff.outage = None
    live.settle()
    notices = [one for one in live.staff.sent[""] if one["user"] == f"messenger:{user}"]
    assert [one["message"] for one in notices] == ["I want to complain"]


def test_setup_prepares_the_page_and_an_ice_breaker_brings_the_welcome(live, user):
    status, output = live.run("messenger", "setup")
    assert status == 0 and "Town Library" in output and "bot_notice" in output
    assert set(live.graph.subscribed) == {"messages", "messaging_postbacks", "message_echoes"}
    assert set(live.graph.profile) == {"get_started", "ice_breakers", "persistent_menu"}
    question = live.graph.profile["ice_breakers"][0]["call_to_actions"][0]
    item = live.graph.profile["persistent_menu"][0]["call_to_actions"][0]
    assert question["question"] == item["title"] == "Opening hours"
    taps = [postback(user, one["payload"]) for one in (question, item)]
    assert talk(live, user, *taps) == [f"{TEXTS['welcome']}\n\n{HOURS}", HOURS]


def test_history_is_masked_and_forget_deletes_it(live, user):
    talk(live, user, "My card is 4111 1111 1111 1111 \0 \ud83d")
    name = f"messenger:{user}"
    assert [row.text for row in live.rows(tables.history, name)] == ["My card is [number]   ?"]
    assert live.rows(tables.inbox, name) == live.rows(tables.outbox, name) == []
    status, output = live.run("forget", user)
    assert status == 0 and output.startswith("Deleted")
    assert live.rows(tables.history, name) == live.rows(tables.conversations, name) == []
