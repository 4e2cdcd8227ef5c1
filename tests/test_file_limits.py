"""Small files that unfold are refused, and large honest ones are read."""

import io
import json
import os
import signal
import sys
import zlib
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import docx
import pytest
from openpyxl import Workbook

from faqbot.content import load_content, watchdog
from faqbot.content.importers import import_bot
from faqbot.documents.parsers import read_document
from faqbot.errors import FaqbotError
from tests.content.helper import intent, load, write

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only there is reading watched")


def zipped(files, method=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def stuffed(document, part, after, stuffing):
    document.save(data := io.BytesIO())
    with ZipFile(data) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert after in files[part]
    return zipped(files | {part: files[part].replace(after, after + stuffing)})


def word(body):
    return stuffed(docx.Document(), "word/document.xml", b"<w:body>", body)


def workbook(rows):
    book = Workbook()
    book.active.append(["question", "answer"])
    return stuffed(book, "xl/worksheets/sheet1.xml", b"</row>", rows)


def pdf(unit, times):
    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(unit * 10_000) for _ in range(times // 10_000))
    stream += packer.flush()
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>" % (len(stream), stream)
    )


def understated_zip():
    data = bytearray(zipped({"agent.json": b" " * (201 << 20)}))
    size = data.rindex(b"PK\x01\x02") + 24
    data[size : size + 4] = (2).to_bytes(4, "little")
    return bytes(data)


def laughs():
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(9)]
    return "\n".join(["a0: &a0 ha", *levels, "nlu: *a9"])


DOCUMENTS = {
    "paragraphs.docx": (lambda: word(b"<w:p/>" * 10_000_000), "3,000,000 XML elements"),
    "fewer.docx": (lambda: word(b"<w:p/>" * 200_001), "200,000 paragraphs"),
    "tags.html": (lambda: "<p>" * 500_001, "500,000 HTML elements"),
    "lines.md": (lambda: "- a\n" * 200_001, "200,000 lines"),
    "lines.txt": (lambda: "\r" * 2_000_001, "2,000,000 lines"),
    "word.txt": (lambda: "a" * 1_000_001, "without a space"),
}
UNFOLDING_DOCUMENTS = {
    "stream.pdf": lambda: pdf(b"0 0 1 1 re f\n", 3_000_000),
    "header.html": lambda: f"<table><tr><th>{'a ' * 100_000}<th>b{'<tr><td>1<td>2' * 5000}",
    "links.md": lambda: f"[a]: https://x.example/{'a' * 100_000}\n\n{'[a] ' * 5000}",
}
IMPORTS = {
    "rows.xlsx": (lambda: workbook(b"<row/>" * 3_000_001), "3,000,000 XML elements"),
    "rows.csv": (lambda: "question,answer\n" + "a,b\n" * 250_000, "250,000 filled rows"),
    "wide.csv": (lambda: "question,answer\n" + "," * 20_000, "16,384 columns"),
    "cells.csv": (lambda: "," * 10_000_001, "10,000,000 cells"),
    "values.json": (lambda: "[" + "0," * 300_001 + "0]", "300,000 values"),
    "intents.json": (lambda: "[" + "{}," * 50_001 + "{}]", "50,000 intents"),
    "answer.json": (lambda: json.dumps(intent("<b>" * 400_000, "a")), "in one response"),
    "intents.qna": (lambda: "# ? a\n" * 50_001, "50,000 intents"),
    "aliases.yml": (laughs, "300,000 values"),
    "texts.yml": (lambda: f"a: &a {'a' * 99_999}\nnlu: [{'*a, ' * 999}]", "written out"),
    "deep.yml": (lambda: "nlu: " + "[" * 100_000, "nesting"),
    "files.zip": (lambda: zipped(dict.fromkeys(map(str, range(50_001)), "")), "50,000 files"),
    "values.zip": (lambda: zipped({"agent.json": "[]," * 2_000_000}), "3,000,000 values"),
    "understated.zip": (understated_zip, "200 MB"),
    "bzip2.zip": (lambda: zipped({"agent.json": "{}"}, ZIP_BZIP2), "Save it again"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_is_refused_at_a_stated_limit(tmp_path, name):
    make, limit = DOCUMENTS[name]
    with pytest.raises(FaqbotError, match=limit):
        read_document(write(tmp_path, name, make()))


@pytest.mark.parametrize("name", IMPORTS)
def test_intents_are_refused_at_a_stated_limit(tmp_path, name):
    make, limit = IMPORTS[name]
    with pytest.raises(FaqbotError, match=limit):
        import_bot(write(tmp_path, name, make()), tmp_path / "bot")


@on_linux
@pytest.mark.parametrize("name", UNFOLDING_DOCUMENTS)
def test_what_no_count_catches_is_stopped_for_its_memory(tmp_path, monkeypatch, name):
    monkeypatch.setattr(watchdog, "BASE_MB", 40)
    with pytest.raises(FaqbotError, match="MB of memory"):
        read_document(write(tmp_path, name, UNFOLDING_DOCUMENTS[name]()))


@on_linux
def test_reading_is_stopped_for_its_time(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "BASE_SECONDS", 1)
    with pytest.raises(FaqbotError, match="more than 1 second"):
        watchdog.watched(lambda file: sum(range(1 << 62)), write(tmp_path, "a", ""))


@on_linux
def test_a_file_is_not_blamed_when_the_system_ends_its_reader(tmp_path):
    with pytest.raises(InterruptedError):
        watchdog.watched(
            lambda file: os.kill(os.getpid(), signal.SIGKILL), write(tmp_path, "a", "")
        )


def test_a_sheet_saved_with_all_of_excels_empty_rows_is_read(tmp_path):
    content = load(tmp_path, "question,answer\r\nWhen?,Nine.\r\n" + ",\r\n" * 1_048_574, "a.csv")
    assert len(content.intents) == 1


def test_commas_in_texts_are_no_values(tmp_path):
    file = write(tmp_path, "a.json", [intent("a", "When?", responses=["1, " * 300_001])])
    assert len(load_content(file).intents) == 1


def test_a_few_aliases_are_followed(tmp_path):
    rasa = "nlu:\n- {intent: a, examples: &e [When]}\n- {intent: b, examples: *e}\n"
    imported = import_bot(write(tmp_path, "nlu.yml", rasa), tmp_path / "bot")
    assert [one.patterns for one in imported.intents] == [("When",), ("When",)]
