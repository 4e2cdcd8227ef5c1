"""Memoises work on single words, within one budget of bytes for the whole process."""

from collections.abc import Callable
from sys import getsizeof
from typing import Any, ClassVar, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

MAX_BYTES = 12 * 2**20
MAX_WORD_LENGTH = 40
_BYTES_OF_A_SLOT = 64


class Memo(dict[str, T]):
    """`memo[word]` is `work(word)`. When the budget is spent, every memo starts afresh."""

    _all: ClassVar[WeakValueDictionary[int, "Memo[Any]"]] = WeakValueDictionary()
    _spent = 0

    def __init__(self, work: Callable[[str], T]):
        self._work = work
        Memo._all[id(self)] = self

    def __missing__(self, word: str) -> T:
        result = self._work(word)
        if len(word) <= MAX_WORD_LENGTH:
            size = _BYTES_OF_A_SLOT + getsizeof(word) + _size(result)
            if Memo._spent + size > MAX_BYTES:
                Memo._spent = 0
                for reference in Memo._all.valuerefs():
                    (reference() or {}).clear()
            Memo._spent += size
            self[word] = result
        return result


def _size(value: object) -> int:
    parts = sum(map(_size, value)) if isinstance(value, tuple | frozenset) else 0
    return getsizeof(value) + parts
