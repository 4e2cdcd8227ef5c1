"""The fine-tuned backend, on tiny checkpoints."""

import json

import numpy as np
import pytest
import torch

from faqbot import Bot, FaqbotError
from faqbot.classify.backends import transformer, transformer_train
from faqbot.classify.examples import gather
from faqbot.classify.kernel.similarity import encoder_texts
from faqbot.content import load_content
from faqbot.encoder import load_encoder
from faqbot.settings import load_settings
from tests.conftest import LIBRARY
from tests.encoder.checkpoints import save_checkpoint
from tests.server.running import Process


@pytest.fixture
def tiny_bot(make_bot, tmp_path, monkeypatch):
    def make(family="bert", epochs=4):
        monkeypatch.setenv("FAQBOT_CACHE_DIR", str(tmp_path / "cache"))
        save_checkpoint(family, tmp_path / family, answers=False)
        settings = f"""
            backend = "transformer"
            encoder = "{tmp_path / family}"
            transformer_epochs = {epochs}
            transformer_learning_rate = 0.002
            """
        return make_bot(files={"faqbot.toml": settings})

    return make


def tuning_of(folder):
    settings = load_settings(folder)
    examples = gather(load_content(folder).intents, settings)
    return transformer_train.FineTuner(
        examples, load_encoder(settings.encoder, settings.cache_dir), settings
    )


@pytest.mark.parametrize("family", ["bert", "electra", "xlm-roberta", "distilbert"])
def test_it_learns_and_is_served_as_pytorch_runs_it(tiny_bot, tmp_path, family):
    folder, model = tiny_bot(family, epochs=25), tmp_path / "model"
    settings, trained = load_settings(folder), tuning_of(folder)
    words = trained.network.body.get_input_embeddings().weight.clone()
    trained.run()
    assert torch.equal(trained.network.body.get_input_embeddings().weight, words)

    model.mkdir()
    examples = gather(load_content(folder).intents, settings)
    transformer.train(examples, settings, model)  # it finds the finished run
    patterns = examples.phrases[:9]
    served = transformer.load(model, settings)(patterns)
    expected = trained.network.logits(trained.network.eval()(encoder_texts(patterns)))
    assert served.argmax(axis=1).tolist() == np.repeat([0, 1, 2], 3).tolist()
    assert served == pytest.approx(expected.detach().numpy(), abs=1)


def test_an_interrupted_run_ends_as_an_unbroken_one(tiny_bot, monkeypatch, capsys):
    folder, record = tiny_bot(), transformer_train.FineTuner._record
    unbroken = tuning_of(folder)
    unbroken.run()
    unbroken.progress_file.unlink()

    def record_and_die(self, losses, best):
        record(self, losses, best)
        if len(losses) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(transformer_train.FineTuner, "_record", record_and_die)
    with pytest.raises(KeyboardInterrupt):
        tuning_of(folder).run()
    resumed = tuning_of(folder)
    resumed.run()
    assert "Resuming after epoch 2." in capsys.readouterr().err
    assert resumed.network.head() == pytest.approx(unbroken.network.head(), abs=1e-4)


def test_it_stops_after_two_epochs_without_gain():
    stalled = [transformer_train._has_stalled([3, 2, 2.5, 1, 1.2, 1.1][:n]) for n in range(7)]
    assert stalled == [False] * 6 + [True]


def test_a_saved_model_serves_without_pytorch_and_refuses_other_intents(
    tiny_bot, make_bot, cli, without_extras, tmp_path
):
    folder = tiny_bot()
    assert cli("train", "--save", "--bot", folder).returncode == 0
    bare = without_extras | {"FAQBOT_CACHE_DIR": str(tmp_path / "elsewhere")}
    asked = cli("ask", "--bot", folder, "--json", "so when are you open", env=bare)
    assert json.loads(asked.stdout)["tag"] == "hours"
    server = Process(folder, bare | {"FAQBOT_BACKEND": "transformer"})
    try:
        assert server.ready().chat(text="my book is very overdue")["tag"] == "fines"
    finally:
        server.kill()
    (folder / "models/transformer/1.onnx").write_bytes(b"cut short")
    with pytest.raises(FaqbotError, match="damaged"):
        Bot.load(folder)
    make_bot(LIBRARY[:2])
    with pytest.raises(FaqbotError, match="no longer matches"):
        Bot.load(folder)
