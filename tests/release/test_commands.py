"""The commands, options and variables that the release's docs show, and the JSON they print."""

import json
import os

import pytest

from tests.browser.processes import running
from tests.channels.test_transport import secure_service
from tests.fakes import telegram
from tests.fakes.service import FakeService
from tests.server.running import wait_until
from tests.server.sites import open_site

COMMANDS = {
    "init": "FOLDER",
    "train": "--bot B --backend svm --save",
    "train-reader": "A.json B.json --bot B --out O --epochs 1 --held-out H --off-topic T",
    "ask": "QUESTION --bot B --backend svm --json --explain",
    "chat": "--bot B --backend svm",
    "check": "--bot B --strict --json",
    "test": "FILE --bot B",
    "evaluate": "--bot B --test T --backend svm --folds 2 --report R.html --curve --no-curve "
    "--activations --no-noise --reader none --seed 1 --json",
    "import": "SOURCE --bot B --replace",
    "export": "FILE --bot B",
    "studio": "--bot B --port 0 --backend svm --no-browser",
    "serve": "--bot B --backend svm --host H --port 0 --processes 1 --poll",
    "worker": "--bot B",
    "status": "--bot B --json",
    "resume": "USER --bot B",
    "forget": "USER --bot B",
    "messenger setup": "--bot B",
    "telegram setup": "URL --bot B",
}
REPLY = "kind text tag options links confidence ranked answer source language handoff"
FINDING = "level kind message file line tag"
EVALUATION = "method questions off_topic notes results"
INTENT_FIGURES = (
    "accuracy precision recall f1 right wrong declined clarified off_topic_declined "
    "off_topic_fallback calibration_error noise languages confusions intents reliability coverage "
    "learning_curve"
)
READER_FIGURES = (
    "reader_exact_match reader_f1 recall_at_1 recall_at_3 found exact_match f1 declined "
    "unanswerable_declined mean_confidence"
)
EXPECTATIONS = """\
# A note.
When are you open? => hours
Who won the match? => no answer
renew => did you mean
How long is the swimming pool? => document

How do I get a card? => card
then: yes => card_yes
"""
POOL = "The swimming pool is 25 metres long and is free for students."


def missing(names, found):
    return [name for name in names.split() if name not in found]


@pytest.fixture
def run(cli, served):
    """Runs a command in the bot's folder, which is the default of --bot."""

    def output(*arguments, status=0, **options):
        done = cli(*arguments, cwd=served, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return output


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_its_options(run, command):
    # An unknown option is refused even beside --help.
    run(*command.split(), *COMMANDS[command].split(), "--help")


def test_bad_input_ends_with_status_2(cli):
    assert cli("ask", "--no-such-option", "--help").returncode == 2
    done = cli("ask", "--bot", "no-such-bot", "hello")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_init_makes_a_folder_to_deploy(run, served):
    run("init", "shop")
    files = (
        "intents/en.json requirements.txt wheels Procfile app.json .python-version "
        "bin/post_compile deploy/compose.yaml"
    )
    assert [name for name in files.split() if not (served / "shop" / name).exists()] == []


def test_train_ask_and_chat(run):
    run("train")
    assert run("ask", "When are you open?") == "We are open from 9 to 18.\n"
    lines = run("ask", "--json", stdin="How do I get a card?\nrenew\n").splitlines()
    card, offer = map(json.loads, lines)
    assert missing(REPLY, card) == []
    assert (card["kind"], card["tag"], offer["kind"]) == ("intent", "card", "clarify")
    assert "When are you open?" in run("ask", "--explain", "are you open today")
    assert "We are open from 9 to 18." in run("chat", stdin="How do I get a card?\n1\n")


def test_check(run, make_bot):
    findings = json.loads(run("check", "--json", status=1))
    assert missing(FINDING, findings[0]) == []
    assert {("error", "conflict"), ("warning", "thin")} <= {
        (finding["level"], finding["kind"]) for finding in findings
    }
    intent = {"tag": "hours", "patterns": ["When?"], "responses": ["At 9."], "colour": "red"}
    untidy = make_bot([intent], {"faqbot.toml": 'backend = "svm"'})
    run("check", "--bot", untidy)
    run("check", "--bot", untidy, "--strict", status=1)


def test_test(run, served):
    (served / "documents").mkdir()
    (served / "documents" / "campus.md").write_text(POOL)
    (served / "expectations.txt").write_text(EXPECTATIONS)
    assert "6 passed, 0 failed" in run("test", env={"FAQBOT_READER": "none"})
    (served / "other.txt").write_text("When are you open? => card")
    run("test", "other.txt", status=1, env={"FAQBOT_READER": "none"})


def test_export_and_import(run, served):
    run("export", "faq.xlsx")
    run("import", "faq.xlsx", "--bot", "copy")
    assert (served / "copy" / "intents" / "faq.json").is_file()
    run("import", "faq.xlsx", "--bot", "copy", status=2)
    run("import", "faq.xlsx", "--bot", "copy", "--replace")


def test_evaluate_on_intents(run, served):
    (served / "questions.csv").write_text("text,tag\nare you open today,hours\nis it raining,\n")
    options = ["--test", "questions.csv", "--backend", "svm,nb", "--no-curve"]
    measured = json.loads(run("evaluate", *options, "--report", "report.html", "--json"))
    assert missing(EVALUATION, measured) == []
    assert [missing(INTENT_FIGURES, result) for result in measured["results"]] == [[], []]
    assert measured["results"][0]["accuracy"] == 1
    assert (served / "report.html").is_file()


def test_evaluate_on_documents(run, served):
    answer = {"text": "25 metres", "answer_start": POOL.index("25")}
    asked = {"id": "1", "question": "How long is the swimming pool?", "answers": [answer]}
    article = {"title": "Campus", "paragraphs": [{"context": POOL, "qas": [asked]}]}
    (served / "squad.json").write_text(json.dumps({"data": [article]}))
    measured = json.loads(run("evaluate", "--test", "squad.json", "--reader", "none", "--json"))
    [result] = measured["results"]
    assert missing(READER_FIGURES, result) == []
    assert result["recall_at_1"] == 100


def test_studio(served):
    with running("studio", served, "--no-browser") as address:
        assert address.startswith("http://127.0.0.1:")


def test_setting_up_channels_polling_and_a_worker(tmp_path):
    with open_site(tmp_path, "sqlite") as site:
        site.telegram.updates.append(telegram.update("1", "When are you open?"))
        poller = site.start("serve", "--poll")
        wait_until(lambda: site.telegram.texts("1"), 30)
        poller.kill()
        site.start("worker")

        assert site.run("telegram", "setup", "https://bot.example.org")[0] == 0
        assert site.telegram.webhook["url"] == "https://bot.example.org/telegram"
        assert site.run("messenger", "setup", FAQBOT_MENU="fines,hours")[0] == 0
        menu = site.graph.profile["persistent_menu"][0]["call_to_actions"]
        assert menu[1]["title"] == "Opening hours"


@pytest.mark.parametrize("variable", ["PORT", "WEB_CONCURRENCY"])
def test_serve_reads_a_variable(cli, variable):
    done = cli("serve", "--bot", "no-such-bot", env={"PORT": "0", variable: "several"})
    assert (done.returncode, variable in done.stderr) == (2, True)


def test_sends_honour_certificates_and_proxies(cli, served, tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_CA_BUNDLE")):
            monkeypatch.delenv(name)
    with secure_service(tmp_path, "IP:127.0.0.1") as service, FakeService() as dead_end:
        variables = {
            "TELEGRAM_TOKEN": telegram.TOKEN,
            "TELEGRAM_SECRET": telegram.SECRET,
            "TELEGRAM_API_URL": service.address,
            "REQUESTS_CA_BUNDLE": str(tmp_path / "cert.pem"),
            "HTTPS_PROXY": dead_end.address,
        }
        command = ["telegram", "setup", "https://bot.example.org", "--bot", served]
        cli(*command, env=variables)
        assert not service.attempts
        cli(*command, env=variables | {"NO_PROXY": "127.0.0.1"})
        assert service.attempts
