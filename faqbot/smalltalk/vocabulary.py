"""Text to numbers and back. Messages are normalised; replies keep the author's own writing."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import regex

from faqbot.text import pack_for
from faqbot.text.characters import UNSPACED

PADDING, UNKNOWN, END = range(3)
_MARKS = ("<padding>", "<unknown>", "<end>")
_FILE = "words.json"

# Punctuation inside a word stays there, so that no new address or number is ever put together.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_PIECE = regex.compile(rf" ?(?:{_LETTER}(?:[^\s፡።{UNSPACED}]*{_LETTER})?|\X)", regex.VERSION1)


class Example(NamedTuple):
    heard: tuple[str, ...]
    said: tuple[str, ...]
    language: str


def pieces(text: str) -> tuple[str, ...]:
    """Words and marks, each with the space before it: joined, they are the text again."""
    return tuple(_PIECE.findall("".join(f" {word}" for word in text.split())))


def heard_in(message: str, language: str) -> tuple[str, ...]:
    tokens = pack_for(language).tokens(message)
    return tuple(piece.strip() for piece in pieces(" ".join(tokens)))


class Vocabulary:
    """Each language has a start token of its own, which keeps the reply in that language."""

    def __init__(
        self, heard: list[str], said: list[str], languages: list[str], choices: dict[str, int]
    ):
        self.heard, self.said, self.languages = heard, said, languages
        self._choices = choices
        self._heard_numbers = {word: number for number, word in enumerate(heard)}
        self._said_numbers = {word: number for number, word in enumerate(said)}

    @classmethod
    def of(cls, examples: Sequence[Example], size: int) -> Self:
        """Keeps the `size` commonest words of each side; rarer ones become UNKNOWN."""
        languages = sorted({example.language for example in examples})
        choices = Counter(" ".join(example.heard) for example in dict.fromkeys(examples))
        return cls(
            [*_MARKS, *_commonest((e.heard for e in examples), size)],
            [*_MARKS, *map(_start, languages), *_commonest((e.said for e in examples), size)],
            languages,
            {message: count for message, count in choices.items() if count > 1},
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        lists = {"heard": self.heard, "said": self.said, "languages": self.languages}
        (folder / _FILE).write_text(
            json.dumps(lists | {"choices": self._choices}), encoding="utf-8"
        )

    def start(self, language: str) -> int:
        return self._said_numbers[_start(language)]

    def message(self, heard: Sequence[str]) -> list[int]:
        return [*(self._heard_numbers.get(word, UNKNOWN) for word in heard), END]

    def reply(self, said: Sequence[str], language: str) -> list[int]:
        return [self.start(language), *(self._said_numbers.get(p, UNKNOWN) for p in said), END]

    def replies_taught(self, heard: Sequence[str]) -> int:
        """Among how many replies this message's probability is shared; 1 for a new message."""
        return self._choices.get(" ".join(heard), 1)

    def is_word(self, number: int) -> bool:
        return number >= len(_MARKS) + len(self.languages)

    def text(self, numbers: Sequence[int]) -> str:
        return "".join(self.said[number] for number in numbers).strip()


def _start(language: str) -> str:
    return f"<start {language}>"


def _commonest(texts: Iterable[Sequence[str]], size: int) -> list[str]:
    return [word for word, _ in Counter(chain.from_iterable(texts)).most_common(size)]
