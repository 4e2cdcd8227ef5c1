"""Reads a checkpoint's weights under BERT's names, whatever its family, a tensor at a time."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open

from faqbot.artifacts.extras import require_extra
from faqbot.encoder.hub import TORCH_WEIGHTS, weights_file
from faqbot.errors import FaqbotError

FAMILIES = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")
_RENAMED = {
    rf"^({'|'.join(FAMILIES)})\.": "",
    r"^(encoder|transformer)\.layer\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"attention\.q_lin": "attention.self.query",
    r"attention\.k_lin": "attention.self.key",
    r"attention\.v_lin": "attention.self.value",
    r"attention\.out_lin": "attention.output.dense",
    r"sa_layer_norm": "attention.output.LayerNorm",
    r"ffn\.lin1": "intermediate.dense",
    r"ffn\.lin2": "output.dense",
    r"output_layer_norm": "output.LayerNorm",
}
_DISTILBERT_SETTINGS = {
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "dim": "hidden_size",
    "activation": "hidden_act",
}


class Weights:
    """Holds nothing in memory: the word embeddings alone would be most of a small server's."""

    def __init__(self, file: Path):
        self._file, self._loaded = file, None
        if file.name == TORCH_WEIGHTS:
            require_extra("finetune", "torch", f"{file} is in PyTorch's own format. Reading it")
            import torch

            self._loaded = torch.load(file, map_location="cpu", weights_only=True)
            shapes = {key: list(value.shape) for key, value in self._loaded.items()}
        else:
            with safe_open(file, "numpy") as tensors:
                shapes = {key: tensors.get_slice(key).get_shape() for key in tensors.offset_keys()}
        self._keys = {_bert_name(key): key for key in shapes}
        self.shapes = {name: shapes[key] for name, key in self._keys.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._keys

    def __getitem__(self, name: str) -> np.ndarray:
        return self.rows(name, 0, self.shapes[name][0])

    def rows(self, name: str, start: int, stop: int) -> np.ndarray:
        key, stop = self._keys[name], min(stop, self.shapes[name][0])
        if self._loaded is not None:
            return self._loaded[key][start:stop].float().numpy()
        # Opened for each read, because the mapped pages stay resident until it is closed.
        with safe_open(self._file, "numpy") as tensors:
            return tensors.get_slice(key)[start:stop].astype(np.float32, copy=False)


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: dict[str, Any]
    weights: Weights


def read_checkpoint(folder: Path) -> Checkpoint:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    if config.get("model_type") not in FAMILIES:
        raise FaqbotError(
            f"this is a model of the type {config.get('model_type')}. "
            f"Name one of these types: {', '.join(FAMILIES)}.",
            folder,
        )
    if config.get("position_embedding_type", "absolute") != "absolute":
        raise FaqbotError("this model has relative positions. Name another.", folder)
    config = {_DISTILBERT_SETTINGS.get(key, key): value for key, value in config.items()}
    return Checkpoint(folder, config, Weights(weights_file(folder)))


def _bert_name(key: str) -> str:
    for pattern, replacement in _RENAMED.items():
        key = re.sub(pattern, replacement, key)
    return key
