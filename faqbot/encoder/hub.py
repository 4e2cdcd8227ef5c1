"""Finds a checkpoint's files, on this machine or on the Hugging Face Hub, and hashes them."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from faqbot.errors import FaqbotError

PIECES_FILE, TOKENIZER_FILE = "sentencepiece.bpe.model", "tokenizer.json"
SAFE_WEIGHTS, TORCH_WEIGHTS = "model.safetensors", "pytorch_model.bin"
# Saved models name their encoder by a hash of these files, in this order.
_SMALL_FILES = ["config.json", "tokenizer_config.json", "vocab.txt", PIECES_FILE, TOKENIZER_FILE]
_POOLING_FILE, _PROMPTS_FILE = "1_Pooling/config.json", "config_sentence_transformers.json"

# The shipped reader and calibrations fit these very weights. Saved models may too, so none goes.
REVISIONS = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "ibm-granite/granite-embedding-107m-multilingual": "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
}


def fetch(name: str) -> Path:
    """The folder of a checkpoint. A download stays in Hugging Face's own cache."""
    if (local := Path(name).expanduser()).is_dir():
        return local
    # Its other downloader holds large parts of a file in memory; plain HTTP streams it to disk.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    from huggingface_hub import snapshot_download

    def download(*files: str) -> Path:
        return Path(snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=[*files]))

    try:
        folder = download(*_SMALL_FILES, _POOLING_FILE, _PROMPTS_FILE, SAFE_WEIGHTS)
        if not (folder / SAFE_WEIGHTS).is_file():
            download(TORCH_WEIGHTS)
    except Exception as error:  # the hub's, its HTTP client's and the disk's share no base
        cause = str(error).strip().partition("\n")[0]
        raise FaqbotError(
            f'the model "{name}" is no folder here, and cannot be downloaded ({cause}). '
            "Check the name and the network. To work without a download, use --backend svm, "
            'and reader = "none" for documents.'
        ) from None
    return folder


def weights_file(folder: Path) -> Path:
    is_older = not (folder / SAFE_WEIGHTS).is_file() and (folder / TORCH_WEIGHTS).is_file()
    return folder / (TORCH_WEIGHTS if is_older else SAFE_WEIGHTS)


def content_hash(folder: Path) -> str:
    contents = hashlib.sha256()
    for part in [weights_file(folder), *(folder / name for name in _SMALL_FILES)]:
        if part.is_file():
            with part.open("rb") as stream:
                contents.update(hashlib.file_digest(stream, "sha256").digest())
    return contents.hexdigest()[:24]


def embedding_rules(name: str, folder: Path) -> dict[str, Any]:
    """How the checkpoint's makers turn a text into a vector, as sentence-transformers notes it."""
    pooling, config = _json_in(folder / _POOLING_FILE), _json_in(folder / _PROMPTS_FILE)
    # The E5 family needs its prefixes, and names them only in its model cards.
    is_e5 = re.search(r"\be5-(small|base|large)", Path(name).name)
    prompts: dict[str, str] = config.get("prompts") or (
        {"query": "query: ", "passage": "passage: "} if is_e5 else {}
    )
    return {
        "first_token": bool(
            pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        ),
        "prefixes": {
            "query": prompts.get("query") or "",
            "passage": prompts.get("passage") or prompts.get("document") or "",
        },
    }


def _json_in(file: Path) -> dict[str, Any]:
    return json.loads(file.read_bytes()) if file.is_file() else {}
