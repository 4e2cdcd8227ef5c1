"""What the BiLSTM and the highway add to the reader: short trainings of one budget, compared.

    python -m benchmarks.reader_parts SQUAD.json... [--examples 6000] [--epochs 2]

F1 is on the held-out articles, given the passage that holds the answer. Needs the finetune extra.
"""

import argparse
import random
from pathlib import Path

from faqbot.documents.reader.train.corpus import read_data
from faqbot.documents.reader.train.examples import Encoded
from faqbot.documents.reader.train.loop import fit_network, mean_f1, new_network
from faqbot.documents.reader.train.pipeline import encode_data
from faqbot.settings import load_settings

VARIANTS = {
    "whole head": {},
    "no highway": {"highway": False},
    "no BiLSTM": {"bilstm": False},
    "neither": {"highway": False, "bilstm": False},
}


def compare(learnt: list[Encoded], held: list[Encoded], examples: int, epochs: int) -> None:
    right = [one for one in learnt if one.example.answers]
    subset = random.Random(0).sample(right, min(examples, len(right)))
    for name, parts in VARIANTS.items():
        network = new_network(subset[0], **parts)
        fit_network(network, subset, epochs, lambda *_: None)
        print(f"{name:12} F1 {mean_f1(network, held):.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--examples", type=int, default=6000)
    parser.add_argument("--epochs", type=int, default=2)
    options = parser.parse_args()
    _, learnt, held = encode_data(read_data(options.files, [], []), load_settings(Path()))
    everything = [one for part in held.values() for one in part]
    compare(learnt, everything, options.examples, options.epochs)


if __name__ == "__main__":
    main()
