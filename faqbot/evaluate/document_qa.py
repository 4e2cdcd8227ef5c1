"""How well readers answer SQuAD-format questions: on the right paragraph, and end to end."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from faqbot.artifacts.arrays import unit
from faqbot.documents.loader import search_encoder
from faqbot.documents.qa import DocumentQA
from faqbot.documents.reader.readers import KeywordReader, Reader, load_reader
from faqbot.documents.squad import (
    Article,
    SquadQuestion,
    exact_match,
    f1_score,
    holds_answer,
    read_squad,
)
from faqbot.encoder import Encoder, load_encoder
from faqbot.retrieve.overlap import Match
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.passage_index import temporary_index
from faqbot.settings import Settings
from faqbot.text import pack_for

_RECALLED = 3


def evaluate_document_qa(
    files: Sequence[Path], settings: Settings, readers: Sequence[str], bot: Path = Path()
) -> list[dict[str, Any]]:
    """One row for each file and reader. Figures are percentages, but for the two means."""
    sets = [(file, read_squad(file)) for file in files]
    loaded = {
        name: load_reader(settings.model_copy(update={"reader": name}), bot)
        for name in readers or [settings.reader]
    }
    offline = all(isinstance(reader, KeywordReader) for reader in loaded.values())
    encoder = None if offline else load_encoder(settings.encoder, settings.cache_dir)
    return [
        {"file": file.name, "reader": name}
        | {"questions": sum(len(article.questions) for article in articles)}
        | on_right_paragraph(articles, reader, settings)
        | _end_to_end(articles, reader, settings, encoder)
        for file, articles in sets
        for name, reader in loaded.items()
    ]


def on_right_paragraph(
    articles: list[Article], reader: Reader, settings: Settings
) -> dict[str, float | None]:
    """The reader sees every passage of the question's own paragraph, and has to answer."""
    answers = [
        (
            _best_answer(question.text, article.passages(paragraph), reader, settings),
            question.truths,
        )
        for article in articles
        for paragraph in article.paragraphs
        for question in paragraph.questions
        if question.answers
    ]
    return {
        "reader_exact_match": _percent(exact_match(*pair) for pair in answers),
        "reader_f1": _percent(f1_score(*pair) for pair in answers),
    }


def _best_answer(question: str, passages: list[Passage], reader: Reader, settings: Settings) -> str:
    def read(passage: Passage) -> tuple[float, float, str]:
        match = Match(question, passage, pack_for(passage.language, settings))
        span = reader.read(match)
        answer = passage.text[span.start : span.end]
        return span.presence + span.expected_f1, match.sentence_cover.max(), answer

    return max(map(read, passages), default=(0, 0, ""))[2]


def _end_to_end(
    articles: list[Article], reader: Reader, settings: Settings, encoder: Encoder | None
) -> dict[str, float | None]:
    """The file's articles are the documents. A declined question scores 0."""
    questions = [question for article in articles for question in article.questions]
    passages = (passage for article in articles for passage in article.passages())
    searcher = search_encoder(reader, settings)
    with temporary_index(passages, settings, searcher) as index:
        qa = DocumentQA(index, reader, searcher, settings)
        recalled = [_recalled(qa, question) for question in questions if question.answers]
        quotes = [(qa.answer(question.text), question.truths) for question in questions]
    shown = [
        (q if q and q.confidence >= settings.caution else None, truths) for q, truths in quotes
    ]
    answerable = [(quote, truths) for quote, truths in shown if truths]
    answers = [(quote.answer if quote else "", truths) for quote, truths in answerable]
    similarities = [_similarity(a, truths, encoder) for a, truths in answers if a and encoder]
    return {
        "recall_at_1": _percent(any(places[:1]) for places in recalled),
        f"recall_at_{_RECALLED}": _percent(any(places[:_RECALLED]) for places in recalled),
        "found": _percent(bool(q and holds_answer(q.sentence, t)) for q, t in answerable),
        "exact_match": _percent(exact_match(*pair) for pair in answers),
        "f1": _percent(f1_score(*pair) for pair in answers),
        "declined": _percent(quote is None for quote, _ in answerable),
        "unanswerable_declined": _percent(quote is None for quote, truths in shown if not truths),
        "mean_confidence": _mean(quote.confidence if quote else 0 for quote, _ in quotes),
        "answer_similarity": _mean(similarities),
    }


def _recalled(qa: DocumentQA, question: SquadQuestion) -> list[bool]:
    hits = qa.search(question.text)
    return [holds_answer(hit.passage.text, question.truths) for hit in hits]


def _similarity(answer: str, truths: list[str], encoder: Encoder) -> float:
    vectors = unit(encoder.pooled([answer, *truths], [encoder.depth])[:, 0])
    return float((vectors[1:] @ vectors[0]).max())


def _mean(values: Iterable[float]) -> float | None:
    return round(fmean(listed), 3) if (listed := list(values)) else None


def _percent(values: Iterable[float]) -> float | None:
    return round(100 * fmean(listed), 1) if (listed := list(values)) else None
