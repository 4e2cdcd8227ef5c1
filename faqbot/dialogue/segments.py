"""Splits a message: the greeting from the question, and one question from the next."""

from functools import cache
from itertools import islice

import regex

from faqbot.text import Pack

_WORD = regex.compile(r"[\w']+")
_LONGEST_GREETING = 5
_MOST_JOINTS = 3
_MOST_SENTENCES = 4
_FEWEST_WORDS = 2


def without_greeting(text: str, pack: Pack) -> str:
    """The question after a greeting. A text that is no more than a greeting stays as it is."""
    starts = [word.start() for word in islice(_WORD.finditer(text), 1, _LONGEST_GREETING + 1)]
    for start in reversed([*starts, len(text)]):
        if tuple(pack.tokens(text[:start])) in pack.greetings:
            return text[start:] or text
    return text


def splits(text: str, pack: Pack) -> list[list[str]]:
    """The ways in which the text could be several questions."""
    sentences = [text[start:end] for start, end in pack.sentences(text)]
    if len(sentences) > 1:
        return [sentences] if len(sentences) <= _MOST_SENTENCES else []
    joints = islice(_joints(pack.language.joiners).finditer(text), _MOST_JOINTS)
    halves = [[text[: joint.start()], text[joint.end() :]] for joint in joints]
    return [two for two in halves if len(two[1].split()) >= _FEWEST_WORDS]


@cache
def _joints(joiners: str) -> regex.Pattern[str]:
    words = [rf"\s{w[:-1]}(?=\w\w)" if w.endswith("-") else rf"\s{w}\s" for w in joiners.split()]
    return regex.compile("|".join([r"[,،፣，;؛፤]", *words]), regex.IGNORECASE)
