"""What users of other bots report, each with inputs of our own."""

import pytest

from faqbot import Bot
from faqbot.conversation import Message, State
from faqbot.encoder import Encoder
from tests.conftest import LIBRARY
from tests.test_bot import intent

CHATTY = [
    *LIBRARY,
    intent("greeting", "hi", "hello", "good morning", "hey there"),
    intent("thanks", "thanks", "thank you", "thanks a lot", "cheers"),
    intent("wifi", "What is the wifi password?", "Do you have internet?", "How do I get online?"),
]


@pytest.fixture(params=["hybrid", "svm", "nb"])
def backend(request):
    return request.param


@pytest.mark.parametrize(
    "text",
    [
        "hhhhhhhhhhhh",
        "kjsdh wuehr xmcnv",
        "how do i cook risotto",
        "what is the capital of peru",
        "where do i park my helicopter",
        "🦄",
        "???",
    ],
)
def test_strange_or_off_topic_text_gets_the_fallback(make_bot, backend, text):
    assert Bot.load(make_bot(CHATTY), backend=backend).reply(text).kind == "fallback"


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("WHEN ARE YOU OPEN", "hours"),
        ("are you open on saturdays", "hours"),
        ("whats the wifi pasword", "wifi"),
        ("hello, how much is the fee for a late book?", "fines"),
        ("good morning how can i get a card", "card"),
        ("hi there", "greeting"),
    ],
)
def test_rewordings_are_answered(make_bot, backend, text, tag):
    assert Bot.load(make_bot(CHATTY), backend=backend).reply(text).tag == tag


def test_the_encoder_understands_other_words(make_bot):
    assert Bot.load(make_bot(CHATTY)).reply("can i sign up for membership").tag == "card"


def test_a_slip_of_the_finger_is_repaired_but_a_real_word_is_not(make_bot):
    bot = Bot.load(make_bot())
    assert bot.explain("my bokk isoverdue").tokens == ["my", "book", "is", "overdue"]
    assert bot.explain("my cook is late").tokens == ["my", "cook", "is", "late"]
    bot = Bot.load(make_bot([intent("came", "my book has come")]))
    assert bot.explain("my book hasn't come").tokens == ["my", "book", "has", "not", "come"]


def test_a_greeting_does_not_answer_for_an_unknown_question(make_bot):
    assert Bot.load(make_bot(CHATTY)).reply("hello, who painted guernica?").kind == "fallback"


@pytest.mark.parametrize("text", ["no thanks", "no, thank you", "I don't want to be a member"])
def test_a_denied_pattern_is_not_that_pattern(make_bot, backend, text):
    assert Bot.load(make_bot(CHATTY), backend=backend).reply(text).tag is None


@pytest.mark.parametrize(
    "text",
    [
        "When do you open? And what's the wifi password?",
        "what time do you close and what is the password for the wifi",
    ],
)
def test_two_questions_get_both_answers(make_bot, text):
    reply = Bot.load(make_bot(CHATTY)).reply(text)
    assert (reply.tag, reply.text) == ("hours", "We are open from 9 to 18.\n\nwifi")


def test_a_torn_question_offers_the_close_intents(make_bot):
    renewals = [
        intent(f"renew_{what}", f"renew my {what}", f"i want to renew a {what}", f"{what} renewal")
        for what in ("locker", "permit")
    ]
    reply = Bot.load(make_bot([*CHATTY, *renewals])).reply("i want to renew")
    assert reply.kind == "clarify"
    assert sorted(option.title for option in reply.options) == [
        "renew my locker",
        "renew my permit",
    ]


def test_counter_examples_turn_look_alikes_away(make_bot):
    question = "how do i get a new credit card"
    off_topic = intent("other", "How do I get a credit card?", "apply for credit", fallback=True)
    assert Bot.load(make_bot(CHATTY)).reply(question).tag == "card"
    bot = Bot.load(make_bot([*CHATTY, off_topic]))
    assert bot.reply(question).kind == "fallback"
    assert bot.reply("how do i get my card").tag == "card"


def test_caution_moves_the_balance(make_bot):
    folder, question = make_bot(CHATTY), "is there a fee for being late"
    eager, careful = (Bot.load(folder, caution=c).reply(question) for c in (0.1, 0.9999))
    assert (eager.tag, careful.tag) == ("fines", None)


def test_synonyms_teach_words_that_no_model_knows(make_bot, backend):
    settings = {"faqbot.toml": '[synonyms]\nwifi = ["eduroam", "campus net"]'}
    bot = Bot.load(make_bot(CHATTY, settings), backend=backend)
    assert [bot.reply(text).tag for text in ("eduroam?", "Campus Net")] == ["wifi", "wifi"]


@pytest.mark.parametrize(
    ("patterns", "text"),
    [
        (["ምዝገባ መቼ ነው", "ምዝገባ መቼ ይጀምራል"], "mizgeba meche yijemral"),
        (["متى يبدأ التسجيل", "موعد التسجيل"], "maw3ed eltasjeel"),
    ],
)
def test_latin_letters_reach_amharic_and_arabic(make_bot, patterns, text):
    other = intent("fees", "ክፍያው ስንት ነው", "كم الرسوم")
    bot = Bot.load(make_bot([intent("enrol", *patterns), other]))
    assert bot.reply(text).tag == "enrol"
    assert bot.reply("who is the mayor").kind == "fallback"


def test_a_bot_of_one_pattern_answers_it_and_declines_the_rest(make_bot, backend):
    bot = Bot.load(make_bot([intent("hours", "When are you open?")]), backend=backend)
    assert bot.reply("so when are you open today").tag == "hours"
    strangers = ["tell me a joke", "zzz", "123", "ሰላም"]
    assert [text for text in strangers if bot.reply(text).kind != "fallback"] == []


def test_a_near_copy_of_a_shared_pattern_asks_back(make_bot):
    twins = [intent("a", "price", "cost of tea"), intent("b", "price", "cost of coffee")]
    assert Bot.load(make_bot([*CHATTY, *twins])).reply("the price").kind == "clarify"


def test_synonyms_work_in_scripts_without_spaces(make_bot):
    settings = {"faqbot.toml": '[synonyms]\n"运费" = ["邮资"]'}
    bot = Bot.load(
        make_bot([intent("postage", "运费是多少"), intent("hours", "几点开门")], settings)
    )
    assert bot.explain("邮资是多少").tokens == bot.explain("运费是多少").tokens


def test_a_large_intent_does_not_swallow_a_small_one(make_bot, backend):
    ways = ["how do i", "can i", "i want to", "where do i", "help me", "i need to"]
    things = ["a book", "a novel", "some books", "a comic", "a textbook"]
    large = intent("borrow", *(f"{way} borrow {thing}" for way in ways for thing in things))
    small = intent("give_back", "return a book", "where are returns", "i am returning a dvd")
    bot = Bot.load(make_bot([large, small]), backend=backend)
    assert bot.reply("how do i return a book").tag == "give_back"


def test_answers_stay_steady_as_the_bot_grows(make_bot):
    topics = [
        "tennis",
        "jazz",
        "gardening",
        "taxes",
        "vaccines",
        "ferries",
        "weddings",
        "tattoos",
        "chess",
        "yoga",
    ]
    more = [intent(t, f"tell me about {t}", f"do you have {t} classes", t) for t in topics]
    questions = ["are you open on saturdays", "how do i become a member", "my dvd is overdue"]
    before, after = (
        [bot.reply(question) for question in questions]
        for bot in (Bot.load(make_bot(CHATTY)), Bot.load(make_bot([*CHATTY, *more])))
    )
    assert [r.tag for r in before] == [r.tag for r in after] == ["hours", "card", "fines"]


def test_tags_are_kept_as_written(make_bot):
    bot = Bot.load(make_bot([intent("ساعات العمل", "متى تفتحون"), intent("ክፍያ", "ክፍያው ስንት ነው")]))
    assert bot.reply("متى تفتحون؟").tag == "ساعات العمل"


def test_explain_shows_tokens_patterns_and_scores(make_bot):
    why = Bot.load(make_bot()).explain("My books are overdue!")
    assert why.tokens == ["my", "books", "are", "overdue"]
    assert (why.nearest[0]["pattern"], why.scores[0]["tag"]) == ("My book is overdue", "fines")


def test_the_encoder_runs_only_where_the_words_leave_doubt(make_bot, monkeypatch):
    patterns_alone = [intent(one["tag"], *one["patterns"]) for one in CHATTY]
    bot, encoded, pooled = Bot.load(make_bot(patterns_alone)), [], Encoder.pooled
    monkeypatch.setattr(Encoder, "pooled", lambda e, t, *r: encoded.extend(t) or pooled(e, t, *r))
    texts = ["what is the wifi password please", "is there wireless network access"]
    together = bot.respond_all([(Message(text), State()) for text in texts])
    assert encoded == texts[1:]
    assert [reply.ranked[0].tag for reply, _ in together] == ["wifi", "wifi"]
    alone = [bot.respond(Message(text), State())[0].confidence for text in texts]
    assert alone == pytest.approx([reply.confidence for reply, _ in together], abs=1e-3)


@pytest.mark.parametrize("text", ["بدي اعرف وين المكتبة", "فين المكتبة", "ابغى اعرف وين المكتبه"])
def test_a_dialect_reaches_patterns_in_standard_arabic(make_bot, backend, text):
    intents = [
        intent("place", "أين تقع المكتبة؟", "أين المكتبة؟", "أريد أن أعرف أين أجد المكتبة"),
        intent(
            "hours", "متى تفتح المكتبة؟", "متى المكتبة مفتوحة؟", "أريد أن أعرف متى تغلق المكتبة"
        ),
        intent("fees", "كم رسوم التسجيل؟", "ما هي تكلفة الدراسة؟"),
    ]
    assert Bot.load(make_bot(intents), backend=backend).reply(text).tag == "place"
