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
