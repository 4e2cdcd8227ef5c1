"""Turns the judge's evidence into the chance that each candidate intent is the right one.

No fixed threshold on a score suits every bot. So a small network reads the score beside how this
bot's own left-out patterns fare. It was fitted across many bots by benchmarks/fit_calibration.py.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from faqbot.arrays import Arrays
from faqbot.classify.judge import Evidence, Judge
from faqbot.classify.phrases import Phrase


def signals(
    judge: Judge, evidence: Evidence, candidates: Sequence[int], phrase: Phrase
) -> np.ndarray:
    """One row for each candidate label."""
    scores = np.append(evidence.scores[candidates], 0)
    second, best = np.sort(scores)[-2:]
    unknown = [term for term in phrase.terms if term not in judge.terms]
    common = [
        min(len(unknown), 2),
        sum(map(len, unknown)) / max(sum(map(len, phrase.terms)), 1),
        evidence.familiarity,
        evidence.likeness[judge.off_topic].max(initial=0),
        math.log(1 + min(len(phrase.tokens), 30)),
        *judge.score_levels,
        math.log(min(len(judge.labels), 150)),
        judge.mix.wording,
    ]
    rows = []
    for label, score in zip(candidates, scores, strict=False):
        members = judge.members[label]
        likeness = evidence.likeness[members]
        own = [
            score,
            second if score == best else best,
            likeness.max(initial=0),
            likeness.sum() / max(len(members), 1),
            evidence.wording[members].max(initial=0),
            evidence.covered[label],
            evidence.core[label],
            math.log(1 + min(len(members), 100)),
        ]
        rows.append(own + common)
    return np.array(rows, np.float32)


def chances(rows: np.ndarray, network: Arrays) -> np.ndarray:
    """What they leave of 1 is the chance that no candidate is right."""
    hidden = np.tanh(rows @ network["hidden"] + network["hidden_bias"])
    odds = np.exp(hidden @ network["out"] + rows @ network["direct"] + network["bias"])
    return odds / (1 + odds.sum(axis=-1, keepdims=True))


@cache
def network_for(kind: str) -> Arrays:
    fitted = json.loads((files("faqbot.classify") / "calibration.json").read_bytes())
    return {name: np.array(values) for name, values in fitted[kind].items()}
