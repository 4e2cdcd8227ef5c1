"""A reader's input: question and passage tokens, and lexical match features for each token."""

from dataclasses import dataclass

import numpy as np

from faqbot.artifacts.arrays import unit
from faqbot.encoder import Encoder
from faqbot.encoder.model import Input
from faqbot.encoder.tokens import Tokens
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.words import (
    LOOSE_MATCH,
    Words,
    by_sentence,
    sentence_numbers,
    word_similarity,
    words_of,
)
from faqbot.text import Pack

_QUESTION_TOKENS = 48
_LABEL_TOKENS = 32
_MOST_TOKENS = 320
MATCH_FEATURES = 17


@dataclass(frozen=True)
class Features:
    """`spans`, `can_start` and `can_end` describe the passage's tokens, which begin at `body`."""

    input: Input
    body: int
    spans: np.ndarray
    can_start: np.ndarray
    can_end: np.ndarray
    matches: np.ndarray  # [all tokens, MATCH_FEATURES]


def features_of(question: str, passage: Passage, encoder: Encoder, pack: Pack) -> Features:
    room = min(_MOST_TOKENS, encoder.max_tokens)
    query = _Part(question, encoder, pack, min(_QUESTION_TOKENS, room // 4))
    label = _Part(
        passage.label and f"{passage.label}:", encoder, pack, min(_LABEL_TOKENS, room // 8)
    )
    left = room - len(encoder.pair(query.ids, label.ids).ids)
    text = _Part(passage.text, encoder, pack, left)
    pair = encoder.pair(query.ids, label.ids + text.ids)
    body = pair.second + len(label.ids)

    to_label, to_text = (
        word_similarity(query.words.words, part.words.words) for part in (label, text)
    )
    in_label, in_text = (table.max(axis=1, initial=0) for table in (to_label, to_text))
    in_sentences = by_sentence(query.words.words, text.words, passage)
    weights = np.array([1.0 if word.terms else 0.1 for word in query.words.words])
    cover = (in_sentences * (in_sentences > LOOSE_MATCH)) @ weights / max(weights.sum(), 0.1)
    sentence = sentence_numbers(passage, text.spans[:, 1] - 1)

    matches = np.zeros((len(pair.ids), MATCH_FEATURES), np.float32)
    matches[: pair.second, 0] = 1
    matches[pair.second : body, 1] = 1
    of_question, of_label, of_text = (
        matches[start : start + len(part.ids)]
        for start, part in ((1, query), (pair.second, label), (body, text))
    )
    of_question[:, 2:12] = query.matches(in_text, label.ids + text.ids)
    of_question[:, 12] = query.by_token(in_label)
    of_question[:, 13] = query.by_token(in_sentences[cover.argmax()])
    of_label[:, 2:12] = label.matches(to_label.max(axis=0, initial=0), query.ids)
    of_text[:, 2:12] = text.matches(to_text.max(axis=0, initial=0), query.ids)
    of_text[:, 14] = 2 * cover[sentence]
    of_text[:, 15] = 2 * (cover[sentence] - cover.max())
    of_text[:, 16] = np.diff(sentence, prepend=-1) > 0
    return Features(pair, body, text.spans, text.starts_word, text.ends_word, matches)


class _Part:
    """One text's tokens, each tied to its word; -1 stands for punctuation."""

    def __init__(self, text: str, encoder: Encoder, pack: Pack, most: int):
        tokens: Tokens = encoder.tokenize(text)
        self.ids = tokens.ids[:most]
        self.spans = np.array(tokens.spans[:most], np.int32).reshape(-1, 2)
        self.words: Words = words_of(text, pack)
        self._pieces = [text[start:end].strip() for start, end in tokens.spans[:most]]
        owner = np.full(len(text) + 1, -1)
        for number, (start, end) in enumerate(self.words.spans):
            owner[start:end] = number
        owners = owner.tolist()
        self._word = np.array([max(owners[s:e], default=-1) for s, e in tokens.spans[:most]], int)
        self._capitals = [text[start].isupper() for start, _ in self.words.spans]
        visible = np.array([bool(piece) for piece in self._pieces], bool)
        apart = self._word < 0
        self.starts_word = visible & (apart | (np.diff(self._word, prepend=-1) != 0))
        self.ends_word = visible & (apart | (np.diff(self._word, append=-1) != 0))

    def by_token(self, by_word: np.ndarray | list[bool]) -> np.ndarray:
        return np.append(by_word, 0)[self._word]

    def matches(self, match: np.ndarray, other_ids: list[int]) -> np.ndarray:
        matched = self.by_token(match)
        meaningful = self.by_token([bool(word.terms) for word in self.words.words])
        columns = [
            np.isin(self.ids, other_ids),
            matched,
            (matched == 1) * meaningful,
            (matched < LOOSE_MATCH) * meaningful,
            meaningful,
            self.starts_word,
            self.ends_word,
            self._word < 0,
            self.by_token(self._capitals),
            [any(c.isnumeric() for c in piece) for piece in self._pieces],
        ]
        return np.array(columns, np.float32).T


def best_cosines(features: Features, states: np.ndarray) -> np.ndarray:
    """[tokens, layers]: how near each token comes to one of the other text."""
    second = features.input.second
    centred = unit(states - states.mean(axis=1, keepdims=True))
    # einsum, because a matrix product would wake BLAS's threads.
    cosines = np.einsum("lqw,lpw->lqp", centred[:, :second], centred[:, second:])
    best = np.concatenate([cosines.max(axis=2), cosines[:, 1:-2].max(axis=1, initial=0)], axis=1)
    return 2 * best.T


def side_by_side(states: np.ndarray) -> np.ndarray:
    """[tokens, layers × width]."""
    return np.hstack(list(states))
