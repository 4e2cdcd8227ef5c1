"""Intent classification: which intent a query asks for, and how likely that is to be right."""

from faqbot.classify.classifier import Classifier, Prediction, Query, Ranking
from faqbot.classify.examples import Label
from faqbot.classify.loader import load_classifier

__all__ = [
    "Classifier",
    "Label",
    "Prediction",
    "Query",
    "Ranking",
    "load_classifier",
]
