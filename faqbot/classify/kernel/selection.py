"""Selects a bot's kernel weights by leave-one-out error, and so how many layers a query runs."""

import numpy as np

from faqbot.artifacts.arrays import unit
from faqbot.classify.examples import Examples
from faqbot.classify.kernel.ridge import KernelRidge, dot_products
from faqbot.classify.kernel.similarity import (
    KernelWeights,
    Vectors,
    encoder_texts,
    kernel_matrix,
    weightings,
)
from faqbot.classify.sparse import Sparse
from faqbot.encoder import Encoder
from faqbot.encoder.embedding_cache import cached_embeddings
from faqbot.settings import Settings

_MOST_PATTERNS, _FEWEST_PATTERNS = 1600, 200
_USUAL_WEIGHTING = 2
_ERROR_WORTH_SAVING_LAYERS = 1.01
_NEAR_TIE = 1.005  # goes to the usual weighting, which answers more


def select_weighting(
    examples: Examples, lexical: Sparse, encoder: Encoder, settings: Settings
) -> tuple[KernelWeights, np.ndarray, Vectors]:
    """The weighting, the centre of each of its layers, and the examples' vectors in those."""
    choices = weightings(encoder.depth)
    layers = sorted({layer for weighting in choices for layer in weighting.layers})
    pooled = cached_embeddings(encoder, encoder_texts(examples.phrases), layers, settings.cache_dir)
    dense = np.empty((len(layers), len(pooled), encoder.width), np.float32)
    centre = np.empty((len(layers), 1, encoder.width), np.float32)
    for number in range(len(layers)):
        vectors = unit(pooled[:, number].astype(np.float32))
        centre[number] = vectors.mean(axis=0)
        dense[number] = unit(vectors - centre[number])
    weighting = _best_weighting(examples, Vectors(lexical, dense), layers, choices)
    used = [layers.index(layer) for layer in weighting.layers]
    return weighting, centre[used], Vectors(lexical, dense[used])


def _best_weighting(
    examples: Examples, vectors: Vectors, layers: list[int], choices: list[KernelWeights]
) -> KernelWeights:
    """The one that best predicts left-out patterns. Few patterns would choose by chance."""
    rows = _sample_of_patterns(examples)
    if len(rows) < _FEWEST_PATTERNS:
        return choices[_USUAL_WEIGHTING]
    sample = vectors.take(rows)
    targets = examples.targets(rows, np.unique([examples.items[r].labels[0] for r in rows]))
    lexical, families = dot_products(sample.lexical), examples.families(rows)
    errors = []
    for weighting in choices:
        dense = sample.dense[[layers.index(layer) for layer in weighting.layers]]
        left_out = KernelRidge(kernel_matrix(weighting, lexical, dense, dense), targets).left_out(
            families
        )
        errors.append(np.square(left_out - targets).sum())
    errors[0] /= _ERROR_WORTH_SAVING_LAYERS
    errors[_USUAL_WEIGHTING] /= _NEAR_TIE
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
