"""The chance that a quote answers the question, from what search and reader found."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from faqbot.qa.index import Hit
from faqbot.qa.matching import Asked, Match
from faqbot.qa.spans import Reading

Evidence = dict[str, float]
_SUREST_PRESENCE = 8


@dataclass(frozen=True)
class Calibration:
    """The weights of a logistic model for each kind of quote: "sentence" and "heading"."""

    weights: dict[str, dict[str, float]]

    @classmethod
    def read(cls, file: Path) -> Self:
        return cls(json.loads(file.read_bytes()))

    def write(self, file: Path) -> None:
        file.write_text(json.dumps(self.weights, indent=1) + "\n", encoding="utf-8")

    def chance(self, kind: str, evidence: Evidence) -> float:
        weights = self.weights[kind]
        total = weights["bias"] + sum(weights.get(name, 0) * x for name, x in evidence.items())
        return (1 + math.tanh(total / 2)) / 2


def search_evidence(match: Match, hit: Hit, hits: list[Hit]) -> Evidence:
    """Shares, not counts, so that they mean the same in a leaflet and in a library."""
    rivals = [other.score for other in hits if other is not hit]
    missing = match.rarity * (1 - match.in_passage)
    return {
        "stems": hit.stems,
        "grams": hit.grams,
        "nearness": hit.nearness,
        "behind_best": hits[0].score - hit.score,
        "ahead_of_rest": hit.score - (np.mean(rivals[2:5]) if len(rivals) > 2 else hit.score / 2),
        "passage_cover": match.cover(match.in_passage),
        "words_met": math.log1p((match.rarity * match.in_passage).sum()),
        "words_missed": math.log1p(missing.sum()),
        "rarest_missed": missing.max(initial=0),
    }


def reading_evidence(match: Match, reading: Reading, quoted: range) -> Evidence:
    chance = float(reading.sentences[quoted].sum())
    met = match.in_sentences[quoted].max(axis=0)
    presence = float(np.clip(reading.presence, -_SUREST_PRESENCE, _SUREST_PRESENCE))
    return {
        "presence": presence,
        "sureness": reading.sureness,
        "quote_chance": math.log(chance + 0.01),
        "quote_cover": match.cover(met),
        "quote_and_label_cover": match.cover(np.maximum(met, match.in_label)),
    }


def heading_evidence(asked: Asked, heading: str, nearness: float) -> Evidence:
    of_question, of_heading = asked.cover(asked.met_in(heading)), asked.share_of(heading)
    return {
        "nearness": nearness,
        "of_question": of_question,
        "of_heading": of_heading,
        "of_both": of_question * of_heading,
    }
