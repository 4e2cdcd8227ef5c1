import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from faqbot.documents.reader.readers import SHIPPED
from faqbot.encoder import load_encoder
from faqbot.encoder.hub import REVISIONS, fetch
from faqbot.errors import FaqbotError
from faqbot.settings.answers import DEFAULT_ENCODER
from tests.encoder.checkpoints import CONFIGS, save_checkpoint

CACHE = Path(os.environ["FAQBOT_CACHE_DIR"])
TEXTS = [
    "When does the library open on Sunday?",
    "Quanto costa l'iscrizione?",
    "متى يبدأ التسجيل؟",
    "ምዝገባ መቼ ይጀምራል?",
    "thanks 🙏 ﬁne",
]


def cosines(ours, theirs):
    return (ours * theirs).sum(-1) / np.linalg.norm(ours, axis=-1) / np.linalg.norm(theirs, axis=-1)


def python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(DEFAULT_ENCODER, CACHE)


def test_the_default_encoder_agrees_with_transformers_in_every_layer(encoder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
    model = transformers.AutoModel.from_pretrained(DEFAULT_ENCODER).float()
    for text in TEXTS:
        tokens = tokenizer(text, return_tensors="pt")
        assert encoder.single(text).ids == tokens.input_ids[0].tolist()
        with torch.no_grad():
            theirs = torch.cat(model(**tokens, output_hidden_states=True).hidden_states).numpy()
        layers = range(encoder.depth + 1)
        assert cosines(encoder.states([encoder.single(text)], layers)[0], theirs).mean() > 0.96
        pooled = np.vstack([theirs[:-1].mean(axis=1), theirs[-1, 0]])
        agreement = cosines(encoder.pooled([text], layers)[0], pooled)
        assert agreement.min() > 0.94 and agreement[-1] > 0.98


@pytest.mark.parametrize("family", CONFIGS)
def test_each_family_agrees_with_transformers_on_a_pair(family, tmp_path):
    model, tokenizer = save_checkpoint(family, tmp_path / "model")
    encoder = load_encoder(str(tmp_path / "model"), tmp_path)
    texts = "who pays?", "the student pays 20."
    tokens = tokenizer.encode(*texts)
    pair = encoder.pair(*(encoder.tokenize(text).ids for text in texts))
    assert pair.ids == tokens.ids

    types = {} if family == "distilbert" else {"token_type_ids": torch.tensor([tokens.type_ids])}
    with torch.no_grad():
        theirs = model(torch.tensor([tokens.ids]), **types, output_hidden_states=True)
    states = encoder.states([pair], [0, 1, 2])[0]
    assert cosines(states, torch.cat(theirs.hidden_states).numpy()).min() > 0.995
    weight, bias = encoder.answer_head
    logits = torch.cat([theirs.start_logits, theirs.end_logits]).T.numpy()
    assert states[-1] @ weight + bias == pytest.approx(logits, abs=0.15)
    assert encoder.pooled(["long " * 500], [2]).shape == (1, 1, 32)


def test_older_and_smaller_ways_of_saving_a_checkpoint(tmp_path):
    folder = tmp_path / "model"
    model, _ = save_checkpoint("bert", folder, answers=False)
    first = load_encoder(str(folder), tmp_path)
    model.to(torch.bfloat16).save_pretrained(folder)
    halved = load_encoder(str(folder), tmp_path)
    for name in ("model.safetensors", "tokenizer.json"):
        (folder / name).unlink()
    old = {k.replace("Norm.weight", "Norm.gamma"): v for k, v in model.state_dict().items()}
    torch.save(old, folder / "pytorch_model.bin")
    for other in (halved, load_encoder(str(folder), tmp_path)):
        assert cosines(other.pooled(TEXTS, [2]), first.pooled(TEXTS, [2])).min() > 0.999
        assert other.answer_head is None


def test_a_folders_fingerprint_follows_its_files_and_not_its_place(tmp_path):
    save_checkpoint("bert", tmp_path / "model")
    before = load_encoder(str(tmp_path / "model"), tmp_path)
    assert load_encoder(str(tmp_path / "model"), tmp_path) is before
    shutil.copytree(tmp_path / "model", tmp_path / "copy", copy_function=shutil.copyfile)
    assert load_encoder(str(tmp_path / "copy"), tmp_path).fingerprint == before.fingerprint
    save_checkpoint("bert", tmp_path / "model", seed=1)
    assert load_encoder(str(tmp_path / "model"), tmp_path).fingerprint != before.fingerprint


def test_vectors_depend_neither_on_the_batch_nor_on_the_other_layers(encoder):
    together = encoder.pooled(TEXTS * 8, [4, 0, 2])
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: encoder.pooled([text], [4])[0, 0], TEXTS))
    assert np.array_equal(together[-len(TEXTS) :, 0], alone)
    assert encoder.pooled([], [1]).shape == (0, 1, encoder.width)


@given(st.text(st.characters(), max_size=40) | st.just("a\ud800b") | st.just("x " * 10_000))
def test_any_text_gets_a_vector_and_spans_inside_it(encoder, text):
    assert np.isfinite(encoder.pooled([text], [1])).all()
    assert all(0 <= start <= end <= len(text) for start, end in encoder.tokenize(text).spans)


def test_a_moved_cache_serves_offline_without_a_training_library(encoder, tmp_path):
    moved = tmp_path / "encoders" / encoder.folder.name
    moved.mkdir(parents=True)
    for file in encoder.folder.iterdir():
        (moved / file.name).symlink_to(file)
    done = python(
        "import sys, pathlib, faqbot.encoder as e;"
        f"e.load_encoder({DEFAULT_ENCODER!r}, pathlib.Path({str(tmp_path)!r})).pooled(['a'], [2]);"
        "print(*sys.modules)",
        HF_HUB_OFFLINE="1",
        HF_HOME=str(tmp_path / "empty"),
    )
    assert done.returncode == 0, done.stderr
    heavy = {"huggingface_hub", "onnx", "scipy", "tokenizers", "torch", "transformers"}
    assert not heavy & set(done.stdout.split())
    assert sum(file.stat().st_size for file in encoder.folder.iterdir()) < 130e6


def test_without_network_or_cache_the_message_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with pytest.raises(FaqbotError, match="--backend svm"):
        load_encoder(DEFAULT_ENCODER, tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.safetensors", "not weights", "cannot be made into an encoder"),
        ("tokenizer.json", "{}", "tokenizer.json"),
        ("config.json", '{"model_type": "gpt2"}', "type gpt2"),
    ],
)
def test_a_broken_checkpoint_is_refused_with_the_cause(tmp_path, file, content, cause):
    save_checkpoint("bert", tmp_path / "model")
    (tmp_path / "model" / file).write_text(content)
    with pytest.raises(FaqbotError, match=cause):
        load_encoder(str(tmp_path / "model"), tmp_path)


def test_two_that_start_together_build_once(tmp_path):
    save_checkpoint("bert", tmp_path / "model")
    code = (
        "import pathlib, faqbot.encoder as e;"
        f"print(e.load_encoder({str(tmp_path / 'model')!r}, pathlib.Path({str(tmp_path)!r})).depth)"
    )
    with ThreadPoolExecutor(2) as pool:
        assert [done.stdout for done in pool.map(python, [code] * 2)] == ["2\n"] * 2
    assert sum(path.is_dir() for path in (tmp_path / "encoders").iterdir()) == 1


def test_a_local_encoder_is_not_built_again_when_its_times_change(tmp_path):
    save_checkpoint("bert", tmp_path / "model")
    first = load_encoder(str(tmp_path / "model"), tmp_path)
    shutil.copytree(tmp_path / "model", tmp_path / "slug", copy_function=shutil.copyfile)
    assert load_encoder(str(tmp_path / "slug"), tmp_path).folder == first.folder


def test_the_default_models_are_fetched_at_their_pinned_revisions():
    shipped_reader = json.loads((SHIPPED / "head.json").read_text())["encoder"]
    for name in (DEFAULT_ENCODER, shipped_reader):
        assert fetch(name).name == REVISIONS[name]


def test_a_checkpoints_pooling_and_prefixes_are_honoured(tmp_path):
    folder = tmp_path / "model"
    save_checkpoint("bert", folder, answers=False)
    plain = load_encoder(str(folder), tmp_path)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    prompts = {"prompts": {"query": "ask ", "document": "text "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    encoder = load_encoder(str(folder), tmp_path)
    for role, prefix in (("query", "ask "), ("passage", "text ")):
        (states,) = plain.states([plain.single(f"{prefix}who pays")], [1, 2])
        expected = [states[0].mean(axis=0), states[1][0]]
        assert np.array_equal(encoder.pooled(["who pays"], [1, 2], role)[0], expected)
    assert encoder.checkpoint == plain.checkpoint  # by which saved models know it
