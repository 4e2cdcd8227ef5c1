import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.artifacts import cache
from faqbot.documents.parse_cache import parse_key, parsed_file
from faqbot.errors import FaqbotError
from faqbot.settings import load_settings
from tests.documents.handbook import ENGLISH, HANDBOOK, document_qa_of


@pytest.fixture(scope="module", params=["default", "none"])
def qa(request, tmp_path_factory):
    return document_qa_of(tmp_path_factory.mktemp("bot"), HANDBOOK, reader=request.param)


@pytest.fixture(scope="module")
def reading_qa(tmp_path_factory):
    return document_qa_of(tmp_path_factory.mktemp("bot"), HANDBOOK)


@pytest.mark.parametrize(
    ("question", "quoted", "source", "section"),
    [
        ("When was the college founded?", "founded in 1931", "en.md", "The college"),
        ("How much does a late payment cost?", "costs 35 euros", "en.md", "Fees"),
        ("Which room is the welding workshop in?", "Mr Stone; Room: 27", "en.md", "Workshops"),
        ("What must new students bring?", "• a passport\n• a school diploma", "en.md", "Enrolment"),
        ("can i bring a dog to campus", "Only assistance animals", "en.md", "Can I bring my dog"),
        ("fees", "Tuition is 2,400 euros", "en.md", "Fees"),
        ("Quando è stato fondato il collegio?", "fondato nel 1931", "it.md", "Il collegio"),
        ("متى تأسست الكلية؟", "عام 1931", "ar.md", "الكلية"),
        ("ኮሌጁ የተመሠረተው መቼ ነው?", "በ1931", "am.md", "ኮሌጁ"),
    ],
)
def test_it_quotes_the_answer_and_says_where_it_stands(qa, question, quoted, source, section):
    quote = qa.answer(question)
    assert quoted in quote.sentence
    assert quote.answer in quote.sentence
    assert (quote.source, quote.language) == (source, source[:2])
    assert quote.section.startswith(section)
    assert quote.confidence >= 0.5


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("When was the college founded?", "1931"),
        ("When is tuition due?", "5 October"),
        ("Quando scade il pagamento?", "5 ottobre"),
    ],
)
def test_the_reader_marks_the_span(reading_qa, question, answer):
    marked = reading_qa.answer(question).answer
    assert answer in marked
    assert len(marked) <= len(answer) + 4


def test_a_heading_is_matched_by_its_meaning(reading_qa):
    quote = reading_qa.answer("I forgot my password, how can I change it?")
    assert quote.sentence == "Visit the help desk with your card."
    assert quote.confidence >= 0.5


def test_without_vectors_one_word_of_a_heading_is_not_enough(tmp_path):
    qa = document_qa_of(tmp_path, {"en.md": ENGLISH}, reader="none")
    for question in ("How do I reset my router?", "Can I bring my laptop?", "my dog is sick"):
        quote = qa.answer(question)
        assert quote is None or quote.confidence < 0.5
    for question in ("password", "I need to reset a forgotten password"):
        assert qa.answer(question).sentence == "Visit the help desk with your card."
        assert qa.answer(question).confidence >= 0.5


@pytest.mark.parametrize(
    "message",
    [
        "hello",
        "tell me a joke",
        "book a room in Paris for two",
        "how many euros is a dollar",
        "what is the weather in October?",
        "Who founded Microsoft?",
        "accendi la luce",
        "ما هي عاصمة فرنسا؟",
        "ሰላም እንዴት ነህ",
    ],
)
def test_off_topic_messages_get_no_quote(qa, message):
    quote = qa.answer(message)
    assert quote is None or quote.confidence < 0.5


@given(st.text(max_size=30) | st.sampled_from(["", "fees " * 3000, "fees \ud800", "the", "?"]))
def test_whatever_is_asked_a_quote_is_the_documents_own_words(qa, text):
    if quote := qa.answer(text):
        assert 0 <= quote.confidence <= 1
        assert quote.answer and quote.answer in quote.sentence
        own = set(re.findall(r"\w+", HANDBOOK[quote.source]))
        assert set(re.findall(r"\w+", quote.sentence)) <= own


def test_a_question_that_finds_nothing_is_not_read(reading_qa, monkeypatch):
    monkeypatch.delattr(type(reading_qa.bot.ranker.qa.reader), "read")
    assert reading_qa.answer("zxqv jjkw").confidence < 0.1


def test_a_document_of_one_sentence_answers(tmp_path):
    qa = document_qa_of(tmp_path, {"notes/a.txt": "The canteen closes at 15:30."})
    quote = qa.answer("When does the canteen close?")
    assert (quote.answer.removeprefix("at "), quote.source) == ("15:30", "notes/a.txt")
    assert quote.confidence >= 0.5


def test_unreadable_files_are_named_each_time_and_the_rest_are_indexed(tmp_path, caplog):
    bad = {"a.pdf": b"%PDF-1.4 cut", "b.docx": b"no zip", "c.odt": b"x", "d.md": b" \n"}
    for _ in range(2):
        caplog.clear()
        qa = document_qa_of(tmp_path, bad | {"e.md": ENGLISH, "logo.png": b""}, reader="none")
        assert [Path(m.split(":")[0]).name for m in caplog.messages] == list(bad)
    assert qa.answer("When was the college founded?").source == "e.md"


def test_a_picture_that_no_page_can_have_brought_is_named(tmp_path, caplog):
    document_qa_of(tmp_path, {"a.txt": "It opens at 9.", "scan.jpg": b"x"}, reader="none")
    assert [Path(m.split(":")[0]).name for m in caplog.messages] == ["scan.jpg"]


def test_a_damaged_index_is_built_again(tmp_path):
    options = {"reader": "none", "cache_dir": tmp_path / "cache"}
    document_qa_of(tmp_path, {"en.md": ENGLISH}, **options)
    next(tmp_path.glob("cache/indexes/*/passages.jsonl")).unlink()
    qa = document_qa_of(tmp_path, {}, **options)
    assert "1931" in qa.answer("When was the college founded?").sentence


@pytest.mark.parametrize("lost", ["passages.jsonl", "warnings.json"])
def test_a_damaged_parse_is_made_again(tmp_path, lost):
    options = {"reader": "none", "cache_dir": tmp_path / "cache"}
    document_qa_of(tmp_path, {"en.md": ENGLISH}, **options)
    next(tmp_path.glob(f"cache/documents/*/{lost}")).unlink()
    qa = document_qa_of(tmp_path, {"new.txt": "It opens at 9."}, **options)
    assert "1931" in qa.answer("When was the college founded?").sentence


def test_edits_do_not_fill_the_cache_nor_cost_another_bot_its_parsed_files(tmp_path, monkeypatch):
    monkeypatch.setitem(cache._KEPT, "indexes", 2)
    options = {"reader": "none", "cache_dir": tmp_path / "cache"}
    for hour in range(5):
        document_qa_of(tmp_path / "other", {"a.txt": "The gym is closed."}, **options)
        document_qa_of(tmp_path / "edited", {"a.txt": f"Opens at {hour}."}, **options)
    parsed = [json.loads(f.read_text()) for f in tmp_path.glob("cache/documents/*/passages.jsonl")]
    assert {one["text"] for one in parsed} == {"The gym is closed.", "Opens at 3.", "Opens at 4."}


def test_a_file_that_changes_while_it_is_read_is_not_parsed_as_its_old_self(tmp_path):
    file, settings = tmp_path / "a.txt", load_settings(tmp_path, cache_dir=tmp_path / "cache")
    file.write_text("It opens at 9.")
    key = parse_key(file, settings)
    file.write_text("It opens at 10.")
    with pytest.raises(FaqbotError, match="changed while"):
        parsed_file(tmp_path, file.name, key, settings)
    file.write_text("It opens at 9.")
    assert next(parsed_file(tmp_path, file.name, key, settings).passages()).text == "It opens at 9."


def test_without_a_readable_document_there_is_no_library(tmp_path):
    assert document_qa_of(tmp_path, {"empty.md": ""}, reader="none") is None


def test_only_changed_files_are_read_again_wherever_the_bot_moves(tmp_path):
    def parsed_files(folder):
        return {path: path.stat().st_mtime_ns for path in (folder / "documents").glob("*/*")}

    old, new = tmp_path / "old", tmp_path / "new"
    document_qa_of(old, HANDBOOK, reader="none", cache_dir=old / "cache")
    shutil.move(old, new)
    options = {"reader": "none", "cache_dir": new / "cache"}
    before = parsed_files(new / "cache")
    document_qa_of(new, HANDBOOK, **options)
    assert len([path for path in (new / "cache/indexes").iterdir() if path.is_dir()]) == 1

    qa = document_qa_of(new, {"en.md": ENGLISH.replace("1931", "1877")}, **options)
    assert "1877" in qa.answer("When was the college founded?").sentence
    after = parsed_files(new / "cache")
    assert before.items() <= after.items()
    assert len({path.parent for path in after}) == len(HANDBOOK) + 1
    assert not (new / "cache/encoders").exists()


def test_without_network_the_default_reader_gives_way_to_keywords(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    qa = document_qa_of(tmp_path, {"en.md": ENGLISH}, cache_dir=tmp_path / "cache")
    assert "keyword only" in caplog.text
    assert "1931" in qa.answer("When was the college founded?").sentence


def test_serving_imports_no_parser_and_no_training_library(tmp_path):
    code = (
        "import sys, pathlib; from tests.documents.handbook import *;"
        f"document_qa_of(pathlib.Path({str(tmp_path)!r}), HANDBOOK).answer('When is tuition due?');"
        "print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    heavy = {"bm25s", "docx", "markdown_it", "onnx", "pypdfium2", "scipy", "sklearn", "torch"}
    assert not heavy & set(done.stdout.split())
