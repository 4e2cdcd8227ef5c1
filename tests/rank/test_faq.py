"""A FAQ of one question for each answer, whether it comes as a sheet or as a page."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot import Bot
from faqbot.conversation import Message, State
from faqbot.encoder import Encoder
from faqbot.evaluate.checks import check
from tests.conftest import LIBRARY
from tests.rank.museum import ANSWERS, as_page, as_sheet

FORMS = {"sheet": as_sheet, "page": as_page}


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module", params=FORMS)
def museum(request, tmp_path_factory):
    return Bot.load(written(tmp_path_factory.mktemp("museum"), FORMS[request.param]()))


def first_reply(bot, text):
    return bot.respond(Message(text), State())[0]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("what do tickets cost for students", "How much is a ticket?"),
        ("do you lend wheelchairs?", "Is the building accessible?"),
        ("gluten-free", "Where can I eat?"),
        ("which tram stops at the museum", "How do I get there?"),
        ("am i allowed to take photos", "Can I take photographs?"),
        ("aren't you open on sunday?", "When are you open?"),
        (
            "Hello everyone. My sister and I will be in town next week for a wedding. "
            "How can I book a guided tour? Many thanks for your patience!",
            "How do I book a guided tour?",
        ),
    ],
)
def test_it_answers_from_the_question_or_from_the_answer(museum, text, question):
    assert ANSWERS[question] in first_reply(museum, text).text


@pytest.mark.parametrize(
    "text",
    [
        "My annual pass hasn't arrived",
        "my annual pass never arrived",
        "How do I unlock my member account?",
        "What is in gallery 21?",
        "How do I book a flight?",
        "How do I lock my bicycle?",
    ],
)
def test_a_lookalike_is_not_answered(museum, text):
    assert first_reply(museum, text).kind in ("clarify", "fallback")


@pytest.mark.parametrize("text", ["who won the world cup", "set an alarm for six", "qqq zzz"])
def test_far_off_topic_text_gets_no_offer(museum, text):
    assert first_reply(museum, text).kind == "fallback"


@pytest.mark.parametrize("pick", ["tap", "number"])
def test_an_unsure_question_gets_an_offer_that_a_pick_answers(museum, pick):
    offer, state = museum.respond(Message("how do I book"), State())
    titles = [option.title for option in offer.options]
    assert offer.kind == "clarify"
    assert {"How do I book a guided tour?", "How do I book a room for a party?"} <= set(titles)
    message = Message("2") if pick == "number" else Message(payload=offer.options[1].payload)
    assert ANSWERS[titles[1]] in museum.respond(message, state)[0].text
    assert all(len(option.payload.encode()) <= 64 for option in offer.options)


def test_two_questions_get_two_answers(museum):
    text = first_reply(museum, "How much is a ticket? And can I take photographs?").text
    assert "14 euros" in text and "without a flash" in text


def test_a_bare_no_asks_for_no_entry(museum):
    assert first_reply(museum, "no").kind == "fallback"


def test_a_yes_takes_a_single_offer(museum):
    offer, state = museum.respond(Message("What is in gallery 21?"), State())
    assert [option.title for option in offer.options] == ["What is in gallery 12?"]
    assert "Dutch" in museum.respond(Message("Yes!"), state)[0].text


def test_the_explanation_gives_the_true_reason(museum):
    assert 'Only its answer has "wheelchairs"' in museum.explain("are there wheelchairs").reason
    assert "is about 12, and the question about 21" in museum.explain("what's in gallery 21").reason
    why = museum.explain("I hope you are all well. When are you open today? Thank you so much.")
    assert why.question == "When are you open today?"


@given(st.text(max_size=60), st.none() | st.text(max_size=20).map("quote:{}".format))
def test_any_message_gets_a_well_formed_reply(museum, text, payload):
    reply, _ = museum.respond(Message(text, payload), State())
    assert reply.text.strip()
    assert 0 <= reply.confidence <= 1
    assert len(reply.options) <= 3


def test_a_page_scores_as_its_sheet_does(tmp_path_factory):
    sheet, page = (Bot.load(written(tmp_path_factory.mktemp(n), FORMS[n]())) for n in FORMS)
    for text in ("can i take photographs inside", "is there a charge for a locker"):
        as_row, as_section = first_reply(sheet, text), first_reply(page, text)
        assert as_section.confidence == pytest.approx(as_row.confidence, abs=0.03)


def test_on_a_page_of_questions_a_statement_heads_an_entry_too(tmp_path):
    page = as_page()["documents/faq.md"] + "\n\n## Lost umbrella\n\nAsk the porter. He keeps it."
    bot = Bot.load(written(tmp_path, {"documents/faq.md": page}))
    assert bot.ranker.qa.index.size == 0
    assert bot.reply("I lost my umbrella").text.startswith("Ask the porter. He keeps it.")


def test_a_bare_no_stands_under_its_question(museum):
    reply = first_reply(museum, "are the lockers free?")
    assert reply.text.startswith("Is there a charge for the lockers?\nNo, they are free.")


@pytest.mark.parametrize("backend", ["svm", "nb"])
def test_answers_are_searched_without_a_download(tmp_path, backend):
    bot = Bot.load(written(tmp_path, as_sheet()), backend=backend, cache_dir=tmp_path / "cache")
    assert bot.reply("are wheelchairs lent").text == ANSWERS["Is the building accessible?"]
    assert not (tmp_path / "cache" / "encoders").exists()


def test_one_pattern_an_intent_can_be_checked_and_evaluated(tmp_path, cli):
    folder = written(tmp_path, as_sheet())
    assert check(Bot.load(folder)) == []
    measured = json.loads(cli("evaluate", "--bot", folder, "--json", "--no-noise").stdout)
    assert measured["questions"] == len(ANSWERS)
    assert measured["results"][0]["accuracy"] > 0.6
    (tmp_path / "asked.csv").write_text(
        "text,tag\nany lifts?,Where can I eat?|is the building accessible?"
    )
    done = cli("evaluate", "--bot", folder, "--json", "--test", tmp_path / "asked.csv")
    assert json.loads(done.stdout)["results"][0]["accuracy"] == 1


def test_an_edited_answer_is_all_that_is_encoded_again(tmp_path, monkeypatch):
    Bot.load(written(tmp_path, as_sheet()))
    encoded, pooled = [], Encoder.pooled
    monkeypatch.setattr(Encoder, "pooled", lambda e, t, *r: encoded.extend(t) or pooled(e, t, *r))
    edited = as_sheet()["intents/faq.csv"].replace("Dutch", f"Flemish {id(encoded)} {tmp_path}")
    Bot.load(written(tmp_path, {"intents/faq.csv": edited}))
    assert ["flemish" in text for text in encoded] == [True]


def test_a_question_runs_the_encoder_once(museum, monkeypatch):
    encoded, pooled = [], Encoder.pooled
    monkeypatch.setattr(Encoder, "pooled", lambda e, t, *r: encoded.extend(t) or pooled(e, t, *r))
    first_reply(museum, "Could we borrow a wheelchair?")
    assert len(encoded) <= 1


def test_a_template_around_the_tag_is_no_answer_to_search(make_bot):
    topics = ["parking", "printing", "lockers", "rooms", "events"]
    intents = [
        {"tag": t, "patterns": [f"about {t}", f"{t} info"], "responses": [f"Stub reply for {t}"]}
        for t in topics
    ]
    assert Bot.load(make_bot(intents)).ranker.entries is None


HANDBOOK = {
    "documents/rules.md": "# Rules\n\nThe reading room is open to members over sixteen. "
    "A lost card is replaced for 6 euros. The garden is open from May to September."
}


def test_a_document_beats_an_intent_that_only_resembles_the_question(make_bot):
    bot = Bot.load(make_bot(LIBRARY, HANDBOOK))
    assert "May to September" in bot.reply("When is the garden open?").text
    assert bot.reply("when are you open tomorrow").tag == "hours"


def test_a_passage_can_be_offered_and_a_tap_quotes_it(make_bot):
    bot = Bot.load(make_bot([], HANDBOOK), caution=1)
    offer = bot.reply("How much is it to replace a lost card?")
    assert (offer.kind, len(offer.options)) == ("clarify", 1)
    assert "6 euros" in bot.reply(payload=offer.options[0].payload).text
    edited = Bot.load(make_bot([], {"documents/rules.md": "Cards are free."}))
    assert edited.reply(payload=offer.options[0].payload).kind == "fallback"
