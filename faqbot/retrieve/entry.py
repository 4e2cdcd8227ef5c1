"""A FAQ entry: an intent's patterns and responses, or a document's heading and its section."""

from dataclasses import dataclass
from typing import Self

from faqbot.retrieve.passage import Passage
from faqbot.retrieve.records import Record


@dataclass(frozen=True)
class Entry:
    """With neither a tag nor a section, its questions are the author's off-topic examples."""

    questions: tuple[str, ...]
    answer: str
    language: str
    tag: str | None = None
    section: Passage | None = None

    @classmethod
    def of_section(cls, section: Passage) -> Self:
        return cls(section.headings[-1:], section.text, section.language, section=section)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        section = record["section"] and Passage.from_record(record["section"])
        fields: Record = record | {"questions": tuple(record["questions"]), "section": section}
        return cls(**fields)

    @property
    def is_topic(self) -> bool:
        return bool(self.section and not self.section.under_question)

    @property
    def has_only_patterns(self) -> bool:
        """Enough of them for a classifier, and no answer worth searching."""
        return len(self.questions) > 1 and not self.answer

    def record(self) -> Record:
        return vars(self) | {"section": self.section and vars(self.section)}
