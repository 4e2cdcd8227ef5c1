"""The shipped calibrations were fitted on the features that the code computes, and its encoder."""

import json

import numpy as np
import pytest

from faqbot import Bot
from faqbot.classify import calibration
from faqbot.classify.examples import gather
from faqbot.classify.kernel.model import KernelModel
from faqbot.content import load_content
from faqbot.encoder import load_encoder
from faqbot.settings import load_settings
from tests.documents.handbook import ENGLISH, document_qa_of
from tests.encoder.checkpoints import save_checkpoint
from training.reader import CALIBRATIONS


def test_the_intents_calibration_matches_the_code(make_bot):
    folder = make_bot()
    settings, fitted = load_settings(folder), json.loads(calibration.FILE.read_text())
    examples = gather(load_content(folder).intents, settings)
    kernel = KernelModel.train(examples, None, settings)
    sample = kernel.sample(examples.phrases[0], np.ones(3, bool))
    (scored,) = kernel.score([sample], kernel.regressors[0])
    assert calibration.features(kernel, sample, scored, [0]).shape[1] == len(calibration.FEATURES)
    for network in fitted.values():
        assert tuple(network["features"]) == calibration.FEATURES
        assert len(network["weights"]["direct"]) == len(calibration.FEATURES)
    encoder = load_encoder(settings.encoder, settings.cache_dir)
    assert fitted["dense"]["checkpoint"] == encoder.checkpoint


def test_another_encoder_is_not_calibrated_in_silence(make_bot, tmp_path, caplog):
    Bot.load(make_bot())
    assert "calibrated" not in caplog.text
    save_checkpoint("bert", tmp_path / "bert", answers=False)
    Bot.load(make_bot(), encoder=str(tmp_path / "bert"), cache_dir=tmp_path / "cache")
    assert "calibrated for the encoder" in caplog.text


@pytest.mark.parametrize("reader", CALIBRATIONS)
def test_a_readers_calibration_matches_the_code(reader, tmp_path):
    qa = document_qa_of(tmp_path, {"en.md": ENGLISH}, reader=reader)
    computed = {one.kind: {*one.features, "bias"} for one in qa.candidates("fees")}
    assert computed == {kind: set(names) for kind, names in qa.reader.calibration.weights.items()}
    assert qa.reader.calibration.checkpoint == qa.reader.checkpoint
