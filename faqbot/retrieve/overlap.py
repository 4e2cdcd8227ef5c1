"""IDF-weighted overlap of a question's content words with a heading or a passage."""

import re

import numpy as np

from faqbot.retrieve.lexical import LexicalField
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.term_weights import weight_of
from faqbot.retrieve.words import (
    LOOSE_MATCH,
    Word,
    by_sentence,
    content_words,
    word_similarity,
    words_of,
)
from faqbot.text import Pack

_ROW = re.compile(r"[^:\n]{1,60}: .+")
_CLEARLY_LESS = 0.1


class QueryWords:
    """The content words of a question, as one language tokenises them, with their IDF."""

    def __init__(self, question: str, language: str, pack: Pack, field: LexicalField | None = None):
        self.question, self.pack = question, pack
        self.words = content_words(pack.standardised(question), pack)
        self._weights = np.array([weight_of(word.plain, pack) for word in self.words])
        terms = [word.terms[0] for word in self.words]
        self.idf = self._weights * (field.idf(terms, language) if field else 1)

    def cover(self, met: np.ndarray) -> float:
        return float((met * self.idf).sum() / max(self.idf.sum(), 1e-6))

    def met_in(self, text: str) -> np.ndarray:
        """From 0 to 1, how well `text` meets each word."""
        return _met(self.words, content_words(text, self.pack))


class Match(QueryWords):
    """The `in_` arrays say, from 0 to 1, how well the passage meets each word."""

    def __init__(
        self, question: str, passage: Passage, pack: Pack, field: LexicalField | None = None
    ):
        super().__init__(question, passage.language, pack, field)
        self.passage = passage
        self.in_sentences = _firm(by_sentence(self.words, words_of(passage.text, pack), passage))
        self.in_label = self.met_in(passage.label)
        self.in_passage = np.maximum(self.in_sentences.max(axis=0), self.in_label)
        self.sentence_cover = np.array([self.cover(one) for one in self.in_sentences])

    @property
    def other_rows(self) -> list[int]:
        """Table rows that another row fits better. Readers mix up rows, which all read alike."""
        passage, paragraphs = self.passage, self.passage.paragraph_numbers
        rows = [
            n
            for n, (start, end) in enumerate(passage.sentences)
            if paragraphs.count(paragraphs[n]) == 1 and _ROW.fullmatch(passage.text, start, end)
        ]
        best = self.sentence_cover[rows].max(initial=0)
        return [n for n in rows if self.sentence_cover[n] < best - _CLEARLY_LESS]


def _met(query: list[Word], written: list[Word]) -> np.ndarray:
    return _firm(word_similarity(query, written).max(axis=1, initial=0))


def _firm(met: np.ndarray) -> np.ndarray:
    return met * (met > LOOSE_MATCH)
