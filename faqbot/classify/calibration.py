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
from faqbot.classify.judge import Case, Evidence, Judge, View


def signals(judge: Judge, case: Case, evidence: Evidence, candidates: Sequence[int]) -> np.ndarray:
    """One row for each candidate label."""
    phrase, overlap, scores = case.phrase, case.overlap, evidence.scores.take(candidates).tolist()
    second, best = sorted([*scores, 0])[-2:]
    unknown = [term for term in phrase.terms if term not in judge.terms]
    common = [
        min(len(unknown), 2),
        sum(map(len, unknown)) / max(sum(map(len, phrase.terms)), 1),
        overlap.familiarity,
        evidence.likeness[judge.off_topic].max(initial=0),
        math.log(1 + min(len(phrase.tokens), 30)),
        *evidence.view.score_levels,
        math.log(min(len(judge.labels), 150)),
        evidence.view.mix.wording,
    ]
    rows = []
    for label, score in zip(candidates, scores, strict=True):
        members = judge.members[label]
        likeness = evidence.likeness.take(members).tolist()
        own = [
            score,
            second if score == best else best,
            max(likeness, default=0),
            sum(likeness) / max(len(members), 1),
            max(overlap.wording.take(members).tolist(), default=0),
            overlap.covered[label],
            overlap.core[label],
            math.log(1 + min(len(members), 100)),
        ]
        rows.append(own + common)
    return np.array(rows, np.float32)


def chances(rows: np.ndarray, view: View) -> np.ndarray:
    """What they leave of 1 is the chance that no candidate is right."""
    network = _network("meaning" if view.mix.layers else "wording")
    hidden = np.tanh(rows @ network["hidden"] + network["hidden_bias"])
    odds = np.exp(hidden @ network["out"] + rows @ network["direct"] + network["bias"])
    return odds / (1 + odds.sum(axis=-1, keepdims=True))


@cache
def _network(kind: str) -> Arrays:
    fitted = json.loads((files("faqbot.classify") / "calibration.json").read_bytes())
    return {name: np.array(values) for name, values in fitted[kind].items()}
