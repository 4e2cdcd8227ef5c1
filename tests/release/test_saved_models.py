"""The models that the release saved answer where nothing can train them again."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from safetensors.numpy import load_file, save_file

from tests.release.conftest import FIXTURES
from tests.release.hub import RELEASED_ENCODER, offline_hub

LATER_ENCODER = "example/later-encoder"
INTENTS = {
    "are you open on mondays": "hours",
    "can I get a member card": "card",
    "my book is very overdue": "fines",
}
LEARNT = {
    "dnn": INTENTS | {"what is the penalty": "fines"},
    "transformer": INTENTS,
    "small-talk": {
        "how are you": "I'm fine, thanks!",
        "good morning": "Good morning! What can I do for you?",
    },
    "reader": {"when was jenahull built?": "1999"},
}
RELEASED_DEFAULTS = {
    "dnn": {"dnn_activation": "relu", "dnn_dropout": 0.2, "noised_copies": 0},
    "transformer": {"transformer_batch_size": 32, "stemming": True},
    "small-talk": {"small_talk_cell": "gru", "small_talk_max_length": 24},
}
LATER_DEFAULTS = {
    "dnn": {"dnn_activation": "tanh", "dnn_dropout": 0.5, "noised_copies": 1},
    "transformer": {"transformer_batch_size": 16, "stemming": False},
    # Shorter than the replies that it learnt.
    "small-talk": {"small_talk_cell": "lstm", "small_talk_max_length": 4},
}
# What each bot's faqbot.toml says.
WRITTEN = {
    "dnn": {"dnn_layers": [12, 8], "dnn_epochs": 60},
    "transformer": {"transformer_learning_rate": 0.002},
    "small-talk": {"small_talk_units": 24},
}
WITH_OTHER_DEFAULTS = """
import json, runpy, sys
from faqbot.settings import Settings

defaults = json.loads(sys.argv.pop(1))
for name, value in defaults.items():
    Settings.model_fields[name].default = tuple(value) if isinstance(value, list) else value
Settings.model_rebuild(force=True)
assert Settings().model_dump(mode="json", include=set(defaults)) == defaults
runpy.run_module("faqbot", run_name="__main__")
"""


@pytest.fixture(scope="module")
def install(tmp_path_factory, without_extras):
    """No extras and no network. The two encoders differ in their weights."""
    folder = tmp_path_factory.mktemp("install")
    later = shutil.copytree(FIXTURES / "encoder", folder / "later")
    weights = load_file(later / "model.safetensors")
    save_file({name: -array for name, array in weights.items()}, later / "model.safetensors")
    encoders = {RELEASED_ENCODER: FIXTURES / "encoder", LATER_ENCODER: later}
    cache = {"FAQBOT_CACHE_DIR": str(folder / "cache")}
    return os.environ | without_extras | cache | offline_hub(folder / "hub", encoders)


@pytest.fixture
def bot(model, tmp_path):
    return shutil.copytree(FIXTURES / model, tmp_path / "bot")


@pytest.fixture
def ask(model, bot, install):
    def run(defaults=None):
        # Whatever the default encoder is by now, this install does not have it.
        defaults = {"encoder": RELEASED_ENCODER} | (defaults or {})
        program = ["-c", WITH_OTHER_DEFAULTS, json.dumps(defaults)]
        return subprocess.run(
            [sys.executable, *program, "ask", "--json", "--bot", bot],
            input="\n".join(LEARNT[model]),
            capture_output=True,
            encoding="utf-8",
            # Confidence may be fitted again, so it must not decide whether there is an answer.
            env=install | {"FAQBOT_CAUTION": "0"},
        )

    return run


def write_settings(bot, **settings):
    with (bot / "faqbot.toml").open("a") as file:
        file.writelines(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())


def assert_answers_as_it_learnt(model, done):
    assert done.returncode == 0, done.stderr
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    if model == "small-talk":
        answers = [reply["text"] for reply in replies]
    elif model == "reader":
        answers = [reply["answer"] for reply in replies]
    else:
        answers = [reply["ranked"][0]["tag"] for reply in replies]
    assert answers == list(LEARNT[model].values())


@pytest.mark.parametrize("model", ["dnn", "small-talk"])
def test_it_answers(model, ask):
    assert_answers_as_it_learnt(model, ask())


@pytest.mark.parametrize("model", ["transformer", "reader"])
def test_it_answers_with_its_encoder_in_the_bots_folder(model, bot, ask):
    shutil.copytree(FIXTURES / "encoder", bot / "encoder")
    write_settings(bot, encoder="encoder")
    assert_answers_as_it_learnt(model, ask())


@pytest.mark.parametrize("model", ["transformer", "reader"])
@pytest.mark.parametrize("written", [{}, {"encoder": RELEASED_ENCODER}], ids=["unset", "written"])
def test_it_outlives_the_default_encoder(model, bot, ask, written):
    write_settings(bot, **written)
    assert_answers_as_it_learnt(model, ask({"encoder": LATER_ENCODER}))


@pytest.mark.parametrize("model", LATER_DEFAULTS)
def test_it_outlives_a_default_that_the_bot_left_unset(model, ask):
    assert_answers_as_it_learnt(model, ask(LATER_DEFAULTS[model]))


@pytest.mark.parametrize("model", LATER_DEFAULTS)
def test_it_outlives_a_default_that_the_bot_had_written_out(model, bot, ask):
    # The release saved the same files whether or not a default was written out.
    write_settings(bot, **RELEASED_DEFAULTS[model])
    assert_answers_as_it_learnt(model, ask(LATER_DEFAULTS[model]))


@pytest.mark.parametrize("model", WRITTEN)
def test_it_outlives_the_bots_own_value_becoming_the_default(model, ask):
    assert_answers_as_it_learnt(model, ask(WRITTEN[model]))


@pytest.mark.parametrize("model", LATER_DEFAULTS)
def test_it_is_refused_once_the_author_changes_a_training_setting(model, bot, ask):
    write_settings(bot, **LATER_DEFAULTS[model])
    done = ask()
    assert (done.returncode, "faqbot train --save" in done.stderr) == (2, True)
