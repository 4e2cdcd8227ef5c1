"""Pairs questions with right and wrong passages, and caches what the encoder makes of them."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.progress import track

from faqbot.artifacts.cache import built, digest
from faqbot.documents.reader.features import Features, best_cosines, features_of, side_by_side
from faqbot.documents.reader.train.corpus import same_language
from faqbot.documents.reader.train.network import LARGEST_STATE
from faqbot.documents.squad import Article, SquadQuestion, holds_answer
from faqbot.encoder import Encoder
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.passage_index import temporary_index
from faqbot.settings import Settings
from faqbot.text import pack_for

STATE_STEP = LARGEST_STATE / 127
_WRONG_PER_RIGHT = 0.7
_OFF_TOPIC_SHARE = 0.05
_FROM_ANOTHER_ARTICLE = 0.3


@dataclass(frozen=True)
class Example:
    question: str
    passage: Passage
    answers: tuple[tuple[int, int], ...] = ()  # in the passage's text; none in a wrong passage

    @property
    def truths(self) -> list[str]:
        return [self.passage.text[start:end] for start, end in self.answers]


def make_examples(
    origin: str, articles: list[Article], off_topic: list[str], settings: Settings
) -> list[Example]:
    """Wrong passages are those that the search puts first, as they are the ones a reader meets."""
    rng = random.Random(origin)
    examples: list[Example] = []
    with temporary_index(
        (p for article in articles for p in article.passages()), settings
    ) as index:
        for article in articles:
            for question, right in _right_examples(article, rng):
                examples += right
                if right and rng.random() > _WRONG_PER_RIGHT:
                    continue
                far = rng.random() < _FROM_ANOTHER_ARTICLE and article.title
                wrong = [
                    hit.passage
                    for hit in index.search(question.text, 40 if far else 6)
                    if not holds_answer(hit.passage.text, question.truths)
                    and not (far and hit.passage.title == article.title)
                ]
                examples += [Example(question.text, passage) for passage in wrong[:1]]
        count = int(_OFF_TOPIC_SHARE * len(examples))
        for text in same_language(off_topic, index, count, rng):
            examples += [Example(text, hit.passage) for hit in index.search(text, 1)]
    titles = [article.title for article in articles]
    rng.shuffle(examples)
    return [_retitled(example, titles, rng) for example in examples]


def _retitled(example: Example, titles: list[str], rng: random.Random) -> Example:
    """A real title often says nothing about a passage, so the head must not rely on it."""
    choices = [example.passage.title, "", rng.choice(titles)]
    title = rng.choices(choices, weights=(6, 3, 1))[0]
    return replace(example, passage=replace(example.passage, title=title))


def _right_examples(
    article: Article, rng: random.Random
) -> Iterator[tuple[SquadQuestion, list[Example]]]:
    for paragraph in article.paragraphs:
        placed = [(paragraph.text.find(p.text), p) for p in article.passages(paragraph)]
        for question in paragraph.questions:
            holding = []
            for offset, passage in placed:
                spans = ((at - offset, at - offset + len(text)) for at, text in question.answers)
                inside = tuple((s, e) for s, e in spans if s >= 0 and e <= len(passage.text))
                if inside and offset >= 0:
                    holding.append(Example(question.text, passage, inside))
            yield question, rng.sample(holding, min(1, len(holding)))


@dataclass(frozen=True)
class LayerStatistics:
    """The encoder's layers that the head reads, and the mean and deviation of their states."""

    encoder: Encoder
    layers: list[int]
    mean: np.ndarray
    deviation: np.ndarray


def measure_layers(encoder: Encoder, sample: list[Example], settings: Settings) -> LayerStatistics:
    layers = sorted({math.ceil(encoder.depth * quarter / 4) for quarter in range(1, 5)})
    inputs = [_features(example, encoder, settings).input for example in sample]
    states = np.concatenate([side_by_side(one) for one in encoder.states(inputs, layers)])
    return LayerStatistics(encoder, layers, states.mean(axis=0), states.std(axis=0) + 1e-3)


@dataclass(frozen=True)
class Encoded:
    example: Example
    features: Features
    states: np.ndarray  # standardised, as int8 in steps of STATE_STEP, on disk
    cosines: np.ndarray


def encode(
    examples: list[Example], statistics: LayerStatistics, settings: Settings
) -> list[Encoded]:
    if not examples:
        return []
    all_features = [_features(example, statistics.encoder, settings) for example in examples]
    inputs = [features.input for features in all_features]
    key = digest(statistics.encoder.fingerprint, statistics.mean.tolist(), inputs)
    write = partial(_write, all_features, statistics)
    folder = built(settings.cache_dir / "reader-training" / key, write)
    cuts = np.cumsum([len(one.ids) for one in inputs])[:-1]
    states = np.asarray(np.memmap(folder / "states", np.int8, "r")).reshape(
        -1, len(statistics.mean)
    )
    parts = np.split(states, cuts), np.split(np.load(folder / "cosines.npy"), cuts)
    return list(map(Encoded, examples, all_features, *parts))


def _features(example: Example, encoder: Encoder, settings: Settings) -> Features:
    pack = pack_for(example.passage.language, settings)
    return features_of(example.question, example.passage, encoder, pack)


def _write(all_features: list[Features], statistics: LayerStatistics, folder: Path) -> None:
    cosines = []
    with (folder / "states").open("wb") as file:
        for features in track(all_features, "Encoding", transient=True):
            states = statistics.encoder.states([features.input], statistics.layers)[0]
            cosines.append(best_cosines(features, states))
            steps = (side_by_side(states) - statistics.mean) / (statistics.deviation * STATE_STEP)
            file.write(np.rint(steps.clip(-127, 127)).astype(np.int8).tobytes())
    np.save(folder / "cosines.npy", np.concatenate(cosines))
