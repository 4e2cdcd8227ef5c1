from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.smalltalk.beam_search import beam_search
from faqbot.smalltalk.vocabulary import END

START, A, B, C = 0, 1, 3, 4
NO_STATE = np.zeros((1, 1))


def following(table):
    """A model in which each word depends on the one before it alone."""
    chances = np.full((5, 5), 1e-9)
    for word, row in table.items():
        chances[word, list(row)] = list(row.values())
    return lambda words, states: (np.log(chances[words]), states)


def test_beam_search_finds_the_reply_that_greedy_search_misses():
    step = following({START: {A: 0.6, B: 0.4}, A: {END: 0.4, B: 0.3, C: 0.3}, B: {END: 1}})
    assert beam_search(step, NO_STATE, START, 1, 5) == ([A], pytest.approx(0.24))
    assert beam_search(step, NO_STATE, START, 2, 5) == ([B], pytest.approx(0.4))


def test_a_reply_that_does_not_end_in_time_is_no_reply():
    step = following({START: {A: 1}, A: {B: 1}, B: {C: 1}, C: {END: 1}})
    assert beam_search(step, NO_STATE, START, 1, 3).words == [A, B, C]
    assert beam_search(step, NO_STATE, START, 1, 2) is None


@given(st.integers(0, 10_000))
def test_a_wide_beam_agrees_with_trying_every_reply(seed):
    chances = np.random.default_rng(seed).dirichlet([1, 1, 0.2, 1, 1], size=(5, 5))

    def step(words, states):  # the state is the word before the last
        return np.log(chances[states[:, 0], words]), words[:, None]

    def probability(words):
        steps = pairwise(pairwise([START, START, *words, END]))
        return np.prod([chances[before, last, word] for (before, last), (_, word) in steps])

    replies = [list(words) for n in range(4) for words in product([START, A, B, C], repeat=n)]
    best = max(replies, key=probability)
    found = beam_search(step, np.array([[START]]), START, 400, 3)
    assert found == (best, pytest.approx(probability(best)))
