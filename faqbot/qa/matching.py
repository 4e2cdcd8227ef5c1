"""Which of a question's words a passage holds, weighted by how rare they are."""

import re

import numpy as np

from faqbot.qa.document import Passage
from faqbot.qa.framing_words import weight_of
from faqbot.qa.index import Index
from faqbot.qa.words import LOOSE_MATCH, Word, by_sentence, likeness, words_of
from faqbot.text import Pack

_ROW = re.compile(r"[^:\n]{1,60}: .+")
_CLEARLY_LESS = 0.1


class Match:
    """The `in_` arrays say, from 0 to 1, how well each telling word of the question is met."""

    def __init__(self, question: str, passage: Passage, pack: Pack, index: Index | None = None):
        self.question, self.passage, self.pack = question, passage, pack
        self.asked = self._telling(question)
        terms = [word.terms[0] for word in self.asked]
        self.rarity = np.array([weight_of(word.plain, pack) for word in self.asked])
        if index:
            self.rarity *= index.rarity(terms, passage.language)
        self.in_sentences = _firm(by_sentence(self.asked, words_of(passage.text, pack), passage))
        self.in_label = self._met(self.asked, self._telling(passage.label))
        self.in_passage = np.maximum(self.in_sentences.max(axis=0), self.in_label)
        self.sentence_cover = np.array([self.cover(one) for one in self.in_sentences])

    def cover(self, met: np.ndarray) -> float:
        return float((met * self.rarity).sum() / max(self.rarity.sum(), 1e-6))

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

    def with_heading(self, heading: str) -> tuple[float, float]:
        """The share of the question that is in `heading`, and of `heading` in the question."""
        written = self._telling(heading)
        back = self._met(written, self.asked)
        return self.cover(self._met(self.asked, written)), float(back.sum() / max(len(back), 1))

    def _telling(self, text: str) -> list[Word]:
        return list({w.terms: w for w in words_of(text, self.pack).words if w.terms}.values())

    @staticmethod
    def _met(asked: list[Word], written: list[Word]) -> np.ndarray:
        return _firm(likeness(asked, written).max(axis=1, initial=0))


def _firm(met: np.ndarray) -> np.ndarray:
    return met * (met > LOOSE_MATCH)
