import shutil

import pytest

from faqbot.content import Button, load_content
from faqbot.content.importers import import_bot
from faqbot.errors import FaqbotError
from tests.content.helper import HOURS, by_tag, intent, kinds, write

RASA = {
    "config.yml": "language: en\n",
    "docker-compose.yml": "{{ not yaml",
    "data/anything.yml": """\
nlu:
- intent: ask_hours
  examples: |
    - when does the [north](branch) desk open?
    - hours at [south]{"entity": "branch", "value": "s"}
- intent: faq/wifi
  examples:
  - text: |
      is there wifi?
- intent: no
  examples: |
    - no thanks
- intent: balance
  examples: |
    - what do I owe?
- intent: out_of_scope
  examples: |
    - order a pizza
- synonym: north
  examples: |
    - uptown
rules:
- steps: [{intent: ask_hours}, {action: utter_hours}, {action: utter_more}]
- steps: [{intent: faq}, {action: utter_faq}]
- steps: [{intent: no}, {action: utter_ok}]
- steps: [{intent: balance}, {action: action_balance}]
stories:
- steps: [{intent: ask_hours}, {action: utter_more}, {intent: no}, {action: utter_bye}]
""",
    "domain.yml": """\
responses:
  utter_hours:
  - {text: For Slack, channel: slack}
  - text: From nine.
  utter_more:
  - text: More?
    buttons: [{title: Wifi, payload: '/faq/wifi{"a": 1}'}]
  utter_faq/wifi: [{text: Free.}, {text: Yes}]
  utter_ok: [{text: Fine.}]
  utter_bye: [{text: Bye.}]
  utter_default: [{text: "Pardon?"}]
""",
}


def imported(tmp_path, files, source=""):
    for name, written in files.items():
        write(tmp_path / "source", name, written)
    done = import_bot(tmp_path / "source" / source, tmp_path / "bot")
    return load_content(tmp_path / "bot"), "\n".join(map(str, done.findings))


def test_rasa(tmp_path):
    content, report = imported(tmp_path, RASA)
    found = by_tag(content)
    assert found["ask_hours"].patterns == ("when does the north desk open?", "hours at south")
    assert found["ask_hours"].responses == ("From nine.\n\nMore?",)
    assert found["ask_hours"].buttons == (Button("Wifi", tag="faq/wifi"),)
    assert found["faq/wifi"].responses == ("Free.", "Yes")
    answers = {i.context_filter: i.responses for i in content.intents if i.tag == "no"}
    assert answers == {(): ("Fine.",), (found["ask_hours"].context_set,): ("Bye.",)}
    [fallback] = [i for i in content.intents if i.fallback]
    assert (fallback.patterns, fallback.responses) == (("order a pizza",), ("Pardon?",))
    assert 'anything.yml, line 13: "balance" ran "action_balance"' in report
    assert "1 synonym" in report


def test_rasa_1(tmp_path):
    files = {
        "data/nlu.md": "## intent:greet\n- hello [Ann](name)\n\n## lookup:name\n- Bob\n",
        "data/stories.md": '## happy path\n* greet{"name": "x"}\n  - utter_hi\n',
        "domain.yml": "templates:\n  utter_hi:\n  - text: Hi!\n",
    }
    [greet] = imported(tmp_path, files)[0].intents
    assert (greet.patterns, greet.responses) == (("hello Ann",), ("Hi!",))


BRANCHING = """\
nlu:
- {intent: cancel, examples: "- cancel my order"}
- {intent: affirm, examples: "- Yes please"}
- {intent: price, examples: "- what does it cost?"}
- {intent: stop, examples: "- stop it"}
rules:
- {condition: [{active_loop: form}], steps: [{intent: stop}, {action: utter_form_stopped}]}
stories:
- steps: [{intent: cancel}, {action: utter_sure}, {checkpoint: asked}]
- steps: [{checkpoint: asked}, {intent: affirm}, {action: utter_cancelled}]
responses:
  utter_sure: [{text: "Sure?", buttons: [{title: Do it, payload: yes please}]}]
  utter_cancelled: [{text: Cancelled.}]
  utter_price: [{text: Free for you., condition: [{type: slot, name: member, value: true}]}]
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_what_held_only_sometimes_in_rasa_is_not_said_always(tmp_path, ending):
    content, report = imported(tmp_path, {"all.yml": BRANCHING.replace("\n", ending)})
    cancel, affirm, price, _ = content.intents
    assert (affirm.is_open(""), affirm.is_open(cancel.context_set)) == (False, True)
    assert cancel.buttons == (Button("Do it", tag="affirm"),)
    assert price.responses == ()
    assert '"utter_price" that depend on slots' in report
    assert '"stop" ran "utter_form_stopped" in some conversations only' in report


@pytest.mark.parametrize(
    ("name", "written", "remedy"),
    [
        ("domain.yml", RASA["domain.yml"], "whole project's folder"),
        ("faq.docx", b"PK\x03\x04", "documents/"),
        ("agent.json", {"defaultLanguageCode": "en"}, "Dialogflow CX"),
    ],
    ids=["domain", "document", "cx"],
)
def test_a_source_of_a_nearby_kind_is_named(tmp_path, name, written, remedy):
    with pytest.raises(FaqbotError, match=remedy):
        imported(tmp_path, {name: written}, name)


def test_broken_yaml_names_its_line(tmp_path):
    with pytest.raises(FaqbotError, match=r"nlu\.yml, line 3"):
        imported(tmp_path, {"nlu.yml": "nlu:\n- intent: a\n examples: x\n"})
    assert not (tmp_path / "bot").exists()


def flow(name, *messages, outputs=None, **fields):
    contexts = [{"name": name, "lifespan": turns} for name, turns in (outputs or {}).items()]
    return {
        "name": name,
        "responses": [{"messages": messages, "affectedContexts": contexts}],
    } | fields


def says(speech, lang="en", **fields):
    return {"type": "0", "lang": lang, "speech": speech} | fields


def phrases(*texts):
    return [{"data": [{"text": part} for part in text.split("|")]} for text in texts]


DIALOGFLOW = {
    "agent.json": {"language": "en", "supportedLanguages": ["it"]},
    "intents/a_b.json": flow(
        "a/b",
        {"type": 1, "platform": "facebook", "title": "Card", "lang": "en"},
        says("For Slack", platform="slack"),
        says(["Nine.", "At nine."]),
        says("Alle nove.", "it"),
        outputs={"Follow": 2, "more": 5, "unused": 5},
    ),
    "intents/a_b_usersays_en.json": phrases("open on |Sun|day?"),
    "intents/a_b_usersays_it.json": phrases("siete aperti?"),
    "intents/yes.json": flow("yes", says("Good."), contexts=["FOLLOW"], outputs={"follow": 0}),
    "intents/yes_usersays_en.json": phrases("yes"),
    "intents/huh.json": flow("huh", says("Yes or no?"), contexts=["more"], fallbackIntent=True),
    "intents/sorry.json": flow("sorry", says("Pardon?"), fallbackIntent=True),
    "intents/off.json": flow("off", says("Off"), priority=-1),
    "intents/blank.json": "",
}


@pytest.mark.parametrize("zipped", [False, True])
def test_dialogflow(tmp_path, zipped):
    for name, written in DIALOGFLOW.items():
        write(tmp_path / "source" / "agent", name, written)
    if zipped:
        shutil.make_archive(tmp_path / "export", "zip", tmp_path / "source")
    done = import_bot(tmp_path / ("export.zip" if zipped else "source"), tmp_path / "bot")
    found = {(i.tag, i.language): i for i in load_content(tmp_path / "bot").intents}
    first, yes = found["a/b", "en"], found["yes", "en"]
    assert (first.patterns, first.responses) == (("open on Sunday?",), ("Nine.", "At nine."))
    assert found["a/b", "it"].responses == ("Alle nove.",)
    assert (yes.is_open(first.context_set), yes.is_open(""), yes.context_set) == (True, False, "")
    assert found["huh", "en"].is_open(first.context_set)
    assert [tag for (tag, _), i in found.items() if i.fallback and i.is_open("")] == ["sorry"]
    report = "\n".join(map(str, done.findings))
    assert all(word in report for word in ("cards", '"off" is disabled', "blank.json"))


def test_an_older_dialogflow_export_has_its_phrases_in_the_intent(tmp_path):
    hello = flow("hi", says("Hello."), userSays=phrases("hi |there"), events=[{"name": "WELCOME"}])
    files = {"agent.json": {"language": "en"}, "intents/hi.json": hello}
    content, report = imported(tmp_path, files)
    assert [(i.patterns, i.responses) for i in content.intents] == [(("hi there",), ("Hello.",))]
    assert "event WELCOME" in report


def test_a_wrongly_declared_language_is_corrected(tmp_path):
    italian = phrases("quando siete aperti?", "dove si trova la sede?", "come posso fare?")
    files = {"agent.json": {"language": "en"}, "intents/a.json": flow("a", says("Qui."))}
    content, report = imported(tmp_path, files | {"intents/a_usersays_en.json": italian})
    assert [(i.language, i.responses) for i in content.intents] == [("it", ("Qui.",))]
    assert 'read as "it"' in report


QNA_TSV = (
    "\ufeffQuestion\tAnswer\tSource\tMetadata\tSuggestedQuestions\tIsContextOnly\tPrompts\tQnaId\r\n"
    + "".join(
        f"{question}\t**Nine**.\\nSee [us](https://a.org)\tEd\ttopic:x\t[]\tfalse\t"
        '[{"displayOrder":0,"qnaId":7,"displayText":"Sundays"}]\t1\r\n'
        for question in ("Open?\\n", "Hours?")
    )
    + 'Sunday?\t"Closed" all day\tEd\t\t[]\ttrue\t[]\t7\r\n'
)
QNA_FILE = """\
> a comment
# ? Open?
- Hours?

**Filters:**
- topic = x

```markdown
**Nine**.
See [us](https://a.org)
```
**Prompts:**
- [Sundays](#?Sunday?) `context-only`

## ? Sunday?
```
"Closed" all day
```
"""


@pytest.mark.parametrize(("name", "written"), [("kb.tsv", QNA_TSV), ("kb.qna", QNA_FILE)])
def test_qna_maker(tmp_path, name, written):
    content, report = imported(tmp_path, {name: written}, name)
    hours, sunday = content.intents
    assert (hours.patterns, hours.responses) == (
        ("Open?", "Hours?"),
        ("Nine.\nSee us (https://a.org)",),
    )
    assert hours.buttons == (Button("Sundays", tag=sunday.tag),)
    assert (sunday.context_filter, sunday.responses) == (
        (hours.context_set,),
        ('"Closed" all day',),
    )
    assert "metadata" in report


def test_an_azure_folder_loses_no_answer_to_a_repeated_id(tmp_path):
    rows = [
        "Question\tAnswer\tMetadata\tPrompts\tQnaId",
        'Open?\tNine.\t[]\t[{"qnaId": 7, "displayText": "More"}]\t0',
        "Hours?\t\t[]\t[]\t0",
        "Free?\tYes.\t[]\t[]\t0",
        "Sunday?\tClosed.\t[]\t[]\t7.0",
    ]
    content, report = imported(tmp_path, {"QnAs.tsv": "\n".join(rows)})
    assert [(i.patterns, i.responses) for i in content.intents] == [
        (("Open?", "Hours?"), ("Nine.",)),
        (("Free?",), ("Yes.",)),
        (("Sunday?",), ("Closed.",)),
    ]
    assert (content.intents[0].buttons, report) == ((Button("More", tag="sunday"),), "")


def test_a_sheet_with_a_source_column_keeps_its_other_columns(tmp_path):
    sheet = "Question\tAnswer\tSource\tTitle\nOpen?\t9*5*2\tAnn\tHours\n"
    [hours] = imported(tmp_path, {"faq.tsv": sheet}, "faq.tsv")[0].intents
    assert (hours.title, hours.responses) == ("Hours", ("9*5*2",))


def test_buttons_and_follow_ups_may_lead_into_the_bot(tmp_path):
    write(tmp_path / "bot", "intents/old.json", [HOURS | {"context_set": "h"}])
    sheet = "tag,question,answer,buttons,context_filter\nmore,Tell me more,No,hours,h\n"
    content, report = imported(tmp_path, {"new.csv": sheet}, "new.csv")
    assert ([button.tag for button in by_tag(content)["more"].buttons], report) == (["hours"], "")


@pytest.mark.parametrize("old_name", ["a.json", "z.json"])
@pytest.mark.parametrize(("replace", "welcome"), [(False, "Old bot"), (True, "New bot")])
def test_the_bots_texts_are_replaced_only_if_asked(tmp_path, old_name, replace, welcome):
    texts = {"en": {"error": "Oops", "welcome": "Old bot"}, "it": {"welcome": "Old bot"}}
    write(tmp_path / "bot", f"intents/{old_name}", {"texts": texts, "intents": [HOURS]})
    rows = "tag,language,question,answer\ntexts.welcome,en,,New bot\nhours,en,Open?,Ten\nb,en,B?,B"
    import_bot(write(tmp_path, "new.csv", rows), tmp_path / "bot", replace)
    texts["en"]["welcome"] = welcome
    assert load_content(tmp_path / "bot").texts == texts


def test_what_is_replaced_is_kept_and_lost_patterns_are_named(tmp_path):
    bot = tmp_path / "bot"
    taught = [HOURS | {"patterns": ["When are you open?", "Taught since"], "_owner": "Ann"}]
    before = write(bot, "intents/en.json", taught).read_bytes()
    write(bot, "intents/en.json.bak", "older")
    sheet = write(tmp_path, "faq.csv", "tag,question,answer\nhours,When are you open?,Ten")
    done = import_bot(sheet, bot, replace=True)
    assert [(file.name, file.read_bytes()) for file in done.backups] == [("en.json.2.bak", before)]
    assert '"hours" loses 1 of its patterns, such as "Taught since"' in str(done.findings[0])
    assert [found.responses for found in load_content(bot).intents] == [("Ten",)]
    assert import_bot(sheet, bot, replace=True).backups == ()


def test_nothing_is_overwritten_unasked(tmp_path):
    bot = tmp_path / "bot"
    old = write(bot, "intents/old.json", [HOURS, intent("card", "How do I get a card?")])
    before = old.read_bytes()
    sheet = write(
        tmp_path, "new.csv", "tag,question,answer\nhours,Is it open?,Ten\nfee,Is it free?,No"
    )
    assert kinds(import_bot(sheet, bot).findings) == ["exists"]
    assert by_tag(load_content(bot))["hours"].responses == ("From nine.",)
    with pytest.raises(FaqbotError, match="--replace"):
        import_bot(sheet, bot)
    assert old.read_bytes() == before
    import_bot(sheet, bot, replace=True)
    answers = {tag: found.responses for tag, found in by_tag(load_content(bot)).items()}
    assert answers == {"hours": ("Ten",), "fee": ("No",), "card": ("card!",)}


def test_the_commands(tmp_path, cli):
    source = write(tmp_path, "faq.json", [HOURS])
    assert "1 intent and 1 pattern (en)" in cli("import", source, "--bot", tmp_path / "b").stdout
    assert "1 row" in cli("export", tmp_path / "out.csv", "--bot", tmp_path / "b").stdout
    (tmp_path / "empty").mkdir()
    refused = cli("import", tmp_path / "empty", "--bot", tmp_path / "c")
    assert (refused.returncode, "nothing that faqbot can import" in refused.stderr) == (2, True)
