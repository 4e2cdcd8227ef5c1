"""Vectors for comparing askers' questions with each other."""

from collections.abc import Sequence

import numpy as np

from faqbot.classify.classifier import Classifier, Question
from faqbot.classify.features import Vocabulary
from faqbot.classify.likeness import Mix, Points
from faqbot.classify.phrases import Parser
from faqbot.settings import Settings


def vectors_of(
    questions: Sequence[Question], classifier: Classifier | None, settings: Settings
) -> np.ndarray:
    """Wording is weighed among the questions, since the missed ones have words the bot lacks."""
    if not questions:
        return np.zeros((0, 0), np.float32)
    parser = Parser(settings)
    phrases = [parser.parse(question.text, question.language) for question in questions]
    wording = Vocabulary.of(phrases).weigh(phrases)
    if classifier is None:
        return Points.of_wording(wording).sketch(Mix())
    mix = classifier.judge.views[-1].mix
    return Points(wording, classifier.judge.meaning(phrases, mix)).sketch(mix)
