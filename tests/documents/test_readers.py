import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from faqbot.documents.reader.readers import SHIPPED, load_reader
from faqbot.documents.reader.train.corpus import read_corpus
from faqbot.documents.reader.train.network import Network, export
from faqbot.documents.squad import read_squad
from faqbot.encoder import load_encoder
from faqbot.encoder.session import open_session
from faqbot.errors import FaqbotError
from faqbot.evaluate.document_qa import evaluate_document_qa
from faqbot.settings import load_settings
from tests.documents.handbook import ENGLISH, document_qa_of
from tests.encoder.checkpoints import CONFIGS, save_checkpoint

TOWNS = ["alba", "bree", "cork", "dover", "elgin", "fano", "genk", "hull", "imola", "jena"]


def write_squad(file, count=40, title="Town"):
    """The answer is always the year."""
    articles = []
    for n in range(count):
        town, year = f"{TOWNS[n % 10]}{TOWNS[n // 10]}", str(1500 + 7 * n)
        context = f"it is small. {town} was built in {year} by monks."
        answer = {"text": year, "answer_start": context.index(year) + n % 3}
        qas = [{"id": f"q{n}", "question": f"when was {town} built?", "answers": [answer]}]
        articles.append(
            {"title": f"{title} {town}", "paragraphs": [{"context": context, "qas": qas}]}
        )
    file.write_text(json.dumps({"data": articles}))
    return file


@pytest.mark.parametrize("family", CONFIGS)
def test_an_extractive_checkpoint_of_each_family_can_be_named(family, tmp_path):
    save_checkpoint(family, tmp_path / "reader")
    qa = document_qa_of(tmp_path, {"en.md": ENGLISH}, reader="reader", cache_dir=tmp_path / "cache")
    quote = qa.answer("When was the college founded?")
    assert quote.section == "The college"
    assert quote.answer in quote.sentence


def test_a_real_extractive_checkpoint_reads_the_answer(tmp_path):
    name = "distilbert/distilbert-base-cased-distilled-squad"
    qa = document_qa_of(tmp_path, {"en.md": ENGLISH}, reader=name)
    quote = qa.answer("By whom was the college founded?")
    assert quote.answer.removeprefix("a ") == "shipbuilder"
    assert quote.confidence >= 0.5
    assert qa.answer("What is the weather like in October?").confidence < 0.5


def test_a_checkpoint_without_a_head_is_refused(tmp_path):
    save_checkpoint("bert", tmp_path / "reader", answers=False)
    with pytest.raises(FaqbotError, match="no question-answering head"):
        document_qa_of(tmp_path, {"en.md": ENGLISH}, reader="reader", cache_dir=tmp_path / "cache")


def test_a_head_never_runs_on_other_weights(tmp_path):
    manifest = shutil.copytree(SHIPPED, tmp_path / "reader") / "head.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"checkpoint": "other"}))
    with pytest.raises(FaqbotError, match="trained on other weights"):
        document_qa_of(tmp_path, {"en.md": ENGLISH}, reader="reader")


def test_a_head_finds_its_encoder_after_the_bot_has_moved(tmp_path):
    save_checkpoint("bert", tmp_path / "encoder", answers=False)
    own = load_encoder(str(tmp_path / "encoder"), tmp_path)
    manifest = shutil.copytree(SHIPPED, tmp_path / "reader") / "head.json"
    trained = {"encoder": str(tmp_path / "gone"), "checkpoint": own.checkpoint}
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | trained))
    (tmp_path / "faqbot.toml").write_text('encoder = "encoder"\nreader = "reader"')
    assert load_reader(load_settings(tmp_path, cache_dir=tmp_path), tmp_path).encoder is own


def test_a_reader_to_evaluate_is_looked_for_in_the_bots_folder(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "models" / "reader")
    squad = write_squad(tmp_path / "towns.json", count=2)
    [row] = evaluate_document_qa([squad], load_settings(tmp_path), ["models/reader"], tmp_path)
    assert row["reader_f1"] == 100


def test_the_exported_head_agrees_with_torch():
    torch.manual_seed(0)
    network = Network(state_width=24, feature_count=5).eval()
    states, clues = torch.randn(30, 24), torch.rand(30, 5)
    clues[:, 0] = torch.arange(30) < 8
    mean, deviation = np.full(24, 3, np.float32), np.full(24, 2, np.float32)
    feed = {"states": states.numpy() * deviation + mean, "clues": clues.numpy()}
    ours = open_session(export(network, mean, deviation)).run(None, feed)[0]
    assert ours == pytest.approx(network(states[None], clues[None])[0].detach().numpy(), abs=0.02)


def test_train_reader_makes_a_reader_that_learnt_the_task(tmp_path, cli):
    save_checkpoint("bert", tmp_path / "encoder", answers=False)
    variables = {"FAQBOT_ENCODER": str(tmp_path / "encoder"), "FAQBOT_CACHE_DIR": str(tmp_path)}
    squad = write_squad(tmp_path / "towns.json")
    done = cli("train-reader", squad, "--bot", tmp_path, "--epochs", 8, env=variables)
    assert done.returncode == 0, done.stderr
    assert 'reader = "models/reader"' in done.stdout

    files = {"a.txt": "it is small. jenahull was built in 1999 by monks."}
    qa = document_qa_of(tmp_path, files, reader="models/reader", cache_dir=tmp_path)
    assert qa.answer("when was jenahull built?").answer == "1999"


def test_translations_of_an_article_are_held_out_together(tmp_path):
    files = [write_squad(tmp_path / f"{title}.json", title=title) for title in ("Town", "Città")]
    _, held = read_corpus(files)
    first, second = ([article.questions[0].id for article in some] for some in held.values())
    assert first
    assert first == second


def test_readers_are_compared_side_by_side(tmp_path):
    squad = write_squad(tmp_path / "towns.json", count=8)
    default, none = evaluate_document_qa([squad], load_settings(Path()), ["default", "none"])
    assert (default["reader"], default["questions"], default["recall_at_1"]) == ("default", 8, 100)
    assert default["reader_exact_match"] == default["f1"] == 100
    assert default["answer_similarity"] == pytest.approx(1)
    # The whole sentence has seven words, of which one is the answer.
    assert (none["reader_exact_match"], none["reader_f1"]) == (0, 25)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "not in SQuAD's format"),
        ('{"data": [{"paragraphs": [{"qas": []}]}]}', "'context' is missing"),
        ('{"data": []}', "has no question"),
    ],
)
def test_a_file_that_is_not_squad_is_refused(tmp_path, content, cause):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(FaqbotError, match=cause):
        read_squad(tmp_path / "a.json")
