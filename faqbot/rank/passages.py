"""Decides which passages to read, and places their quotes among the other candidates."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from faqbot.classify import Label
from faqbot.rank.candidates import Candidate, Shortlist

if TYPE_CHECKING:
    from faqbot.documents import Quote
    from faqbot.documents.qa import Retrieved

_SPARES_THE_READER = 0.9  # a candidate this likely, of passages that cover no more of the question
_JOINT_WEIGHTS = (0.3, 0.5, 0.25)  # section, passage, bias: a regression on the help desks
_WORTH_QUOTING_ALONE = -1.0  # log odds, at which a sentence is quoted in place of its section
_COVERS_FAR_MORE = 0.3


def is_worth_reading(retrieved: "Retrieved", shortlist: Shortlist) -> bool:
    """A passage under a heading was already ranked with its section, so it must add something."""
    passage, best = retrieved.match.passage, next(iter(shortlist.candidates), None)
    if best is None or retrieved.cover > best.overlap:
        return True
    is_open = shortlist.confidence < _SPARES_THE_READER
    if isinstance(best.target, Label) or not passage.headings:
        return is_open
    is_its_own = (passage.source, passage.section) == (best.target.source, best.target.section)
    return is_its_own and (is_open or bool(best.only_in_answer))


def with_passage(candidates: list[Candidate], passage: Candidate) -> list[Candidate]:
    """One candidate stands for a section: its sentence if that is likely enough, else all of it."""

    def place(one: Candidate) -> object:
        return not isinstance(one.target, Label) and (one.target.source, one.target.section)

    candidates = [_outdone(one, passage) for one in candidates]
    section = next(
        (c for c in candidates if c.kind == "section" and place(c) == place(passage)), None
    )
    if section is None:
        return [*candidates, passage]
    odds = section.log_odds if section.objection else _joint_odds(section, passage)
    is_precise = passage.log_odds >= _WORTH_QUOTING_ALONE and section.only_in_answer
    if is_precise and not section.objection:
        chosen = replace(passage, log_odds=odds, has_every_word=section.has_every_word)
    else:
        chosen = replace(section, log_odds=odds, target=_marked(section, passage))
    return [chosen if one is section else one for one in candidates]


def _joint_odds(section: Candidate, passage: Candidate) -> float:
    """Under a topic, the reader may doubt what the search found. Under a question it may not."""
    if not isinstance(section.target, Label) and section.target.under_question:
        return max(section.log_odds, passage.log_odds)
    return float(np.dot(_JOINT_WEIGHTS, (section.log_odds, passage.log_odds, 1)))


def _marked(section: Candidate, passage: Candidate) -> "Label | Quote":
    """The whole section, with the span that the reader found in it."""
    whole, read = section.target, passage.target
    if isinstance(whole, Label) or isinstance(read, Label) or read.answer not in whole.sentence:
        return whole
    return replace(whole, answer=read.answer)


def _outdone(one: Candidate, passage: Candidate) -> Candidate:
    """ "When is the garden open?" resembles the opening hours, but a passage has the garden too."""
    if one.kind != "intent" or passage.log_odds <= 0 or one.log_odds < passage.log_odds:
        return one
    if passage.overlap - one.overlap < _COVERS_FAR_MORE:
        return one
    return one.as_lookalike("lacks words of the question that a passage has")
