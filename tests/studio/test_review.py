import time
from dataclasses import replace

from faqbot.conversation import Message, Reply, State
from faqbot.store import open_store
from faqbot.store.history import DAY, Exchange
from tests.conftest import LIBRARY

STRANGE = "zebra quantum marmalade"


def declined(text, language="en", days_ago=0):
    exchange = Exchange.of(
        "web:1", Message(text), State(), Reply("fallback", "", language=language)
    )
    return replace(exchange, time=time.time() - days_ago * DAY)


def test_a_miss_is_taught_tested_and_undone_as_one_step(studio):
    before = studio.file.read_bytes()
    assert studio.ask(STRANGE)["kind"] == "fallback"
    (group,) = studio.groups()
    studio.teach(group, "fines", expect=STRANGE)
    assert studio.ask(STRANGE)["tag"] == "fines"
    assert studio.groups() == []
    assert studio.get("tests") == {"count": 1, "failed": []}

    studio.post("undo")
    assert studio.file.read_bytes() == before
    assert not (studio.folder / "expectations.txt").exists()
    assert studio.groups()[0]["wordings"] == group["wordings"]


def test_a_click_that_fails_halfway_changes_nothing(studio):
    (studio.folder / "expectations.txt").write_text("this line has no arrow\n")
    before = studio.file.read_bytes()
    studio.ask(STRANGE)
    refusal = studio.teach(studio.groups()[0], "fines", expect=STRANGE, status=400)
    assert refusal["error"].startswith("expectations.txt, line 1")
    assert studio.file.read_bytes() == before
    assert studio.get("waiting")["count"] == 1


def test_an_unhelpful_answer_can_be_marked_off_topic(studio):
    question = "When are you open tomorrow?"
    studio.post("unhelpful", id=studio.ask(question)["id"])
    (group,) = studio.groups()
    assert (group["reasons"], group["unhelpful"]) == ({"unhelpful": 1}, ["hours"])
    assert group["likeliest"] != "hours"
    studio.teach(group, None)
    assert studio.ask(question)["kind"] == "fallback"


def test_what_the_asker_picked_is_the_likeliest_intent(open_studio, make_bot):
    twins = [intent | {"patterns": [*intent["patterns"], "help"]} for intent in LIBRARY[:2]]
    studio = open_studio(make_bot(twins))
    asked = studio.ask("help")
    picked = studio.post("try", payload=asked["options"][1]["payload"], state=asked["state"])
    (group,) = studio.groups()
    assert (group["reasons"], group["likeliest"]) == ({"picked": 1}, picked["tag"])


def test_phone_numbers_and_addresses_reach_no_file(studio):
    studio.workspace.history.record([declined("call +251 911 234 567 or abebe@mail.example now")])
    (group,) = studio.groups()
    assert group["wordings"][0]["text"] == "call {number} or {email} now"
    studio.teach(group, "card", expect="call 0911234567 or abebe@mail.example")
    written = studio.file.read_text() + (studio.folder / "expectations.txt").read_text()
    assert "911" not in written
    assert "abebe" not in written


def test_groups_have_one_language_and_the_most_asked_comes_first(studio):
    asked = [
        ("Pizza?", "en"),
        ("pizza?", "it"),
        ("Is there a gym", "en"),
        ("is there a  gym", "en"),
    ]
    studio.workspace.history.record([declined(*one) for one in asked])
    first, *others = studio.groups()
    assert [len(wording["ids"]) for wording in first["wordings"]] == [2]
    assert sorted(group["language"] for group in others) == ["en", "it"]


def test_trying_a_question_from_the_inbox_does_not_count_it_again(studio):
    studio.ask(STRANGE)
    studio.ask(STRANGE, keep=False)
    assert studio.get("waiting")["count"] == 1


def test_the_inbox_and_the_overview_read_database_url(studio, monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/production.sqlite3")
    open_store(tmp_path).history.record([declined(STRANGE, days_ago=2)])
    studio.ask("How can I join?")
    assert studio.groups()[0]["wordings"][0]["text"] == STRANGE
    overview = studio.get("overview?days=7")
    assert len(overview["days"]) == 7
    assert [
        (day["answered"], day["fallback"])
        for day in overview["days"]
        if any((day["answered"], day["fallback"]))
    ] == [(0, 1), (1, 0)]
    assert overview["intents"] == [["card", 1]]
    assert not (studio.folder / ".faqbot").exists()


def test_without_a_database_the_editor_and_try_still_work(studio, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "nonsense")
    assert "DATABASE_URL" in studio.get("inbox", 400)["error"]
    studio.post("save", tag="card", place=studio.place("card"), fields={"responses": ["Online."]})
    reply = studio.ask("How can I join?")
    assert (reply["text"], reply["id"]) == ("Online.", None)
