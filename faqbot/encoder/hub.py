"""Finds a checkpoint's files, on this machine or on the Hugging Face Hub, and hashes them."""

import hashlib
import os
from pathlib import Path

from faqbot.errors import FaqbotError

PIECES_FILE, TOKENIZER_FILE = "sentencepiece.bpe.model", "tokenizer.json"
SAFE_WEIGHTS, TORCH_WEIGHTS = "model.safetensors", "pytorch_model.bin"
# Saved models name their encoder by a hash of these files, in this order.
_SMALL_FILES = ["config.json", "tokenizer_config.json", "vocab.txt", PIECES_FILE, TOKENIZER_FILE]

# The shipped reader and calibrations fit these very weights. Saved models may too, so none goes.
REVISIONS = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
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
        folder = download(*_SMALL_FILES, SAFE_WEIGHTS)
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
