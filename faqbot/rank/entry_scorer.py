"""Scores a question's nearest entries, from their questions, their answers and the classifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from faqbot.classify import Label
from faqbot.rank.bag import key_words
from faqbot.rank.candidates import Candidate
from faqbot.rank.features import Aligner, Alignment, entry_features
from faqbot.retrieve.confidence import Features, log_odds, model_name
from faqbot.retrieve.entry_index import EntryHit, EntryIndex
from faqbot.retrieve.lexical import lexical_query
from faqbot.retrieve.words import content_words
from faqbot.settings import Settings
from faqbot.text.phrases import Parser

_SHORTLIST = 6
_TYPED_EXACTLY = 10.0  # log odds, for the very question that heads a section
_OTHER_LANGUAGE = 4.0  # log odds, so that of two translations the asker's own is quoted
_OFF_TOPIC_ODDS = -4.0
_LONE_WORD_ODDS = -1.5  # for a section that shares one word: only the reader can vouch for it
_NO_CLEAR_LEAD = 0.5  # log odds


class Proposal(NamedTuple):
    hit: EntryHit
    alignment: Alignment
    features: Features
    nearer_off_topic: str  # an off-topic example that the question resembles more


class EntryScorer:
    def __init__(self, index: EntryIndex, parser: Parser, settings: Settings):
        self.index, self._parser, self._settings = index, parser, settings
        self.model = model_name("entry", bool(index.dense))

    def candidates(
        self,
        text: str,
        vector: np.ndarray | None,
        classified: Sequence[Candidate],
        passage_cover: float,
    ) -> list[Candidate]:
        """In place of `classified`, of which those that are no entries stay as they are."""
        proposals, own = self.propose(text, vector, classified, passage_cover)
        # Where there is no answer to search, the classifier has already seen all that there is.
        left = {one.hit.entry.tag for one in proposals if one.hit.entry.has_only_patterns}
        proposals = [one for one in proposals if not one.hit.entry.has_only_patterns]
        sections = {one.hit.entry.language for one in proposals if one.hit.entry.section}
        found = [self._candidate(one, text, own if own in sections else None) for one in proposals]
        pack = self._parser.pack(own or "und")
        if len(key_words(content_words(text, pack), pack)) == 1:
            found = _tied_on_keyword(found, proposals)
        return found + [one for one in classified if self._tag_of(one) in {None, *left}]

    def propose(
        self,
        text: str,
        vector: np.ndarray | None,
        classified: Sequence[Candidate],
        passage_cover: float,
    ) -> tuple[list[Proposal], str | None]:
        """The nearest entries, and the question's language if some entries have it."""
        odds = {tag: one.log_odds for one in classified if (tag := self._tag_of(one))}
        meant = self._parser.meant(text, self.index.languages[0])
        query = lexical_query(meant, self.index.languages, self._settings)
        hits = self.index.search(query, vector, _SHORTLIST, list(odds)[:2])
        alignments = list(map(Aligner(text, self._parser, self.index.lexical), hits.best))
        generic = self._parser.pack("und")
        length = len(generic.terms(generic.tokens(text)))
        features = entry_features(hits, alignments, odds, passage_cover, length)

        def nearer_off_topic(hit: EntryHit) -> str:
            own = max(hit.of_question.closeness, hit.of_text.closeness)
            rival = hits.off_topic
            return rival.nearest_question if rival and rival.of_question.closeness > own else ""

        objections = map(nearer_off_topic, hits.best)
        return list(map(Proposal, hits.best, alignments, features, objections)), query.language

    def _tag_of(self, candidate: Candidate) -> str | None:
        """None unless the candidate is an intent that the index has."""
        label = candidate.target
        is_entry = isinstance(label, Label) and not label.contexts and self.index.has_tag(label.tag)
        return label.tag if isinstance(label, Label) and is_entry else None

    def _candidate(self, proposal: Proposal, text: str, language: str | None) -> Candidate:
        entry, alignment = proposal.hit.entry, proposal.alignment
        found = Candidate(
            "intent",
            Label(entry.tag or ""),
            log_odds(self.model, proposal.features),
            overlap=alignment.cover,
            has_every_word=alignment.has_every_word,
            only_in_answer=alignment.only_in_answer,
        )
        if entry.section:
            from faqbot.documents.quotes import whole_quote

            keys = {self._parser.key(one, entry.language) for one in (text, *entry.questions)}
            odds = found.log_odds + _TYPED_EXACTLY * (len(keys) == 1)
            odds -= _OTHER_LANGUAGE * (language not in (None, entry.language))
            quote = whole_quote(entry.section, self._parser.pack(entry.language))
            found = replace(found, kind="section", target=quote, log_odds=odds)
        if proposal.nearer_off_topic and found.log_odds > _OFF_TOPIC_ODDS:
            objection = (
                f'is less like the question than the off-topic "{proposal.nearer_off_topic}"'
            )
            return replace(found, log_odds=_OFF_TOPIC_ODDS, objection=objection)
        if alignment.lone_word and (entry.is_topic or not self.index.dense) and entry.section:
            found = replace(found, log_odds=min(found.log_odds, _LONE_WORD_ODDS))
        cosine = proposal.hit.of_question.dense if self.index.dense else None
        if alignment.substitution and alignment.substitution.stands(cosine):
            return found.as_lookalike(alignment.substitution.objection)
        return found


def _tied_on_keyword(found: list[Candidate], proposals: list[Proposal]) -> list[Candidate]:
    """ "Book" asks equally for "book a tour" and "book a room", whichever the encoder prefers."""
    tied = [
        one
        for one, proposal in zip(found, proposals, strict=True)
        if one.has_every_word and not one.only_in_answer and not one.objection
        if len(proposal.hit.entry.questions) == 1 and proposal.alignment.question_cover < 1
    ]
    least = max((one.log_odds for one in tied), default=0) - _NO_CLEAR_LEAD
    return [
        replace(one, log_odds=max(one.log_odds, least)) if one in tied else one for one in found
    ]
