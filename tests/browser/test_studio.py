import json
import re
from contextlib import ExitStack

import pytest

from tests.browser.processes import running
from tests.conftest import LIBRARY

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

SHEET = """Question;Answer
When are you open?;From 9 to 18.
How do I get a card?;Bring a photo ID.
"""
STRANGE = "zebra quantum marmalade"
# A toast must outlast any stall of the machine.
SLOW_TIMERS = (
    "{ const later = setTimeout; setTimeout = (run, ms) => later(run, ms > 5000 ? 1e9 : ms) }"
)


@pytest.fixture
def studio(visit):
    with ExitStack() as stack:

        def open_studio(folder):
            url = stack.enter_context(running("studio", folder, "--backend", "svm"))
            page = visit(url, SLOW_TIMERS, viewport={"width": 1400, "height": 900})
            expect(page.get_by_label("Question 1", exact=True)).to_be_visible()
            return page

        yield open_studio


def say(page, text):
    answers = page.locator("#try .turn.bot")
    place = answers.count()
    page.get_by_label("Type your question").fill(text)
    page.get_by_label("Type your question").press("Enter")
    expect(answers.nth(place)).to_be_visible()
    return answers.nth(place)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def told(page, text):
    expect(page.locator("#toast")).to_contain_text(text)


def intents(folder):
    written = json.loads((folder / "intents" / "bot.json").read_text(encoding="utf-8"))
    return {intent["tag"]: intent for intent in written["intents"]}


def replace_in(file, old, new):
    """At one stroke, as the studio may be reading the file."""
    scratch = file.with_suffix(".tmp")
    scratch.write_text(file.read_text().replace(old, new))
    scratch.replace(file)


def test_import_a_sheet_miss_a_question_teach_it_and_get_the_answer(studio, cli, tmp_path):
    (tmp_path / "faq.csv").write_text(SHEET)
    folder = tmp_path / "bot"
    assert cli("import", tmp_path / "faq.csv", "--bot", folder).returncode == 0
    page = studio(folder)
    expect(page.get_by_role("heading", name="When are you open?")).to_be_visible()
    expect(say(page, "Is there parking? Call 0911 234 567")).to_contain_text("Declined")

    page.get_by_role("link", name="Inbox 1").click()
    expect(page.get_by_role("article")).to_contain_text("Is there parking? Call {number}")
    page.get_by_label("Also add a test").check()
    page.get_by_role("article").get_by_role("button", name="New intent").click()
    box(page, "Answer 1").fill("Behind the building.")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Write a title first")
    press(page, "Close")
    expect(box(page, "Title")).to_be_focused()
    box(page, "Title").fill("Car park")
    page.get_by_role("combobox", name="After answering").select_option("Start a topic")
    press(page, "Save")
    told(page, "Added")
    expect(box(page, "Tag")).to_have_value("car_park")
    answer = say(page, "is there parking")
    expect(answer).to_contain_text("Behind the building.")
    expect(answer).to_contain_text("Topic now: car_park")

    page.get_by_role("link", name="Inbox", exact=True).click()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".tile", has_text="Answered")).to_contain_text("50%")
    expect(page.get_by_role("img", name="Messages per day")).to_be_visible()
    expect(page.get_by_role("region", name="Findings")).to_contain_text(
        "Nothing needs your attention"
    )
    expect(page.get_by_role("region", name="Tests")).to_contain_text("1 test passed")


def test_editing_teaching_and_undoing_by_keyboard_alone(studio, make_bot):
    folder = make_bot()
    page = studio(folder)
    keys = page.keyboard
    keys.press("Control+k")
    keys.type("OVERDUE")
    keys.press("Enter")
    expect(page.get_by_role("heading", name="fines")).to_be_focused()
    for _ in range(4):
        keys.press("Tab")
    expect(box(page, "Question 1")).to_be_focused()
    keys.press("Enter")
    keys.type("<b>late</b> return")
    keys.press("Control+s")
    told(page, "Saved “fines”")
    expect(box(page, "Question 2")).to_be_focused()
    assert intents(folder)["fines"]["patterns"][1] == "<b>late</b> return"

    keys.press("Alt+4")
    keys.type(STRANGE + "\n")
    expect(page.get_by_role("link", name="Inbox 1")).to_be_visible()
    keys.press("Alt+2")
    expect(page.get_by_role("article")).to_be_focused()
    keys.press("i")
    keys.type("member\n")
    told(page, "Added 1 question to “card”")
    assert STRANGE in intents(folder)["card"]["patterns"]
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    keys.press("Control+z")
    expect(page.get_by_role("article")).to_contain_text(STRANGE)
    assert intents(folder)["card"] == LIBRARY[1]


def test_an_arabic_follow_up_is_written_right_to_left_and_works(studio, make_bot):
    fees = {"tag": "fees", "patterns": ["كم الرسوم؟"], "responses": ["مئة. هل تريد التقسيط؟"]}
    page = studio(make_bot([fees]))
    expect(box(page, "Question 1")).to_have_css("direction", "rtl")
    press(page, "Add follow-up")
    expect(page.get_by_role("heading", name="New intent")).to_be_visible()
    expect(box(page, "Answer 1")).to_have_css("direction", "rtl")
    box(page, "Question 1").fill("نعم")
    box(page, "Answer 1").fill("على ثلاثة أقساط.")
    press(page, "Save")
    told(page, "Added")
    say(page, "كم الرسوم؟")
    expect(say(page, "نعم")).to_contain_text("على ثلاثة أقساط.")


def test_changes_made_outside_survive_and_so_do_the_authors_edits(studio, make_bot):
    folder = make_bot()
    file = folder / "intents" / "bot.json"
    page = studio(folder)
    box(page, "Answer 1").fill("From 8.")
    replace_in(file, "20 cents", "30 cents")
    press(page, "Save")
    told(page, "Saved")
    assert "30 cents" in file.read_text()
    assert intents(folder)["hours"]["responses"] == ["From 8."]

    expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()
    box(page, "Answer 1").fill("From 7.")
    box(page, "Question 1").fill("When do you open?")
    replace_in(file, "on Sunday", "on Monday")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert intents(folder)["hours"]["responses"] == ["From 8."]
    press(page, "Keep my edits")
    expect(box(page, "Question 3")).to_have_value("Are you open on Monday?")
    with page.expect_response("**/api/save"):
        press(page, "Save")
    assert intents(folder)["hours"]["responses"] == ["From 7."]
    merged = ["When do you open?", "What time do you close?", "Are you open on Monday?"]
    assert intents(folder)["hours"]["patterns"] == merged


def test_what_would_be_lost_is_said_first(studio, make_bot):
    folder = make_bot(None, {"intents/bot.csv": SHEET})
    page = studio(folder)
    expect(box(page, "Answer 1")).to_be_disabled()
    press(page, "Convert the sheet…")
    expect(page.get_by_role("dialog")).to_contain_text("bot.csv.bak")
    assert not (folder / "intents" / "bot.json").exists()
    press(page, "Convert")
    box(page, "Answer 1").fill("Never.")

    page.get_by_role("group", name="Intents").get_by_role("button", name=re.compile("card")).click()
    press(page, "Keep editing")
    expect(box(page, "Answer 1")).to_have_value("Never.")
    press(page, "Delete")
    told(page, "Deleted")
    assert len(intents(folder)) == 1
    page.locator("#toast").get_by_role("button", name="Undo").click()
    told(page, "Undone")
    assert len(intents(folder)) == 2
