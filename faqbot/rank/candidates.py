"""Candidates for a reply, and how their log odds become probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from faqbot.classify import Label, Query

if TYPE_CHECKING:
    from faqbot.documents import Quote
    from faqbot.documents.qa import Retrieved

Kind = Literal["intent", "section", "passage"]

LOOKALIKE_ODDS = -0.7  # it may be offered, and is never answered


@dataclass(frozen=True)
class Candidate:
    kind: Kind
    target: "Label | Quote"
    log_odds: float  # against there being no right answer
    confidence: float = 0.0
    overlap: float = 0.0  # how much of the message it accounts for, from 0 to about 1
    only_in_answer: Sequence[str] = ()  # the asker's words that its answer has, and no question
    has_every_word: bool = False  # of the asker's key words
    looks_related: bool = True  # enough to be offered
    objection: str = ""  # why it was held back

    def as_lookalike(self, objection: str) -> "Candidate":
        return replace(self, log_odds=min(self.log_odds, LOOKALIKE_ODDS), objection=objection)

    def rivals(self, other: "Candidate") -> bool:
        """Of two intents, or two sections, only one is right. Others may state the same fact."""
        return self.kind == other.kind != "passage"


@dataclass(frozen=True)
class Shortlist:
    query: Query
    candidates: Sequence[Candidate] = ()  # best first
    is_exact: bool = False  # the query is a pattern
    language: str | None = None  # of the pattern that the query is worded like, if any
    unread: "Sequence[Retrieved]" = ()

    @property
    def confidence(self) -> float:
        return self.candidates[0].confidence if self.candidates else 0.0


def with_confidences(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Best first. Rivals share the probability. Among others, a better takes from a worse."""
    ordered = sorted(candidates, key=lambda one: -one.log_odds)
    odds = [math.exp(min(one.log_odds, 30)) for one in ordered]
    rated, ceiling = [], 1.0
    for place, one in enumerate(ordered):
        rivals = sum(odds[n] for n, other in enumerate(ordered) if n <= place or other.rivals(one))
        ceiling = min(ceiling, odds[place] / (1 + rivals))
        rated.append(replace(one, confidence=ceiling))
    return rated
