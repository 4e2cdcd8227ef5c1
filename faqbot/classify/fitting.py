"""Fits the judge: for each mix, a regression from an example's likenesses to its labels."""

from typing import NamedTuple

import numpy as np

from faqbot.arrays import Arrays, under
from faqbot.classify.blocks import Block, plan_blocks
from faqbot.classify.choosing import choose_mix
from faqbot.classify.examples import Examples
from faqbot.classify.features import Vocabulary
from faqbot.classify.likeness import Mix, Points, mixed
from faqbot.classify.ridge import MANY_EXAMPLES, Regression, dot_products
from faqbot.classify.sparse import Sparse
from faqbot.encoder import Encoder
from faqbot.settings import Settings

_TOO_LIKE_A_PATTERN = 0.45
_BEND_OF_MANY = 0.5


class Fitted(NamedTuple):
    views: list[tuple[Mix, list[float]]]  # each mix, with its `_LeftOut.score_levels`
    arrays: Arrays
    picks: np.ndarray  # the label that each example would be given, had it not been taught


class _LeftOut:
    """How the examples fare, in whichever block suits them best, had they not been taught."""

    def __init__(self, examples: Examples):
        self._examples, count = examples, len(examples.items)
        self._own_scores, self._stray_scores = np.zeros((2, count))
        self._best_scores = np.full(count, -np.inf)
        self.picks = np.full(count, -1)

    def add(self, block: Block, targets: np.ndarray, regression: Regression) -> None:
        scores = regression.left_out(self._examples.families(block.rows))
        strays = regression.left_out(np.flatnonzero(own).tolist() for own in targets.T)
        np.maximum.at(self._stray_scores, block.rows, strays.max(axis=1) * targets.any(axis=1))
        np.maximum.at(self._own_scores, block.rows, (scores * targets).max(axis=1))
        better = scores.max(axis=1) > self._best_scores[block.rows]
        if self._examples.labels[block.labels[0]].contexts:
            better &= targets.any(axis=1)
        self._best_scores[block.rows[better]] = scores.max(axis=1)[better]
        self.picks[block.rows[better]] = block.labels[scores.argmax(axis=1)][better]

    def score_levels(self) -> list[float]:
        """Of a pattern that is left out, and of one whose whole intent is."""
        items = self._examples.items
        taught = [row for row, e in enumerate(items) if e.origin == "pattern" and e.labels] or [0]
        return [
            *np.quantile(self._own_scores[taught], [0.2, 0.5]).tolist(),
            *np.quantile(self._stray_scores[taught], [0.5, 0.8]).tolist(),
        ]


def fit(examples: Examples, encoder: Encoder | None, settings: Settings) -> Fitted:
    vocabulary = Vocabulary.of(examples.phrases)
    wording = vocabulary.weigh(examples.phrases)
    mixes, centre, points = [Mix()], np.zeros((0, 1, 0), np.float32), Points.of_wording(wording)
    if encoder:
        chosen, centre, points = choose_mix(examples, wording, encoder, settings)
        mixes.append(chosen._replace(bend=_BEND_OF_MANY * (wording.height > MANY_EXAMPLES)))
    index = wording.transposed(vocabulary.size)
    misleading = _background_on_topic(examples, mixes[-1], points, index)
    off_topic = [row for row, example in enumerate(examples.items) if not example.labels]
    arrays = {"centre": centre, "meaning": points.meaning}
    arrays["off_topic"] = np.setdiff1d(np.array(off_topic, int), misleading)
    arrays |= under("vocabulary", vocabulary._asdict()) | under("index", index._asdict())
    arrays |= under("profiles", _profiles(examples, wording, vocabulary)._asdict())

    left_out = {mix: _LeftOut(examples) for mix in mixes}
    for number, planned in enumerate(plan_blocks(examples, points.sketch(mixes[-1]))):
        block = Block(planned.labels, np.setdiff1d(planned.rows, misleading))
        weights = _fit_block(block, examples, points.take(block.rows), left_out)
        arrays |= under(f"block{number}", block._asdict() | {"weights": weights})
    views = [(mix, found.score_levels()) for mix, found in left_out.items()]
    return Fitted(views, arrays, left_out[mixes[-1]].picks)


def _fit_block(
    block: Block, examples: Examples, points: Points, left_out: dict[Mix, _LeftOut]
) -> np.ndarray:
    """The weights by mix, row and label."""
    wording, targets = dot_products(points.wording), examples.targets(block.rows, block.labels)
    weights = []
    for mix, found in left_out.items():
        regression = Regression(mixed(mix, wording, points.meaning, points.meaning), targets)
        found.add(block, targets, regression)
        weights.append(regression.weights)
        del regression  # or it would lie beside the next, and it is as large as `wording`
    return np.stack(weights)


def _background_on_topic(examples: Examples, mix: Mix, points: Points, index: Sparse) -> np.ndarray:
    """To a zoo's bot, "where do penguins sleep" is not off topic."""
    rows = np.flatnonzero([example.origin == "background" for example in examples.items])
    background = points.take(rows)
    wording = background.wording.times(index, len(examples.items))
    likeness = mixed(mix, wording, background.meaning, points.meaning)
    on_topic = [bool(example.labels) for example in examples.items]
    return rows[likeness[:, on_topic].max(axis=1, initial=0) > _TOO_LIKE_A_PATTERN]


def _profiles(examples: Examples, wording: Sparse, vocabulary: Vocabulary) -> Sparse:
    """By feature and label: the feature's share of what the label's examples mostly say."""
    columns = []
    for rows in examples.members():
        features, counts = np.unique(wording.take(rows).columns, return_counts=True)
        core = np.square(counts * vocabulary.idf[features])
        columns.append((features, core / core.sum()))
    return Sparse.of_rows(columns).transposed(vocabulary.size)
