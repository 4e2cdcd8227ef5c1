"""Which labels compete in a conversation's context."""

from collections.abc import Sequence

import numpy as np

from faqbot.classify.examples import Label
from faqbot.classify.kernel.model import CLOSED

_CLOSE_SHARE = 0.7  # of the best score: a follow-up this close takes the query


class ContextFilter:
    def __init__(self, labels: Sequence[Label]):
        self._is_follow_up = np.array([bool(label.contexts) for label in labels])
        self._open_in = {"": ~self._is_follow_up}
        for number, label in enumerate(labels):
            for context in label.contexts:
                self._open_in.setdefault(context, ~self._is_follow_up)[number] = True

    def open_in(self, context: str) -> np.ndarray:
        """By label: whether it may answer."""
        return self._open_in.get(context, self._open_in[""])

    def preferring_follow_ups(self, scores: np.ndarray) -> np.ndarray:
        """An open follow-up closes the unfiltered intents that score about as well."""
        follow_up = scores[self._is_follow_up].max(initial=CLOSED)
        if follow_up <= 0 or follow_up < _CLOSE_SHARE * scores.max():
            return scores
        return np.where(~self._is_follow_up & (scores > _CLOSE_SHARE * follow_up), CLOSED, scores)
