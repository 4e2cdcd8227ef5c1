"""Text to token ids, with the place of each token in the text."""

from pathlib import Path
from typing import NamedTuple, Protocol

PIECES_FILE = "sentencepiece.bpe.model"
TOKENIZER_FILE = "tokenizer.json"


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]


class Tokenizer(Protocol):
    def __call__(self, text: str) -> Tokens:
        """The tokens of `text`, without the special ones around it."""


def open_tokenizer(folder: Path) -> Tokenizer:
    if (folder / PIECES_FILE).is_file():
        return _SentencePiece(folder / PIECES_FILE)
    return _HuggingFace(folder / TOKENIZER_FILE)


class _SentencePiece:
    """XLM-R's vocabulary, in a sixth of the memory that its tokenizer.json takes."""

    UNKNOWN = 3

    def __init__(self, file: Path):
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_file=str(file))

    def __call__(self, text: str) -> Tokens:
        found = self._pieces.encode(_without_surrogates(text), return_type="offset_mapping")
        # The checkpoints number their pieces as fairseq does: one higher, but for the unknown.
        return Tokens([i + 1 if i else self.UNKNOWN for i in found["ids"]], found["offsets"])


class _HuggingFace:
    def __init__(self, file: Path):
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(file))
        self._tokenizer.encode_special_tokens = True  # a typed "[SEP]" is only text

    def __call__(self, text: str) -> Tokens:
        found = self._tokenizer.encode(_without_surrogates(text), add_special_tokens=False)
        return Tokens(found.ids, found.offsets)


def _without_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()
