"""A Hugging Face cache in which tiny checkpoints stand under the names of real ones."""

import shutil

RELEASED_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"  # that of the released encoder


def offline_hub(folder, checkpoints):
    """The environment of a process that finds these checkpoints by name, and no others."""
    for name, checkpoint in checkpoints.items():
        repository = folder / f"models--{name.replace('/', '--')}"
        shutil.copytree(checkpoint, repository / "snapshots" / REVISION)
        (repository / "refs").mkdir()
        (repository / "refs" / "main").write_text(REVISION)
    return {"HF_HUB_CACHE": str(folder), "HF_HUB_OFFLINE": "1"}
