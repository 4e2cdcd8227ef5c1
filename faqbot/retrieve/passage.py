"""The unit of retrieval."""

import json
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self


@dataclass(frozen=True)
class Passage:
    """A few whole sentences of one section and page. A table row or a short list is a sentence."""

    text: str
    sentences: list[tuple[int, int]]
    language: str
    title: str = ""
    headings: tuple[str, ...] = ()  # outermost first, without the title
    page: int | None = None
    opens_section: bool = False
    source: str = ""

    @classmethod
    def parse(cls, line: bytes) -> Self:
        saved = json.loads(line)
        return cls(**saved | {"headings": tuple(saved["headings"])})

    def line(self) -> bytes:
        return json.dumps(vars(self), ensure_ascii=False).encode(errors="replace") + b"\n"

    @property
    def paragraph_numbers(self) -> list[int]:
        """For each sentence, the paragraph, list item or table row that it stands in."""
        breaks = ("\n" in self.text[a[1] : b[0]] for a, b in pairwise(self.sentences))
        return list(accumulate(breaks, initial=0))

    @property
    def label(self) -> str:
        """What the passage stands under."""
        return ": ".join(filter(None, (self.title, *self.headings[-2:])))
