"""A document as every parser returns it: headings and blocks of text, in reading order."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["heading", "paragraph", "item", "row"]


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str
    level: int = 0  # of a heading: 1 is the highest
    page: int | None = None


@dataclass(frozen=True)
class Document:
    blocks: list[Block]
    title: str = ""  # where the file states one apart from its headings
    warnings: tuple[str, ...] = ()
