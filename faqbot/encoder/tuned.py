"""An encoder whose layers were fine-tuned. It shares its tokenizer and word table with its base."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from faqbot.encoder.model import Encoder
from faqbot.encoder.session import open_session
from faqbot.encoder.tokens import Tokens


class TunedEncoder(Encoder):
    def __init__(self, base: Encoder, layers: Path):
        super().__init__(base.folder)
        self._base = base
        # The head was trained on the plain mean, whatever the base does.
        self._pools_first_token, self._prefixes = False, {"query": ""}
        graphs = [(layers / f"{layer}.onnx").read_bytes() for layer in range(self.depth + 1)]
        try:
            self._sessions = [open_session(graph) for graph in graphs]
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise ValueError(f"{layers} holds a damaged graph") from error

    def tokenize(self, text: str) -> Tokens:
        return self._base.tokenize(text)


def save_layers(model: Any, source: Path, target: Path) -> None:
    """Write the layers of a `transformers` model that was loaded from `source`, as int8."""
    from faqbot.encoder.onnx_export import build

    with tempfile.TemporaryDirectory() as scratch:
        checkpoint, built = Path(scratch, "checkpoint"), Path(scratch, "built")
        shutil.copytree(source, checkpoint, ignore=shutil.ignore_patterns("*.safetensors", "*.bin"))
        model.save_pretrained(checkpoint)
        built.mkdir()
        build(str(checkpoint), built)
        for graph in built.glob("*.onnx"):
            shutil.move(graph, target)
