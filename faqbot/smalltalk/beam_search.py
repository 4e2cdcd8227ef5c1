"""Beam search for the likeliest reply."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from faqbot.smalltalk.vocabulary import END

# From each beam's last word and state: the log probability of every next word, and the new state.
Step = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


class Beam(NamedTuple):
    words: list[int]  # without the start and the end
    probability: float


def beam_search(step: Step, state: np.ndarray, start: int, width: int, longest: int) -> Beam | None:
    """None if no beam ends within `longest` words. A width of 1 is greedy search."""
    paths, scores = np.array([[start]]), np.zeros(1)
    best, best_score = None, -np.inf
    for _ in range(longest + 1):
        following, state = step(paths[:, -1], state)
        totals = (scores[:, None] + following).ravel()
        kept = np.argpartition(-totals, min(width, len(totals)) - 1)[:width]
        parents, words = np.divmod(kept, following.shape[1])
        scores = totals[kept]
        for parent, score in zip(parents[words == END], scores[words == END], strict=True):
            if score > best_score:
                best, best_score = Beam(paths[parent, 1:].tolist(), float(np.exp(score))), score
        alive = (words != END) & (scores > best_score)  # a score only ever falls
        if not alive.any():
            break
        paths = np.c_[paths[parents[alive]], words[alive]]
        scores, state = scores[alive], state[parents[alive]]
    return best
