"""Document QA: retrieves a few passages, reads them, and returns the likeliest quote."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from faqbot.documents.confidence import (
    ConfidenceFeatures,
    heading_features,
    search_features,
    span_features,
)
from faqbot.documents.lookalikes import swapped_in
from faqbot.documents.overlap import Match, QueryWords
from faqbot.documents.passages import QUESTION_MARKS
from faqbot.documents.quotes import Quote, filled, quote, sentences_around
from faqbot.documents.reader.readers import Reader
from faqbot.retrieve.dense import text_similarity, text_vector
from faqbot.retrieve.index import Hit, Index
from faqbot.retrieve.passage import Passage
from faqbot.settings import Settings
from faqbot.text import Pack, detect_language, pack_for

_LONGEST_QUESTION = 500
_HITS = 8
_MOST_READ = 5
_TOKEN_BUDGET = 515  # with the head and the search, under four encoder passes over 200 tokens
_BYTES_PER_TOKEN = 4.3
_WORTH_READING = 0.55  # of the best passage's score
_LEAST_IN_COMMON = 0.1
_CONVINCED = 0.9
_ALL_OF_THE_QUESTION = 0.8


@dataclass(frozen=True)
class QuoteCandidate:
    kind: str
    features: ConfidenceFeatures
    quote: Quote


class DocumentQA:
    """Safe to share between threads."""

    def __init__(self, index: Index, reader: Reader, settings: Settings):
        self.index, self.reader, self._settings = index, reader, settings

    def answer(self, question: str) -> Quote | None:
        """The likeliest quote, however unlikely. One in the asker's language goes first."""
        own = detect_language(question, self.index.languages)
        quotes = []
        for candidate in self.candidates(question):
            quotes.append(candidate.quote)
            if quotes[-1].confidence > _CONVINCED and own in (None, quotes[-1].language):
                break
        enough = self._settings.caution
        return max(
            quotes,
            key=lambda q: (q.language == own and q.confidence >= enough, q.confidence),
            default=None,
        )

    def search(self, question: str) -> list[Hit]:
        embedder = self.reader.embedder
        embed = partial(text_vector, embedder) if embedder else None
        return self.index.search(question[:_LONGEST_QUESTION], _HITS, embed)

    def candidates(
        self, question: str, kinds: tuple[str, ...] = ("heading", "sentence")
    ) -> Iterator[QuoteCandidate]:
        """The cheap ones first, so that the caller may stop early."""
        question = question[:_LONGEST_QUESTION]
        hits = self.search(question)
        worthwhile = [hit for hit in hits if hit.score >= _WORTH_READING * hits[0].score]
        for hit in worthwhile if "heading" in kinds else ():
            if hit.passage.opens_section and hit.passage.headings:
                yield from self._by_heading(question, hit.passage)
        spent = 0.0
        for hit in worthwhile[:_MOST_READ] if "sentence" in kinds else ():
            match = Match(question, hit.passage, self._pack(hit.passage), self.index)
            if match.cover(match.in_passage) + hit.dense_similarity < _LEAST_IN_COMMON:
                continue
            if self._only_looks_alike(match):
                continue
            spent += self._tokens(f"{question} {hit.passage.label}: {hit.passage.text}")
            if spent > _TOKEN_BUDGET and hit is not hits[0]:
                break
            yield self._by_reading(match, hit, hits)

    def _tokens(self, text: str) -> float:
        if self.reader.embedder:
            return len(self.reader.embedder.tokenize(text).ids)
        return len(text.encode(errors="replace")) / _BYTES_PER_TOKEN

    def _pack(self, passage: Passage) -> Pack:
        return pack_for(passage.language, self._settings)

    def _only_looks_alike(self, match: Match) -> bool:
        """The section answers another question, and its text is silent on the asker's."""
        if not match.passage.headings:
            return False
        swapped = swapped_in(match, match.passage.headings[-1], self.reader.embedder)
        whole = f"{match.passage.label} {match.passage.text}"
        return bool(swapped) and swapped == match.missing_from(whole)

    def _by_heading(self, question: str, passage: Passage) -> Iterator[QuoteCandidate]:
        """A section answers the question that heads it, and the bare mention of its topic."""
        heading, embedder = passage.headings[-1], self.reader.embedder
        query = QueryWords(question, passage.language, self._pack(passage), self.index)
        is_topic = query.cover(query.met_in(heading)) >= _ALL_OF_THE_QUESTION
        # With no vectors to compare meanings, one word in common is usually chance.
        may_be_reworded = embedder is not None or query.words_shared(heading) > 1
        if not (is_topic or (heading.endswith(QUESTION_MARKS) and may_be_reworded)):
            return
        if swapped_in(query, heading, embedder):
            return
        features = heading_features(query, heading, text_similarity(embedder, question, heading))
        chance = self.reader.calibration.chance("heading", features)
        shown = quote(passage, filled(passage, range(1)), passage.sentences[0], chance)
        yield QuoteCandidate("heading", features, shown)

    def _by_reading(self, match: Match, hit: Hit, hits: list[Hit]) -> QuoteCandidate:
        prediction = self.reader.read(match)
        quoted = sentences_around(match, prediction)
        features = search_features(match, hit, hits) | span_features(match, prediction, quoted)
        chance = self.reader.calibration.chance("sentence", features)
        shown = quote(match.passage, quoted, (prediction.start, prediction.end), chance)
        return QuoteCandidate("sentence", features, shown)
