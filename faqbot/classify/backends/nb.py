"""Multinomial naive Bayes."""

from pathlib import Path
from typing import Any

import numpy as np

from faqbot.classify.backends import Backend
from faqbot.classify.backends.linear_model import load_linear, train_linear
from faqbot.classify.examples import Examples
from faqbot.settings import Settings

_SMOOTHING = 0.01
_PATTERNS_OF_AN_INTENT = 10


def train(examples: Examples, settings: Settings, folder: Path) -> None:
    from sklearn.naive_bayes import MultinomialNB

    def fit_label(rows: Any, own: np.ndarray) -> tuple[np.ndarray, float]:
        # Every label gets the same mass and no prior, so that a large one swallows no small one.
        # An unseen feature then costs each label the same, and that cost can be left out.
        mass = np.full(own.sum(), _PATTERNS_OF_AN_INTENT / own.sum())
        model = MultinomialNB(alpha=_SMOOTHING).fit(rows[own], own[own], sample_weight=mass)
        return model.feature_log_prob_[0] - model.feature_log_prob_[0].min(), 0.0

    train_linear(examples, fit_label, folder)


BACKEND = Backend(train, load_linear)
