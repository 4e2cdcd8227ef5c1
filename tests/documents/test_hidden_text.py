import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from faqbot.documents.parsers import read_document

HIDE, SCRIPT = ".a{display:none}", "<script src=a.js></script>"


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
        (HIDE, "<h2>How much is it?</h2><p class=a>Secret.</p><p>It is 250.</p>"),
        (HIDE, f"<h2>How much is it?</h2><p class=a>Secret.</p><p>It is 250.</p>{SCRIPT}"),
        (HIDE, "<h2>How much is it?</h2><p class=a>Secret.</p>"),
        (HIDE, "<h2>Fees</h2><p class=a>Secret.</p><script type=application/ld+json>{}</script>"),
        (HIDE, "<dl><dt>Fees<dd class=a>Secret.<dd>Ten.</dl>"),
        (HIDE, "<p class='a old-answer'>Secret."),
        (HIDE, f"<p>Buy. <a href='#top'>Top</a><p class=a>Secret.</p>{SCRIPT}"),
        (HIDE, "<p id=note class=a>Secret.</p><script>// 'note'\n/* #note */ f('a note')</script>"),
        (".closed{display:none}", "<p class=closed>Secret."),
        (".not-active{display:none}", "<p class=not-active>Secret."),
        (".no-show{display:none}", f"<p class=no-show>Secret.</p>{SCRIPT}"),
        (".a{opacity:0}", "<div class=a><p style='opacity:1'>Secret.</div>"),
        (".a{position:absolute}", "<p class=a style='left:-9999px'>Secret."),
        (".a{text-indent:-999em}", "<p class=a>Secret."),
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
        (HIDE, f"{SCRIPT}<p>Is it free?<p class=a>Shown.<p>Is it far?<p class=a>Shown."),
        (HIDE, f"{SCRIPT}<a href='#'>Fees</a><p class=a>Shown."),
        (HIDE, "<p id=fees class=a>Shown.</p><script>f('http://a.example', '#fees p')</script>"),
        (HIDE, "<p id=fees class=a>Shown.</p><script>byId('fees')</script>"),
        (".closed{display:none}", f"{SCRIPT}<p class=closed>Shown."),
        (
            ".closed{display:none} :checked ~ .closed{display:block}",
            "<input><p class=closed>Shown.",
        ),
        (".a{opacity:0; animation:appear 1s forwards}", "<p class=a>Shown."),
        (".a{opacity:0; transition:opacity 1s}", f"{SCRIPT}<p class=a>Shown."),
        (".a{opacity:0} .a.visible{opacity:1}", "<p class=a>Shown."),
        (".a{opacity:0.5; position:relative; left:-20px}", "<p class=a>Shown."),
        (".a{left:-9999px}", "<p class=a>Shown."),
        (".a{display:none}", "<h3>Fees</h3><p class=a>Shown.</p><script src=a.js></script>"),
        (".a{display:none}", "<a href='#fees'>Fees</a><p>Or not.<p class=a id=fees>Shown."),
        (".collapse{display:none}", f"{SCRIPT}<p class=collapse>Shown."),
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
