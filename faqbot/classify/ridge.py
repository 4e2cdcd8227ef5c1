"""Fits the judge: kernel ridge regression from an example's likenesses to its labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from faqbot.arrays import Arrays, under, unit
from faqbot.classify.blocks import Block, plan_blocks
from faqbot.classify.examples import Examples
from faqbot.classify.features import Vocabulary
from faqbot.classify.likeness import Mix, Points, encoder_texts, mixed, mixes
from faqbot.classify.sparse import Sparse
from faqbot.classify.vectors import kept_vectors
from faqbot.encoder import Encoder
from faqbot.settings import Settings

_RIDGE = 0.1
_RIDGE_OF_MANY, _MANY = 0.03, 3000  # many examples bear a closer fit
_ROWS_TO_CHOOSE_A_MIX = 1600
_PATTERNS_TO_CHOOSE_A_MIX = 200
_USUAL_MIX = 2
_ERROR_WORTH_SAVING_LAYERS = 1.01
_TOO_LIKE_A_PATTERN = 0.45


@dataclass
class Fitted:
    mix: Mix
    arrays: Arrays
    own_scores: np.ndarray  # each example's score for its label, had it not been taught
    picks: np.ndarray  # the label that it would then have been given
    stray_scores: np.ndarray  # its best score, had its whole intent not been taught


class _Regression:
    def __init__(self, likeness: np.ndarray, targets: np.ndarray):
        """Overwrites `likeness`."""
        likeness.flat[:: len(likeness) + 1] += _RIDGE_OF_MANY if len(likeness) > _MANY else _RIDGE
        factor, _ = lapack.spotrf(likeness.T, overwrite_a=True)
        triangle, _ = lapack.spotri(factor, overwrite_c=True)
        self._inverse = triangle + triangle.T
        self._inverse.flat[:: len(likeness) + 1] /= 2
        self._targets = targets
        self.weights = self._inverse @ targets

    def left_out(self, groups: Iterable[Sequence[int]]) -> np.ndarray:
        """Each example's scores had it, with its group if it has one, not been there."""
        errors = self.weights / self._inverse.diagonal()[:, None]
        for rows in groups:
            errors[rows] = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self.weights[rows])
        return self._targets - errors


def fit(examples: Examples, encoder: Encoder | None, settings: Settings) -> Fitted:
    vocabulary = Vocabulary.of(examples.phrases)
    wording = vocabulary.weigh(examples.phrases)
    if encoder is None:
        mix, centre = Mix(), np.zeros((0, 1, 0), np.float32)
        points = Points.of_wording(wording)
    else:
        mix, centre, points = _with_meaning(examples, wording, encoder, settings)
    index = wording.transposed(vocabulary.size)
    misleading = _background_on_topic(examples, mix, points, index)
    arrays = {"centre": centre, "meaning": points.meaning}
    arrays |= under("vocabulary", vocabulary._asdict()) | under("index", index._asdict())
    arrays |= under("profiles", _profiles(examples, wording, vocabulary)._asdict())

    own_scores, stray_scores = np.zeros((2, wording.height))
    best_scores = np.full(wording.height, -np.inf)
    picks = np.full(wording.height, -1)
    for number, planned in enumerate(plan_blocks(examples, points.sketch(mix))):
        block = Block(planned.labels, np.setdiff1d(planned.rows, misleading))
        own = points.take(block.rows)
        likeness = mixed(mix, _wording_likeness(own.wording), own.meaning, own.meaning)
        targets = examples.targets(block.rows, block.labels)
        regression = _Regression(likeness, targets)
        arrays |= under(f"block{number}", block._asdict() | {"weights": regression.weights})

        left_out = regression.left_out(_families(examples, block.rows))
        strays = regression.left_out(np.flatnonzero(own).tolist() for own in targets.T)
        np.maximum.at(stray_scores, block.rows, strays.max(axis=1) * targets.any(axis=1))
        np.maximum.at(own_scores, block.rows, (left_out * targets).max(axis=1))
        better = left_out.max(axis=1) > best_scores[block.rows]
        if examples.labels[block.labels[0]].contexts:
            better &= targets.any(axis=1)
        best_scores[block.rows[better]] = left_out.max(axis=1)[better]
        picks[block.rows[better]] = block.labels[left_out.argmax(axis=1)][better]
    off_topic = [row for row, example in enumerate(examples.items) if not example.labels]
    arrays["off_topic"] = np.setdiff1d(np.array(off_topic, int), misleading)
    return Fitted(mix, arrays, own_scores, picks, stray_scores)


def _with_meaning(
    examples: Examples, wording: Sparse, encoder: Encoder, settings: Settings
) -> tuple[Mix, np.ndarray, Points]:
    choices = mixes(encoder.depth)
    layers = sorted({layer for mix in choices for layer in mix.layers})
    pooled = kept_vectors(encoder, encoder_texts(examples.phrases), layers, settings.cache_dir)
    meaning = np.empty((len(layers), len(pooled), encoder.width), np.float32)
    centre = np.empty((len(layers), 1, encoder.width), np.float32)
    for number in range(len(layers)):
        vectors = unit(pooled[:, number].astype(np.float32))
        centre[number] = vectors.mean(axis=0)
        meaning[number] = unit(vectors - centre[number])
    mix = _best_mix(examples, Points(wording, meaning), layers, choices)
    used = [layers.index(layer) for layer in mix.layers]
    return mix, centre[used], Points(wording, meaning[used])


def _best_mix(examples: Examples, points: Points, layers: list[int], choices: list[Mix]) -> Mix:
    """The one that best predicts left-out patterns. Few patterns would choose by chance."""
    is_pattern = np.array([e.origin == "pattern" and bool(e.labels) for e in examples.items])
    if is_pattern.sum() < _PATTERNS_TO_CHOOSE_A_MIX:
        return choices[_USUAL_MIX]
    most_each = max(4, _ROWS_TO_CHOOSE_A_MIX // len(examples.labels))
    samples = [
        own[:: -(-len(own) // most_each)]
        for own in (rows[is_pattern[rows]] for rows in examples.members())
        if len(own) > 1
    ]
    rows = np.unique(np.concatenate([np.zeros(0, int), *samples])[:_ROWS_TO_CHOOSE_A_MIX])
    if len(rows) < _PATTERNS_TO_CHOOSE_A_MIX:
        return choices[_USUAL_MIX]
    sample = points.take(rows)
    targets = examples.targets(rows, np.unique([examples.items[r].labels[0] for r in rows]))
    wording, families = _wording_likeness(sample.wording), _families(examples, rows)
    errors = []
    for mix in choices:
        meaning = sample.meaning[[layers.index(layer) for layer in mix.layers]]
        left_out = _Regression(mixed(mix, wording, meaning, meaning), targets).left_out(families)
        errors.append(np.square(left_out - targets).sum())
    errors[0] /= _ERROR_WORTH_SAVING_LAYERS
    return choices[int(np.argmin(errors))]


def _background_on_topic(examples: Examples, mix: Mix, points: Points, index: Sparse) -> np.ndarray:
    """To a zoo's bot, "where do penguins sleep" is not off topic."""
    rows = np.flatnonzero([example.origin == "background" for example in examples.items])
    background = points.take(rows)
    wording = background.wording.times(index, len(examples.items))
    likeness = mixed(mix, wording, background.meaning, points.meaning)
    on_topic = [bool(example.labels) for example in examples.items]
    return rows[likeness[:, on_topic].max(axis=1, initial=0) > _TOO_LIKE_A_PATTERN]


def _wording_likeness(wording: Sparse) -> np.ndarray:
    matrix = wording.to_scipy(wording.columns.max(initial=0) + 1).tocsc()
    # The few common features make most of the products, and BLAS is far faster at those.
    common = np.diff(matrix.indptr) > wording.height / 25
    dense, rare = matrix[:, common].toarray(), matrix[:, ~common].tocsr()
    return dense @ dense.T + (rare @ rare.T).toarray()


def _families(examples: Examples, rows: np.ndarray) -> list[list[int]]:
    """The groups of near-copies among `rows`, as places in it."""
    places = defaultdict(list)
    for place, row in enumerate(rows.tolist()):
        places[examples.items[row].family].append(place)
    return [family for family in places.values() if len(family) > 1]


def _profiles(examples: Examples, wording: Sparse, vocabulary: Vocabulary) -> Sparse:
    """By feature, two columns a label: whether it has the feature, and its share of its core."""
    columns = []
    for rows in examples.members():
        features, counts = np.unique(wording.take(rows).columns, return_counts=True)
        core = np.square(counts * vocabulary.idf[features])
        columns += [(features, np.ones(len(features))), (features, core / core.sum())]
    return Sparse.of_rows(columns).transposed(vocabulary.size)
