"""One sheet's cells, as every kind of file gives them."""

from collections.abc import Set
from typing import NamedTuple


class Sheet(NamedTuple):
    name: str  # empty in a CSV file
    lines: list[tuple[int, list[str]]]  # the filled rows, with their numbers
    is_hidden: bool = False
    hidden_rows: Set[int] = frozenset()
    hidden_columns: Set[int] = frozenset()  # the first is 0
