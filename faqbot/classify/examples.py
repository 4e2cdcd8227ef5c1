"""What a model learns from: the author's patterns, and examples that faqbot derives or adds."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import regex

from faqbot.content import Intent
from faqbot.settings import Settings
from faqbot.text.languages import off_topic_examples
from faqbot.text.noise import KINDS, add_noise
from faqbot.text.phrases import Parser, Phrase

_TAG_WORD = regex.compile(r"\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+(?!\p{Ll})")


class Label(NamedTuple):
    """What is classified: a tag in all its languages, in the contexts that open it."""

    tag: str
    contexts: tuple[str, ...] = ()

    @classmethod
    def of(cls, intent: Intent) -> "Label":
        return cls(intent.tag, intent.context_filter)


@dataclass
class Example:
    phrase: Phrase
    origin: str  # "pattern", "name", "noise" or "background"
    family: str  # shared by near-copies, which are left out together
    labels: list[int] = field(default_factory=list)  # none: it is off topic
    in_several_languages: bool = False


@dataclass
class Examples:
    labels: list[Label]
    items: list[Example]

    @property
    def phrases(self) -> list[Phrase]:
        return [example.phrase for example in self.items]

    def members(self) -> list[np.ndarray]:
        """For each label, the numbers of its examples."""
        rows: list[list[int]] = [[] for _ in self.labels]
        for row, example in enumerate(self.items):
            for label in example.labels:
                rows[label].append(row)
        return [np.array(own, int) for own in rows]

    def targets(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """1 where the row's example has the column's label."""
        column_of = {label: column for column, label in enumerate(labels.tolist())}
        targets = np.zeros((len(rows), len(labels)), np.float32)
        for number, row in enumerate(rows.tolist()):
            targets[number, [column_of[c] for c in self.items[row].labels if c in column_of]] = 1
        return targets

    def families(self, rows: np.ndarray) -> list[list[int]]:
        """The groups of near-copies among `rows`, as places in it."""
        places = defaultdict(list)
        for place, row in enumerate(rows.tolist()):
            places[self.items[row].family].append(place)
        return [family for family in places.values() if len(family) > 1]


def gather(intents: Sequence[Intent], settings: Settings) -> Examples:
    """Patterns that are typed the same become one example, with all of their labels."""
    parser = Parser(settings)
    taught = [intent for intent in intents if intent.patterns and not intent.fallback]
    numbers = {label: n for n, label in enumerate(dict.fromkeys(map(Label.of, taught)))}
    by_key: dict[str, Example] = {}

    def add(text: str, language: str, origin: str, labels: list[int], family: str = "") -> None:
        phrase = parser.parse(text, language)
        if not phrase.key:
            return
        family = family or " ".join(sorted(set(phrase.terms))) or phrase.key
        example = by_key.setdefault(phrase.key, Example(phrase, origin, family))
        if example.origin == origin:
            example.in_several_languages |= language != example.phrase.language
            example.labels += [label for label in labels if label not in example.labels]

    for intent in intents:
        for pattern in intent.patterns:
            labels = [] if intent.fallback else [numbers[Label.of(intent)]]
            add(pattern, intent.language, "pattern", labels)
    patterns = list(by_key.values())
    for intent in taught:
        for name in _names(intent):
            add(name, intent.language, "name", [numbers[Label.of(intent)]])
    for example in patterns:
        for text in _noised(example.phrase, settings.noised_copies):
            add(text, example.phrase.language, "noise", example.labels, example.family)
    for language in dict.fromkeys([*(intent.language for intent in taught), "en"]):
        for text in off_topic_examples(language):
            add(text, language, "background", [])
    return Examples(list(numbers), list(by_key.values()))


def _names(intent: Intent) -> list[str]:
    # A follow-up is named after the question before it, not after what the asker says.
    if intent.context_filter:
        return []
    return [intent.title, " ".join(_TAG_WORD.findall(intent.tag)).lower()]


def _noised(phrase: Phrase, copies: int) -> Iterator[str]:
    if copies:
        # Seeded by the text, so that an edit elsewhere leaves these copies and their vectors valid.
        rng = random.Random(phrase.text)
        for _ in range(copies):
            yield add_noise(phrase.text, rng.choice(KINDS), phrase.language, rng)
