"""Parts of a bot's patterns to train on, and the questions to ask each part."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from faqbot.content.schema import Intent
from faqbot.evaluate.questions import LabelledQuestion, question_for
from faqbot.settings import Settings
from faqbot.text import pack_for

Wording = tuple[str, ...]


@dataclass(frozen=True)
class Fold:
    intents: tuple[Intent, ...]
    questions: tuple[LabelledQuestion, ...]


def wording(text: str, language: str, settings: Settings) -> Wording:
    """Equal for texts that are typed the same."""
    return tuple(pack_for(language, settings).tokens(text))


def cross_validation(
    intents: Sequence[Intent], settings: Settings, count: int, seed: int
) -> list[Fold]:
    """Up to `count` folds. No fold is asked a wording that it trains on, under any intent."""
    wordings = [[wording(p, i.language, settings) for p in i.patterns] for i in intents]
    fold_of = _deal(wordings, count, random.Random(seed))
    folds = []
    for number in sorted(set(fold_of.values())):
        trained: list[Intent] = []
        asked: list[LabelledQuestion] = []
        for intent, own in zip(intents, wordings, strict=True):
            pairs = list(zip(own, intent.patterns, strict=True))
            kept = tuple(text for key, text in pairs if fold_of.get(key) != number)
            held_out = {key: text for key, text in pairs if fold_of.get(key) == number}
            # The bot may learn from a title too, and titles often repeat a pattern.
            gives_away = fold_of.get(wording(intent.title, intent.language, settings)) == number
            trained.append(replace(intent, patterns=kept, title="" if gives_away else intent.title))
            asked += (question_for(intent, text) for text in held_out.values())
        folds.append(Fold(tuple(trained), tuple(asked)))
    return folds


def _deal(wordings: list[list[Wording]], count: int, rng: random.Random) -> dict[Wording, int]:
    """Deals each intent's wordings round the folds. Those left out are always trained on."""
    fold_of: dict[Wording, int] = {}
    for own in wordings:
        for key in rng.sample(own, len(own)):
            if key:
                fold_of.setdefault(key, len(fold_of) % count)
    for own in wordings:
        if own and len({fold_of.get(key) for key in own}) == 1:
            fold_of.pop(own[0], None)  # else one fold would lose this intent altogether
    return fold_of


def thinned(fold: Fold, percent: int, seed: int) -> Fold:
    """With that share of each intent's patterns, rounded up. A larger share holds a smaller one."""
    rng = random.Random(seed)
    intents = []
    for intent in fold.intents:
        shuffled = rng.sample(intent.patterns, len(intent.patterns))
        kept = shuffled[: math.ceil(len(shuffled) * percent / 100)]
        intents.append(replace(intent, patterns=tuple(kept)))
    return replace(fold, intents=tuple(intents))


def shortened_questions(intents: Sequence[Intent], seed: int) -> Fold:
    """For a bot with no wording to hold out: each pattern, with a third of its words left out."""
    rng, asked = random.Random(seed), []
    for intent in intents:
        for pattern in intent.patterns:
            words = pattern.split() if " " in pattern else list(pattern)
            kept = sorted(rng.sample(range(len(words)), math.ceil(len(words) * 2 / 3)))
            text = (" " * (" " in pattern)).join(words[n] for n in kept)
            asked.append(question_for(intent, text))
    return Fold(tuple(intents), tuple(asked))
