"""Finds a text's clauses, and what each of them negates."""

from functools import cache
from typing import NamedTuple

import regex

from faqbot.text.pack import Pack

_CLAUSE_END = regex.compile(r"[,;:.!?،؛؟፣፤።，。]+(?!\d)|\s[-–—]\s")
_SHORT_REFUSAL = 2  # tokens: "no, thank you" is one clause


class Clause(NamedTuple):
    tokens: list[str]
    # For each negation, the tokens that it may bear on, the likeliest first.
    scopes: list[list[str]]
    asks: bool  # "I can't log in" and "aren't you open" ask for what they negate


def clauses(text: str, pack: Pack) -> list[Clause]:
    parts = [tokens for part in _CLAUSE_END.split(text) if (tokens := pack.tokens(part))]
    if len(parts) == 2 and pack.negations.issuperset(parts[0]) and len(parts[1]) <= _SHORT_REFUSAL:
        parts = [parts[0] + parts[1]]
    return [_clause(tokens, pack) for tokens in parts]


def _clause(tokens: list[str], pack: Pack) -> Clause:
    language, line = pack.language, " ".join(tokens)
    read = _compiled(language.false_negations).sub("", line).split()
    negated_verb, scopes = _compiled(language.negated_verb), []
    for at, token in enumerate(read):
        if token in pack.negations:
            scopes.append(read[at + 1 :] + read[:at][::-1])
        elif verb := negated_verb.fullmatch(token):
            scopes.append([verb[1]])
    asks = bool(scopes and _compiled(language.asking_negations).search(line))
    return Clause(tokens, scopes, asks)


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern or "(?!)")
