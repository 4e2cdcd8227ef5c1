import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.content import Button, load_content
from faqbot.content.keys import INTENT_KEYS
from faqbot.content.markup import plain_text
from faqbot.content.text_files import decode, read_text
from faqbot.content.texts import BUILT_IN, NAMES, text_for
from faqbot.errors import FaqbotError
from faqbot.reload import signature
from tests.content.helper import HOURS, by_tag, intent, kinds, load, write

Q, A = "When are you open?", "From nine."
CLEAN = json.dumps({"intents": [HOURS]}, indent=1)


@pytest.mark.parametrize(
    "written",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        "// see https://example.org\n" + CLEAN + " /* end */",
        f"{{intents: [{{tag: 'hours', patterns: ['{Q}',], responses: '{A}',}},]}}",
        [HOURS],
        HOURS,
        [{"intents": [HOURS]}],
        {"hours": {"patterns": [Q], "responses": [A]}},
        {"intents": {"hours": {"patterns": [Q], "responses": [A]}}},
        {"intents": [{"intent": "hours", "text": [Q], "bot_response": A}]},
        {"intents": [{"intent": "other", "Tag": " hours ", "Utterances": Q, "answers": [A]}]},
        {"intenciones": [{"etiqueta": "hours", "palabras_clave": [Q], "respuestas": [A]}]},
        {"intents": [{"tag": "hours", "context": [Q], "responses": [A]}]},
        {"intents": [HOURS | {"context": [""], "entities": [], "extension": {"function": "os.x"}}]},
        {"intents": [{"tag": "group", "intents": [HOURS]}, {"tag": ""}]},
    ],
)
def test_every_form_gives_the_same_intent(tmp_path, written):
    [hours] = load(tmp_path, written).intents
    assert (hours.tag, hours.language, hours.patterns, hours.responses) == (
        "hours",
        "en",
        (Q,),
        (A,),
    )


@pytest.mark.parametrize(
    ("written", "line", "cause"),
    [
        ("", 1, "empty"),
        ('{\n"intents": []}', 2, "list of intents is empty"),
        ('[\n{"tag": "a"\n"patterns": []}]', 2, "comma is missing"),
        ('[\n{"tag": "a,\n"patterns": []}]', 2, "no closing quote"),
        ('[\r\n\r\n{"tag": “a”}]', 3, "curly"),
        ("[\n-- banner\n]", 2, "//"),
        ('[{"tag": "a",\n"patterns": 3}]', 2, '"a" has "patterns" as a number'),
        ('[{"tag": "a",\n"patterns": ["say "hi" now"]}]', 2, "quote"),
        ('[{"tag": "a", "patterns": ["x"],\n"language": "Klingon!"}]', 2, "language code"),
        ('[{"tag": "a", "patterns": ["x"],\n"fallback": "maybe"}]', 2, "true nor false"),
        ('[{"tag": "a",\n"patterns": ["x"]}', 1, "no closing ]"),
        ("[" * 5000, 1, "nested"),
        ('{"name": "x"}', 1, "no intents"),
    ],
)
def test_bad_files_are_refused_with_line_and_cause(tmp_path, written, line, cause):
    with pytest.raises(FaqbotError) as refusal:
        load(tmp_path, written)
    assert (refusal.value.file, refusal.value.line) == (tmp_path / "bot.json", line)
    assert cause in refusal.value.message


KEYS = st.sampled_from([*INTENT_KEYS, "intents", "texts", "url", "in", "error", "x"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "en", "hello"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(value=JSON, fields=st.dictionaries(KEYS, JSON))
def test_any_json_loads_or_is_refused_cleanly(tmp_path_factory, value, fields):
    for written in (value, [HOURS | fields], {"intents": [HOURS]} | fields):
        try:
            content = load(tmp_path_factory.getbasetemp(), json.dumps(written))
        except FaqbotError as error:
            assert error.line == 1
        else:
            assert all(found.tag and all(found.patterns) for found in content.intents)


def test_findings_have_lines_and_nothing_is_lost(tmp_path):
    content = load(
        tmp_path,
        """{"intents": [
        {"tag": "a", "patterns": ["I lost my card", " "], "responses": ["Hi {name}", {"x": 1}]},
        {"tag": "b", "patterns": ["i lost my card!",], "respones": ["B"]},
        {"tag": "a ", "patterns": ["fly to {city} or * now"], "responses": "A"},
        {"tag": "c", "patterns": ["dial *847#"], "responses": "C", "context_filter": "never"}
        ]}""",
    )
    assert {(finding.kind, finding.line) for finding in content.findings} == {
        *[("blank-pattern", 2), ("placeholder", 2), ("not-text", 2), ("trailing-comma", 3)],
        *[("unknown-key", 3), ("no-response", 3), ("conflict", 3), ("duplicate-tag", 4)],
        ("unset-context", 5),
    }
    assert any('Did you mean "responses"' in finding.message for finding in content.findings)
    assert by_tag(content)["a"].patterns == ("I lost my card", "fly to or now")
    assert by_tag(content)["a"].responses == ("Hi {name}", "A")
    assert by_tag(content)["c"].patterns == ("dial *847#",)


def test_untagged_intents_get_distinct_stable_tags(tmp_path):
    pairs = [
        {"question": q, "answer": a} for q, a in [("ሰላም ነው?", "1"), ("مرحبا", "2"), ("?", "3")]
    ]
    tags = list(by_tag(load(tmp_path, pairs)))
    assert tags[:2] == ["ሰላም_ነው", "مرحبا"]
    assert list(by_tag(load(tmp_path, pairs[::-1]))) == tags[::-1]


def test_several_lists_and_bare_patterns_are_read(tmp_path):
    content = load(tmp_path, {"faq": [HOURS], "chat": [intent("hi", "Hello")]})
    assert (list(by_tag(content)), kinds(content.findings)) == (["hours", "hi"], ["several-lists"])
    assert by_tag(load(tmp_path, {"hi": ["Hello"], "text": ["Bye"]}))["text"].patterns == ("Bye",)


@pytest.mark.parametrize(
    ("fields", "needs", "sets"),
    [
        ({}, (), None),
        ({"context_set": "", "context_filter": ""}, (), ""),
        ({"context_set": ["b"], "context_filter": ["a", "c"]}, ("a", "c"), "b"),
        ({"context_filter": [""], "context": ["next"]}, (), None),
        ({"context": {"in": "a", "out": "b", "clear": True}}, ("a",), "b"),
        ({"context": {"in": "", "out": "", "clear": True}}, (), ""),
        ({"context": {"in": "", "out": "", "clear": False}}, (), None),
    ],
)
def test_contexts(tmp_path, fields, needs, sets):
    [hours] = load(tmp_path, [HOURS | fields]).intents
    assert (hours.context_filter, hours.context_set) == (needs, sets)


@pytest.mark.parametrize(
    ("one", "other", "found"),
    [
        ("Do you teach C++?", "Do you teach C#?", []),
        ("I got a B+", "I got a B-", []),
        ("What's the fee?", "what is the fee", ["conflict"]),
    ],
)
def test_patterns_conflict_when_they_are_typed_the_same(tmp_path, one, other, found):
    content = load(tmp_path, {"language": "en", "intents": [intent("a", one), intent("b", other)]})
    assert [finding.kind for finding in content.findings] == found


@pytest.mark.parametrize(
    ("folder", "remedy"),
    [("intents", "Name the folder above it"), ("faq", "To use bot.json, name it with --bot")],
)
def test_a_folder_of_loose_files_gets_the_remedy(tmp_path, folder, remedy):
    with pytest.raises(FaqbotError, match=remedy):
        load_content(write(tmp_path / folder, "bot.json", [HOURS]).parent)


def test_twins_under_different_filters_neither_merge_nor_conflict(tmp_path):
    twins = [intent(tag, "yes", context_filter=c, context_set=c) for tag, c in ["ax", "ay", "bz"]]
    content = load(tmp_path, twins)
    assert (len(content.intents), content.findings) == (3, ())


@pytest.mark.parametrize(
    ("others", "fallbacks"),
    [
        ([intent("sorry", fallback=True), intent("noanswer")], ["sorry"]),
        ([intent("No-Response", "blah"), intent("bare")], ["No-Response"]),
        ([intent("bare")], ["bare"]),
        ([intent("bare"), intent("bare too")], []),
        ([intent("unknown", "who is it", fallback=False)], []),
        ([intent("menu", "menu", buttons=["page"]), intent("page")], []),
        ([{"tag": "typo", "paterns": ["x"], "responses": ["y"]}], []),
        ([intent("a", fallback=True), intent("b", language="it")], ["a", "b"]),
    ],
)
def test_the_fallback_rules(tmp_path, others, fallbacks):
    content = load(tmp_path, {"language": "en", "intents": [HOURS, *others]})
    assert [found.tag for found in content.intents if found.fallback] == fallbacks


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (
            '<b>Hi</b><br/>See <a href="https://a.org/?x=1&amp;y">this</a>',
            "Hi\nSee this (https://a.org/?x=1&y)",
        ),
        ("<a href='mailto:a@b.org'>a@b.org</a>", "a@b.org"),
        ('<a href="javascript:go()">go</a><script>go()</script>', "go"),
        ("<p>Bring:</p><ol><li>ID</li><li>a photo</li></ol>", "Bring:\n1. ID\n2. a photo"),
        ('See <a href="https://x.org/fees>our fees</a>. Pay now.', "See our fees. Pay now."),
        ('<a href="https://x.org”>Fees</a> are due.', "Fees are due."),
        ('<a href="https://x.org"/>Fees', "Fees (https://x.org)"),
        ("a</div>b</br>c</td>d<b>e</b>\x0cf", "a\nb\nc de\nf"),
        ("Hi <HUMAN>, a<b and c>d: https://a.org/?a&copy=1", None),
    ],
)
def test_html_becomes_plain_text(written, plain):
    assert plain_text(written) == (plain or written)


def test_buttons(tmp_path):
    buttons = ["hours", {"title": "Call", "url": "tel:+1 555"}, {"url": "javascript:x"}, "hourz"]
    content = load(tmp_path, [HOURS | {"title": "Hours"}, intent("menu", "menu", buttons=buttons)])
    expected = (Button("Hours", tag="hours"), Button("Call", url="tel:+1555"))
    assert by_tag(content)["menu"].buttons == expected
    assert kinds(content.findings) == ["bad-button"] * 2


def test_languages_are_told_per_script_and_on_good_evidence(tmp_path):
    written = [
        intent("hours", Q, "What time do you close?"),
        intent("card", "How do I get a card?"),
        intent("pizza", "pizza margherita"),
        intent("hours", "Quando siete aperti?", "A che ora chiude la biblioteca?"),
        intent("hours", "meche", "sint seat", "መቼ ነው ክፍት", responses=["ሶስት ሰዓት ነው"]),
        intent("hours", "متى تفتح المكتبة؟"),
        intent("named", "hello there", language="pt-BR"),
    ]
    languages = [found.language for found in load(tmp_path, written).intents]
    assert languages == ["en", "en", "en", "it", "am", "ar", "pt"]
    assert load(tmp_path, [intent("1", "123")]).intents[0].language == "und"


def test_texts_are_replaced_per_language(tmp_path):
    write(tmp_path, "intents/it.json", {"language": "Italian", "texts": {"error": "Ops"}})
    write(tmp_path, "intents/en.json", {"texts": {"error": "Oops"}, "intents": [HOURS]})
    content = load_content(tmp_path)
    said = [text_for(content, "error", code) for code in ("it", "en", "am", "zh")]
    assert said == ["Ops", "Oops", BUILT_IN["am"]["error"], "Oops"]
    assert all(tuple(texts) == NAMES for texts in BUILT_IN.values())


def test_a_folder_is_read_recursively_without_hidden_files(tmp_path):
    with pytest.raises(FaqbotError, match="no such file"):
        load_content(tmp_path / "missing")
    with pytest.raises(FaqbotError, match="no intents/"):
        load_content(tmp_path)
    guide = write(tmp_path, "documents/a/guide.md", "Text")
    assert load_content(tmp_path).documents == (guide,)
    write(tmp_path, "intents/a/b.JSON", [HOURS])
    before = signature(tmp_path)
    for name in ("intents/~$a.xlsx", "intents/.#b.json", "intents/.git/c.json", "documents/x.md~"):
        write(tmp_path, name, "junk")
    assert signature(tmp_path) == before
    write(tmp_path, "intents/old.xls", "junk")
    content = load_content(tmp_path)
    assert (list(by_tag(content)), content.documents) == (["hours"], (guide,))
    assert kinds(content.findings) == ["unread-file"]
    assert signature(tmp_path) != before


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Perché?,È così", "cp1252"),
        ("What’s the fee?,€5 – “cash”", "cp1252"),
        ("Kdy máte otevřeno?,Ve čtvrtek", "cp1250"),
        ("Kaçta açılıyor?,Sabah beşte", "cp1254"),
        ("مرحبا,أهلا", "cp1256"),
        ("Когда вы открыты?,С девяти", "cp1251"),
        ("何時ですか,九時です", "cp932"),
    ],
)
def test_a_code_page_is_refused_with_its_line_and_remedy(tmp_path, text, encoding):
    with pytest.raises(FaqbotError, match=r"a\.csv, line 2: .*CSV UTF-8"):
        load(tmp_path, f"question,answer\r\n{text}\r\n".encode(encoding), "a.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_cut_within_a_letter_is_refused_at_its_line(tmp_path, encoding):
    with pytest.raises(FaqbotError, match="line 3"):
        read_text(write(tmp_path, "a.txt", "ሊ\nሊ\nሊ".encode(encoding)[:-1]))


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]),
)
def test_unicode_is_never_mistaken(text, encoding):
    assert decode(f"\ufeff{text}".encode(encoding), None) == decode(text.encode(), None) == text
