"""An asker's words are not shown to another asker."""

import json

import pytest

from faqbot.content import load_content
from faqbot.content.editor import Editor
from faqbot.content.formats.sheet_writer import export_sheet
from faqbot.dialogue.titles import title_of
from tests.content.helper import by_tag, intent, load, meaning, write

ASKED = ["Mary here, is the fee due", "Mary again, is the fee due", "is the fee due, asks Mary"]


@pytest.fixture
def editor(tmp_path):
    menu = intent("menu", "What is there?", buttons=["fees"])
    write(tmp_path, "intents/bot.json", [intent("fees", "What does it cost?"), menu])
    editor = Editor(tmp_path)
    editor.add_patterns("fees", "en", ASKED)
    return editor


def set_patterns(editor, patterns):
    (file,) = editor.read_all()
    editor.change(file.file, file.version, 0, {"patterns": patterns})


def titles(bot):
    intents = by_tag(load_content(bot))
    return {title_of(intents["fees"]), intents["menu"].buttons[0].title}


def test_taught_wordings_are_learnt_but_not_shown(editor):
    assert load_content(editor.bot).intents[0].patterns == ("What does it cost?", *ASKED)
    assert titles(editor.bot) == {"What does it cost?"}


def test_the_authors_wording_is_shown_wherever_it_stands(editor):
    set_patterns(editor, ASKED)
    assert titles(editor.bot) == {ASKED[0]}
    set_patterns(editor, [*ASKED, "How much is it?"])
    assert titles(editor.bot) == {"How much is it?"}


def test_a_wording_that_a_rival_shares_is_still_preferred(editor):
    editor.add(intent("rent", "What does it cost?"))
    intents = by_tag(load_content(editor.bot))
    assert title_of(intents["fees"], [intents["rent"]]) == "What does it cost?"


def test_a_deleted_wording_leaves_the_file(editor):
    set_patterns(editor, ["What does it cost?"])
    written = json.loads((editor.bot / "intents" / "bot.json").read_text())
    assert written[0] == intent("fees", "What does it cost?")


@pytest.mark.parametrize("name", ["faq.csv", "faq.xlsx"])
def test_a_sheet_remembers_what_was_taught(editor, name):
    content = load_content(editor.bot)
    export_sheet(content, editor.bot / name)
    assert meaning(load_content(editor.bot / name)) == meaning(content)


@pytest.mark.parametrize(
    ("patterns", "title"),
    [
        (["What does it cost?", *ASKED], "What does it cost?"),
        (["fee for mary{number}@post.example", "What does it cost?"], "What does it cost?"),
        (["fee for mary{number}@post.example"], "fee for [email]"),
        (["Is 0800 123 456 free?"], "Is 0800 123 456 free?"),
    ],
)
def test_files_that_do_not_say_what_was_taught(tmp_path, patterns, title):
    assert title_of(load(tmp_path, [intent("fees", *patterns)]).intents[0]) == title
