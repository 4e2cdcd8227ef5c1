"""Proposes a question's candidates from the classifier, the entries and the passages."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from faqbot.classify import Classifier, Label, Query, Ranking
from faqbot.content import Intent
from faqbot.conversation import QUOTE_PAYLOAD
from faqbot.encoder import Encoder
from faqbot.rank.candidates import LOOKALIKE_ODDS, Candidate, Shortlist, with_confidences
from faqbot.rank.entry_scorer import EntryScorer
from faqbot.rank.lookalikes import contradiction
from faqbot.rank.passages import is_worth_reading, with_passage
from faqbot.retrieve.entry_index import EntryIndex
from faqbot.settings import Settings
from faqbot.text import Pack, detect_language
from faqbot.text.characters import encoder_text
from faqbot.text.phrases import Parser

if TYPE_CHECKING:
    from faqbot.documents import DocumentQA, Quote

_LEAST_RELATED_SCORE = 0.2  # of the kernel model


class CandidateRanker:
    def __init__(
        self,
        intents: Sequence[Intent],
        classifier: Classifier | None,
        entries: EntryIndex | None,
        qa: "DocumentQA | None",
        encoder: Encoder | None,
        settings: Settings,
    ):
        self.classifier, self.qa, self.encoder = classifier, qa, encoder
        self.parser = classifier.parser if classifier else Parser(settings)
        self.entries = entries and EntryScorer(entries, self.parser, settings)
        self._versions: dict[Label, dict[str, Intent]] = {}
        for intent in intents:
            self._versions.setdefault(Label.of(intent), {})[intent.language] = intent

    @property
    def document_languages(self) -> list[str]:
        indexes = (self.entries and self.entries.index, self.qa and self.qa.index)
        codes = {code: None for index in indexes if index for code in index.languages}
        return [code for code in codes if code != "und"]

    def rank(self, queries: Sequence[Query]) -> list[Shortlist]:
        """Intents and sections. Passages are retrieved, and wait for `with_passages`."""
        rankings = (
            self.classifier.rank(queries) if self.classifier else [Ranking([])] * len(queries)
        )
        return list(map(self._shortlist, queries, rankings))

    def with_passages(self, shortlist: Shortlist) -> Shortlist:
        candidates = list(shortlist.candidates)
        unread = [one for one in shortlist.unread if is_worth_reading(one, shortlist)]
        if not self.qa or not unread:
            return shortlist
        for (quote, log_odds), one in zip(self.qa.scored(unread), unread, strict=False):
            candidates = with_passage(
                candidates, Candidate("passage", quote, log_odds, overlap=one.cover)
            )
        return replace(shortlist, candidates=with_confidences(candidates), unread=())

    def quote_for(self, payload: str) -> "Quote | None":
        """The section or the passage that an option stands for, if the bot still has it."""
        if not self.qa or not (
            found := re.fullmatch(f"{QUOTE_PAYLOAD}([0-9a-f]{{1,15}})", payload)
        ):
            return None
        from faqbot.documents.quotes import whole_quote

        key = int(found[1], 16)
        section = self.entries.index.section_with_key(key) if self.entries else None
        passage = section or self.qa.index.with_key(key)
        return whole_quote(passage, self.parser.pack(passage.language)) if passage else None

    def vector(self, query: Query) -> np.ndarray | None:
        """Of the text that the classifier encodes, so that the encoder runs once."""
        if self.encoder is None:
            return None
        if self.classifier:
            text = self.classifier.phrase(query).text
        else:
            text = self.parser.meant(query.text, detect_language(query.text) or query.language)
        return self.encoder.query_vector(encoder_text(text))

    def _shortlist(self, query: Query, ranking: Ranking) -> Shortlist:
        candidates = classified(ranking)
        pack = self.parser.pack(query.language)
        if ranking.is_exact:
            return Shortlist(query, candidates, True, ranking.language)
        if _is_yes_or_no(query.text, pack):
            expected = [one for one in candidates if self._expects_yes_or_no(one, pack)]
            return Shortlist(query, expected, False, ranking.language)
        embed = cache(partial(self.vector, query))
        unread = self.qa.retrieve(query.text, embed) if self.qa else []
        is_follow_up = bool(ranking.predictions and ranking.predictions[0].label.contexts)
        if self.entries and not is_follow_up:
            cover = max((one.cover for one in unread), default=0)
            candidates = self.entries.candidates(query.text, embed(), candidates, cover)
        checked = [self._checked(one, query) for one in candidates]
        return Shortlist(query, with_confidences(checked), False, ranking.language, unread)

    def _expects_yes_or_no(self, candidate: Candidate, pack: Pack) -> bool:
        target = candidate.target
        versions = self._versions[target].values() if isinstance(target, Label) else ()
        return any(
            intent.context_filter or any(_is_yes_or_no(one, pack) for one in intent.patterns)
            for intent in versions
        )

    def _checked(self, candidate: Candidate, query: Query) -> Candidate:
        if candidate.log_odds < LOOKALIKE_ODDS:
            return candidate
        if isinstance(target := candidate.target, Label):
            versions = self._versions[target]
            intent = versions.get(query.language) or next(iter(versions.values()))
            questions, answer, language = (
                intent.patterns,
                " ".join(intent.responses),
                intent.language,
            )
        else:
            questions, answer, language = (target.section,), target.sentence, target.language
        text, pack = self.parser.meant(query.text, language), self.parser.pack(language)
        if objection := contradiction(text, questions, answer, pack):
            return candidate.as_lookalike(objection)
        return candidate


def classified(ranking: Ranking) -> list[Candidate]:
    none = max(1 - sum(one.confidence for one in ranking.predictions), 1e-6)
    return [
        Candidate(
            *("intent", label, math.log(max(confidence, 1e-9) / none), confidence, score),
            looks_related=score >= _LEAST_RELATED_SCORE,
        )
        for label, confidence, score in ranking.predictions
    ]


def _is_yes_or_no(text: str, pack: Pack) -> bool:
    """Or nothing at all."""
    return set(pack.tokens(text)) <= pack.affirmations | pack.negations
