"""Finds the sentences that ask, among a long message's greetings, background and thanks.

A logistic model tells them apart, from a sentence's words and its vector. `python -m training`
fits it, and a variant without the vector for bots with another encoder or none.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from faqbot.encoder import Encoder
from faqbot.retrieve.confidence import probability
from faqbot.text import Pack
from faqbot.text.characters import QUESTION_MARKS, encoder_text

FILE = Path(__file__).with_name("asking.json")
_ASKS, _IS_RELEVANT = 0.5, 0.1
_MOST_SENTENCES, _MOST_SINGLE_READINGS = 8, 3
_LONGEST_READING, _LONGEST_SENTENCE = 600, 200


def cues(sentence: str, pack: Pack) -> list[str]:
    """The model's features: the tokens, and two that mean the same in every language."""
    tokens = pack.tokens(sentence)
    marks = ["<question mark>"] * sentence.rstrip().endswith(QUESTION_MARKS)
    marks += ["<question word>"] * (not pack.question_words.isdisjoint(tokens))
    return list(dict.fromkeys(tokens + marks))


def readings(text: str, pack: Pack, encoder: Encoder | None) -> list[str]:
    """What the message may ask, the likeliest first."""
    sentences = [text[start:end] for start, end in pack.sentences(text)]
    sentences = [sentence for sentence in sentences if pack.tokens(sentence)]
    if len(sentences) < 2:
        return [text[:_LONGEST_READING]]
    likeliest = sorted(range(len(sentences)), key=lambda n: -_asks(sentences[n], pack, None))
    chances = {n: _asks(sentences[n], pack, encoder) for n in sorted(likeliest[:_MOST_SENTENCES])}
    best_first = sorted(chances, key=lambda n: -chances[n])

    def joined(least: float) -> str:
        return " ".join(sentences[n] for n in chances if chances[n] >= least or n == best_first[0])

    alone = [sentences[n] for n in best_first[:_MOST_SINGLE_READINGS] if chances[n] >= _ASKS]
    found = [joined(_ASKS), joined(_IS_RELEVANT), *alone]
    return list(dict.fromkeys(one[:_LONGEST_READING] for one in found))


def _asks(sentence: str, pack: Pack, encoder: Encoder | None) -> float:
    has_vectors = encoder and encoder.checkpoint == _fitted()["checkpoint"]
    model = _fitted()["dense" if has_vectors else "lexical"]
    odds = model["bias"] + sum(model["cues"].get(cue, 0) for cue in cues(sentence, pack))
    if encoder and has_vectors:
        vector = encoder.query_vector(encoder_text(sentence[:_LONGEST_SENTENCE]))
        odds += float(np.dot(model["vector"], vector))
    return probability(odds)


@cache
def _fitted() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())
