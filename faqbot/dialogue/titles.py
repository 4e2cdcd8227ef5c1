"""The title under which an intent is offered to an asker."""

from collections.abc import Sequence

from faqbot.content import Intent
from faqbot.text import pack_for

_PATTERNS_COMPARED = 20


def title_of(intent: Intent, rivals: Sequence[Intent] = ()) -> str:
    """The author's title, else the first of their own patterns that no rival has too.

    The first, because the first release taught askers' wordings unmarked, at the end of the list.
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
    patterns = intent.shown_patterns
    return next((p for p in patterns if tuple(pack.tokens(p)) not in theirs), patterns[0])
