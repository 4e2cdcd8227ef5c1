"""Runs a built encoder. Each layer is a session of its own, opened when it is first needed."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, Literal, NamedTuple

import numpy as np

from faqbot.artifacts.arrays import unit
from faqbot.artifacts.cache import digest
from faqbot.encoder.session import open_session
from faqbot.encoder.tokenizer import open_tokenizer
from faqbot.encoder.tokens import Tokenizer, Tokens
from faqbot.encoder.word_embeddings import WordTable

FORMAT = 5
POOLED_TOKENS = 128
_LONGEST_TOKEN = 32
_TEXTS_PER_TASK = 32
_MOST_THREADS = 8
_RECENT_QUERIES = 512

Role = Literal["query", "passage"]


class Input(NamedTuple):
    """Token ids with the special ones in place. The second text of a pair begins at `second`."""

    ids: list[int]
    second: int


class Encoder:
    """Every text is run alone, so neither padding nor int8's scales tie it to its batch."""

    def __init__(self, folder: Path):
        about = json.loads((folder / "encoder.json").read_text(encoding="utf-8"))
        self.depth: int = about["depth"]
        self.width: int = about["width"]
        self.max_tokens: int = about["max_tokens"]
        self.checkpoint: str = about["checkpoint"]  # a hash of the files that it was built from
        self.fingerprint = digest(FORMAT, self.checkpoint, about["embedding"])
        self._pools_first_token: bool = about["embedding"]["first_token"]
        self._prefixes: dict[str, str] = about["embedding"]["prefixes"]
        self._recent: dict[str, np.ndarray] = {}
        self._first, self._between, self._last = about["template"]
        self._second_type: int = about["second_type"]
        self.folder = folder
        self._words = WordTable(folder, about["word_width"])
        self._sessions: list[Any] = []
        self._tokenizer: Tokenizer | None = None
        self._lock = Lock()

    def tokenize(self, text: str) -> Tokens:
        with self._lock:
            tokenizer = self._tokenizer = self._tokenizer or open_tokenizer(self.folder)
        return tokenizer(text.encode(errors="replace").decode())  # they refuse lone surrogates

    def single(self, text: str) -> Input:
        room = min(POOLED_TOKENS, self.max_tokens) - len(self._first) - len(self._last)
        ids = self._first + self.tokenize(text[: room * _LONGEST_TOKEN]).ids[:room] + self._last
        return Input(ids, len(ids))

    def pair(self, first: list[int], second: list[int]) -> Input:
        """Two texts as one input. `second` is cut to fit."""
        head = self._first + first + self._between
        room = self.max_tokens - len(head) - len(self._last)
        return Input(head + second[:room] + self._last, len(head))

    def states(self, inputs: Sequence[Input], layers: Sequence[int]) -> list[np.ndarray]:
        """For each input, float32[len(layers), tokens, width]. Layer 0 is the embeddings."""
        if not 0 <= min(layers) <= max(layers) <= self.depth:
            raise ValueError(f"this encoder has the layers 0 to {self.depth}, not {layers}")
        embeddings, *blocks = self._opened(max(layers))
        hidden = [embeddings.run(None, self._embedding_feed(one))[0] for one in inputs]
        kept = {0: hidden}
        # Layer by layer, so that one layer's weights stay in the processor's cache.
        for number, block in enumerate(blocks, start=1):
            hidden = [block.run(["out"], {"hidden": one})[0] for one in hidden]
            if number in layers:
                kept[number] = hidden
        return [np.concatenate([kept[n][i] for n in layers]) for i in range(len(inputs))]

    def pooled(
        self, texts: Sequence[str], layers: Sequence[int], role: Role = "query"
    ) -> np.ndarray:
        """float32[len(texts), len(layers), width], from each text's first tokens.

        A layer's vector is its tokens' mean. The last layer is pooled as the checkpoint says.
        """
        prefix = self._prefixes[role]
        last = [place for place, layer in enumerate(layers) if layer == self.depth]
        vectors = np.empty((len(texts), len(layers), self.width), np.float32)

        def fill(start: int) -> None:
            inputs = [self.single(prefix + text) for text in texts[start : start + _TEXTS_PER_TASK]]
            for row, states in enumerate(self.states(inputs, layers), start):
                vectors[row] = states.mean(axis=1)
                if self._pools_first_token:
                    vectors[row, last] = states[last, 0]

        starts = range(0, len(texts) if layers else 0, _TEXTS_PER_TASK)
        if len(starts) == 1:
            fill(0)
        else:
            with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
                list(pool.map(fill, starts))
        if last and role == "query" and len(texts) <= _RECENT_QUERIES:
            if len(self._recent) > _RECENT_QUERIES:
                self._recent = {}
            self._recent.update(zip(texts, vectors[:, last[0]], strict=True))
        return vectors

    def query_vector(self, text: str) -> np.ndarray:
        """Of length 1. Each stage of a turn asks for it, and the encoder runs once."""
        known = self._recent.get(text)
        return unit(self.pooled([text], [self.depth])[0, 0] if known is None else known)

    @cached_property
    def answer_head(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The weights and bias that give start and end logits, if the checkpoint has them."""
        file = self.folder / "answer_head.npz"
        if not file.is_file():
            return None
        with np.load(file) as saved:
            return saved["weight"], saved["bias"]

    def _opened(self, deepest: int) -> list[Any]:
        with self._lock:
            for layer in range(len(self._sessions), deepest + 1):
                self._sessions.append(open_session(self.folder / f"{layer}.onnx"))
            return self._sessions[: deepest + 1]

    def _embedding_feed(self, one: Input) -> dict[str, np.ndarray]:
        positions = np.arange(len(one.ids))[None]
        return {
            "words": self._words.vectors(one.ids)[None],
            "positions": positions,
            "types": (positions >= one.second) * self._second_type,
        }
