import csv
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from faqbot.content import load_content
from faqbot.content.formats.rows import read_rows
from faqbot.content.formats.sheet_writer import export_sheet
from faqbot.errors import FaqbotError
from tests.content.helper import HOURS, by_tag, intent, kinds, load, meaning, write


@pytest.mark.parametrize(
    "written",
    [
        'question,answer\nOpen?,"Nine, sharp"\nWhen?,"Nine, sharp"\n',
        "Our FAQ, 2024\n\n QUESTIONS ;Answer(s);Notes\r\n"
        "Open?;Nine, sharp;x\r\n;;\r\nWhen?;Nine, sharp",
        "sep=;\nAnswer;Question 1;Question 2\nNine, sharp;Open?;When?\n",
        "Domanda\tRisposta\nOpen?\tNine, sharp\nDomanda\tRisposta\nWhen?\tNine, sharp".encode(
            "utf-16"
        ),
        'question, answer\n"Open?\nWhen?", "Nine, sharp" \n',
        "tag;question;answer\nopen;Open?;Nine, sharp\nopen;When?;\n",
        "tag;question;answer\nopen;Open?;Nine, sharp\nOpen;When?;Nine, sharp\n",
        "tag;question;answer\nopen;Open?;Nine, sharp\nOpen;When?;\n",
        "tag;question;answer\nOPEN.;Open?;\nopen;When?;Nine, sharp\n",
    ],
)
def test_sheets_as_people_save_them(tmp_path, written):
    content = load(tmp_path, written, "faq.csv")
    [found] = content.intents
    assert (found.tag, found.patterns, found.responses) == (
        "open",
        ("Open?", "When?"),
        ("Nine, sharp",),
    )
    assert content.findings == ()


@pytest.mark.parametrize(
    ("name", "written", "line", "cause"),
    [
        ("a.csv", "", 1, "empty"),
        ("a.csv", "Open?,Nine\n", 1, 'no header row with "question" and "answer"'),
        ("a.csv", "question,answer\n\n", None, "no rows"),
        ("a.csv", "question,answer\nOpen?,\n", 2, "no row has both"),
        ("a.csv", "question,answer\nOpen?,Nine, sharp\n", 2, "3 cells"),
        ("a.csv", 'question,answer\na,b\nOpen?,"Nine\nc,d\n', 3, "quote"),
        ("a.xlsx", "question,answer", None, "not an xlsx"),
        ("a.xls", "x", None, "Save it as xlsx"),
    ],
)
def test_bad_sheets_are_refused(tmp_path, name, written, line, cause):
    with pytest.raises(FaqbotError, match=cause) as refusal:
        load(tmp_path, written, name)
    assert refusal.value.line == line


def test_an_unanswered_question_does_not_borrow_an_answer(tmp_path):
    content = load(tmp_path, "question,answer\nOpen?,Nine\nFees?,\n,Orphan\n", "a.csv")
    assert [found.patterns for found in content.intents] == [("Open?",)]
    assert [finding.line for finding in content.findings] == [3, 4]


def test_rows_for_other_columns(tmp_path):
    file = write(tmp_path, "t.csv", 'Tests\nTag;Text\na;"two\nlines"\n;none\n')
    rows = read_rows(file, {"text": ["text"], "tag": ["tag"]}, ["text", "tag"])
    assert [(r["text"], r["tag"], r.line) for r in rows] == [
        ("two\nlines", "a", 3),
        ("none", "", 5),
    ]


def test_a_workbook_is_read_as_it_looks(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("FAQ")
    rows = [["Title"], [], ["Question", "Answer"], ["Open?", datetime.time(9)], ["When?"]]
    rows += [["Deadline?", datetime.date(2030, 1, 2)], ["Rate?", 0.07], ["Fee?", 5], ["Other?"]]
    for row in rows:
        sheet.append(row)
    sheet.merge_cells("B4:B5")
    sheet["B7"].number_format, sheet["B8"].number_format = "0%", "[$€-410] #,##0.00"
    book.save(tmp_path / "a.xlsx")
    content = load_content(tmp_path / "a.xlsx")
    assert [i.responses[0] for i in content.intents] == ["09:00", "2030-01-02", "7%", "5.00 €"]
    assert by_tag(content)["open"].patterns == ("Open?", "When?")
    assert kinds(content.findings) == ["skipped-sheet", "incomplete-row"]
    assert 'line 9: in sheet "FAQ"' in str(content.findings[1])


RICH = {
    "texts": {"it": {"welcome": "Sono un bot"}},
    "intents": [
        HOURS | {"title": "@hours", "context_set": "", "responses": ["=1+1", "- a\n- b", "'=x"]},
        intent("hours", "Quando?", "+39", language="it", context_set="a", small_talk=True),
        intent("yes", "yes", context_filter=["a", "b"], buttons=["hours", "https://a.org"]),
        intent("yes", "yes", "sure", handoff=True, responses=["Use &lt;b&gt; _x0041_"]),
        intent("unknown", "who", fallback=False, responses=[]),
        intent("sorry", fallback=True),
    ],
}


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_an_export_comes_back_the_same(tmp_path, name):
    content = load(tmp_path, RICH)
    export_sheet(content, tmp_path / name)
    assert meaning(load_content(tmp_path / name)) == meaning(content)
    with pytest.raises(FaqbotError, match="--replace"):
        export_sheet(content, tmp_path / name)


def test_no_exported_cell_is_a_formula(tmp_path):
    for name in ("out.csv", "out.xlsx"):
        export_sheet(load(tmp_path, RICH), tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        cells = [cell for row in csv.reader(stream) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    cells = [cell for row in load_workbook(tmp_path / "out.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if cell.value} == {"s"}


TEXT = st.text(st.sampled_from("ab ሰم'\"=-+,;\t\n?<>&[]\\"), max_size=10).map(lambda t: t + "x")


@given(
    st.lists(st.tuples(TEXT, st.lists(TEXT, min_size=1), st.lists(TEXT)), min_size=1, max_size=3)
)
def test_any_text_survives_a_csv_export(tmp_path_factory, rows):
    folder = tmp_path_factory.getbasetemp()
    content = load(folder, [intent(t, *ps, responses=rs, language="en") for t, ps, rs in rows])
    export_sheet(content, folder / "out.csv", replace=True)
    assert meaning(load_content(folder / "out.csv")) == meaning(content)


def test_tags_that_differ_in_case_and_answer_stay_apart(tmp_path):
    written = "tag,question,answer\nit,Italy?,Rome\nIT,Helpdesk?,Room 4\nIT,No wifi,\nit,Italia,\n"
    assert {tag: i.patterns for tag, i in by_tag(load(tmp_path, written, "faq.csv")).items()} == {
        "it": ("Italy?", "Italia"),
        "IT": ("Helpdesk?", "No wifi"),
    }
