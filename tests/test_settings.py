"""faqbot.toml as people write it."""

from pathlib import Path

import pytest

from faqbot import FaqbotError
from faqbot.artifacts.saved_defaults import FIRST_DEFAULTS
from faqbot.classify.backends import NAMES
from faqbot.settings import Settings, load_settings
from faqbot.settings.language import LanguageSettings
from faqbot.settings.small_talk import SmallTalkTraining


def settings_of(folder, text):
    (folder / "faqbot.toml").write_text(text, encoding="utf-8")
    return load_settings(folder)


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ('[synonyms]\na = ["b"]\nallowed_origins = ["https://a.org"]', 3, "Move it above"),
        ('[synonyms]\nbackend = "svm"', 2, "Move it above"),
        ("[synonyms]\ncaution = 0.7", 2, "Move it above"),
        ('[synonyms]\nምግብ = ["ራት"]', 2, "Put quotes round"),
        ('[synonyms]\ndining hall = ["mensa"]', 2, "Put quotes round"),
        ("\nbackend = “svm”", 2, "straight quotes"),
        ('backend =\u00a0"svm"', 1, "no-break space"),
        ("caution = 0,6", 1, "with a point"),
        ('cache_dir = "C:\\Users\\me"', 1, "single quotes"),
        ("\nbackend = svm", 2, 'name = "value"'),
        ('\nbackend = "svm', 2, 'name = "value"'),
        ("[faqbot]\ncaution = 0.6", 1, "under no heading"),
        ('[synonym]\na = ["b"]', 1, 'Did you mean "synonyms"'),
        pytest.param("a = " + "[" * 2000, None, "nested too deep", id="deep"),
    ],
)
def test_a_mistake_gets_its_line_and_remedy(tmp_path, text, line, remedy):
    with pytest.raises(FaqbotError, match=remedy) as raised:
        settings_of(tmp_path, text)
    assert raised.value.line == line


def test_a_synonym_may_stand_alone_or_be_named_like_a_setting(tmp_path):
    settings = settings_of(tmp_path, '[synonyms]\ncanteen = "dining hall"\nmenu = ["dishes"]')
    assert settings.synonyms == {"canteen": ("dining hall",), "menu": ("dishes",)}


def test_the_cache_may_be_named_from_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FAQBOT_CACHE_DIR", "~/models")
    assert settings_of(tmp_path, 'cache_dir = "~no-such-user"').cache_dir == Path.home() / "models"


def test_every_training_setting_has_its_first_default_on_record():
    of_backends = {name for name in Settings.model_fields if name.partition("_")[0] in NAMES}
    trained = {*of_backends, *LanguageSettings.model_fields, *SmallTalkTraining.model_fields}
    assert trained <= FIRST_DEFAULTS.keys()
