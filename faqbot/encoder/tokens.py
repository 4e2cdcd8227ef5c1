"""What every tokenizer returns."""

from typing import NamedTuple, Protocol


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]  # each token's start and end in the text


class Tokenizer(Protocol):
    def __call__(self, text: str) -> Tokens:
        """The tokens of `text`, without the special ones around it."""
