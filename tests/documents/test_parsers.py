import docx
import pytest

from faqbot.documents.parsers import read_document
from faqbot.documents.passages import split_sections
from faqbot.errors import FaqbotError
from faqbot.text.characters import QUESTION_MARKS

EXPECTED = [
    (("Fees",), "Tuition is due in May. It is paid at the bank."),
    (("Papers",), "Bring:\n• a passport\n• a photo"),
    (("Loans",), "Item: Book; Days: 21; Fine: €1\nItem: Map; Days: 3; Fine: €5"),
    (("Loans", "Can I renew?"), "Yes, twice."),
]
MARKDOWN = """# Guide

## Fees
Tuition is **due** in May.
It is paid at the bank.

## Papers
Bring:
- a passport
- a photo

## Loans
| Item | Days | Fine |
|---|---|---|
| Book | 21 | €1 |
| Map | 3 | €5 |

**Can I renew?**
Yes, twice.
"""
HTML = """<?xml version="1.0" encoding="utf-8"?><html><head><title>Site</title>
<style>p {}</style></head><body><nav><ul><li>Home</ul></nav><main><h1>Guide</h1>
<h2>Fees</h2><p>Tuition is <b>due</b> in&nbsp;May.<!-- old -->
It is paid at the bank.<script>track()</script></p>
<h2>Papers</h2>Bring:<ul><li><p>a passport</p><li>a photo</ul>
<h2>Loans</h2><table><tr><th>Item<th>Days<th>Fine<tr><td>Book<td>21<td>&euro;1
<tr><td>Map<td>3<td>€5</table>
<details><summary>Can I renew?</summary>Yes, twice.</details></main><footer>Legal</footer>
"""
TEXT = """Guide
=====

Fees
----
Tuition is due in May. It is
paid at the bank.

Papers
------
Bring:
* a passport
* a photo

Loans
-----
Item\tDays\tFine
Book\t21\t€1
Map\t3\t€5

Can I renew?
Yes, twice.
"""


def read(file, content=None):
    if content is not None:
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    sections = split_sections(read_document(file))
    return [passage for section in sections for passage in section.passages or [section.whole]]


def outline(passages):
    return [(passage.headings, passage.text) for passage in passages]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", MARKDOWN),
        ("A.MD", MARKDOWN.replace("\n", "\r\n").encode("utf-16")),
        ("typed.md", MARKDOWN.replace("# ", "#").replace("- a", "• a")),
        ("nbsp.md", MARKDOWN.replace("# ", "#\u00a0")),
        ("front.md", MARKDOWN.replace("# Guide", '---\ntitle: "Guide"\nlang: en\n---')),
        ("a.html", HTML),
        ("a.txt", TEXT),
        ("windows.txt", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_every_format_gives_the_same_passages(tmp_path, name, content):
    passages = read(tmp_path / name, content)
    assert outline(passages) == EXPECTED
    assert {passage.title for passage in passages} == {"Guide"}


def test_word_gives_them_too(tmp_path):
    document = docx.Document()
    document.add_heading("Guide", 0)
    document.add_heading("Fees", 1)
    document.add_paragraph("Tuition is due in May. ").add_run("It is paid at the bank.").bold = True
    document.add_heading("Papers", 1)
    document.add_paragraph("Bring:")
    document.add_paragraph("a passport", "List Bullet")
    document.add_paragraph("a photo", "List Bullet")
    document.add_heading("Loans", 1)
    table = document.add_table(0, 3)
    for row in ("Item Days Fine", "Book 21 €1", "Map 3 €5"):
        for cell, text in zip(table.add_row().cells, row.split(), strict=True):
            cell.text = text
    document.add_paragraph("Can I renew?")
    document.add_paragraph("Yes, twice.")
    document.save(tmp_path / "a.docx")
    assert outline(read(tmp_path / "a.docx")) == EXPECTED


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<table><tr><th>Day<th>From<th>To<tr><td rowspan=2>Mon<td>9<td>12<tr><td>14<td>17",
            "Day: Mon; From: 9; To: 12\nDay: Mon; From: 14; To: 17",
        ),
        ("<table><tr><td>Phone<td>555<tr><td>Room<td>B", "Phone: 555\nRoom: B"),
        ("<table><tr><td><h2>Fees</h2>Ten.<td>Paid yearly.</table>", "Ten.\nPaid yearly."),
        ("<ol start=3><li>Sign<li>Pay</ol>", "3. Sign\n4. Pay"),
        ("<a href='https://x.example/a'>Apply</a> now.", "Apply (https://x.example/a) now."),
        ("It costs <del>10</del> 12.", "It costs 12."),
        ("Pay 50<sup><a href=#n>1</a></sup> by the 2<sup>nd</sup>.", "Pay 50¹ by the 2nd."),
        ("<p>Ten.<p hidden>Free.<p>Pay <i style='DISPLAY: none'>no</i> now.", "Ten.\nPay now."),
        ("<div>Is it free?</div><div style='display:none'>Yes.</div><script></script>", "Yes."),
        ("<p>One.<div id=second-tab hidden>Two.</div><script></script>", "One.\nTwo."),
    ],
)
def test_html_keeps_what_a_quote_needs(tmp_path, html, text):
    assert read(tmp_path / "a.html", html)[0].text == text


def test_html_too_deep_is_refused_and_not_cut_short(tmp_path):
    with pytest.raises(FaqbotError, match="cannot be parsed"):
        read(tmp_path / "a.html", "<div>" * 5000 + "text")


@pytest.mark.parametrize(
    ("look", "on", "text"),
    [
        ("hidden", True, "Pay 50 now."),
        ("strike", True, "Pay 50 now."),
        ("double_strike", True, "Pay 50 now."),
        ("superscript", True, "Pay 50¹ now."),
        ("strike", False, "Pay 501 now."),
    ],
)
def test_word_is_read_as_it_shows(tmp_path, look, on, text):
    document = docx.Document()
    paragraph = document.add_paragraph("Pay 50")
    setattr(paragraph.add_run("1").font, look, on)
    paragraph.add_run(" now.")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx")[0].text == text


def test_a_line_of_text_heads_the_names_and_values_below_it(tmp_path):
    passages = read(tmp_path / "a.txt", "Can I renew?\nYes.\n\nContact\nPhone: 555\nRoom: B")
    assert outline(passages) == [(("Can I renew?",), "Yes."), (("Contact",), "Phone: 555\nRoom: B")]


@pytest.mark.parametrize("mark", QUESTION_MARKS)
@pytest.mark.parametrize(
    ("name", "layout"), [("a.md", "{}\nYes, twice.\n"), ("a.txt", "{}\tYes, twice.\n")]
)
def test_a_question_heads_its_answer_whatever_its_mark(tmp_path, name, layout, mark):
    question = f"Can I renew{mark}"
    assert outline(read(tmp_path / name, layout.format(question))) == [((question,), "Yes, twice.")]


def test_a_word_cell_merged_over_very_many_rows_stands_in_each(tmp_path):
    document = docx.Document()
    lines = document.add_table(1200, 3)._tbl.tr_lst
    for number, line in enumerate(lines):
        texts = ("Faculty", "Course", "Room") if number == 0 else ("", f"C{number}", "Hall")
        for cell, text in zip(line.tc_lst, texts, strict=True):
            cell.p_lst[0].add_r().text = "Law" if number == 1 and not text else text
        if number:
            line.tc_lst[0].vMerge = "restart" if number == 1 else "continue"
    lines[-1].remove(lines[-1].tc_lst[-1])
    lines[-1].tc_lst[1].grid_span = 2
    document.save(tmp_path / "a.docx")
    assert [block.text for block in read_document(tmp_path / "a.docx").blocks[-2:]] == [
        "Faculty: Law; Course: C1198; Room: Hall",
        "Faculty: Law; Course: C1199; Room: C1199",
    ]
