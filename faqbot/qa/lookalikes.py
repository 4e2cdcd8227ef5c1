"""Tells a heading's question from another in its frame: "reset my password", "reset my router"."""

from difflib import SequenceMatcher

from faqbot.encoder import Encoder
from faqbot.qa.matching import Asked
from faqbot.qa.passages import QUESTION_MARKS
from faqbot.qa.vectors import text_nearness

_MOST_SWAPPED = 2
_SAME_FRAME = 0.5  # the share of all words that both questions have, in the same order
_LEEWAY = 0.1


def swapped_in(asked: Asked, heading: str, embedder: Encoder | None) -> list[str]:
    """The key words that the asker has in place of the heading's, unless they mean the same."""
    if not heading.endswith(QUESTION_MARKS) or not asked.met_in(heading).any():
        return []
    ours, theirs = asked.missing_from(heading), asked.left_out_of(heading)
    if not (theirs and 0 < len(ours) <= _MOST_SWAPPED):
        return []
    tokens = asked.pack.tokens
    frame = SequenceMatcher(None, tokens(asked.question), tokens(heading)).ratio()
    if frame < _SAME_FRAME and not len(ours) == len(theirs) == 1:
        return []
    of_questions = text_nearness(embedder, asked.question, heading)
    of_words = text_nearness(embedder, " ".join(ours), " ".join(theirs))
    # A shared frame alone brings two vectors near, so the more is shared, the nearer they must be.
    return ours if of_questions + of_words < frame - _LEEWAY else []
