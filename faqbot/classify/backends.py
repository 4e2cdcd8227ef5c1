"""The backends. A new one is a file with `train` and `load`, and a line in the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

import numpy as np

from faqbot.classify.examples import Examples
from faqbot.classify.phrases import Phrase
from faqbot.errors import FaqbotError, suggestion
from faqbot.settings import Settings


class Ranker(Protocol):
    def __call__(self, phrases: Sequence[Phrase]) -> np.ndarray:
        """A row of scores by label for each phrase. The higher, the likelier."""


class Trainable(Protocol):
    def train(self, examples: Examples, settings: Settings, folder: Path) -> None:
        """Write a model into `folder`. It runs in a child process, so it may import anything."""

    def load(self, folder: Path, settings: Settings) -> Ranker:
        """Read it back, without any training library."""


@dataclass(frozen=True)
class Backend:
    """Without a `module` of its own, the judge does the ranking too."""

    module: str | None = None
    uses_encoder: bool = False
    shares_the_vote: bool = (
        False  # its scores are logits, pooled with the judge's; else it ranks alone
    )
    extra: tuple[str, str] | None = None  # the extra that trains it, and a module that it brings
    is_slow: bool = False  # too slow to train unasked when its saved model is stale

    @property
    def code(self) -> Trainable:
        return cast(Trainable, import_module(f"faqbot.classify.{self.module}"))


BACKENDS = {
    "hybrid": Backend(uses_encoder=True),
    "svm": Backend("svm"),
    "nb": Backend("nb"),
    "dnn": Backend("dnn", extra=("dnn", "tensorflow")),
    "transformer": Backend(
        "transformer",
        uses_encoder=True,
        shares_the_vote=True,
        extra=("finetune", "torch"),
        is_slow=True,
    ),
}


def backend_named(name: str) -> Backend:
    if name not in BACKENDS:
        raise FaqbotError(
            f'there is no backend "{name}".{suggestion(name, BACKENDS)} '
            f"Choose from {', '.join(BACKENDS)}."
        )
    return BACKENDS[name]
