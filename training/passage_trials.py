"""Asks small collections of passages, and notes each quote's features and whether it was right."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from faqbot.documents.parsers import read_document
from faqbot.documents.passages import split_document
from faqbot.documents.qa import DocumentQA
from faqbot.documents.reader.readers import Reader
from faqbot.documents.reader.spans import SpanPrediction
from faqbot.documents.reader.train.corpus import Data
from faqbot.documents.squad import Article, holds_answer
from faqbot.encoder import Encoder
from faqbot.retrieve.overlap import Match
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.passage_index import temporary_index
from faqbot.settings import Settings
from training.entry_trials import Trial
from training.helpdesk_data import read_help_desks
from training.sources import strangers

_ASKED = {"answerable": 70, "near": 20, "elsewhere": 30, "far": 12}  # of each collection
_DISTRACTORS = 150

_Question = tuple[str, str, list[str]]  # its kind, its text and its true answers
Collection = tuple[str, list[Passage], list[_Question]]


def collections(data: Path, corpus: Data) -> list[Collection]:
    """Each half of a set's held-out articles is one, and so is each help desk's handbook."""
    rng, found = random.Random(0), []
    for source, articles in corpus.held.items():
        learnt = [p for one in corpus.learnt.get(source, [])[:_DISTRACTORS] for p in one.passages()]
        halves = articles[::2], articles[1::2]
        for inside, outside, extra in ((*halves, learnt[:_DISTRACTORS]), (*halves[::-1], [])):
            passages, questions = _with_gaps(inside)
            if passages:
                questions += [("elsewhere", q.text, []) for one in outside for q in one.questions]
                far = strangers(data, passages[0].language, _ASKED["far"], rng)
                questions += [("far", text, []) for text in far]
                found.append((source, passages + extra, _sampled(questions, rng)))
    for desk in read_help_desks():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "handbook.md")
            file.write_text(desk.handbook, encoding="utf-8")
            passages = list(split_document(read_document(file)))
        kinds = {"near": "near", "lookalike": "elsewhere", "far": "far"}
        questions = [
            ("answerable" if one.spans else kinds.get(one.kind, "elsewhere"), one.text, one.spans)
            for one in desk.questions
            if one.kind != "long"
        ]
        found.append((f"help desks, {desk.language}", passages, _sampled(questions, rng)))
    return found


def passage_trials(
    asked: Sequence[Collection], reader: Reader, encoder: Encoder | None, settings: Settings
) -> Iterator[Trial]:
    for source, passages, questions in asked:
        with temporary_index(passages, settings, encoder) as index:
            qa = DocumentQA(index, reader, encoder, settings)
            for kind, text, truths in questions:
                read = qa.read(qa.retrieve(text))
                yield Trial(source, kind, [(f, holds_answer(q.sentence, truths)) for q, f in read])


class RememberingReader:
    """The searches with and without vectors mostly find the same passages."""

    def __init__(self, reader: Reader):
        self.kind, self._reader = reader.kind, reader
        self._known: dict[tuple[str, int], SpanPrediction] = {}

    def cost(self, text: str) -> int:
        return self._reader.cost(text)

    def read(self, match: Match) -> SpanPrediction:
        key = match.question, match.passage.key
        if key not in self._known:
            self._known[key] = self._reader.read(match)
        return self._known[key]


def _with_gaps(articles: list[Article]) -> tuple[list[Passage], list[_Question]]:
    """Leaves out every fifth paragraph, whose questions are then on topic and unanswerable."""
    passages: list[Passage] = []
    questions: list[_Question] = []
    for article in articles:
        kept = tuple(p for n, p in enumerate(article.paragraphs) if n % 5 != 2)
        passages += replace(article, paragraphs=kept).passages()
        for paragraph in article.paragraphs:
            for one in paragraph.questions:
                truths = one.truths if paragraph in kept else []
                questions.append(("answerable" if truths else "near", one.text, truths))
    return passages, questions


def _sampled(questions: list[_Question], rng: random.Random) -> list[_Question]:
    rng.shuffle(questions)
    return [
        one
        for kind, most in _ASKED.items()
        for one in [q for q in questions if q[0] == kind][:most]
    ]
