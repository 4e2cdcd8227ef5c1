"""Keeps a saved model working when a release changes the default of a training setting.

A saved model records the defaults that it was trained under, and they stay in force for it.
"""

import json
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import Any

from faqbot.artifacts.cache import DAMAGE
from faqbot.settings import Settings

MANIFEST = "model.json"

# Each training setting's first default. Add a new setting here, and never change a value.
FIRST_DEFAULTS: dict[str, Any] = {
    "encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "synonyms": {},
    "noised_copies": 0,
    "drop_stop_words": True,
    "stemming": True,
    "arabic_stemmer": "light",
    "dnn_layers": [128, 64],
    "dnn_activation": "relu",
    "dnn_dropout": 0.2,
    "dnn_learning_rate": 1e-4,
    "dnn_epochs": 150,
    "dnn_batch_size": None,
    "dnn_seed": 0,
    "transformer_epochs": None,
    "transformer_learning_rate": 1e-4,
    "transformer_batch_size": 32,
    "transformer_seed": 0,
    "small_talk_cell": "gru",
    "small_talk_attention": True,
    "small_talk_units": 128,
    "small_talk_vocabulary": 8000,
    "small_talk_max_length": 24,
    "small_talk_dropout": 0.2,
    "small_talk_learning_rate": 0.005,
    "small_talk_epochs": 60,
    "small_talk_held_out": None,
    "small_talk_seed": 0,
}


def with_saved_defaults(settings: Settings, folder: Path, names: Set[str]) -> Settings:
    """Fills the unset settings among `names` with the defaults that the saved model recorded."""
    with suppress(*DAMAGE, AttributeError):  # there is none, or loading it will say what is wrong
        saved = FIRST_DEFAULTS | json.loads((folder / MANIFEST).read_bytes()).get("defaults", {})
        chosen = {name: getattr(settings, name) for name in settings.model_fields_set}
        defaults = {name: saved[name] for name in names & saved.keys()}
        validated = Settings(**defaults | chosen)
        return Settings.model_construct(settings.model_fields_set, **dict(validated))
    return settings


def defaults_in_force(settings: Settings, names: Set[str]) -> dict[str, Any]:
    return settings.model_dump(mode="json", include=set(names - settings.model_fields_set))


def key_settings(settings: Settings, names: Set[str]) -> dict[str, Any]:
    """The part of a model's key that comes from settings: those off their first default."""
    values = settings.model_dump(mode="json", include=set(names))
    return {name: value for name, value in values.items() if value != FIRST_DEFAULTS[name]}
