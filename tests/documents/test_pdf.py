"""PDFs as Chromium and LibreOffice really print them."""

import shutil
import subprocess

import pypdfium2
import pytest

from faqbot.documents.parsers import read_document
from faqbot.documents.passages import split_document
from faqbot.errors import FaqbotError

ARABIC = (
    "تبلغ الرسوم 1,200 دينار في السنة (بدون السكن)، ولا يجوز للطلاب الدفع بعد 15 أيلول. "
    "يمكن الاتصال عبر Student Portal أو الهاتف 555-0101، والحد الأدنى للمعدل هو 65% لجميع "
    "الطلاب في الكليات الإنسانية والعلمية خلال ٢٥ يوما."
)
UNDIRECTED = "يمكن إعادة الامتحان مرتين بعد الرسوب."
AMHARIC = (
    "ዓመታዊ የትምህርት ክፍያ 12,000 ብር ነው። ክፍያው በሦስት ዙር ሊከፈል ይችላል፤ የመጀመሪያው ዙር እስከ መስከረም 20 "
    "መከፈል አለበት። ዘግይቶ የከፈለ ተማሪ 200 ብር ቅጣት ይከፍላል።"
)
ENGLISH = (
    "The official office of the registrar files every certificate within five working days, "
    "and sends a copy to the student's home address by registered post. It is free."
)
IN_COLUMNS = (
    "The college was founded by a shipbuilder and grew quickly after the war, when students came "
    "from every part of the country to learn welding and pottery in its workshops by the harbour, "
    "and many of them stayed on to teach those who came after them."
)
PAGE = f"""<meta charset="utf-8"><style>th, td {{ padding: 4px }}</style><h1>Guide</h1>
<h2 dir="rtl">الرسوم الدراسية</h2><p dir="rtl">{ARABIC}</p>
<table border="1" dir="rtl"><tr><th>المادة<th>مدة الإعارة<th>الغرامة
<tr><td>كتاب<td>21 يوما<td>دينار</table>
<p>{UNDIRECTED}</p>
<h2>የትምህርት ክፍያ</h2><p>{AMHARIC}</p>
<h2 style="page-break-before: always">Certificates</h2><p>{ENGLISH}</p>
<table border="1"><tr><th>Paper<th>Where<th>Fee
<tr valign="top"><td>Transcript<td>Main hall,<br>second floor<td>€3
<tr><td>Diploma<td>Gate<td>€9</table>
<p>The deposit is 50<sup>1</sup> euros.</p><p dir="rtl">تبلغ الغرامة 70<sup>2</sup> دينارا.</p>
<p>Notes follow.</p><div style="columns: 2; column-gap: 3em">{IN_COLUMNS}</div>
"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def run(folder, *command):
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=180)


def libreoffice(folder, target):
    options = f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"
    converting = "--infilter=HTML (StarWriter)", "--convert-to", target
    run(folder, program("soffice"), *options, *converting, "guide.html")


@pytest.fixture(scope="module", params=["chromium", "libreoffice"])
def printed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    (folder / "guide.html").write_text(PAGE, encoding="utf-8")
    if request.param == "chromium":
        options = "--headless", "--no-sandbox", f"--user-data-dir={folder / 'profile'}"
        browser = program("chromium", "chromium-browser", "google-chrome")
        run(folder, browser, *options, "--print-to-pdf=guide.pdf", "guide.html")
    else:
        libreoffice(folder, "pdf")
    return read_document(folder / "guide.pdf")


@pytest.mark.parametrize(
    "paragraph", [ARABIC, UNDIRECTED, AMHARIC, ENGLISH, IN_COLUMNS], ids=range(5)
)
def test_paragraphs_come_out_whole_and_in_reading_order(printed, paragraph):
    assert paragraph in [block.text for block in printed.blocks]


def test_a_footnote_mark_is_no_digit_of_the_number_before_it(printed):
    text = "".join(block.text for block in printed.blocks).replace(" ", "")
    assert "50¹" in text
    assert "70²" in text


def test_table_rows_keep_their_column_names(printed):
    assert [block.text for block in printed.blocks if block.kind == "row"] == [
        "المادة: كتاب; مدة الإعارة: 21 يوما; الغرامة: دينار",
        "Paper: Transcript; Where: Main hall, second floor; Fee: €3",
        "Paper: Diploma; Where: Gate; Fee: €9",
    ]


def test_headings_and_pages_are_kept(printed):
    places = dict.fromkeys((p.title, *p.headings, p.page) for p in split_document(printed))
    first = printed.blocks[0].page
    assert list(places) == [
        ("Guide", "الرسوم الدراسية", first),
        ("Guide", "የትምህርት ክፍያ", first),
        ("Guide", "Certificates", first + 1),
    ]


def test_a_scan_is_told_apart(tmp_path):
    pdf = pypdfium2.PdfDocument.new()
    pdf.new_page(595, 842)
    pdf.save(tmp_path / "scan.pdf")
    with pytest.raises(FaqbotError, match="OCR"):
        read_document(tmp_path / "scan.pdf")


def test_an_encrypted_file_is_told_apart(tmp_path):
    (tmp_path / "guide.html").write_text("<p>Secret.", encoding="utf-8")
    options = (
        '{"EncryptFile": {"type": "boolean", "value": "true"},'
        ' "DocumentOpenPassword": {"type": "string", "value": "x"}}'
    )
    libreoffice(tmp_path, f"pdf:writer_pdf_Export:{options}")
    with pytest.raises(FaqbotError, match="encrypted"):
        read_document(tmp_path / "guide.pdf")
