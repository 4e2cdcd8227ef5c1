"""Intent classification: which intent a query asks for, and how likely that is to be right."""

from faqbot.classify.classifier import Classifier, Explanation, Prediction, Query, Ranking
from faqbot.classify.examples import Label
from faqbot.classify.models import load_classifier

__all__ = [
    "Classifier",
    "Explanation",
    "Label",
    "Prediction",
    "Query",
    "Ranking",
    "load_classifier",
]
