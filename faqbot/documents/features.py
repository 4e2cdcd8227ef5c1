"""The features of a passage and of its reader's answer, from which its confidence is computed."""

import math

import numpy as np

from faqbot.documents.reader.spans import SpanPrediction
from faqbot.retrieve.confidence import Features
from faqbot.retrieve.overlap import Match
from faqbot.retrieve.passage_index import PassageHit

_SUREST_PRESENCE = 8


def search_features(match: Match, hit: PassageHit, hits: list[PassageHit]) -> Features:
    """Shares, not counts, so that they mean the same in a leaflet and in a large collection."""
    rivals = [other.score for other in hits if other is not hit]
    missing = match.idf * (1 - match.in_passage)
    return {
        "stems": hit.stems,
        "grams": hit.grams,
        "dense": hit.dense,
        "behind_best": hits[0].score - hit.score,
        "ahead_of_rest": hit.score - (np.mean(rivals[2:5]) if len(rivals) > 2 else hit.score / 2),
        "passage_cover": match.cover(match.in_passage),
        "short_question": 1 / max(len(match.words), 1),
        "words_met": math.log1p((match.idf * match.in_passage).sum()),
        "words_missed": math.log1p(missing.sum()),
        "rarest_missed": missing.max(initial=0),
    }


def span_features(match: Match, prediction: SpanPrediction, quoted: range) -> Features:
    chance = float(prediction.sentences[quoted].sum())
    met = match.in_sentences[quoted].max(axis=0)
    presence = float(np.clip(prediction.presence, -_SUREST_PRESENCE, _SUREST_PRESENCE))
    return {
        "presence": presence,
        "expected_f1": prediction.expected_f1,
        "quote_chance": math.log(chance + 0.01),
        "quote_cover": match.cover(met),
        "quote_and_label_cover": match.cover(np.maximum(met, match.in_label)),
    }
