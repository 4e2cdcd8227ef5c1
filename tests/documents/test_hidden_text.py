import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from faqbot.documents.parsers import read_document


def read(folder, text, name="a.html"):
    (folder / name).write_text(text)
    document = read_document(folder / name)
    return " ".join(block.text for block in document.blocks), document.warnings


@pytest.mark.parametrize(
    ("css", "html"),
    [
        (".a{display:none}", "<p class='b a'>Secret."),
        ("#a{DISPLAY : None}", "<p id=a>Secret."),
        ("/* x */ h9, main > p[data-staff]{display:none}", "<main><p data-staff>Secret.</main>"),
        (".a{visibility:hidden}", "<div class=a><p>Secret.</div>"),
        (".a{font-size:0px}", "<p class=a>Secret."),
        (".a{display:none!important}", "<p class=a style='display:block'>Secret."),
        ("p.a{display:none} .a{display:block}", "<p class=a>Secret."),
        ("@media screen{.a{display:none}} @media print{.a{display:block}}", "<p class=a>Secret."),
        ("@layer base{main{.a{display:none}}}", "<main><p class=a>Secret.</main>"),
        (".a{display:none} .open{display:block}", "<p class=a>Secret."),
        ("p:unknown{display:none} .a{display:none}", "<p class=a>Secret."),
        (".a{display:none}", "<h2>Prices</h2><p class=a>Secret.<p>Ten.<script>x()</script>"),
        ("", "<p id=notes hidden>Secret."),
        ("", "<p style='display:/* x */none'>Secret."),
    ],
)
def test_hidden_text_is_left_out_and_named_but_not_quoted(tmp_path, css, html):
    text, (warning,) = read(tmp_path, f"<style>{css}</style><p>We open at nine.</p>{html}")
    assert text.startswith("We open at nine.")
    assert "Secret" not in text + warning
    assert "hidden text" in warning


@pytest.mark.parametrize(
    ("css", "html"),
    [
        (".a{display:none} p.a{display:block}", "<p class=a>Shown."),
        (".a{display:none}", "<p class=a style='display:block'>Shown."),
        ("@media print{.a{display:none}}", "<p class=a>Shown."),
        ("@media (max-width:600px){.a{display:none}}", "<p class=a>Shown."),
        (".a{display:none} @media (min-width:600px){.a{display:flex}}", "<p class=a>Shown."),
        (".a::after{display:none}", "<p class=a>Shown."),
        ("ul{font-size:0} li{font-size:14px}", "<ul> <li>Shown.</ul>"),
        ("body{display:none}", "<p>Shown."),
        (".a{display:none}", "<nav><p class=a>Menu</nav><i class=a></i><p>Shown."),
        ("", "<noscript><style>p{display:none}</style></noscript><p>Shown."),
        (".a{display:none} .item.is-open .a{display:block}", "<div class=item><p class=a>Shown."),
        (".item:not(.open) .a{display:none}", "<div class=item><p class=a>Shown."),
        (".a{display:none} input:checked ~ .a{display:block}", "<input><p class=a>Shown."),
        (".a{display:none}", "<button>Fees</button><p class=a>Shown."),
        (".a{display:none}", "<h3>Is it free?</h3><p class=a>Shown."),
        (".a{display:none}", "<h3>Fees</h3><p class=a>Shown.</p><script src=a.js></script>"),
        (".a{display:none}", "<a href='#fees'>Fees</a><p>Or not.<p class=a id=fees>Shown."),
        (".collapse{display:none}", "<p class=collapse>Shown."),
        ("", "<p hidden=until-found>Shown."),
    ],
)
def test_what_shows_or_folds_out_is_read(tmp_path, css, html):
    text, warnings = read(tmp_path, f"<style>{css}</style><p>We open at nine.</p>{html}")
    assert text.endswith("Shown.")
    assert warnings == ()


def test_markdown_hides_text_as_html_does(tmp_path):
    page = "<style>.a{display:none}</style>\n\nNine.\n\n<p class=a>Secret.</p>\n"
    text, (warning,) = read(tmp_path, page, "a.md")
    assert text == "Nine."
    assert '<p class="a">' in warning


def test_word_hides_text_by_its_style_too(tmp_path):
    document = docx.Document()
    document.styles.add_style("Staff", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Note", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Staff"]
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.add_paragraph("Nine.").add_run("Secret.", "Aside")
    document.add_paragraph("Secret.", "Note").add_run("Ten.").font.hidden = False
    document.save(tmp_path / "a.docx")
    read = read_document(tmp_path / "a.docx")
    assert [block.text for block in read.blocks] == ["Nine.", "Ten."]
    assert "paragraph 1, paragraph 2" in read.warnings[0]
