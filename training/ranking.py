"""Fits faqbot/retrieve/calibration.json: the log odds of entries and of passages."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from faqbot.documents.reader.readers import load_reader
from faqbot.encoder import load_encoder
from faqbot.retrieve.confidence import FILE, model_name
from faqbot.settings import load_settings
from training.encoder_memory import remembering_encoder
from training.entry_trials import Trial, entry_trials
from training.passage_trials import RememberingReader, collections, passage_trials
from training.reader import read_corpus

READERS = ("default", "none", "distilbert/distilbert-base-cased-distilled-squad")
# How much each kind of question counts.
ENTRY_SHARES = {"answerable": 0.47, "near": 0.2, "far": 0.33}
PASSAGE_SHARES = {"answerable": 0.55, "elsewhere": 0.21, "near": 0.11, "far": 0.13}
_PENALTY = 3e-4


def make_entries(data: Path) -> None:
    remembering_encoder(load_settings(Path()))
    for backend in ("hybrid", "svm"):
        trials = entry_trials(data, load_settings(Path(), backend=backend))
        save(model_name("entry", backend == "hybrid"), fit(trials, ENTRY_SHARES, rivals=True))


def make_passages(data: Path) -> None:
    settings = load_settings(Path())
    encoder, asked = remembering_encoder(settings), collections(data, read_corpus(data))
    for name in READERS:
        reader = RememberingReader(load_reader(load_settings(Path(), reader=name)))
        own = [one for one in asked if reader.kind != "checkpoint" or one[1][0].language == "en"]
        for searcher in (encoder, None):
            trials = list(passage_trials(own, reader, searcher, settings))
            save(model_name(f"passage, {reader.kind}", bool(searcher)), fit_passages(trials))


def fit_passages(trials: Sequence[Trial]) -> dict[str, float]:
    """Over all quotes, and then rescaled on each question's best one, which is the one shown."""
    weights = fit(trials, PASSAGE_SHARES, rivals=False)

    def best(trial: Trial) -> Trial:
        odds = [(sum(weights[n] * x for n, x in f.items()), right) for f, right in trial.outcomes]
        return trial._replace(outcomes=[({"odds": z}, right) for z, right in sorted(odds)[-1:]])

    scale = fit(list(map(best, trials)), PASSAGE_SHARES, rivals=False)
    return {name: value * scale["odds"] for name, value in weights.items()} | {
        "bias": scale["bias"]
    }


def fit(trials: Sequence[Trial], shares: Mapping[str, float], rivals: bool) -> dict[str, float]:
    """A conditional logit with the choice "none". Without `rivals`, each candidate stands alone."""
    of_source = Counter(trial.source for trial in trials)
    of_kind = Counter((trial.source, trial.kind) for trial in trials)
    # A large source counts for more than a small one, but not in proportion.
    choices = [
        (group, shares[t.kind] * of_source[t.source] ** 0.5 / of_kind[t.source, t.kind])
        for t in trials
        for group in ([t.outcomes] if rivals else [[one] for one in t.outcomes])
    ]
    names = list(choices[0][0][0][0])
    rows = np.array([[f[name] for name in names] for group, _ in choices for f, _ in group])
    right = np.array([is_right for group, _ in choices for _, is_right in group])
    owner = np.repeat(np.arange(len(choices)), [len(group) for group, _ in choices])
    counts = np.array([count for _, count in choices]) / sum(count for _, count in choices)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    rows = np.c_[(rows - mean) / spread, np.ones(len(rows))]
    none_is_right = np.bincount(owner, right) == 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.minimum(rows @ weights, 50))
        total, good = 1 + np.bincount(owner, odds), none_is_right + np.bincount(owner, odds * right)
        slopes = counts[owner] * odds * (1 / total[owner] - right / good[owner])
        penalised = np.append(weights[:-1], 0)
        value = counts @ np.log(total / good) + _PENALTY * penalised @ penalised
        return value, slopes @ rows + 2 * _PENALTY * penalised

    *scaled, bias = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    weights = np.array(scaled) / spread
    return dict(zip(names, weights.tolist(), strict=True)) | {"bias": bias - weights @ mean}


def save(model: str, weights: Mapping[str, float]) -> None:
    settings = load_settings(Path())
    models = json.loads(FILE.read_bytes())["models"] if FILE.exists() else {}
    models[model] = {name: round(float(value), 4) for name, value in weights.items()}
    checkpoint = load_encoder(settings.encoder, settings.cache_dir).checkpoint
    fitted = {"encoder": settings.encoder, "checkpoint": checkpoint, "models": models}
    FILE.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
