"""What `faqbot train-reader` does, from SQuAD-format files to a reader's folder."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from faqbot.documents.reader.readers import HEAD_FORMAT, HEAD_GRAPH, HEAD_MANIFEST
from faqbot.documents.reader.train.corpus import Data
from faqbot.documents.reader.train.examples import (
    Encoded,
    LayerStatistics,
    encode,
    make_examples,
    measure_layers,
)
from faqbot.documents.reader.train.loop import fit_network, mean_f1, new_network
from faqbot.documents.reader.train.network import Network, export
from faqbot.encoder import load_encoder
from faqbot.errors import FaqbotError
from faqbot.settings import Settings

_SAMPLE_FILES, _SAMPLE_EXAMPLES = 3, 70


def encode_data(
    data: Data, settings: Settings
) -> tuple[LayerStatistics, list[Encoded], dict[str, list[Encoded]]]:
    """The examples to learn from, and the held-out ones of each file."""
    chat = [pattern for patterns in data.intents_learnt for pattern in patterns]
    parts = [make_examples(name, some, chat, settings) for name, some in data.learnt.items()]
    largest = sorted(parts, key=len)[-_SAMPLE_FILES:]
    sample = [example for part in largest for example in part[:_SAMPLE_EXAMPLES]]
    if not sample:
        raise FaqbotError("one article in seven is held out, which leaves none. Add articles.")
    statistics = measure_layers(
        load_encoder(settings.encoder, settings.cache_dir), sample, settings
    )
    held = {
        name: encode(make_examples(name, articles, [], settings), statistics, settings)
        for name, articles in data.held.items()
        if articles
    }
    return statistics, [one for part in parts for one in encode(part, statistics, settings)], held


def train_reader(
    data: Data, out: Path, epochs: int, settings: Settings, say: Callable[[str], None]
) -> None:
    """An earlier reader in `out` is replaced only once the new one is whole."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=out, prefix=".")
    except OSError as error:
        raise FaqbotError(f"cannot be written ({error.strerror}). Name another.", out) from None
    with scratch as name:
        statistics, learnt, held = encode_data(data, settings)
        network = new_network(learnt[0])

        def report(epoch: int, loss: float) -> None:
            scores = (f"{file} {mean_f1(network, some):.1f}" for file, some in held.items())
            say(f"Epoch {epoch} of {epochs}: loss {loss:.3f}. Held-out F1: {', '.join(scores)}")

        fit_network(network, learnt, epochs, report)
        folder = Path(name)
        save_head(network, statistics, settings.encoder, folder)
        for file in folder.iterdir():
            file.replace(out / file.name)


def save_head(
    network: Network, statistics: LayerStatistics, encoder_name: str, folder: Path
) -> None:
    manifest = {
        "format": HEAD_FORMAT,
        "encoder": encoder_name,
        "checkpoint": statistics.encoder.checkpoint,
        "layers": statistics.layers,
    }
    (folder / HEAD_GRAPH).write_bytes(export(network, statistics.mean, statistics.deviation))
    (folder / HEAD_MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
