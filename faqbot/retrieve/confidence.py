"""The log odds that an entry or a passage is the right answer: linear models over named features.

`python -m training` fits them. Each has a variant for a search without vectors.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

Features = dict[str, float]

FILE = Path(__file__).with_name("calibration.json")


def model_name(kind: str, has_vectors: bool) -> str:
    return f"{kind}, {'dense' if has_vectors else 'lexical'}"


def log_odds(model: str, features: Mapping[str, float]) -> float:
    weights = _fitted()["models"][model]
    return weights["bias"] + sum(weights[name] * value for name, value in features.items())


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


@cache
def _fitted() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())
