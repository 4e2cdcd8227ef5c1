"""Text to token ids, with the place of each token in the text."""

from pathlib import Path
from typing import NamedTuple, Protocol

TRIE_FILE = "pieces.marisa"
TOKENIZER_FILE = "tokenizer.json"


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]


class Tokenizer(Protocol):
    def __call__(self, text: str) -> Tokens:
        """The tokens of `text`, without the special ones around it."""


def open_tokenizer(folder: Path) -> Tokenizer:
    if (folder / TRIE_FILE).is_file():
        from faqbot.encoder.unigram import Unigram

        return Unigram(folder)
    return _HuggingFace(folder / TOKENIZER_FILE)


class _HuggingFace:
    def __init__(self, file: Path):
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(file))
        self._tokenizer.encode_special_tokens = True  # a typed "[SEP]" is only text

    def __call__(self, text: str) -> Tokens:
        found = self._tokenizer.encode(text, add_special_tokens=False)
        return Tokens(found.ids, found.offsets)
