"""The title under which an intent is offered to an asker."""

from collections.abc import Sequence

from faqbot.content import Intent
from faqbot.text import pack_for

_PATTERNS_COMPARED = 20


def title_of(intent: Intent, rivals: Sequence[Intent] = ()) -> str:
    """The author's title, else the pattern that has most in common with the others.

    A pattern that a rival has too would not help to choose between them.
    """
    if intent.title or not intent.patterns:
        return intent.title or intent.tag
    pack = pack_for(intent.language)
    theirs = {
        tuple(pack.tokens(pattern))
        for rival in rivals
        if rival is not intent
        for pattern in rival.patterns[:_PATTERNS_COMPARED]
    }
    patterns = intent.patterns[:_PATTERNS_COMPARED]
    terms = {pattern: set(pack.terms(pack.tokens(pattern))) for pattern in patterns}

    def shared(pattern: str) -> float:
        own = terms[pattern]
        return sum(len(own & other) / (len(own | other) or 1) for other in terms.values())

    return max([p for p in patterns if tuple(pack.tokens(p)) not in theirs] or patterns, key=shared)
