"""The Python names that the release's docs show, called as they show them."""

import random

import pytest

from tests.release.conftest import FIXTURES

TEXTS = (
    "welcome fallback did_you_mean no_response text_only too_long source page offer_person "
    "person_button handoff error slow_down"
)

# Each test imports for itself, so that a lost name fails that test alone.


@pytest.fixture
def bot(served):
    from faqbot import Bot

    return Bot.load(str(served), caution=0.6)


def test_reply(bot):
    reply = bot.reply("How do I get a card?", user="42")
    assert (reply.kind, reply.tag, reply.text) == ("intent", "card", "Do you live in town?")
    assert (reply.answer, reply.source, reply.language, reply.handoff) == (None, None, "en", False)
    assert (reply.ranked[0].tag, reply.ranked[0].confidence) == ("card", reply.confidence)
    [link], option = reply.links, reply.options[0]
    assert (link.title, link.url) == ("Apply online", "https://library.example/join")
    assert bot.reply("yes", user="43").tag != "card_yes"
    assert bot.reply("yes", user="42").tag == "card_yes"
    assert (option.title, bot.reply(payload=option.payload, user="42").tag) == ("Hours", "hours")


def test_respond(bot):
    from faqbot.conversation import Message, State

    _, state = bot.respond(Message("How do I get a card?"), State())
    state = State.from_json(state.to_json())
    turns = bot.respond_all([(Message("yes"), state), (Message("When are you open?"), State())])
    assert [reply.tag for reply, _ in turns] == ["card_yes", "hours"]


def test_a_state_that_a_program_kept_as_json(bot):
    from faqbot.conversation import Message, State

    kept = {
        "context": "card",
        "context_expires": 1e12,
        "language": "en",
        "offered": [],
        "misses": 0,
    }
    reply, _ = bot.respond(Message("yes"), State.from_json(kept))
    assert reply.tag == "card_yes"


def test_the_error(tmp_path):
    import faqbot

    with pytest.raises(faqbot.FaqbotError):
        faqbot.Bot.load(tmp_path / "no-such-bot")


def test_check(bot):
    from faqbot.evaluate.checks import check

    [conflict] = [finding for finding in check(bot) if finding.kind == "conflict"]
    assert (conflict.tag, conflict.file.name, conflict.line) == ("renew_film", "en.json", 21)
    assert "renew" in conflict.message


def test_the_bots_own_texts_keep_their_names(make_bot):
    from faqbot import Bot
    from faqbot.evaluate.checks import check

    texts = ", ".join(f'"{name}": "My {name}, says the bot."' for name in TEXTS.split())
    folder = make_bot(files={"intents/texts.json": f'{{"language": "en", "texts": {{{texts}}}}}'})
    bot = Bot.load(folder, backend="svm")
    assert bot.reply(payload="start").text == "My welcome, says the bot."
    assert "unknown-key" not in [finding.kind for finding in check(bot)]


def test_the_encoder(tmp_path):
    from faqbot.encoder import load_encoder

    encoder = load_encoder(str(FIXTURES / "encoder"), tmp_path)
    vectors = encoder.pooled(["When do you open?"], layers=[1, 2])
    assert (vectors.shape, vectors.dtype) == ((1, 2, 32), "float32")


def test_language_packs():
    from faqbot.text import detect_language, pack_for

    pack = pack_for("am")
    tokens = pack.tokens("የተማሪዎች ሥራ፡መቼ ነው?")
    assert tokens == ["የተማሪዎች", "ስራ", "መቼ", "ነው"]
    assert pack.terms(tokens) == ["ተማር", "ስር", "መቼ"]
    assert detect_language("dove pago?") == "it"
    assert detect_language("dove pago?", among=("en",)) is None
    assert detect_language("ok") is None


@pytest.mark.parametrize("kind", ["misspelling", "edit", "keyboard"])
def test_typing_noise(kind):
    from faqbot.text.noise import add_noise

    noised = add_noise("I receive 25 letters", kind, "en", random.Random(0))
    assert noised != "I receive 25 letters"
    assert "25" in noised


def test_the_latin_key():
    from faqbot.text.latin import latin_key

    assert [latin_key(word) for word in ("ሰላም", "سلام", "selam")] == ["slm"] * 3
