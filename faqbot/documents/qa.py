"""Document QA: retrieves a few passages, reads them, and quotes the answer that each may hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from faqbot.documents.features import search_features, span_features
from faqbot.documents.quotes import Quote, quote, sentences_around
from faqbot.documents.reader.readers import Reader
from faqbot.encoder import Encoder
from faqbot.retrieve.confidence import Features, log_odds, model_name, probability
from faqbot.retrieve.overlap import Match
from faqbot.retrieve.passage_index import PassageHit, PassageIndex
from faqbot.retrieve.records import Records
from faqbot.settings import Settings
from faqbot.text import detect_language, pack_for
from faqbot.text.characters import encoder_text

_LONGEST_QUESTION = 500
_HITS = 8
_MOST_READ = 5
_TOKEN_BUDGET = 515  # with the head and the search, under four encoder passes over 200 tokens
_WORTH_READING = 0.55  # of the best passage's score
_LEAST_IN_COMMON = 0.25
_CONVINCING = 2.2  # log odds, at which no further passage is read
_OTHER_LANGUAGE = 1.0  # log odds, so that of two translations the asker's own is quoted
_ANSWERS_ANOTHER_QUESTION = 1.5  # log odds: a FAQ's long answers mention much in passing


class Retrieved(NamedTuple):
    """A passage that is worth reading."""

    match: Match
    features: Features

    @property
    def cover(self) -> float:
        return self.features["passage_cover"]


class DocumentQA:
    """Safe to share between threads."""

    def __init__(
        self,
        index: PassageIndex,
        reader: Reader,
        encoder: Encoder | None,
        settings: Settings,
        sections: Records | None = None,
        key: str = "",
    ):
        """`sections` are the headed ones, which are ranked as entries. `key` changes with them."""
        self.index, self.reader, self.encoder = index, reader, encoder
        self.sections, self.key, self._settings = sections, key, settings
        self.model = model_name(f"passage, {reader.kind}", bool(index.dense))

    def answer(self, question: str) -> Quote | None:
        """The likeliest quote from the passages alone, however unlikely."""
        best = max(self.scored(self.retrieve(question)), key=lambda one: one[1], default=None)
        return best and replace(best[0], confidence=probability(best[1]))

    def search(
        self, question: str, embed: Callable[[], np.ndarray | None] | None = None
    ) -> list[PassageHit]:
        def own_vector() -> np.ndarray | None:
            return self.encoder.query_vector(encoder_text(question)) if self.encoder else None

        return self.index.search(question[:_LONGEST_QUESTION], _HITS, embed or own_vector)

    def retrieve(
        self, question: str, embed: Callable[[], np.ndarray | None] | None = None
    ) -> list[Retrieved]:
        question, retrieved = question[:_LONGEST_QUESTION], []
        hits = self.search(question, embed)
        for hit in hits[:_MOST_READ]:
            if hit.score >= _WORTH_READING * hits[0].score:
                pack = pack_for(hit.passage.language, self._settings)
                match = Match(question, hit.passage, pack, self.index.lexical)
                retrieved.append(Retrieved(match, search_features(match, hit, hits)))
        return [one for one in retrieved if one.cover + one.features["dense"] >= _LEAST_IN_COMMON]

    def read(self, retrieved: list[Retrieved]) -> Iterator[tuple[Quote, Features]]:
        """Lazily, so that the caller may stop early."""
        spent = 0.0
        for number, (match, features) in enumerate(retrieved):
            spent += self.reader.cost(
                f"{match.question} {match.passage.label}: {match.passage.text}"
            )
            if spent > _TOKEN_BUDGET and number:
                return
            span = self.reader.read(match)
            quoted = sentences_around(match, span)
            shown = quote(match.passage, quoted, (span.start, span.end))
            yield shown, features | span_features(match, span, quoted)

    def scored(self, retrieved: list[Retrieved]) -> Iterator[tuple[Quote, float]]:
        """Each quote with its log odds."""
        languages = self.index.languages
        own = detect_language(retrieved[0].match.question, languages) if retrieved else None
        for shown, features in self.read(retrieved):
            is_foreign = own not in (None, shown.language)
            odds = log_odds(self.model, features) - _OTHER_LANGUAGE * is_foreign
            odds -= _ANSWERS_ANOTHER_QUESTION * shown.under_question
            yield shown, odds
            if odds > _CONVINCING and not is_foreign:
                return
