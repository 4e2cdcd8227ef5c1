"""Vectors for clustering askers' questions."""

from collections.abc import Sequence

import numpy as np

from faqbot.classify.classifier import Classifier, Query
from faqbot.classify.kernel.similarity import KernelWeights, Vectors
from faqbot.classify.tfidf import Vocabulary
from faqbot.settings import Settings
from faqbot.text.phrases import Parser


def vectors_of(
    queries: Sequence[Query], classifier: Classifier | None, settings: Settings
) -> np.ndarray:
    """IDF comes from the queries themselves, since missed ones have words that the bot lacks."""
    if not queries:
        return np.zeros((0, 0), np.float32)
    parser = Parser(settings)
    phrases = [parser.parse(query.text, query.language) for query in queries]
    lexical = Vocabulary.of(phrases).transform(phrases)
    if classifier is None:
        return Vectors.of_lexical(lexical).sketch(KernelWeights())
    weighting = classifier.kernel.regressors[-1].weighting
    return Vectors(lexical, classifier.kernel.dense(phrases, weighting)).sketch(weighting)
