"""Calibration: from the kernel model's scores to the probability that each candidate is right.

No fixed threshold on a score suits every bot. So a small network reads the score beside this bot's
own leave-one-out scores. `python -m training` fits it, across many bots.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from faqbot.artifacts.arrays import Arrays
from faqbot.classify.kernel.model import KernelModel, KernelScores, Regressor, Sample

FILE = Path(__file__).with_name("calibration.json")
FEATURES = (
    # Of the candidate.
    "score",
    "best_rival_score",
    "max_similarity",
    "mean_similarity",
    "max_lexical_similarity",
    "query_covered",
    "class_terms_covered",
    "log_examples",
    # Of the query.
    "unknown_terms",
    "unknown_letter_share",
    "known_share",
    "off_topic_similarity",
    "log_tokens",
    "is_english",  # which any encoder knows best
    # Of the bot.
    "left_out_score_q20",
    "left_out_score_q50",
    "out_of_class_score_q50",
    "out_of_class_score_q80",
    "log_labels",
    "lexical_weight",
)


def features(
    kernel: KernelModel, sample: Sample, scored: KernelScores, candidates: Sequence[int]
) -> np.ndarray:
    """One row of `FEATURES` for each candidate label."""
    phrase, overlap, scores = sample.phrase, sample.overlap, scored.scores.take(candidates).tolist()
    second, best = sorted([*scores, 0])[-2:]
    unknown = [term for term in phrase.terms if term not in kernel.terms]
    common = [
        min(len(unknown), 2),
        sum(map(len, unknown)) / max(sum(map(len, phrase.terms)), 1),
        overlap.known_share,
        scored.similarity[kernel.off_topic].max(initial=0),
        math.log(1 + min(len(phrase.tokens), 30)),
        phrase.language == "en",
        *scored.regressor.score_levels,
        math.log(min(len(kernel.labels), 100)),
        scored.regressor.weighting.lexical,
    ]
    rows = []
    for label, score in zip(candidates, scores, strict=True):
        members = kernel.members[label]
        similarity = scored.similarity.take(members).tolist()
        own = [
            score,
            second if score == best else best,
            max(similarity, default=0),
            sum(similarity) / max(len(members), 1),
            max(overlap.lexical.take(members).tolist(), default=0),
            overlap.covered[label],
            overlap.core[label],
            math.log(1 + min(len(members), 100)),
        ]
        rows.append(own + common)
    return np.array(rows, np.float32)


def probabilities(rows: np.ndarray, regressor: Regressor) -> np.ndarray:
    """Each candidate's probability. 1 minus their sum is that of none being right."""
    network = _network("dense" if regressor.weighting.layers else "lexical")
    hidden = np.tanh(rows @ network["hidden"] + network["hidden_bias"])
    odds = np.exp(hidden @ network["out"] + rows @ network["direct"] + network["bias"])
    return odds / (1 + odds.sum(axis=-1, keepdims=True))


@cache
def _fitted() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())


@cache
def _network(kind: str) -> Arrays:
    return {name: np.array(values) for name, values in _fitted()[kind]["weights"].items()}
