"""Detects a question that shares a heading's frame but swaps its subject ("reset my router")."""

from difflib import SequenceMatcher

from faqbot.documents.overlap import QueryWords
from faqbot.documents.passages import QUESTION_MARKS
from faqbot.encoder import Encoder
from faqbot.retrieve.dense import text_similarity

_MOST_SWAPPED = 2
_SAME_FRAME = 0.5  # the share of all words that both questions have, in the same order
_LEEWAY = 0.1


def swapped_in(query: QueryWords, heading: str, embedder: Encoder | None) -> list[str]:
    """The key words that the asker has in place of the heading's, unless they mean the same."""
    if not heading.endswith(QUESTION_MARKS) or not query.met_in(heading).any():
        return []
    ours, theirs = query.missing_from(heading), query.left_out_of(heading)
    if not (theirs and 0 < len(ours) <= _MOST_SWAPPED):
        return []
    tokens = query.pack.tokens
    frame = SequenceMatcher(None, tokens(query.question), tokens(heading)).ratio()
    if frame < _SAME_FRAME and not len(ours) == len(theirs) == 1:
        return []
    of_questions = text_similarity(embedder, query.question, heading)
    of_words = text_similarity(embedder, " ".join(ours), " ".join(theirs))
    # A shared frame alone brings two vectors near, so the more is shared, the nearer they must be.
    return ours if of_questions + of_words < frame - _LEEWAY else []
