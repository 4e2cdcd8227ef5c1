"""Asks a bot questions, and keeps what it made of each."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from faqbot.bot import Bot
from faqbot.conversation import Kind, Message, State
from faqbot.evaluate.questions import LabelledQuestion
from faqbot.text.noise import add_noise

_BATCH = 512


@dataclass(frozen=True)
class Outcome:
    question: LabelledQuestion
    kind: Kind
    best: str | None  # the intent ranked first, answered or not
    confidence: float
    answered: str | None = None

    @property
    def ranked_rightly(self) -> bool:
        return self.best is not None and self.best == self.question.tag

    @property
    def answered_rightly(self) -> bool:
        return self.answered is not None and self.answered == self.question.tag


def ask(bot: Bot, questions: Sequence[LabelledQuestion]) -> list[Outcome]:
    outcomes = []
    for start in range(0, len(questions), _BATCH):
        batch = questions[start : start + _BATCH]
        turns = [(Message(q.text), State(q.context, context_expires=math.inf)) for q in batch]
        for question, (reply, _) in zip(batch, bot.respond_all(turns), strict=True):
            best = reply.ranked[0].tag if reply.ranked else None
            answered = reply.tag if reply.kind == "intent" else None
            asked = replace(question, tag=best) if best in question.other_tags else question
            outcomes.append(Outcome(asked, reply.kind, best, reply.confidence, answered))
    return outcomes


def mistyped(questions: Sequence[LabelledQuestion], kind: str, seed: int) -> list[LabelledQuestion]:
    """The on-topic questions, each with one typing error."""
    rng = random.Random(seed)
    return [replace(q, text=add_noise(q.text, kind, q.language, rng)) for q in questions if q.tag]
