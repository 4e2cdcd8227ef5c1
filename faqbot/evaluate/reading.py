"""How well readers answer SQuAD-format questions: on the right paragraph, and end to end."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from faqbot.encoder import Encoder, load_encoder
from faqbot.qa.document import Passage
from faqbot.qa.indexing import temporary_index
from faqbot.qa.library import Library
from faqbot.qa.matching import Match
from faqbot.qa.readers import KeywordReader, Reader, load_reader
from faqbot.qa.squad import Article, Question, exact_match, f1_score, holds_answer, read_squad
from faqbot.qa.vectors import unit_vectors
from faqbot.settings import Settings
from faqbot.text import pack_for

_RECALLED = 3


def evaluate_reading(
    files: Sequence[Path], settings: Settings, readers: Sequence[str], bot: Path = Path()
) -> list[dict[str, Any]]:
    """One row for each file and reader. Figures are percentages, but for the two means."""
    sets = [(file, read_squad(file)) for file in files]
    loaded = {
        name: load_reader(settings.model_copy(update={"reader": name}), bot)
        for name in readers or [settings.reader]
    }
    offline = all(isinstance(reader, KeywordReader) for reader in loaded.values())
    judge = None if offline else load_encoder(settings.encoder, settings.cache_dir)
    return [
        {"file": file.name, "reader": name}
        | {"questions": sum(len(article.questions) for article in articles)}
        | on_right_paragraph(articles, reader, settings)
        | _end_to_end(articles, reader, settings, judge)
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
        reading = reader.read(match)
        answer = passage.text[reading.start : reading.end]
        return reading.presence + reading.sureness, match.sentence_cover.max(), answer

    return max(map(read, passages), default=(0, 0, ""))[2]


def _end_to_end(
    articles: list[Article], reader: Reader, settings: Settings, judge: Encoder | None
) -> dict[str, float | None]:
    """The file's articles are the documents. A declined question scores 0."""
    questions = [question for article in articles for question in article.questions]
    passages = (passage for article in articles for passage in article.passages())
    with temporary_index(passages, settings, reader.embedder) as index:
        library = Library(index, reader, settings)
        recalled = [_recalled(library, question) for question in questions if question.answers]
        quotes = [(library.answer(question.text), question.truths) for question in questions]
    shown = [
        (q if q and q.confidence >= settings.caution else None, truths) for q, truths in quotes
    ]
    answerable = [(quote, truths) for quote, truths in shown if truths]
    answers = [(quote.answer if quote else "", truths) for quote, truths in answerable]
    similarities = [_similarity(a, truths, judge) for a, truths in answers if a and judge]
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


def _recalled(library: Library, question: Question) -> list[bool]:
    hits = library.search(question.text)
    return [holds_answer(hit.passage.text, question.truths) for hit in hits]


def _similarity(answer: str, truths: list[str], judge: Encoder) -> float:
    vectors = unit_vectors(judge, [answer, *truths])
    return float((vectors[1:] @ vectors[0]).max())


def _mean(values: Iterable[float]) -> float | None:
    return round(fmean(listed), 3) if (listed := list(values)) else None


def _percent(values: Iterable[float]) -> float | None:
    return round(100 * fmean(listed), 1) if (listed := list(values)) else None
