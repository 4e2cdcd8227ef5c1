import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.errors import FaqbotError
from faqbot.settings.small_talk import SmallTalkSettings
from faqbot.smalltalk.dialogues import Pair, dialogue_files, read_pairs
from faqbot.smalltalk.train import examples_of, hold_out, train
from faqbot.smalltalk.vocabulary import END, UNKNOWN, Vocabulary, heard_in, pieces

PAIRS = [Pair("How are you?", "Fine, thanks.", "en"), Pair("Good night", "Sleep well!", "en")]
LINES = """\
L3 +++$+++ u0 +++$+++ m0 +++$+++ ADA +++$+++ I <u>never</u> go to the café — you know that.
L2 +++$+++ u1 +++$+++ m0 +++$+++ BEN +++$+++ Are you coming?
L1 +++$+++ u0 +++$+++ m0 +++$+++ ADA +++$+++ What is it now?
L4 +++$+++ u1 +++$+++ m0 +++$+++  +++$+++
"""
CONVERSATIONS = "u0 +++$+++ u1 +++$+++ m0 +++$+++ ['L1', 'L2', 'L3', 'L4']\n"


@pytest.fixture
def read(tmp_path):
    def read(files, encoding="utf-8"):
        (tmp_path / "dialogues").mkdir()
        for name, text in files.items():
            (tmp_path / "dialogues" / name).write_bytes(text.encode(encoding))
        return read_pairs(dialogue_files(tmp_path))

    return read


@pytest.mark.parametrize(
    "text",
    [
        'message,reply\nHow are you?,"Fine, thanks."\nGood night,Sleep well!\n',
        "Chat\r\n\r\nAnswer;Question\r\nFine, thanks.;How are you?\r\n;\r\nSleep well!;Good night",
        "\ufeffUser\tBot\nHow are you?\tFine, thanks.\nGood night\tSleep well!",
    ],
)
def test_a_sheet_is_read_however_it_was_saved(read, text):
    assert read({"chat.CSV": text, "README.txt": "Notes"}) == PAIRS


def test_each_reply_column_makes_a_pair(read):
    pairs = read({"a.csv": "message,reply 1,reply 2\nhello,Hi!,Hello!\nthanks,,Welcome."})
    assert [pair.reply for pair in pairs] == ["Hi!", "Hello!", "Welcome."]


def test_languages_are_told_unless_written(read):
    pairs = read(
        {
            "a.csv": "message,reply\nhow are you,Fine.\nok,Ok!\nሰላም ነው,ሰላም።",
            "b.csv": "message,reply\ncome stai oggi,Sto bene grazie\nok,Ok!",
            "c.csv": "message,reply,language\nakkam,Nagaa,OM",
        }
    )
    assert [pair.language for pair in pairs] == ["en", "en", "am", "it", "it", "om"]


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_cornell_turns_become_pairs(read, encoding, ending):
    files = {"movie_lines.txt": LINES, "Movie_Conversations.txt": CONVERSATIONS}
    assert read({name: text.replace("\n", ending) for name, text in files.items()}, encoding) == [
        Pair("What is it now?", "Are you coming?", "en"),
        Pair("Are you coming?", "I never go to the café — you know that.", "en"),
    ]


def test_a_cornell_file_in_an_old_code_page_is_refused_with_the_remedy(read):
    with pytest.raises(
        FaqbotError, match=r"movie_lines.txt, line \d: .* choose the encoding UTF-8"
    ):
        read({"movie_lines.txt": LINES, "movie_conversations.txt": CONVERSATIONS}, "cp1252")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": "hello"}, "dialogues: small_talk is on, but there are no dialogues"),
        ({"a.csv": "hello,Hi!"}, 'a.csv, line 1: there is no header row with "message"'),
        ({"a.csv": "message,reply\nhello,Hi!\nbye,"}, "a.csv, line 3: this row has no reply"),
        ({"movie_lines.txt": LINES}, "Put movie_conversations.txt beside it"),
        ({"movie_conversations.txt": CONVERSATIONS}, "Put movie_lines.txt beside it"),
        (
            {"movie_lines.txt": LINES + "L5,u0,Hi", "movie_conversations.txt": CONVERSATIONS},
            "movie_lines.txt, line 5: this line has 1 of 5 fields",
        ),
        (
            {"movie_lines.txt": LINES, "movie_conversations.txt": CONVERSATIONS.replace("4", "9")},
            "movie_conversations.txt, line 1: L9 is not in movie_lines.txt",
        ),
    ],
)
def test_a_fault_is_named_with_its_place(read, files, message):
    with pytest.raises(FaqbotError, match=message):
        read(files)


def test_dialogues_with_no_short_pair_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("message,reply\nhello," + "very " * 30)
    with pytest.raises(FaqbotError, match="raise small_talk_max_length"):
        train([tmp_path / "a.csv"], SmallTalkSettings(), tmp_path)


@given(st.text())
def test_the_pieces_of_a_reply_join_into_what_was_written(text):
    assert "".join(pieces(text)).strip() == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm fine, Dr. Rossi!", (" I'm", " fine", ",", " Dr", ".", " Rossi", "!")),
        ("See example.org/a-b at 9:30.", (" See", " example.org/a-b", " at", " 9:30", ".")),
        ("أهلاً، بك؟", (" أهلاً", "،", " بك", "؟")),
        ("ደህና፡ነኝ።", (" ደህና", "፡", "ነኝ", "።")),
        ("你好。👍🏽", (" 你", "好", "。", "👍🏽")),
    ],
)
def test_replies_are_split_but_never_folded(text, expected):
    assert pieces(text) == expected


def test_messages_go_through_the_language_pack():
    assert heard_in("HELLOOO, what’s up? I can't!", "en") == (
        *("hello", "what", "is", "up", "i", "can", "not"),
    )


def test_rare_words_are_replaced_and_replies_get_a_start_and_an_end():
    pairs = [Pair("hi you", "Hi you", "en"), Pair("hi", "Hi", "en")]
    examples = examples_of(pairs, SmallTalkSettings())
    vocabulary = Vocabulary.of(examples, size=1)
    assert vocabulary.message(examples[0].heard) == [vocabulary.heard.index("hi"), UNKNOWN, END]
    assert vocabulary.reply(examples[0].said, "en") == [
        *(vocabulary.start("en"), vocabulary.said.index(" Hi"), UNKNOWN, END)
    ]


def test_the_replies_to_one_message_are_held_out_together():
    pairs = [Pair(f"hi {n}{mark}", "Hi", "en") for n in range(20) for mark in ("", "!", "?")]
    kept, held = hold_out(examples_of(pairs, SmallTalkSettings()), 0.25, seed=1)
    assert (len(kept), len(held)) == (45, 15)
    assert {e.heard for e in kept}.isdisjoint(e.heard for e in held)
