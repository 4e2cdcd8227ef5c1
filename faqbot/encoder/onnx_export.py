"""Turns a checkpoint into the files that `Encoder` runs. Runs in a child process."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError
from safetensors import SafetensorError

from faqbot.encoder.checkpoint import Checkpoint, read_checkpoint
from faqbot.encoder.graph import FLOAT, INTEGER, Graph, quantise
from faqbot.encoder.hub import PIECES_FILE, TOKENIZER_FILE, content_hash, embedding_rules, fetch
from faqbot.encoder.unigram import save_unigram
from faqbot.encoder.word_embeddings import save_words
from faqbot.errors import FaqbotError

_WORDS, _TYPES = "embeddings.word_embeddings.weight", "embeddings.token_type_embeddings.weight"
_ROWS_AT_ONCE = 4096
_ACTIVATIONS = {
    "gelu": "Gelu",
    "gelu_new": "FastGelu",
    "gelu_pytorch_tanh": "FastGelu",
    "relu": "Relu",
}


def build(name: str, target: Path) -> None:
    source = fetch(name)
    try:
        _write(read_checkpoint(source), embedding_rules(name, source), target)
    except (OSError, ValueError, KeyError, DecodeError, SafetensorError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FaqbotError(
            f"cannot be made into an encoder ({cause}). A checkpoint needs config.json, "
            "model.safetensors and its tokenizer's files, as save_pretrained writes them.",
            source,
        ) from None


def _write(checkpoint: Checkpoint, rules: dict[str, Any], target: Path) -> None:
    config, weights = checkpoint.config, checkpoint.weights
    count, word_width = weights.shapes[_WORDS]
    parts = (weights.rows(_WORDS, at, at + _ROWS_AT_ONCE) for at in range(0, count, _ROWS_AT_ONCE))
    save_words((quantise(part, largest=127) for part in parts), target)
    (target / "0.onnx").write_bytes(_embeddings(checkpoint))
    for layer in range(config["num_hidden_layers"]):
        (target / f"{layer + 1}.onnx").write_bytes(_block(checkpoint, layer))
    if "qa_outputs.weight" in weights:
        weight, bias = _parameters(checkpoint, "qa_outputs")
        np.savez(target / "answer_head.npz", weight=weight.T, bias=bias)
    about = {
        "checkpoint": content_hash(checkpoint.folder),
        "depth": config["num_hidden_layers"],
        "width": config["hidden_size"],
        "word_width": word_width,  # ELECTRA's is less
        "max_tokens": len(_positions(checkpoint)),
    }
    about |= {"embedding": rules} | _write_tokenizer(checkpoint.folder, target)
    (target / "encoder.json").write_text(json.dumps(about), encoding="utf-8")


def _parameters(checkpoint: Checkpoint, name: str) -> tuple[np.ndarray, np.ndarray]:
    return checkpoint.weights[f"{name}.weight"], checkpoint.weights[f"{name}.bias"]


def _positions(checkpoint: Checkpoint) -> np.ndarray:
    """RoBERTa counts positions from one past its padding token."""
    config = checkpoint.config
    first = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
    return checkpoint.weights["embeddings.position_embeddings.weight"][first:]


def _add_and_norm(graph: Graph, checkpoint: Checkpoint, name: str, *summands: str) -> str:
    # The fused SkipLayerNormalization would make a whole layer a third slower.
    return graph.add(
        "LayerNormalization",
        graph.add("Add", *summands),
        *_parameters(checkpoint, f"{name}.LayerNorm"),
        epsilon=checkpoint.config.get("layer_norm_eps", 1e-12),
    )


def _embeddings(checkpoint: Checkpoint) -> bytes:
    graph, table = Graph(), _positions(checkpoint)
    words = graph.input("words", FLOAT, 1, "tokens", table.shape[1])
    places = graph.add("Gather", table, graph.input("positions", INTEGER, 1, "tokens"))
    types = graph.input("types", INTEGER, 1, "tokens")
    if _TYPES in checkpoint.weights:
        kinds = checkpoint.weights[_TYPES]
        both_kinds = kinds[[0, min(1, len(kinds) - 1)]]
        places = graph.add("Add", places, graph.add("Gather", both_kinds, types))
    hidden = _add_and_norm(graph, checkpoint, "embeddings", words, places)
    if "embeddings_project.weight" in checkpoint.weights:
        hidden = graph.dense(hidden, *_parameters(checkpoint, "embeddings_project"))
    return graph.serialised(hidden)


def _block(checkpoint: Checkpoint, layer: int) -> bytes:
    graph, config = Graph(), checkpoint.config

    def dense(value: str, name: str) -> str:
        return graph.dense(value, *_parameters(checkpoint, f"{layer}.{name}.dense"))

    hidden = graph.input("hidden", FLOAT, 1, "tokens", config["hidden_size"])
    roles = ("query", "key", "value")
    parts = [_parameters(checkpoint, f"{layer}.attention.self.{role}") for role in roles]
    weight, bias = (np.concatenate(three) for three in zip(*parts, strict=True))
    rows, scales = quantise(weight)
    small, scale, zero = graph.add_many("DynamicQuantizeLinear", 3, hidden)
    attended = graph.add(
        "QAttention",
        *(small, rows.T, bias, scale, scales, "", zero),
        num_heads=config["num_attention_heads"],
    )
    attended = dense(attended, "attention.output")
    hidden = _add_and_norm(graph, checkpoint, f"{layer}.attention.output", attended, hidden)
    wide = graph.add(_ACTIVATIONS[config["hidden_act"]], dense(hidden, "intermediate"))
    result = _add_and_norm(graph, checkpoint, f"{layer}.output", dense(wide, "output"), hidden)
    return graph.serialised(result)


def _write_tokenizer(source: Path, target: Path) -> dict[str, Any]:
    """Saves the tokenizer, and says which special tokens go before, between and after texts."""
    if (source / PIECES_FILE).is_file() and save_unigram(source / PIECES_FILE, target):
        return {"template": [[0], [2, 2], [2]], "second_type": 0}
    tokenizer = _read_tokenizer(source)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(target / TOKENIZER_FILE))
    probe = tokenizer.encode("a", "a")
    first, second = (
        [n for n, text in enumerate(probe.sequence_ids) if text == which] for which in (0, 1)
    )
    ids = probe.ids
    return {
        "template": [ids[: first[0]], ids[first[-1] + 1 : second[0]], ids[second[-1] + 1 :]],
        "second_type": probe.type_ids[second[0]],
    }


def _read_tokenizer(source: Path) -> Any:
    from tokenizers import BertWordPieceTokenizer, Tokenizer

    if (source / TOKENIZER_FILE).is_file():
        try:
            return Tokenizer.from_file(str(source / TOKENIZER_FILE))
        except Exception as error:  # the library raises nothing narrower
            raise ValueError(f"{TOKENIZER_FILE}: {error}") from None
    (source / "vocab.txt").stat()  # the library's own complaint does not name the file
    file = source / "tokenizer_config.json"
    options = json.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    return BertWordPieceTokenizer(
        str(source / "vocab.txt"),
        lowercase=options.get("do_lower_case", True),
        strip_accents=options.get("strip_accents"),
    )
