"""The answering policy: whether to answer, to offer the nearest candidates, or to decline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from faqbot.classify import Label, Query
from faqbot.conversation import Ranked
from faqbot.dialogue.romanised import Respeller
from faqbot.dialogue.segments import splits
from faqbot.rank.candidates import Candidate, Shortlist
from faqbot.rank.ranker import CandidateRanker
from faqbot.text import detect_language

Rule = Literal["exact", "several", "likeliest", "respelt", "offer", "decline"]

_CLEAR_LEAD = 2  # times the runner-up: a wrong answer is worse than an offer
_MOST_OPTIONS, _MOST_RANKED = 3, 5
_LEAST_OPTION_CONFIDENCE = 0.03
_OFFER_SHARE = 0.5  # of `caution`: what the options must reach together
_SETTLED = 0.9  # a reading this likely spares the others
_LATER_READING = 0.75  # what a reading needs to be taken over a likelier one
_SECOND_QUESTION_OVERLAP = 0.1  # a second question always leaves its intent some
_PART_CONFIDENCE = 0.75
_RESPELT_CONFIDENCE = 0.7


class Decision(NamedTuple):
    rule: Rule
    shortlist: Shortlist
    accepted: Sequence[Candidate] = ()  # one for each question in the message
    offered: Sequence[Candidate] = ()
    language: str | None = None  # where the patterns tell it better than the text does

    def ranked(self) -> tuple[Ranked, ...]:
        confidences: dict[str, float] = {}
        for one in self.shortlist.candidates:
            if isinstance(one.target, Label):
                confidences.setdefault(one.target.tag, round(one.confidence, 4))
        return tuple(map(Ranked, confidences, confidences.values()))[:_MOST_RANKED]


class Policy:
    def __init__(self, ranker: CandidateRanker, caution: float):
        self._ranker, self._caution = ranker, caution
        self._kernel = ranker.classifier and ranker.classifier.kernel
        self._respeller = Respeller(self._kernel.patterns if self._kernel else ())

    def decide(self, shortlist: Shortlist, other_readings: Sequence[Query]) -> Decision:
        """The first rule that applies decides."""
        if decision := self._exact(shortlist) or self._several(shortlist):
            return decision
        shortlist = self._ranker.with_passages(self._best_reading(shortlist, other_readings))
        return (
            self._likeliest(shortlist)
            or self._respelt(shortlist)
            or self._offer(shortlist)
            or Decision("decline", shortlist)
        )

    def _exact(self, shortlist: Shortlist) -> Decision | None:
        if not shortlist.is_exact:
            return None
        found = shortlist.candidates
        accepted, offered = (found, ()) if len(found) == 1 else ((), found)
        return Decision("exact", shortlist, accepted, offered, shortlist.language)

    def _several(self, whole: Shortlist) -> Decision | None:
        """Two or more questions in one message, each with a clear answer."""
        if all(one.overlap < _SECOND_QUESTION_OVERLAP for one in whole.candidates[1:]):
            return None
        query = whole.query
        for texts in splits(query.text, self._ranker.parser.pack(query.language)):
            found = {one.target: one for one in self._clear_parts(query, texts)}
            if len(found) > 1 and whole.candidates[0].target in found:
                best_first = sorted(found.values(), key=lambda one: -one.confidence)
                return Decision("several", replace(whole, candidates=best_first), [*found.values()])
        return None

    def _best_reading(self, first: Shortlist, others: Sequence[Query]) -> Shortlist:
        best = first
        for query in others:
            if best.confidence >= _SETTLED:
                break
            (other,) = self._ranker.rank([query])
            agrees = other.candidates and other.candidates[0].target in [
                one.target for one in first.candidates[:1]
            ]
            if other.confidence > max(best.confidence, 0 if agrees else _LATER_READING):
                best = other
        return replace(best, unread=first.unread)

    def _likeliest(self, shortlist: Shortlist) -> Decision | None:
        found = shortlist.candidates
        runner_up = next((one.confidence for one in found[1:] if one.rivals(found[0])), 0)
        if found and shortlist.confidence >= max(self._caution, _CLEAR_LEAD * runner_up):
            return None if found[0].objection else Decision("likeliest", shortlist, found[:1])
        return None

    def _respelt(self, shortlist: Shortlist) -> Decision | None:
        """Amharic or Arabic that was typed in Latin letters."""
        text = self._respeller.respelt(shortlist.query.text, self._ranker.parser.pack("und"))
        language = text and self._kernel and detect_language(text, self._kernel.languages)
        if not text or not language:
            return None
        (respelt,) = self._ranker.rank([Query(text, language, shortlist.query.context)])
        if respelt.confidence < max(self._caution, _RESPELT_CONFIDENCE):
            return None
        return Decision("respelt", respelt, respelt.candidates[:1], language=language)

    def _offer(self, shortlist: Shortlist) -> Decision | None:
        nearest = shortlist.candidates[:_MOST_OPTIONS]
        options = [one for one in nearest if one.confidence >= _LEAST_OPTION_CONFIDENCE]
        are_likely = sum(one.confidence for one in options) >= _OFFER_SHARE * self._caution
        if options and options[0].looks_related and (are_likely or options[0].has_every_word):
            return Decision("offer", shortlist, offered=options)
        return None

    def _clear_parts(self, query: Query, texts: list[str]) -> list[Candidate]:
        """The best candidate of each text that has a clear one, if two or more have."""
        clear, unclear = {}, 0
        # The shortest is the quickest to rank, and the likeliest to be no question.
        for text in sorted(texts, key=len):
            (part,) = self._ranker.rank([query._replace(text=text)])
            is_clear = part.confidence >= max(self._caution, _PART_CONFIDENCE)
            if is_clear:
                clear[text] = part.candidates[0]
            elif (unclear := unclear + 1) == len(texts) - 1:
                return []
        return [clear[text] for text in texts if text in clear]
