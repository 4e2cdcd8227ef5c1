"""The features from which an entry's confidence is computed."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from faqbot.rank.bag import Bag, key_words
from faqbot.rank.lookalikes import Substitution, subject_of, substitution
from faqbot.retrieve.confidence import Features
from faqbot.retrieve.entry_index import EntryHit, EntryHits
from faqbot.retrieve.lexical import LexicalField
from faqbot.retrieve.term_weights import is_key_word, weight_of
from faqbot.retrieve.words import Word, content_words
from faqbot.text import Pack
from faqbot.text.phrases import Parser

_MOST_QUESTIONS = 20
_SUREST_CLASSIFIER = 6.0  # in log odds, either way

_authors_words = lru_cache(maxsize=1024)(content_words)


class Alignment(NamedTuple):
    """How the asker's words and an entry's meet. Words count by their IDF."""

    cover: float  # the share of the asker's words that the entry has
    question_cover: float  # the share of the nearest question's words that the asker has
    swap: float  # the asker has that question's frame, with another key word in it
    lacks_subject: bool  # the asker lacks a key word that most of its questions have
    substitution: Substitution | None
    lone_word: bool  # the entry has one of the asker's key words, and lacks the others
    has_every_word: bool  # of the asker's key words
    only_in_answer: list[str]


class Aligner:
    """Aligns one question with entries, whose languages each read it their own way."""

    def __init__(self, text: str, parser: Parser, field: LexicalField):
        self._text, self._parser, self._field = text, parser, field
        self._readings: dict[str, tuple[list[str], list[Word], np.ndarray]] = {}

    def __call__(self, hit: EntryHit) -> Alignment:
        entry, language = hit.entry, hit.entry.language
        pack, meant = self._parser.pack(language), self._parser.meant
        if language not in self._readings:
            self._readings[language] = self._read(self._text, language, pack)
        tokens, words, weights = self._readings[language]
        their_tokens, theirs, their_weights = self._read(hit.nearest_question, language, pack)

        questions = _authors_words(
            meant(" ".join(entry.questions[:_MOST_QUESTIONS]), language), pack
        )
        in_questions = Bag(questions + theirs)
        in_entry, ours = (
            Bag(questions + theirs + _authors_words(meant(entry.answer, language), pack)),
            Bag(words),
        )
        met = np.array([in_entry.holds(word) for word in words])
        theirs_met = np.array([ours.holds(word) for word in theirs])
        missing = _rarest_missing(words, met, weights, pack)
        left_out = _rarest_missing(theirs, theirs_met, their_weights, pack)
        frame = 2 * len({*tokens} & {*their_tokens}) / max(len({*tokens}) + len({*their_tokens}), 1)
        subject = subject_of(entry.questions, pack)
        keys = key_words(words, pack)
        known = [word for word in keys if in_entry.holds(word)]
        unknown = [word for word in keys if word not in known]
        unasked = [word for word in key_words(theirs, pack) if not ours.holds(word)]
        if len(entry.questions) > 1:
            unasked = list(filter(Bag(subject).holds, unasked))
        return Alignment(
            cover=_share(met, weights),
            question_cover=_share(theirs_met, their_weights),
            swap=min(missing, left_out) * frame,
            lacks_subject=not all(map(ours.holds, subject)),
            substitution=substitution(tokens, unknown, their_tokens, unasked),
            lone_word=len(known) == 1 and bool(unknown),
            has_every_word=bool(known) and not unknown,
            only_in_answer=[word.plain for word in known if not in_questions.holds(word)],
        )

    def _read(
        self, text: str, language: str, pack: Pack
    ) -> tuple[list[str], list[Word], np.ndarray]:
        text = self._parser.meant(text, language)
        words = content_words(text, pack)
        idf = self._field.idf([word.terms[0] for word in words], language)
        return pack.tokens(text), words, idf * [weight_of(word.plain, pack) for word in words]


def entry_features(
    hits: EntryHits,
    alignments: list[Alignment],
    classifier_odds: dict[str, float],
    passage_cover: float,
    query_length: int,
) -> Iterator[Features]:
    """`classifier_odds` are log odds by tag. `passage_cover` is that of the best passage."""
    of_all = _shortlist_features(hits) | {"short_question": 1 / max(query_length, 1)}
    for hit, alignment in zip(hits.best, alignments, strict=True):
        question, text = hit.of_question, hit.of_text
        others = [other for other in hits.best if other is not hit]
        # With one pattern a classifier has nothing to learn. The more, the more it counts.
        learnt = 1 - 1 / len(hit.entry.questions)
        odds = classifier_odds.get(hit.entry.tag or "", -math.inf)
        # A heading such as "Parking" is soon covered, and that says little.
        topic = float(hit.entry.is_topic)
        yield of_all | {
            "question_stems": question.stems,
            "question_grams": question.grams,
            "question_grams_root": math.sqrt(question.grams),
            "question_dense_squared": max(question.dense, 0) ** 2,
            "question_dense_lead": _lead(question.dense, [one.of_question.dense for one in others]),
            "text_stems": text.stems,
            "text_grams_root": math.sqrt(text.grams),
            "text_grams_lead": _lead(text.grams, [one.of_text.grams for one in others]),
            "text_dense": text.dense,
            "cover": alignment.cover,
            "question_cover": alignment.question_cover,
            "swap": alignment.swap,
            "passage_covers_more": _lead(passage_cover, [alignment.cover]),
            "subject_swap": alignment.lacks_subject * alignment.swap,
            "topic": topic,
            "topic_cover": topic * alignment.cover,
            "topic_text_dense": topic * text.dense,
            "topic_question_cover": topic * alignment.question_cover,
            "learnt": learnt,
            "learnt_odds": learnt * min(max(odds, -_SUREST_CLASSIFIER), _SUREST_CLASSIFIER),
            "learnt_cover": learnt * alignment.cover,
            "learnt_swap": learnt * alignment.swap,
            "learnt_question_dense": learnt * question.dense,
            "learnt_question_grams": learnt * question.grams,
        }


def _shortlist_features(hits: EntryHits) -> Features:
    """The same for each entry, so they only tell whether any of them fits."""
    first_stage = [hit.first_stage for hit in hits.best]
    return {
        "best_text_dense": max(hit.of_text.dense for hit in hits.best),
        "best_text_grams": max(hit.of_text.grams for hit in hits.best),
        "best_question_grams": max(hit.of_question.grams for hit in hits.best),
        "mean_dense": hits.mean_dense,
        "mean_first_stage": sum(first_stage) / len(first_stage),
        "any_is_near": math.tanh(max(first_stage) / 5),
    }


def _lead(score: float, others: list[float]) -> float:
    return max(score - max(others, default=0), 0)


def _share(met: np.ndarray, weights: np.ndarray) -> float:
    return float(met @ weights / max(weights.sum(), 0.3))


def _rarest_missing(words: list[Word], met: np.ndarray, weights: np.ndarray, pack: Pack) -> float:
    is_key = [is_key_word(word.plain, pack) for word in words]
    return float(((1 - met) * weights * is_key).max(initial=0))
