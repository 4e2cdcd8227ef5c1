"""The encoder, fine-tuned under a linear head: trained with PyTorch, served with ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from faqbot.artifacts.arrays import load_arrays, save_arrays, unit
from faqbot.classify.backends import Backend, Ranker
from faqbot.classify.examples import Examples
from faqbot.classify.kernel.similarity import encoder_texts
from faqbot.encoder import load_encoder
from faqbot.encoder.tuned import TunedEncoder, save_layers
from faqbot.errors import FaqbotError
from faqbot.settings import Settings
from faqbot.text.phrases import Phrase


def train(examples: Examples, settings: Settings, folder: Path) -> None:
    from faqbot.classify.backends.transformer_train import FineTuner

    base = load_encoder(settings.encoder, settings.cache_dir)
    tuner = FineTuner(examples, base, settings)
    tuner.run()
    save_layers(tuner.network.body, tuner.source, folder)
    save_arrays({"head": tuner.network.head(), "base": np.array([base.checkpoint])}, folder)
    tuner.progress_file.unlink(missing_ok=True)


def load(folder: Path, settings: Settings) -> Ranker:
    arrays, base = load_arrays(folder), load_encoder(settings.encoder, settings.cache_dir)
    if arrays["base"][0] != base.checkpoint:
        raise FaqbotError(
            f'this model was not tuned from the encoder "{settings.encoder}" as it is now. '
            "Delete this folder, and train again.",
            folder,
        )
    encoder = TunedEncoder(base, folder)

    def rank(phrases: Sequence[Phrase]) -> np.ndarray:
        return unit(encoder.pooled(encoder_texts(phrases), [encoder.depth])[:, 0]) @ arrays["head"]

    return rank


BACKEND = Backend(
    train, load, uses_encoder=True, is_ensemble=True, extra=("finetune", "torch"), is_slow=True
)
