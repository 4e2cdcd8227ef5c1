"""Fits faqbot/dialogue/asking.json, which tells a sentence that asks from a courtesy."""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from faqbot.dialogue.sentence_selection import FILE, cues
from faqbot.encoder import load_encoder
from faqbot.settings import load_settings
from faqbot.text import pack_for
from faqbot.text.characters import encoder_text
from training.helpdesk_data import read_help_desks
from training.sources import STRANGERS, patterns_of

COURTESIES = Path(__file__).with_name("courtesies")
SETS = [*STRANGERS.items(), ("en", "banking77")]
_PATTERNS_OF_A_SET = 600
_VECTOR_SCALE = 12  # so that one penalty suits the vector's small numbers and the cues


def make(data: Path) -> None:
    settings, sentences = load_settings(Path()), _sentences(data)
    encoder = load_encoder(settings.encoder, settings.cache_dir)
    asks = [one for _, _, one in sentences]
    counter = CountVectorizer(analyzer=list, min_df=3)
    words = counter.fit_transform(cues(text, pack_for(code)) for text, code, _ in sentences)
    names = counter.get_feature_names_out().tolist()
    vectors = np.array([encoder.query_vector(encoder_text(text)) for text, _, _ in sentences])
    fitted: dict[str, Any] = {"encoder": settings.encoder, "checkpoint": encoder.checkpoint}
    both = hstack([words, _VECTOR_SCALE * vectors]).tocsr()
    for kind, rows, strength in (("lexical", words, 1.0), ("dense", both, 0.1)):
        model = LogisticRegression(C=strength, class_weight="balanced", max_iter=1000)
        score = cross_val_score(model, rows, asks, scoring="balanced_accuracy").mean()
        print(f"{kind}: balanced accuracy {100 * score:.1f}")
        weights = model.fit(rows, asks).coef_[0].round(3)
        fitted[kind] = {
            "bias": round(model.intercept_[0], 3),
            "cues": dict(zip(names, weights.tolist(), strict=False)),
            "vector": (_VECTOR_SCALE * weights[len(names) :]).round(3).tolist(),
        }
    FILE.write_text(json.dumps(fitted, ensure_ascii=False) + "\n", encoding="utf-8")


def _sentences(data: Path) -> list[tuple[str, str, bool]]:
    """Each with its language, and whether it asks."""
    rng = random.Random(0)
    asking = [
        (text, code)
        for code, name in SETS
        for text in rng.sample(
            patterns_of(data / "intents" / name / "train-10.json") * 2, _PATTERNS_OF_A_SET
        )
    ]
    for desk in read_help_desks():
        asking += [(one.text, desk.language) for one in desk.questions if one.kind != "long"]
        asking += [(intent.patterns[0], desk.language) for intent in desk.intents]
    found = [(text, code, True) for text, code in dict.fromkeys(asking)]
    for file in sorted(COURTESIES.glob("*.txt")):
        found += [(line, file.stem, False) for line in file.read_text("utf-8").splitlines()]
    rng.shuffle(found)
    return found
