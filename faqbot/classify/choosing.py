"""Chooses how far a bot trusts the encoder, and so how many of its layers a question runs."""

import numpy as np

from faqbot.arrays import unit
from faqbot.classify.examples import Examples
from faqbot.classify.likeness import Mix, Points, encoder_texts, mixed, mixes
from faqbot.classify.ridge import Regression, dot_products
from faqbot.classify.sparse import Sparse
from faqbot.classify.vectors import kept_vectors
from faqbot.encoder import Encoder
from faqbot.settings import Settings

_MOST_PATTERNS, _FEWEST_PATTERNS = 1600, 200
_USUAL_MIX = 2
_ERROR_WORTH_SAVING_LAYERS = 1.01
_NEAR_TIE = 1.005  # goes to the usual mix, which answers more


def choose_mix(
    examples: Examples, wording: Sparse, encoder: Encoder, settings: Settings
) -> tuple[Mix, np.ndarray, Points]:
    """The mix, the centre of each of its layers, and the examples as points in those layers."""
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
    rows = _sample_of_patterns(examples)
    if len(rows) < _FEWEST_PATTERNS:
        return choices[_USUAL_MIX]
    sample = points.take(rows)
    targets = examples.targets(rows, np.unique([examples.items[r].labels[0] for r in rows]))
    wording, families = dot_products(sample.wording), examples.families(rows)
    errors = []
    for mix in choices:
        meaning = sample.meaning[[layers.index(layer) for layer in mix.layers]]
        left_out = Regression(mixed(mix, wording, meaning, meaning), targets).left_out(families)
        errors.append(np.square(left_out - targets).sum())
    errors[0] /= _ERROR_WORTH_SAVING_LAYERS
    errors[_USUAL_MIX] /= _NEAR_TIE
    return choices[int(np.argmin(errors))]


def _sample_of_patterns(examples: Examples) -> np.ndarray:
    """Evenly from each label that has more than one."""
    is_pattern = np.array([example.origin == "pattern" for example in examples.items])
    most_each = max(4, _MOST_PATTERNS // len(examples.labels))
    samples = [
        own[:: -(-len(own) // most_each)]
        for own in (rows[is_pattern[rows]] for rows in examples.members())
        if len(own) > 1
    ]
    return np.unique(np.concatenate([np.zeros(0, int), *samples])[:_MOST_PATTERNS])
