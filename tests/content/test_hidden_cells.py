import pytest
from openpyxl import Workbook

from faqbot.content import load_content
from faqbot.errors import FaqbotError


@pytest.fixture
def sheet():
    sheet = Workbook().active
    sheet.append(["tag", "question", "answer 1", "answer 2", "notes"])
    sheet.append(["hours", "When are you open?", "From nine.", "Draft.", "Ask Ann"])
    sheet.append(["alarm", "What is the alarm code?", "4471"])
    return sheet


def load(folder, sheet):
    sheet.parent.save(folder / "faq.xlsx")
    content = load_content(folder / "faq.xlsx")
    said = [finding.message for finding in content.findings if finding.kind == "hidden"]
    return {intent.tag: intent.responses for intent in content.intents}, said


def test_a_hidden_row_is_left_out(tmp_path, sheet):
    sheet.row_dimensions[3].hidden = True
    answers, (said,) = load(tmp_path, sheet)
    assert list(answers) == ["hours"]
    assert "hidden rows are left out: 3" in said


def test_hidden_answers_are_left_out_but_hidden_tags_and_headers_still_count(tmp_path, sheet):
    sheet.column_dimensions.group("D", "E", hidden=True)
    sheet.column_dimensions["A"].hidden = sheet.row_dimensions[1].hidden = True
    answers, (said,) = load(tmp_path, sheet)
    assert answers == {"hours": ("From nine.",), "alarm": ("4471",)}
    assert '"answer 2"' in said


def test_a_hidden_sheet_is_named(tmp_path, sheet):
    sheet.parent.create_sheet("Staff").sheet_state = "hidden"
    assert load(tmp_path, sheet)[1] == ['sheet "Staff" is hidden, and is left out.']


def test_a_sheet_that_shows_no_answer_says_why(tmp_path, sheet):
    sheet.column_dimensions.group("C", "D", hidden=True)
    with pytest.raises(FaqbotError, match="Unhide"):
        load(tmp_path, sheet)
