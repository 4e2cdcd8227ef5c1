"""How replies are worded."""

from faqbot.content import load_content
from faqbot.conversation import State
from faqbot.dialogue.replies import Replies
from faqbot.settings import Settings
from tests.content.helper import HOURS, intent, write


def replies_of(folder, intents):
    content = load_content(write(folder, "bot.json", intents))
    return Replies(content, Settings()), content.intents


def test_did_you_mean_shows_what_tells_the_intents_apart(tmp_path):
    twins = [intent("a", "price", "Cost of a bike"), intent("b", "Price?", "Cost of a tent")]
    replies, intents = replies_of(tmp_path, twins)
    options = replies.clarification(intents, "en").options
    assert [option.title for option in options] == ["Cost of a bike", "Cost of a tent"]


def test_intents_with_nothing_else_to_show_are_told_apart_by_tag(tmp_path):
    replies, intents = replies_of(tmp_path, [intent("bike", "price"), intent("tent", "price")])
    assert replies.clarification(intents, "en").text.endswith("1. price (bike)\n2. price (tent)")


def test_two_answers_show_a_shared_button_once(tmp_path):
    buttons = ["https://shop.example/", "hours"]
    both = [intent(tag, tag, buttons=buttons) for tag in ("bike", "tent")]
    replies, intents = replies_of(tmp_path, [*both, HOURS])
    reply = replies.answer(intents[:2])
    assert [link.url for link in reply.links] == ["https://shop.example/"]
    assert [option.title for option in reply.options] == ["When are you open?"]


def test_a_fallback_from_another_language_keeps_the_askers(tmp_path):
    sorry = intent("fallback", language="ar", responses=["لم أفهم"])
    replies, _ = replies_of(tmp_path, [HOURS | {"language": "en"}, sorry])
    reply = replies.fallback(State(language="en"))
    assert (reply.text, reply.language) == ("لم أفهم", "en")
