import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.content import load_content
from faqbot.content.editor import ChangedMeanwhile, Editor, undo
from faqbot.errors import FaqbotError
from faqbot.privacy import as_pattern
from tests.content.helper import HOURS, by_tag, intent, meaning, write

HANDMADE = """\
{ // the desk's questions
\t"intents": [
\t\t{
\t\t\t"intent": "hours", "owner": "Desk",
\t\t\t"text": [
\t\t\t\t"When are you open?", // the commonest
\t\t\t\t"What are the hours?" // rare
\t\t\t],
\t\t\t"answer": "<b>Nine</b>, at the café"
\t\t},
\t\t{
\t\t\t"intent": "card",
\t\t\t"text": ["How do I get a card?", "Can I join?"],
\t\t\t"answer": ["Bring your ID."]
\t\t}
\t]
}
"""


def start(folder, written):
    return Editor(folder), write(folder, "intents/bot.json", written)


def read(editor, file):
    return next(found for found in editor.read_all() if found.file == file)


def change(editor, file, index, **fields):
    return editor.change(file, read(editor, file).version, index, fields)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_save_changes_nothing_else(tmp_path, encoding, ending):
    editor, file = start(tmp_path, HANDMADE.replace("\n", ending).encode(encoding))
    editor.add_patterns("hours", "en", ["Is it open?", "when are you OPEN?"])
    editor.add_patterns("card", "en", ["My number is 0911 234567"])
    expected = HANDMADE.replace('?" // rare', '?", // rare\n\t\t\t\t"Is it open?"')
    expected = expected.replace('join?"', 'join?", "My number is {phone}"')
    for end, taught in (('café"', "Is it open?"), ('ID."]', "My number is {phone}")):
        expected = expected.replace(end, f'{end},\n\t\t\t"taught": ["{taught}"]')
    assert file.read_bytes() == expected.replace("\n", ending).encode(encoding)


def test_saving_what_was_read_writes_nothing(tmp_path):
    editor, file = start(tmp_path, HANDMADE)
    opened = read(editor, file)
    assert opened.intents[0].fields["responses"] == ["<b>Nine</b>, at the café"]
    assert "Comments" in opened.cannot_keep[0]
    assert change(editor, file, 0, **opened.intents[0].fields) == ()


def test_a_new_intent_looks_like_its_neighbour_and_can_be_deleted(tmp_path):
    editor, file = start(tmp_path, HANDMADE)
    editor.add(intent("fees", "What is the fee?", language="en"))
    members = ['"intent": "fees"', '"text": ["What is the fee?"]', '"answer": ["fees!"]']
    added = "\t\t{\n\t\t\t" + ",\n\t\t\t".join(members) + "\n\t\t}"
    assert file.read_text() == HANDMADE.replace("}\n\t]", f"}},\n{added}\n\t]")
    editor.delete(file, read(editor, file).version, 2)
    assert file.read_text() == HANDMADE


def test_undo_and_changes_made_meanwhile(tmp_path):
    editor, file = start(tmp_path, HANDMADE)
    stale = read(editor, file).version
    renamed = change(editor, file, 1, tag="member")
    with pytest.raises(ChangedMeanwhile):
        editor.change(file, stale, 0, {"title": "Hours"})
    redo = undo(renamed)
    assert file.read_text() == HANDMADE
    file.write_text(HANDMADE + "\n")
    with pytest.raises(ChangedMeanwhile):
        undo(redo)
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tag": "card"}, "already"),
        ({"patterns": 3}, "number"),
        ({"buttons": [{"url": "javascript:x"}]}, "http"),
        ({"titel": "x"}, 'mean "title"'),
    ],
)
def test_a_bad_change_is_not_written(tmp_path, fields, cause):
    editor, file = start(tmp_path, HANDMADE)
    with pytest.raises(FaqbotError, match=cause):
        change(editor, file, 0, **fields)
    assert file.read_text() == HANDMADE


def test_only_the_bots_own_files_are_edited(tmp_path):
    editor, _ = start(tmp_path, HANDMADE)
    with pytest.raises(FaqbotError, match="not one of"):
        editor.change(write(tmp_path, "other.json", [HOURS]), "", 0, {})


@pytest.mark.parametrize(("others", "said"), [([], ()), ([intent("sorry")], ("sorry!",))])
def test_off_topic_examples_keep_the_fallback_text(tmp_path, others, said):
    editor, _ = start(tmp_path, [HOURS, *others])
    editor.add_off_topic("en", ["Who won the match?"])
    editor.add_off_topic("fr", ["Quel temps fait-il?"])
    [fallback] = [found for found in load_content(tmp_path).intents if found.fallback]
    assert (fallback.language, len(fallback.patterns), fallback.responses) == ("en", 2, said)


def test_a_new_intent_gets_its_language_and_is_no_fallback(tmp_path):
    editor, file = start(tmp_path, [HOURS])
    Editor(file).add(intent("hours", "orari", language="it"))
    editor.add(intent("hours", "መቼ", language="am"))
    editor.add(intent("draft", language="en"))
    found = {(i.tag, i.language, i.fallback) for i in load_content(tmp_path).intents}
    assert found == {("hours", code, False) for code in ("en", "it", "am")} | {
        ("draft", "en", False)
    }


def test_the_first_intent_of_a_new_file_is_written_as_it_was_typed(tmp_path):
    editor, _ = start(tmp_path, [HOURS])
    typed = intent("hours", "orari di {sede}", responses=['<a href="https://a.org">Qui</a>'])
    editor.add(typed | {"language": "it"})
    written = json.loads((tmp_path / "intents" / "it.json").read_text())
    assert written == {"language": "it", "intents": [typed]}


def test_buttons_that_stay_keep_their_keys_and_a_lost_one_is_announced(tmp_path):
    staying = [{"label": "Map", "href": "https://a.org", "colour": "red"}, "hours"]
    editor, file = start(tmp_path, [HOURS | {"buttons": [*staying, {"url": "ftp://a.org"}]}])
    opened = read(editor, file)
    assert "button" in opened.cannot_keep[0]
    added = {"title": "Form", "url": "https://b.org"}
    change(editor, file, 0, buttons=[*opened.intents[0].fields["buttons"], added])
    assert json.loads(file.read_text())[0]["buttons"] == [*staying, added]


def test_a_sheet_is_converted_first(tmp_path):
    editor, _ = start(tmp_path, [HOURS])
    sheet = write(tmp_path, "intents/faq.csv", "question,answer,buttons\nIs it free?,Yes,hours\n")
    before = meaning(load_content(tmp_path))
    assert read(editor, sheet).needs_converting
    with pytest.raises(FaqbotError, match="Convert"):
        editor.add_patterns("is_it_free", "en", ["Any fee?"])
    converted = editor.convert(sheet)
    assert (meaning(load_content(tmp_path)), sheet.exists()) == (before, False)
    undo(converted)
    assert sorted(file.name for file in sheet.parent.iterdir()) == ["bot.json", "faq.csv"]


LAYOUTS = [
    HANDMADE,
    json.dumps([HOURS | {"context": {"in": "a", "out": "b"}}]),
    json.dumps(HOURS, indent=4),
    json.dumps({"hours": {"patterns": ["When?"], "responses": "Nine"}}, indent=2),
    json.dumps({"hours": ["When?"], "card": []}),
    json.dumps([{"question": "When?", "answer": "Nine"}]),
    "[{tag: 'hours' // a\n, patterns: ['a', /* , */ 'b', // c\n], responses: [],},]",
]
WORDS = st.text(st.sampled_from('abሰ"\\/,]'), min_size=1, max_size=3)
FIELDS = st.fixed_dictionaries(
    {},
    optional={
        "tag": WORDS,
        "title": WORDS | st.just(""),
        "patterns": st.lists(WORDS | st.sampled_from("ab"), unique=True, min_size=1, max_size=4),
        "responses": st.lists(WORDS, unique=True, max_size=3),
        "context_filter": st.lists(WORDS, unique=True, max_size=2),
        "context_set": st.none() | st.just("") | WORDS,
        "handoff": st.booleans(),
    },
)


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
@given(edits=st.lists(FIELDS, min_size=1, max_size=2))
def test_any_edit_reads_back(tmp_path_factory, layout, edits):
    editor, file = start(tmp_path_factory.getbasetemp() / "edited", layout)
    expected = read(editor, file).intents[0].fields
    for fields in edits:
        change(editor, file, 0, **fields)
        expected |= fields
        assert read(editor, file).intents[0].fields == expected
    editor.add(intent("added", "one", "two"))
    editor.delete(file, read(editor, file).version, 0)
    tags = by_tag(load_content(editor.bot))
    assert (tags["added"].patterns, expected["tag"] in tags) == (("one", "two"), False)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("call +251 91 123 4567 or (555) 010-9999.", "call {phone} or {phone}."),
        ("رقمي ٠٥٩٩١٢٣٤٥٦", "رقمي {phone}"),
        ("ስልኬ0911234567ነው", "ስልኬ{phone}ነው"),
        ("mail a.b+c@uni.example.org, please", "mail {email}, please"),
        ("room 204, 1500 birr, 2024-2025, on 12/03/2025 or 2025-03-12, 9.00-17.30", None),
    ],
)
def test_masking(text, masked):
    assert as_pattern(text) == (masked or text)
