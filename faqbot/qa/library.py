"""A bot's documents: retrieve a few passages, read them, and offer the likeliest quote."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from faqbot.qa.confidence import Evidence, heading_evidence, reading_evidence, search_evidence
from faqbot.qa.document import Passage
from faqbot.qa.index import Hit, Index
from faqbot.qa.lookalikes import swapped_in
from faqbot.qa.matching import Asked, Match
from faqbot.qa.passages import QUESTION_MARKS
from faqbot.qa.quoting import Quote, filled, quote, sentences_around
from faqbot.qa.readers import Reader
from faqbot.qa.vectors import text_nearness, text_vector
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
class Candidate:
    kind: str
    evidence: Evidence
    quote: Quote


class Library:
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
    ) -> Iterator[Candidate]:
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
            if match.cover(match.in_passage) + hit.nearness < _LEAST_IN_COMMON:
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

    def _by_heading(self, question: str, passage: Passage) -> Iterator[Candidate]:
        """A section answers the question that heads it, and the bare mention of its topic."""
        heading, embedder = passage.headings[-1], self.reader.embedder
        asked = Asked(question, passage.language, self._pack(passage), self.index)
        is_topic = asked.cover(asked.met_in(heading)) >= _ALL_OF_THE_QUESTION
        # With no vectors to compare meanings, one word in common is usually chance.
        may_be_reworded = embedder is not None or asked.words_shared(heading) > 1
        if not (is_topic or (heading.endswith(QUESTION_MARKS) and may_be_reworded)):
            return
        if swapped_in(asked, heading, embedder):
            return
        evidence = heading_evidence(asked, heading, text_nearness(embedder, question, heading))
        chance = self.reader.calibration.chance("heading", evidence)
        shown = quote(passage, filled(passage, range(1)), passage.sentences[0], chance)
        yield Candidate("heading", evidence, shown)

    def _by_reading(self, match: Match, hit: Hit, hits: list[Hit]) -> Candidate:
        reading = self.reader.read(match)
        quoted = sentences_around(match, reading)
        evidence = search_evidence(match, hit, hits) | reading_evidence(match, reading, quoted)
        chance = self.reader.calibration.chance("sentence", evidence)
        shown = quote(match.passage, quoted, (reading.start, reading.end), chance)
        return Candidate("sentence", evidence, shown)
