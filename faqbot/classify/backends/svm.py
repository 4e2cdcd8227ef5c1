"""A linear support vector machine, one label against the rest."""

from pathlib import Path
from typing import Any

import numpy as np

from faqbot.classify.backends import Backend
from faqbot.classify.backends.linear_model import load_linear, train_linear
from faqbot.classify.examples import Examples
from faqbot.settings import Settings


def train(examples: Examples, settings: Settings, folder: Path) -> None:
    from sklearn.svm import LinearSVC

    def fit_label(rows: Any, own: np.ndarray) -> tuple[np.ndarray, float]:
        model = LinearSVC(C=2, dual=True, tol=1e-2, random_state=0).fit(rows, own)
        return model.coef_[0], model.intercept_[0]

    train_linear(examples, fit_label, folder)


BACKEND = Backend(train, load_linear)
