"""Trains the kernel ridge model, and measures its leave-one-out scores."""

from typing import NamedTuple

import numpy as np

from faqbot.artifacts.arrays import Arrays, under
from faqbot.classify.blocks import Block, plan_blocks
from faqbot.classify.examples import Examples
from faqbot.classify.kernel.ridge import MANY_EXAMPLES, KernelRidge, dot_products
from faqbot.classify.kernel.selection import select_weighting
from faqbot.classify.kernel.similarity import KernelWeights, Vectors, kernel_matrix
from faqbot.classify.sparse import Sparse
from faqbot.classify.tfidf import Vocabulary
from faqbot.encoder import Encoder
from faqbot.settings import Settings

_TOO_LIKE_A_PATTERN = 0.45
_QUADRATIC_SHARE_OF_MANY = 0.5


class Fitted(NamedTuple):
    regressors: list[
        tuple[KernelWeights, list[float]]
    ]  # each weighting, with its `_LeftOut.score_levels`
    arrays: Arrays
    picks: np.ndarray  # each example's leave-one-out label


class _LeftOut:
    """Each example's leave-one-out scores, from the block that scores it highest."""

    def __init__(self, examples: Examples):
        self._examples, count = examples, len(examples.items)
        self._own_scores, self._out_of_class_scores = np.zeros((2, count))
        self._best_scores = np.full(count, -np.inf)
        self.picks = np.full(count, -1)

    def add(self, block: Block, targets: np.ndarray, regression: KernelRidge) -> None:
        scores = regression.left_out(self._examples.families(block.rows))
        out_of_class = regression.left_out(np.flatnonzero(own).tolist() for own in targets.T)
        np.maximum.at(
            self._out_of_class_scores, block.rows, out_of_class.max(axis=1) * targets.any(axis=1)
        )
        np.maximum.at(self._own_scores, block.rows, (scores * targets).max(axis=1))
        better = scores.max(axis=1) > self._best_scores[block.rows]
        if self._examples.labels[block.labels[0]].contexts:
            better &= targets.any(axis=1)
        self._best_scores[block.rows[better]] = scores.max(axis=1)[better]
        self.picks[block.rows[better]] = block.labels[scores.argmax(axis=1)][better]

    def score_levels(self) -> list[float]:
        """Quantiles of a pattern's score with it left out, and with its whole intent left out."""
        items = self._examples.items
        taught = [row for row, e in enumerate(items) if e.origin == "pattern" and e.labels] or [0]
        return [
            *np.quantile(self._own_scores[taught], [0.2, 0.5]).tolist(),
            *np.quantile(self._out_of_class_scores[taught], [0.5, 0.8]).tolist(),
        ]


def fit(examples: Examples, encoder: Encoder | None, settings: Settings) -> Fitted:
    vocabulary = Vocabulary.of(examples.phrases)
    lexical = vocabulary.transform(examples.phrases)
    weightings, centre, vectors = (
        [KernelWeights()],
        np.zeros((0, 1, 0), np.float32),
        Vectors.of_lexical(lexical),
    )
    if encoder:
        chosen, centre, vectors = select_weighting(examples, lexical, encoder, settings)
        weightings.append(
            chosen._replace(
                quadratic_share=_QUADRATIC_SHARE_OF_MANY * (lexical.height > MANY_EXAMPLES)
            )
        )
    index = lexical.transposed(vocabulary.size)
    misleading = _background_on_topic(examples, weightings[-1], vectors, index)
    off_topic = [row for row, example in enumerate(examples.items) if not example.labels]
    arrays = {"centre": centre, "dense": vectors.dense}
    arrays["off_topic"] = np.setdiff1d(np.array(off_topic, int), misleading)
    arrays |= under("vocabulary", vocabulary._asdict()) | under("index", index._asdict())
    arrays |= under("class_terms", _class_terms(examples, lexical, vocabulary)._asdict())

    left_out = {weighting: _LeftOut(examples) for weighting in weightings}
    for number, planned in enumerate(plan_blocks(examples, vectors.sketch(weightings[-1]))):
        block = Block(planned.labels, np.setdiff1d(planned.rows, misleading))
        weights = _fit_block(block, examples, vectors.take(block.rows), left_out)
        arrays |= under(f"block{number}", block._asdict() | {"weights": weights})
    regressors = [(weighting, found.score_levels()) for weighting, found in left_out.items()]
    return Fitted(regressors, arrays, left_out[weightings[-1]].picks)


def _fit_block(
    block: Block, examples: Examples, vectors: Vectors, left_out: dict[KernelWeights, _LeftOut]
) -> np.ndarray:
    """The weights by weighting, row and label."""
    lexical, targets = dot_products(vectors.lexical), examples.targets(block.rows, block.labels)
    weights = []
    for weighting, found in left_out.items():
        regression = KernelRidge(
            kernel_matrix(weighting, lexical, vectors.dense, vectors.dense), targets
        )
        found.add(block, targets, regression)
        weights.append(regression.weights)
        del regression  # or it would lie beside the next, and it is as large as `lexical`
    return np.stack(weights)


def _background_on_topic(
    examples: Examples, weighting: KernelWeights, vectors: Vectors, index: Sparse
) -> np.ndarray:
    """The built-in off-topic examples that resemble this bot's patterns, and so are dropped."""
    rows = np.flatnonzero([example.origin == "background" for example in examples.items])
    background = vectors.take(rows)
    lexical = background.lexical.times(index, len(examples.items))
    similarity = kernel_matrix(weighting, lexical, background.dense, vectors.dense)
    on_topic = [bool(example.labels) for example in examples.items]
    return rows[similarity[:, on_topic].max(axis=1, initial=0) > _TOO_LIKE_A_PATTERN]


def _class_terms(examples: Examples, lexical: Sparse, vocabulary: Vocabulary) -> Sparse:
    """Class term weights, by feature and label: squared class TF-IDF, summing to 1 a label."""
    columns = []
    for rows in examples.members():
        features, counts = np.unique(lexical.take(rows).columns, return_counts=True)
        core = np.square(counts * vocabulary.idf[features])
        columns.append((features, core / core.sum()))
    return Sparse.of_rows(columns).transposed(vocabulary.size)
