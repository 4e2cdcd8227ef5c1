"""The backends. A new one is a module here that defines `BACKEND`, and a name in `NAMES`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol

import numpy as np

from faqbot.classify.examples import Examples
from faqbot.errors import FaqbotError, suggestion
from faqbot.settings import Settings
from faqbot.text.phrases import Phrase

NAMES = ("hybrid", "svm", "nb", "dnn", "transformer")


class Ranker(Protocol):
    def __call__(self, phrases: Sequence[Phrase]) -> np.ndarray:
        """A row of scores by label for each phrase. The higher, the likelier."""


class Loader(Protocol):
    def __call__(self, folder: Path, settings: Settings) -> Ranker:
        """Reads a trained model back, without any training library."""


@dataclass(frozen=True)
class Backend:
    """Without a model of its own, a backend ranks by the kernel ridge model."""

    # Writes a model into the folder. It runs in a child process, so it may import anything.
    train: Callable[[Examples, Settings, Path], None] | None = None
    load: Loader | None = None
    uses_encoder: bool = False
    is_ensemble: bool = False  # its scores are logits, pooled with the kernel model's
    extra: tuple[str, str] | None = None  # the extra that trains it, and a module that it brings
    is_slow: bool = False  # too slow to train unasked when its saved model is stale


def backend_named(name: str) -> Backend:
    if name not in NAMES:
        raise FaqbotError(
            f'there is no backend "{name}".{suggestion(name, NAMES)} '
            f"Choose from {', '.join(NAMES)}."
        )
    return import_module(f"{__name__}.{name}").BACKEND
