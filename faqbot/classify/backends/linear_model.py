"""A linear model over the features, with sparse weights: how `svm` and `nb` are kept and served."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from faqbot.artifacts.arrays import load_arrays, save_arrays, under, within
from faqbot.classify.backends import Ranker
from faqbot.classify.blocks import plan_blocks
from faqbot.classify.examples import Examples
from faqbot.classify.kernel.similarity import KernelWeights, Vectors
from faqbot.classify.sparse import Sparse
from faqbot.classify.tfidf import Vocabulary
from faqbot.settings import Settings
from faqbot.text.phrases import Phrase

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# From a block's features and which rows are the label's own: its weights and its bias.
FitLabel = Callable[["csr_matrix", np.ndarray], tuple[np.ndarray, float]]

_MOST_WEIGHTS_OF_A_LABEL = 8000


def train_linear(examples: Examples, fit_label: FitLabel, folder: Path) -> None:
    vocabulary = Vocabulary.of(examples.phrases)
    lexical = vocabulary.transform(examples.phrases)
    matrix = lexical.to_scipy(vocabulary.size)
    sketch = Vectors.of_lexical(lexical).sketch(KernelWeights())
    weights = [(np.zeros(0), np.zeros(0))] * len(examples.labels)
    biases = np.zeros(len(examples.labels), np.float32)
    for block in plan_blocks(examples, sketch):
        rows = matrix[block.rows]
        present = np.unique(rows.indices)
        rows = rows[:, present].astype(np.float64)
        targets = examples.targets(block.rows, block.labels)
        for label, own in zip(block.labels, targets.T, strict=True):
            dense, biases[label] = fit_label(rows, own > 0)
            kept = np.flatnonzero(dense)
            kept = kept[np.argsort(-np.abs(dense[kept]))[:_MOST_WEIGHTS_OF_A_LABEL]]
            weights[label] = present[kept], dense[kept]
    by_feature = Sparse.of_rows(weights).transposed(vocabulary.size)
    arrays = under("vocabulary", vocabulary._asdict()) | under("weights", by_feature._asdict())
    save_arrays(arrays | {"biases": biases}, folder)


def load_linear(folder: Path, settings: Settings) -> Ranker:
    arrays = load_arrays(folder)
    vocabulary = Vocabulary(**within("vocabulary", arrays))
    weights, biases = Sparse(**within("weights", arrays)), arrays["biases"]

    def rank(phrases: Sequence[Phrase]) -> np.ndarray:
        return vocabulary.transform(phrases).times(weights, len(biases)) + biases

    return rank
