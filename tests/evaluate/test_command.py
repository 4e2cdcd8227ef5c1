import json
from importlib.util import find_spec

import pytest
from lxml import html

from faqbot.evaluate.intents import Plan, contenders
from tests.conftest import LIBRARY

HOSTILE = "<script>alert(1)</script>[/bold]"
TEST = """text,tag
When are you open?,hours
what time do you open on Sunday,hours
how do I get a member card,card
how much is the late fee for my book,card
zzz qqq,
"""


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "test.csv").write_text(TEST, encoding="utf-8")
    return tmp_path / "test.csv"


def measured(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_backends_side_by_side_on_a_test_sheet(cli, make_bot, sheet):
    arguments = ["--bot", make_bot(), "--test", sheet, "--backend", "svm,hybrid", "--json"]
    found = measured(cli("evaluate", *arguments))
    assert (found["questions"], found["off_topic"]) == (5, 1)
    assert found["notes"][0].endswith("flatter the bot: 1.")
    assert [result["backend"] for result in found["results"]] == ["svm", "hybrid"]
    for result in found["results"]:
        assert (result["accuracy"], result["off_topic_declined"]) == (0.75, 1)
        assert result["right"] + result["wrong"] + result["declined"] == 1
        assert [(c["tag"], c["taken_for"]) for c in result["confusions"]] == [("card", "fines")]
        assert list(result["noise"]) == ["misspelling", "edit", "keyboard"]


def test_cross_validation_leaves_no_model_and_no_file(cli, make_bot, tmp_path):
    follow_up = {"tag": "renew", "patterns": ["renew it", "renew it now"], "responses": ["Done."]}
    lone = {"tag": "wifi", "patterns": ["wifi?", "WiFi"], "responses": ["Free."]}
    bot = make_bot(
        [*LIBRARY, follow_up | {"context_filter": "late"}, lone | {"context_set": "late"}]
    )
    before = sorted(bot.rglob("*"))
    arguments = ["--bot", bot, "--backend", "nb", "--folds", 2, "--json"]
    found = measured(cli("evaluate", *arguments, env={"FAQBOT_CACHE_DIR": str(tmp_path / "cache")}))
    assert (found["method"], found["questions"]) == ("2-fold cross-validation", 11)
    assert found["notes"] == ["Intents with too few patterns to hold one out: 1."]
    assert {s["tag"]: s["recall"] for s in found["results"][0]["intents"]}["renew"] == 1
    assert sorted(bot.rglob("*")) == before
    assert not list(tmp_path.glob("cache/models/*"))


def test_report_stands_alone_and_keeps_text_as_text(cli, make_bot, sheet, tmp_path):
    bot = make_bot([*LIBRARY[:2], LIBRARY[2] | {"tag": HOSTILE}])
    done = cli("evaluate", "--bot", bot, "--test", sheet, "--report", tmp_path / "report.html")
    assert done.returncode == 0, done.stderr
    assert "Macro F1" in done.stdout and HOSTILE in done.stdout
    page = html.fromstring((tmp_path / "report.html").read_bytes())
    assert not page.xpath("//script | //*[@src or @href]")
    assert HOSTILE in page.xpath("//table[@class='matrix']")[0].text_content()
    plots = {svg.get("aria-label"): svg for svg in page.xpath("//svg")}
    assert list(plots) == ["Reliability", "Coverage against accuracy", "Learning curve"]
    assert len(plots["Learning curve"].xpath(".//circle")) == 5


def test_a_test_that_is_all_off_topic(cli, make_bot, sheet, tmp_path):
    sheet.write_text("text,tag\nzzz,\n")
    arguments = ["--test", sheet, "--backend", "svm", "--report", tmp_path / "r.html", "--no-curve"]
    done = cli("evaluate", "--bot", make_bot(), *arguments)
    assert done.returncode == 0, done.stderr
    assert "Off topic, declined" in done.stdout and "Accuracy" not in done.stdout


@pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the dnn extra")
def test_activations_join_the_backends_and_only_the_bots_own_gets_a_curve(make_bot):
    bot = make_bot(files={"faqbot.toml": 'dnn_activation = "tanh"'})
    found = contenders(bot, Plan(["svm", "dnn"], activations=True, curve=True))
    assert [(name, s.backend, s.dnn_activation, plan.curve) for name, s, plan in found] == [
        ("svm", "svm", "tanh", True),
        ("dnn relu", "dnn", "relu", False),
        ("dnn sigmoid", "dnn", "sigmoid", False),
        ("dnn tanh", "dnn", "tanh", True),
        ("dnn linear", "dnn", "linear", False),
    ]


def test_squad_questions_measure_the_documents(cli, tmp_path):
    context = "The library opens at nine. The canteen sells soup for two euros."
    answer = {"text": "nine", "answer_start": context.index("nine")}
    question = {"id": "1", "question": "When does the library open?", "answers": [answer]}
    article = {"title": "Campus", "paragraphs": [{"context": context, "qas": [question]}]}
    (tmp_path / "qa.json").write_text(json.dumps({"data": [article]}))
    arguments = ["--test", "qa.json", "--report", "r.html", "--json"]
    [row] = measured(cli("evaluate", *arguments, cwd=tmp_path))["results"]
    assert row["questions"] == 1
    assert "qa.json" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--backend", "svm,svn"], 'no backend "svn"'),
        (["--test", "missing.csv"], "missing.csv: cannot be read"),
        (["--report", "intents/bot.json"], "ends in .html"),
        (["--reader", "x"], "--reader needs"),
    ],
)
def test_refusals(cli, make_bot, arguments, message):
    bot = make_bot([{"tag": "hi", "patterns": ["hi", "Hi!"], "responses": ["Hello."]}])
    done = cli("evaluate", *arguments, cwd=bot)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
