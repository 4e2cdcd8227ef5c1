"""Telegram, from the webhook of the real server to the fake Bot API."""

from faqbot.content.texts import BUILT_IN
from tests.fakes.telegram import SECRET, press, telegram_error, update
from tests.server.bots import FINES, HOURS, RULES
from tests.server.running import wait_until

TEXTS = BUILT_IN["en"]
OPEN, FEE = "When are you open?", "How much is the late fee?"


def talk(site, user, *updates):
    site.server.update(*(update(user, one) if isinstance(one, str) else one for one in updates))
    site.settle()
    return site.telegram.texts(user)


def test_a_missing_or_wrong_secret_is_refused(live, user):
    for headers in ({}, {"X-Telegram-Bot-Api-Secret-Token": SECRET + "x"}):
        response = live.server.post("/telegram", json=update(user, OPEN), headers=headers)
        assert response.status_code == 403
    assert talk(live, user, FEE) == [FINES]


def test_a_repeated_update_is_answered_once_and_a_lower_number_is_still_new(live, user):
    earlier, asked = update(user, FEE), update(user, OPEN)
    assert talk(live, user, asked, asked) == [HOURS]
    assert talk(live, user, earlier) == [HOURS, FINES]


def test_start_stickers_and_captions(live):
    user = str(2**51 + 7)
    sticker, photo = update(user, sticker={}), update(user, photo=[], caption=OPEN)
    replies = talk(live, user, "/start@library_bot flyer", sticker, photo)
    assert replies == [TEXTS["welcome"], TEXTS["text_only"], HOURS]


def test_edits_groups_and_other_updates_get_200_and_no_reply(live, user):
    others = [update(user, OPEN, kind) for kind in ("edited_message", "my_chat_member", "new_kind")]
    others.append(update(user, pinned_message={"message_id": 1}))
    assert talk(live, user, *others, update(user, OPEN, chat_type="group"), [], FEE) == [FINES]


def test_a_long_reply_is_split_in_order_with_its_buttons_last(live, user):
    parts = talk(live, user, "What are the rules?")
    assert " ".join(parts) == RULES
    assert ["reply_markup" in sent for sent in live.telegram.sent[user]] == [False, True]


def test_every_press_is_acknowledged_once_even_a_late_or_unknown_one(live, user):
    talk(live, user, "What are the rules?")
    [[button]] = live.telegram.sent[user][-1]["reply_markup"]["inline_keyboard"]
    assert talk(live, user, press(user, button["callback_data"], "old"))[-1] == FINES
    assert len(talk(live, user, press(user, "no such button"))) == 4
    assert live.telegram.answered_presses[-2:] == [f"old{user}", f"fresh{user}"]
    assert live.unanswered(f"telegram:{user}") == []


def test_429_is_obeyed_for_as_long_as_it_says(live, user):
    live.telegram.faults[user] = [telegram_error(429, retry_after=1)]
    assert talk(live, user, OPEN, FEE) == [HOURS, FINES]
    first, second, _ = live.telegram.attempts[user]
    assert second - first > 0.95


def test_a_user_who_blocked_the_bot_is_recorded_and_not_tried_again(live, user):
    live.telegram.faults[user] = [telegram_error(403, "Forbidden: bot was blocked by the user")]
    assert talk(live, user, OPEN) == []
    assert live.unanswered(f"telegram:{user}") == ["blocked"]


def test_polling_needs_only_the_token_and_leaves_a_webhook_alone(site, user):
    assert site.run("telegram", "setup", "https://bot.example/")[0] == 0
    assert site.telegram.webhook == {
        "url": "https://bot.example/telegram",
        "secret_token": SECRET,
        "allowed_updates": ["message", "callback_query"],
    }
    server = site.start("serve", "--poll", TELEGRAM_SECRET="", WEB_CONCURRENCY="2")
    wait_until(lambda: "has a webhook" in server.log)
    assert "Telegram is on, by polling." in server.log
    site.telegram.updates += [update(user, OPEN), update(user, FEE)]
    site.telegram.webhook = None
    wait_until(lambda: not site.telegram.updates)
    site.settle()
    assert site.telegram.texts(user) == [HOURS, FINES]
    unsigned = {"X-Telegram-Bot-Api-Secret-Token": ""}
    assert server.post("/telegram", json=update(user, OPEN), headers=unsigned).status_code == 403
