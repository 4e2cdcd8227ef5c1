import pytest

from faqbot import FaqbotError
from faqbot.content import Content, Intent
from faqbot.evaluate.questions import LabelledQuestion, read_questions

INTENTS = (
    Intent("fees", "en"),
    Intent("fees", "it"),
    Intent("more", "en", context_filter=("dorm",)),
    Intent("other", "en", fallback=True),
)


@pytest.fixture
def read(tmp_path):
    def questions(text, encoding="utf-8"):
        (tmp_path / "test.csv").write_bytes(text.encode(encoding))
        return read_questions(tmp_path / "test.csv", Content(tmp_path, INTENTS))

    return questions


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("text,tag\nQuanto è?,fees\nyes,more\nWho won?,\nrain,other\n", "utf-8"),
        (
            "My test;\r\n\r\nIntent;Question\r\nFEES ;Quanto è?\r\nmore;yes\r\n;\r\n;Who won?\r\n"
            "other;rain",
            "utf-16",
        ),
    ],
)
def test_a_sheet_as_people_save_it(read, text, encoding):
    assert read(text, encoding) == [
        LabelledQuestion("Quanto è?", "fees", "it"),
        LabelledQuestion("yes", "more", "en", "dorm"),
        LabelledQuestion("Who won?", None, "en"),
        LabelledQuestion("rain", None, "en"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,tag\nhi,\ncost?,fess\n", 'line 3: the bot has no tag "fess". Did you mean "fees"'),
        ("text,tag\n,fees\n", "line 2: this row has no text"),
        ("text\ncost?\n", 'no header row with "text" and "tag"'),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(FaqbotError, match=message):
        read(text)
