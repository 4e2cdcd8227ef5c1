"""Training, keeping and saving models."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot import Bot, FaqbotError
from faqbot.classify import blocks
from faqbot.classify.backends import dnn
from faqbot.classify.examples import gather
from faqbot.classify.kernel import ridge, train
from faqbot.classify.sparse import Sparse
from faqbot.content import Content, Intent, load_content
from faqbot.encoder import Encoder
from faqbot.settings import Settings, load_settings
from tests.conftest import LIBRARY
from tests.test_bot import intent

QUICK_DNN = {"faqbot.toml": 'backend = "dnn"\ndnn_epochs = 30\ndnn_learning_rate = 0.01'}


def test_an_edit_retrains_and_encodes_only_what_changed(make_bot, monkeypatch):
    folder, encoded, pooled = make_bot(), [], Encoder.pooled
    Bot.load(folder)
    monkeypatch.setattr(Encoder, "pooled", lambda e, t, *r: encoded.extend(t) or pooled(e, t, *r))
    new = f"is there parking for {random.random()} bikes"
    make_bot([*LIBRARY, intent("1", new)])
    assert Bot.load(folder).reply(new).tag == "1"
    assert {text.strip() for text in encoded} == {new}


def test_an_edited_response_needs_no_training(make_bot, monkeypatch):
    Bot.load(make_bot())
    monkeypatch.delattr(train, "fit")
    edited = make_bot([LIBRARY[0] | {"responses": ["Always."]}, *LIBRARY[1:]])
    assert Bot.load(edited).reply("are you open on mondays").text == "Always."


def test_a_damaged_model_in_the_cache_is_trained_again(make_bot, tmp_path):
    Bot.load(make_bot(), backend="nb", cache_dir=tmp_path)
    (kernel,) = tmp_path.glob("models/*/kernel.json")
    kernel.write_text("")
    assert (
        Bot.load(make_bot(), backend="NB", cache_dir=tmp_path).reply("open sunday?").tag == "hours"
    )


def test_an_unknown_backend_is_refused(make_bot):
    with pytest.raises(FaqbotError, match=r'Did you mean "svm"\? Choose from hybrid'):
        Bot.load(make_bot(), backend="svn")


def test_a_bot_too_large_for_one_block_is_learnt_in_several(monkeypatch, tmp_path):
    monkeypatch.setattr(blocks, "MOST_ROWS", 120)
    monkeypatch.setattr(blocks, "_MOST_OWN_ROWS", 60)
    monkeypatch.setattr(blocks, "_MOST_ROWS_OF_A_PIECE", 20)
    rng = random.Random(0)
    topics = ["".join(rng.choices("abcdefghiklmnoprstu", k=7)) for _ in range(30)]
    frames = ["where is {}", "i need {}", "tell me about {}", "{} please", "how much is {}"]
    intents = [Intent(t, "en", tuple(f.format(t) for f in frames), (t,)) for t in topics]
    intents.append(Intent("many", "en", tuple(f"invoice number {n}" for n in range(150)), ("x",)))
    settings = load_settings(tmp_path)
    bot = Bot(Content(tmp_path, tuple(intents)), settings, use_cache=False)
    assert [bot.reply(f"i want {topic} now").ranked[0].tag for topic in topics] == topics
    assert bot.reply("my invoice number is 999").ranked[0].tag == "many"


def test_left_out_scores_are_those_of_a_model_trained_without_the_family():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(12, 6)).astype(np.float32)
    similarity, targets = points @ points.T, np.eye(3, dtype=np.float32)[rng.integers(3, size=12)]
    left_out = ridge.KernelRidge(similarity.copy(), targets).left_out([[0, 1]])
    for out in ([0, 1], [5]):
        rest = np.setdiff1d(range(12), out)
        weights = ridge.KernelRidge(similarity[np.ix_(rest, rest)], targets[rest]).weights
        assert left_out[out] == pytest.approx(similarity[np.ix_(out, rest)] @ weights, abs=1e-3)


@given(st.lists(st.lists(st.integers(0, 3), min_size=4, max_size=4), min_size=1, max_size=6))
def test_sparse_products_equal_dense_ones(numbers):
    dense = np.array(numbers, float)
    sparse = Sparse.of_rows([(np.flatnonzero(row), row[row != 0]) for row in dense])
    assert (sparse.times(sparse.transposed(4), len(dense)) == dense @ dense.T).all()


def test_noised_copies_are_left_out_with_their_pattern(make_bot):
    examples = gather(load_content(make_bot()).intents, Settings(noised_copies=2))
    families = {e.family: e.labels for e in examples.items if e.origin == "pattern"}
    noised = [e for e in examples.items if e.origin == "noise"]
    assert len(noised) > 9
    assert all(families[e.family] == e.labels for e in noised)


@pytest.mark.parametrize("activation", ["relu", "sigmoid", "tanh", "linear"])
def test_the_network_is_served_as_keras_runs_it(make_bot, tmp_path, activation):
    settings = Settings(dnn_activation=activation, dnn_epochs=1, dnn_layers=(8, 6, 4))
    examples = gather(load_content(make_bot()).intents, settings)
    network, vocabulary = dnn.fit_network(examples, settings)
    dnn.save(network, vocabulary, settings, tmp_path)
    inputs = vocabulary.transform(examples.phrases).to_scipy(vocabulary.size).toarray()
    expected = np.asarray(network(inputs * dnn._INPUT_SCALE))
    assert dnn.load(tmp_path, settings)(examples.phrases) == pytest.approx(expected, abs=1e-4)


def test_a_saved_network_is_served_without_tensorflow_until_it_is_stale(
    make_bot, cli, without_extras, tmp_path
):
    folder = make_bot(files=QUICK_DNN)
    bare = without_extras | {"FAQBOT_CACHE_DIR": str(tmp_path / "cache")}
    untrained = cli("ask", "--bot", folder, "hello", env=bare)
    assert (untrained.returncode, '"dnn" extra' in untrained.stderr) == (2, True)

    assert cli("train", "--save", "--bot", folder).returncode == 0
    asked = cli("ask", "--bot", folder, "--json", "are you open on mondays", env=bare)
    assert json.loads(asked.stdout)["tag"] == "hours"

    make_bot(LIBRARY[:2])
    stale = cli("ask", "--bot", folder, "hello", env=bare)
    assert (stale.returncode, "no longer matches" in stale.stderr) == (2, True)


@pytest.mark.parametrize(
    ("manifest", "cause"), [("{", "damaged"), ('{"format": 2, "key": "k"}', "newer faqbot")]
)
def test_a_saved_model_that_cannot_be_read_is_refused(make_bot, manifest, cause):
    with pytest.raises(FaqbotError, match=cause) as refused:
        Bot.load(make_bot(files=QUICK_DNN | {"models/dnn/model.json": manifest}))
    assert "dnn" in Path(refused.value.file).parts
