"""The settings that the release's docs show, with their defaults, choices and bounds as values."""

import json
import shutil

import pytest

from faqbot import Bot, FaqbotError
from tests.release.conftest import FIXTURES

ACCEPTED = {
    "backend": ["hybrid", "svm", "nb", "dnn", "transformer"],
    "caution": [0.5, 0, 1],
    "noised_copies": [0, 10],
    "context_minutes": [20],
    "max_message_length": [5000],
    "encoder": ["sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"],
    "reader": ["default", "none", "distilbert/distilbert-base-cased-distilled-squad"],
    "stemming": [True, False],
    "drop_stop_words": [True, False],
    "arabic_stemmer": ["light", "snowball", "isri"],
    "dnn_layers": [[128, 64]],
    "dnn_activation": ["relu", "sigmoid", "tanh", "linear"],
    "dnn_dropout": [0.2],
    "dnn_learning_rate": [0.0001],
    "dnn_epochs": [150],
    "dnn_batch_size": [8],
    "dnn_seed": [0],
    "transformer_epochs": [3, 10],
    "transformer_learning_rate": [0.0001, 0.00004],
    "transformer_batch_size": [32],
    "transformer_seed": [0],
    "small_talk": [False],
    "small_talk_beams": [5, 1],
    "small_talk_min_probability": [0.5],
    "small_talk_cell": ["gru", "lstm"],
    "small_talk_attention": [True, False],
    "small_talk_units": [128],
    "small_talk_vocabulary": [8000],
    "small_talk_max_length": [24],
    "small_talk_dropout": [0.2],
    "small_talk_learning_rate": [0.005],
    "small_talk_epochs": [60],
    "small_talk_held_out": [0, 0.5],
    "small_talk_seed": [0],
    "allowed_origins": [["https://www.example.org", "https://www.your-site.example"]],
    "rate_limit": [60, 0],
    "proxies": [0, 1],
    "metrics_token": ["a-token"],
    "retention_days": [90],
    "log_text": [False, True],
    "reload_seconds": [2, 0],
    "handoff_contact": ["Call the desk on 555 0100, from 9 to 18."],
    "handoff_url": ["https://hooks.example.org/desk"],
    "handoff_minutes": [60],
    "auto_reply_seconds": [5],
    "bot_notice": [False, True],
    "lease_seconds": [15, 30],
    "retry_seconds": [25, 30],
    "send_timeout_seconds": [10],
    "menu": [["hours", "card"]],
    "messenger_app_id": ["1234567890", 1234567890],
}
# No value of these is refused on loading. Other tests here show that their variables are read.
FREE_TEXT = {"encoder", "reader", "metrics_token", "handoff_contact", "menu", "messenger_app_id"}


@pytest.fixture
def bot(make_bot):
    """It has no patterns and no documents, so no setting makes it train or download."""
    return make_bot([{"tag": "fallback", "responses": ["Sorry."], "fallback": True}])


def as_variable(value):
    if isinstance(value, list):
        return ",".join(map(str, value))
    return value if isinstance(value, str) else json.dumps(value)


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_setting_is_taken_from_a_keyword_the_file_and_the_environment(bot, monkeypatch, name):
    for value in ACCEPTED[name]:
        Bot.load(bot, **{name: value})
        (bot / "faqbot.toml").write_text(f"{name} = {json.dumps(value)}")
        Bot.load(bot)
    for value in ACCEPTED[name]:
        monkeypatch.setenv(f"FAQBOT_{name.upper()}", as_variable(value))
        Bot.load(bot)
    if name not in FREE_TEXT:
        # An unknown variable is passed over, so only a refusal shows that this one was read.
        monkeypatch.setenv(f"FAQBOT_{name.upper()}", "nonsense")
        with pytest.raises(FaqbotError, match="nonsense"):
            Bot.load(bot)


def test_an_unknown_name_in_the_file_is_refused(bot):
    (bot / "faqbot.toml").write_text("no_such_setting = 1")
    with pytest.raises(FaqbotError, match="no_such_setting"):
        Bot.load(bot)


def test_a_keyword_beats_the_environment_which_beats_the_file(served, monkeypatch):
    def is_answered(**settings):
        return Bot.load(served, **settings).reply("When are you open?").tag == "hours"

    (served / "faqbot.toml").write_text('backend = "svm"\nmax_message_length = 5')
    assert not is_answered()
    monkeypatch.setenv("FAQBOT_MAX_MESSAGE_LENGTH", "100")
    assert is_answered()
    assert not is_answered(max_message_length=5)


def test_synonyms(served):
    (served / "faqbot.toml").write_text('backend = "svm"\n[synonyms]\ncard = ["reader pass"]')
    assert Bot.load(served).reply("how do I get a reader pass").ranked[0].tag == "card"


def test_the_cache_folder_and_the_encoder(make_bot, monkeypatch, tmp_path):
    bot = make_bot(files={"faqbot.toml": 'backend = "svm"\ncache_dir = "kept"'})
    monkeypatch.delenv("FAQBOT_CACHE_DIR")
    Bot.load(bot)
    assert (bot / "kept").is_dir()

    encoder = shutil.copytree(FIXTURES / "encoder", tmp_path / "encoder")
    monkeypatch.setenv("FAQBOT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("FAQBOT_ENCODER", str(encoder))
    Bot.load(bot, backend="hybrid")
    assert (tmp_path / "cache" / "encoders").is_dir()
    (encoder / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(FaqbotError, match="gpt2"):
        Bot.load(bot, backend="hybrid")
