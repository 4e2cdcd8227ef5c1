"""The probability that a quote answers the question: logistic regression over named features."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from faqbot.documents.overlap import Match, QueryWords
from faqbot.documents.reader.spans import SpanPrediction
from faqbot.retrieve.index import Hit

ConfidenceFeatures = dict[str, float]
_SUREST_PRESENCE = 8


@dataclass(frozen=True)
class Calibration:
    """The weights of a logistic model for each kind of quote: "sentence" and "heading"."""

    weights: dict[str, dict[str, float]]
    checkpoint: str | None = None  # the hash of the encoder that it was fitted for

    @classmethod
    def read(cls, file: Path) -> Self:
        saved = json.loads(file.read_bytes())
        return cls(checkpoint=saved.pop("checkpoint", None), weights=saved)

    def write(self, file: Path) -> None:
        file.write_text(
            json.dumps({"checkpoint": self.checkpoint} | self.weights, indent=1) + "\n",
            encoding="utf-8",
        )

    def chance(self, kind: str, features: ConfidenceFeatures) -> float:
        weights = self.weights[kind]
        total = weights["bias"] + sum(weights.get(name, 0) * x for name, x in features.items())
        return (1 + math.tanh(total / 2)) / 2


def search_features(match: Match, hit: Hit, hits: list[Hit]) -> ConfidenceFeatures:
    """Shares, not counts, so that they mean the same in a leaflet and in a large collection."""
    rivals = [other.score for other in hits if other is not hit]
    missing = match.idf * (1 - match.in_passage)
    return {
        "stems": hit.stems,
        "grams": hit.grams,
        "nearness": hit.dense_similarity,
        "behind_best": hits[0].score - hit.score,
        "ahead_of_rest": hit.score - (np.mean(rivals[2:5]) if len(rivals) > 2 else hit.score / 2),
        "passage_cover": match.cover(match.in_passage),
        "words_met": math.log1p((match.idf * match.in_passage).sum()),
        "words_missed": math.log1p(missing.sum()),
        "rarest_missed": missing.max(initial=0),
    }


def span_features(match: Match, prediction: SpanPrediction, quoted: range) -> ConfidenceFeatures:
    chance = float(prediction.sentences[quoted].sum())
    met = match.in_sentences[quoted].max(axis=0)
    presence = float(np.clip(prediction.presence, -_SUREST_PRESENCE, _SUREST_PRESENCE))
    return {
        "presence": presence,
        "sureness": prediction.expected_f1,
        "quote_chance": math.log(chance + 0.01),
        "quote_cover": match.cover(met),
        "quote_and_label_cover": match.cover(np.maximum(met, match.in_label)),
    }


def heading_features(
    query: QueryWords, heading: str, dense_similarity: float
) -> ConfidenceFeatures:
    of_question, of_heading = query.cover(query.met_in(heading)), query.share_of(heading)
    return {
        "nearness": dense_similarity,
        "of_question": of_question,
        "of_heading": of_heading,
        "of_both": of_question * of_heading,
    }
