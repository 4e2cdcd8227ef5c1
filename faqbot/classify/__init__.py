"""Which intent a question asks for, and how likely that is to be right."""

from faqbot.classify.classifier import Explanation, Guess, Question, Ranking
from faqbot.classify.examples import Label
from faqbot.classify.loading import load_classifier
from faqbot.classify.verdicts import Interpreter, Verdict

__all__ = [
    "Explanation",
    "Guess",
    "Interpreter",
    "Label",
    "Question",
    "Ranking",
    "Verdict",
    "load_classifier",
]
