"""People use few different words, so the work done on each word is worth keeping."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

MAX_WORDS = 30_000
MAX_WORD_LENGTH = 40


class Memo(dict[str, T]):
    """`memo[word]` is `work(word)`. Unlike `lru_cache`, it bounds the keys' size as well."""

    def __init__(self, work: Callable[[str], T]):
        self._work = work

    def __missing__(self, word: str) -> T:
        result = self._work(word)
        if len(word) <= MAX_WORD_LENGTH:
            if len(self) >= MAX_WORDS:
                self.clear()
            self[word] = result
        return result
