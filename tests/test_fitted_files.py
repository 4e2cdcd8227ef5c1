"""The shipped calibrations were fitted on the features that the code computes, and its encoder."""

import json

import numpy as np
import pytest

from faqbot import Bot
from faqbot.classify import calibration
from faqbot.classify.examples import gather
from faqbot.classify.kernel.model import KernelModel
from faqbot.content import load_content
from faqbot.dialogue import sentence_selection
from faqbot.encoder import load_encoder
from faqbot.retrieve import confidence
from faqbot.settings import load_settings
from tests.conftest import ROOT
from tests.documents.handbook import ENGLISH, document_qa_of
from training.ranking import READERS


def fitted(module):
    return json.loads(module.FILE.read_text(encoding="utf-8"))


def test_each_was_fitted_for_the_default_encoder():
    settings = load_settings(ROOT)
    checkpoint = load_encoder(settings.encoder, settings.cache_dir).checkpoint
    for about in (fitted(calibration)["dense"], fitted(confidence), fitted(sentence_selection)):
        assert (about["encoder"], about["checkpoint"]) == (settings.encoder, checkpoint)


def test_the_classifiers_calibration_matches_the_code(make_bot):
    folder = make_bot()
    settings = load_settings(folder)
    examples = gather(load_content(folder).intents, settings)
    kernel = KernelModel.train(examples, None, settings)
    sample = kernel.sample(examples.phrases[0], np.ones(3, bool))
    (scored,) = kernel.score([sample], kernel.regressors[0])
    assert calibration.features(kernel, sample, scored, [0]).shape[1] == len(calibration.FEATURES)
    for network in fitted(calibration).values():
        assert tuple(network["features"]) == calibration.FEATURES
        assert len(network["weights"]["direct"]) == len(calibration.FEATURES)


@pytest.mark.parametrize("backend", ["hybrid", "svm"])
def test_the_entries_calibration_matches_the_code(make_bot, backend):
    entries = Bot.load(make_bot(), backend=backend).ranker.entries
    proposals, _ = entries.propose("when do you open", None, [], 0)
    assert {*proposals[0].features, "bias"} == fitted(confidence)["models"][entries.model].keys()


@pytest.mark.parametrize("reader", READERS)
def test_the_passages_calibration_matches_the_code(reader, tmp_path):
    qa = document_qa_of(tmp_path, {"en.md": ENGLISH}, reader=reader).bot.ranker.qa
    _, features = next(qa.read(qa.retrieve("When is tuition due?")))
    for has_vectors in (True, False):
        model = confidence.model_name(f"passage, {qa.reader.kind}", has_vectors)
        assert {*features, "bias"} == fitted(confidence)["models"][model].keys()
