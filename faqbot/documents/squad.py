"""Reads files in SQuAD's format, and scores answers as SQuAD does."""

import json
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faqbot.content.text_files import read_text
from faqbot.documents.passages import split_document
from faqbot.documents.schema import Block, Document
from faqbot.errors import FaqbotError
from faqbot.retrieve.passage import Passage


@dataclass(frozen=True)
class SquadQuestion:
    id: str
    text: str
    answers: tuple[tuple[int, str], ...]  # start and text; none if the paragraph has no answer

    @property
    def truths(self) -> list[str]:
        return [text for _, text in self.answers]


@dataclass(frozen=True)
class Paragraph:
    text: str
    questions: tuple[SquadQuestion, ...]


@dataclass(frozen=True)
class Article:
    title: str
    paragraphs: tuple[Paragraph, ...]

    def passages(self, *only: Paragraph) -> list[Passage]:
        blocks = [Block("paragraph", paragraph.text) for paragraph in only or self.paragraphs]
        return list(split_document(Document(blocks, self.title)))

    @property
    def questions(self) -> list[SquadQuestion]:
        return [question for paragraph in self.paragraphs for question in paragraph.questions]


def read_squad(file: Path) -> list[Article]:
    try:
        articles = [_article(article) for article in json.loads(read_text(file))["data"]]
    except json.JSONDecodeError as error:
        raise FaqbotError(f"is not JSON ({error.msg}). Correct it.", file, error.lineno) from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise FaqbotError(
            f"is not in SQuAD's format ({cause}). It should be "
            '{"data": [{"paragraphs": [{"context", "qas": [{"question", "answers"}]}]}]}.',
            file,
        ) from None
    if not any(question.answers for article in articles for question in article.questions):
        raise FaqbotError("has no question whose answer stands in its context. Add some.", file)
    return articles


def _article(article: dict[str, Any]) -> Article:
    paragraphs = (
        Paragraph(p["context"], tuple(filter(None, (_question(q, p["context"]) for q in p["qas"]))))
        for p in article["paragraphs"]
    )
    return Article(str(article.get("title") or "").replace("_", " "), tuple(paragraphs))


def _question(entry: dict[str, Any], context: str) -> SquadQuestion | None:
    """Offsets are often a little off. A question whose answers are not there at all is left out."""
    given = [(int(a.get("answer_start", 0)), a["text"].strip()) for a in entry["answers"]]
    answers = tuple(
        (nearest(context, text, start), text) for start, text in given if text and text in context
    )
    text = entry["question"].strip()
    return (
        SquadQuestion(str(entry.get("id", text)), text, answers) if answers or not given else None
    )


def nearest(context: str, text: str, start: int) -> int:
    """Where `text`, which `context` holds, stands nearest to `start`."""
    start = max(start, 0)
    places = (context.find(text, start), context.rfind(text, 0, start + len(text)))
    return min((place for place in places if place >= 0), key=lambda place: abs(place - start))


def _words(text: str) -> list[str]:
    unmarked = (c for c in text.casefold() if unicodedata.category(c) != "Mn")
    return "".join(c if c.isalnum() else " " for c in unmarked).split()


def exact_match(answer: str, truths: list[str]) -> bool:
    return any(_words(answer) == _words(truth) for truth in truths)


def holds_answer(text: str, truths: list[str]) -> bool:
    whole = " ".join(_words(text))
    return any(wanted in whole for truth in truths if (wanted := " ".join(_words(truth))))


def f1_score(answer: str, truths: list[str]) -> float:
    ours = Counter(_words(answer))
    scores = (
        2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)
        for theirs in map(Counter, map(_words, truths))
    )
    return max(scores, default=0.0)
