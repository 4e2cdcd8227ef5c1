"""One bot, trained and saved once, then asked where TensorFlow cannot be imported."""

import json
import shutil
from dataclasses import replace

import pytest

from faqbot.content import load_content
from faqbot.errors import FaqbotError
from faqbot.settings import load_settings
from faqbot.smalltalk import load_generator, save_generator
from tests.conftest import LIBRARY
from tests.server.running import Process, write_bot

WRITTEN = "Hello from the library."
GREETINGS = ["How are you?", "Good morning", "Hello", "Nice weather", "Sing a song"]
INTENTS = [
    *LIBRARY,
    {"tag": "greeting", "patterns": GREETINGS, "responses": [WRITTEN], "small_talk": True},
]
SETTINGS = """
backend = "nb"
small_talk = true
small_talk_units = 24
small_talk_learning_rate = 0.02
small_talk_epochs = 12
small_talk_vocabulary = 32
"""
OFTEN = """\
How are you?,"I'm fine, thanks!",en
Good morning,"Good morning, Dr. Rossi.",en
When are you open?,Never!,en
Hello,Hi!,en
Hello,Hey!,en
Hello,Howdy!,en
ok,Good.,en
ok,Fine.,en
ok,Sure.,en
ok,Right.,en
ok,Yes.,en
Come stai?,"Bene, e tu? È lunedì.",it
ok,Va bene.,it
مرحبا,أهلاً بك!,ar
"""
DIALOGUES = "message,reply,language\n" + 2 * OFTEN + "Sing a song,Tra la-la doo bee dum,en\n"


@pytest.fixture(scope="module")
def trained(tmp_path_factory, cli):
    bot = write_bot(tmp_path_factory.mktemp("bot"), INTENTS)
    (bot / "faqbot.toml").write_text(SETTINGS)
    (bot / "dialogues").mkdir()
    (bot / "dialogues" / "chat.csv").write_text(DIALOGUES, encoding="utf-8")
    cache = {"FAQBOT_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}
    done = cli("train", "--save", "--bot", bot, env=cache)
    assert done.returncode == 0, done.stderr
    assert "Training small talk" in done.stderr
    return bot


@pytest.fixture
def bot(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "moved")


@pytest.fixture(scope="module")
def server_install(tmp_path_factory, without_extras):
    return without_extras | {"FAQBOT_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}


def generator_of(bot, **settings):
    return load_generator(load_content(bot), load_settings(bot, **settings))


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("HOW are youuu", "en", "I'm fine, thanks!"),
        ("how are you, Ada?", "en", "I'm fine, thanks!"),
        ("good morning", "en", "Good morning, Dr. Rossi."),
        ("come stai", "it", "Bene, e tu? È lunedì."),
        ("ok", "it", "Va bene."),
        ("مرحباً", "ar", "أهلاً بك!"),
        ("How are you?", "am", None),
        ("Nice weather", "en", None),
        ("?!", "en", None),
        ("how are you " * 9, "en", None),
    ],
)
def test_replies_are_as_the_author_wrote_or_none(trained, text, language, expected):
    assert generator_of(trained).reply(text, language) == expected


def test_a_message_with_several_replies_gets_one(trained):
    assert generator_of(trained).reply("hello", "en") in {"Hi!", "Hey!", "Howdy!"}


def test_a_poor_beam_is_not_spoken(trained):
    unsure = "ok ok"
    assert generator_of(trained, small_talk_min_probability=0).reply(unsure, "en")
    assert generator_of(trained).reply(unsure, "en") is None


def test_a_beam_with_an_unknown_word_is_not_spoken(trained):
    generator = generator_of(trained, small_talk_min_probability=0)
    beam = generator.best_beam(generator.vocabulary.message(["sing", "a", "song"]), "en", 5)
    assert "<unknown>" in generator.vocabulary.text(beam.words)
    assert generator.reply("Sing a song", "en") is None


def test_only_small_talk_is_generated(bot, cli, server_install):
    questions = "How are you?\nNice weather\nSing a song\nWhen are you open?\n"
    done = cli("ask", "--json", "--bot", bot, stdin=questions, env=server_install)
    assert done.returncode == 0, done.stderr
    assert [
        (r["kind"], r["tag"], r["text"]) for r in map(json.loads, done.stdout.splitlines())
    ] == [
        ("generated", "greeting", "I'm fine, thanks!"),
        ("intent", "greeting", WRITTEN),
        ("intent", "greeting", WRITTEN),
        ("intent", "hours", "We are open from 9 to 18."),
    ]


def test_it_is_off_until_turned_on(bot, cli, server_install):
    (bot / "faqbot.toml").write_text('backend = "nb"')
    assert cli("ask", "--bot", bot, "How are you?", env=server_install).stdout == WRITTEN + "\n"


def test_the_server_generates_without_tensorflow(bot, server_install, tmp_path):
    environment = {"FAQBOT_BACKEND": "nb", "DATABASE_URL": f"sqlite:///{tmp_path}/bot.db"}
    server = Process(bot, server_install | environment | {"WEB_CONCURRENCY": "1"})
    try:
        reply = server.ready().chat(text="Good morning!")
    finally:
        server.kill()
    assert (reply["kind"], reply["text"]) == ("generated", "Good morning, Dr. Rossi.")


def test_a_saved_model_outlives_new_line_endings_but_not_new_dialogues(bot, cli, server_install):
    file = bot / "dialogues" / "chat.csv"
    file.write_text(DIALOGUES, encoding="utf-8", newline="\r\n")
    assert save_generator(load_content(bot), load_settings(bot)) == bot / "models" / "small-talk"
    assert cli("ask", "--bot", bot, "Hello", env=server_install).returncode == 0
    file.write_text(DIALOGUES + "Bye,See you!,en", encoding="utf-8")
    done = cli("ask", "--bot", bot, "Hello", env=server_install)
    assert done.returncode == 2
    assert "faqbot train --save" in done.stderr


@pytest.mark.parametrize(
    "lost", ["words.json", "encoder.bias.npy", "next.kernel.npy", "keys.kernel.npy"]
)
def test_a_damaged_model_is_refused_at_the_start(bot, lost):
    (bot / "models" / "small-talk" / lost).unlink()
    with pytest.raises(FaqbotError, match="damaged"):
        generator_of(bot)


@pytest.mark.parametrize(
    ("change", "warning"),
    [({"small_talk": False}, "no intent has"), ({"language": "am"}, "dialogues are in ar, en, it")],
)
def test_the_author_is_told_when_nothing_can_be_generated(trained, caplog, change, warning):
    content = load_content(trained)
    content = replace(content, intents=tuple(replace(i, **change) for i in content.intents))
    load_generator(content, load_settings(trained))
    assert warning in caplog.text
