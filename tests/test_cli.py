"""`--help`, `ask`, `chat` and `train`, and the settings that they read."""

import json
import subprocess
import sys

import pytest

from faqbot import FaqbotError
from faqbot.settings import Settings, load_settings
from tests.conftest import ROOT
from tests.test_bot import FOLLOW_UPS

FIELDS = {"kind", "text", "tag", "options", "confidence", "ranked", "answer", "source"}


def test_help_starts_with_init_and_loads_no_library(cli):
    done = cli("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.stdout.partition("Commands:")[2].split()[0] == "init"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"typer", "numpy", "pydantic", "flask", "rich"} == {"typer"}


def test_ask_answers_each_line_as_a_new_user(make_bot, cli):
    lines = "Any author talks?\nyes\n\nwhen are you open\r\nالسؤال\u2028last"
    done = cli("ask", "--bot", make_bot(FOLLOW_UPS), "--json", stdin=lines, env={"LC_ALL": "C"})
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["tag"] for reply in replies] == ["events", None, None, "hours", None]
    assert all(set(reply) >= FIELDS for reply in replies)


def test_ask_answers_a_line_before_the_next_is_sent(make_bot):
    command = [sys.executable, "-m", "faqbot", "ask", "--bot", make_bot()]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as asking:
        print("When are you open?", file=asking.stdin, flush=True)
        assert asking.stdout.readline() == "We are open from 9 to 18.\n"


def test_ask_takes_one_file_and_writes_nothing_beside_it(make_bot, cli):
    folder = make_bot()
    before = sorted(folder.rglob("*"))
    done = cli("ask", "--bot", folder / "intents/bot.json", "--explain", "are you open at 9")
    assert done.stdout.startswith("We are open from 9 to 18.")
    assert "Are you open on Sunday?  [hours]" in done.stdout
    assert sorted(folder.rglob("*")) == before


def test_ask_without_standard_input_has_nothing_to_answer(make_bot):
    command = ["sh", "-c", '"$0" -m faqbot ask --bot "$1" <&-', sys.executable, make_bot()]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


def test_chat_keeps_the_context(make_bot, cli):
    done = cli("chat", cwd=make_bot(FOLLOW_UPS), stdin="Any author talks?\nyes\n")
    assert done.stdout.split() == ["events", "mail_events"]


def test_bad_input_gets_one_message_and_status_2(make_bot, cli):
    done = cli("train", "--bot", make_bot(files={"faqbot.toml": '\nbakend = "svm"'}))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith(
        'faqbot.toml, line 2: there is no setting "bakend". Did you mean "backend"?\n'
    )


def test_later_sources_of_settings_win(make_bot, monkeypatch):
    folder = make_bot(files={"faqbot.toml": 'Backend = "nb"\ncaution = 0.1\ndnn-epochs = 3'})
    monkeypatch.setenv("FAQBOT_CAUTION", "0.2")
    monkeypatch.setenv("FAQBOT_DNN_LAYERS", "32, 16")
    settings = load_settings(folder, dnn_epochs=4, backend=None)
    assert (settings.backend, settings.caution) == ("nb", 0.2)
    assert (settings.dnn_epochs, settings.dnn_layers) == (4, (32, 16))


def test_a_wrong_variable_is_named(make_bot, monkeypatch):
    monkeypatch.setenv("FAQBOT_CAUTION", "2")
    with pytest.raises(FaqbotError, match="FAQBOT_CAUTION: caution cannot be '2'"):
        load_settings(make_bot())


def test_every_setting_is_documented():
    page = (ROOT / "docs/reference/settings.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []
