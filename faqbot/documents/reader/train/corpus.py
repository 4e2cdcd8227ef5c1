"""Training data: articles by file, of which some are held out, and off-topic messages."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from faqbot.artifacts.cache import digest
from faqbot.content import load_content
from faqbot.documents.squad import Article, read_squad
from faqbot.retrieve.passage_index import PassageIndex
from faqbot.text import detect_language

Corpus = dict[str, list[Article]]
_ONE_HELD_OUT_IN = 7


@dataclass(frozen=True)
class Data:
    learnt: Corpus
    held: Corpus
    intents_learnt: list[list[str]]
    intents_held: list[list[str]]


def read_data(files: Sequence[Path], held_out: Sequence[Path], off_topic: Sequence[Path]) -> Data:
    learnt, held = read_corpus(files)
    held |= {f"{file.stem} (held out)": read_squad(file) for file in held_out}
    return Data(learnt, held, *read_off_topic(off_topic))


def read_corpus(files: Sequence[Path]) -> tuple[Corpus, Corpus]:
    """The articles to learn from, and those held out.

    Translations share their questions' ids, and stay on one side.
    """
    groups: dict[str, str] = {}
    learnt: Corpus = {}
    held: Corpus = {}
    for file in files:
        articles = [article for article in read_squad(file) if article.questions]
        earlier = dict(groups)
        sides = {}
        for article in articles:
            ids = [question.id for question in article.questions]
            own = digest(article.title or article.paragraphs[0].text)
            sides[article] = next((earlier[i] for i in ids if i in earlier), own)
            groups |= dict.fromkeys(ids, sides[article])
        name = file.stem if file.stem not in learnt else f"{file.stem} {len(learnt)}"
        held[name] = [a for a, group in sides.items() if int(group, 16) % _ONE_HELD_OUT_IN == 0]
        learnt[name] = [a for a, group in sides.items() if int(group, 16) % _ONE_HELD_OUT_IN]
    return learnt, held


def read_off_topic(files: Sequence[Path]) -> tuple[list[list[str]], list[list[str]]]:
    """The patterns of each intent in `files`: some intents to learn from, and some held out."""
    intents = [list(i.patterns) for file in files for i in load_content(file).intents if i.patterns]
    return [p for n, p in enumerate(intents) if n % 3], intents[::3]


def same_language(
    texts: list[str], index: PassageIndex, count: int, rng: random.Random
) -> list[str]:
    fitting = [text for text in texts if detect_language(text, index.languages)]
    return rng.sample(fitting, min(count, len(fitting)))
