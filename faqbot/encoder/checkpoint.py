"""Fetches a checkpoint, and reads the weights of every family under BERT's names."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from faqbot.artifacts.extras import require_extra
from faqbot.encoder.tokenizer import TOKENIZER_FILE
from faqbot.errors import FaqbotError

FAMILIES = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")
PIECES_FILE = "sentencepiece.bpe.model"
_SAFE_WEIGHTS, _TORCH_WEIGHTS = "model.safetensors", "pytorch_model.bin"
_SMALL_FILES = ["config.json", "tokenizer_config.json", "vocab.txt", PIECES_FILE, TOKENIZER_FILE]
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


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: dict[str, Any]
    weights: dict[str, np.ndarray]
    hash: str


def fetch(name: str) -> Path:
    """The folder of a checkpoint. A download stays in Hugging Face's own cache."""
    if (local := Path(name).expanduser()).is_dir():
        return local
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=[*_SMALL_FILES, _SAFE_WEIGHTS]))
        if not (folder / _SAFE_WEIGHTS).is_file():
            snapshot_download(name, allow_patterns=[_TORCH_WEIGHTS])
    except Exception as error:  # the hub's, its HTTP client's and the disk's share no base
        cause = str(error).strip().partition("\n")[0]
        raise FaqbotError(
            f'the model "{name}" is no folder here, and cannot be downloaded ({cause}). '
            "Check the name and the network. To work without a download, use --backend svm, "
            'and reader = "none" for documents.'
        ) from None
    return folder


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
    file = folder / _SAFE_WEIGHTS
    if not file.is_file() and (folder / _TORCH_WEIGHTS).is_file():
        file = folder / _TORCH_WEIGHTS
    weights = {_bert_name(key): value for key, value in _read_weights(file).items()}
    contents = hashlib.sha256()
    for part in [file, *(folder / name for name in _SMALL_FILES)]:
        if part.is_file():
            with part.open("rb") as stream:
                contents.update(hashlib.file_digest(stream, "sha256").digest())
    config = {_DISTILBERT_SETTINGS.get(key, key): value for key, value in config.items()}
    return Checkpoint(folder, config, weights, contents.hexdigest()[:24])


def _read_weights(file: Path) -> dict[str, np.ndarray]:
    if file.name == _TORCH_WEIGHTS:
        require_extra("finetune", "torch", f"{file} is in PyTorch's own format. Reading it")
        import torch

        saved = torch.load(file, map_location="cpu", weights_only=True)
        return {key: value.float().numpy() for key, value in saved.items()}
    import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
    from safetensors.numpy import load_file

    return {key: value.astype(np.float32, copy=False) for key, value in load_file(file).items()}


def _bert_name(key: str) -> str:
    for pattern, replacement in _RENAMED.items():
        key = re.sub(pattern, replacement, key)
    return key
