"""The unit of retrieval."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self

from faqbot.artifacts.cache import digest
from faqbot.retrieve.records import Record


@dataclass(frozen=True)
class Passage:
    """A few whole sentences of one section and page. A table row or a short list is a sentence."""

    text: str
    sentences: list[tuple[int, int]]
    language: str
    title: str = ""
    headings: tuple[str, ...] = ()  # outermost first, without the title
    page: int | None = None
    source: str = ""
    under_question: bool = False  # its heading is a FAQ's question, not a topic

    @classmethod
    def from_record(cls, record: Record) -> Self:
        fields: Record = record | {"headings": tuple(record["headings"])}
        return cls(**fields)

    @property
    def key(self) -> int:
        """Names it in a button, for as long as its file says the same."""
        return int(digest(self.source, self.headings, self.text)[:15], 16)

    @property
    def paragraph_numbers(self) -> list[int]:
        """For each sentence, the paragraph, list item or table row that it stands in."""
        breaks = ("\n" in self.text[a[1] : b[0]] for a, b in pairwise(self.sentences))
        return list(accumulate(breaks, initial=0))

    @property
    def section(self) -> str:
        return self.headings[-1].rstrip(":፦ ") if self.headings else ""

    @property
    def label(self) -> str:
        """What the passage stands under."""
        return ": ".join(filter(None, (self.title, *self.headings[-2:])))
