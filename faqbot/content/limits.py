"""How much one file may hold. A small file can unfold into more than any machine has room for."""

from pathlib import Path
from typing import NamedTuple

from faqbot.errors import FaqbotError


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, count: int, file: Path | None) -> None:
        if count > self.most:
            message = f"has more than {self.most:,} {self.unit}. Split it, or remove what is empty."
            raise FaqbotError(message if file else f"a file {message}", file)


CHARACTERS = Limit(50 << 20, "characters once it is written out")
LINES = Limit(2_000_000, "lines")  # Excel may save all of its 1,048,576 rows
VALUES = Limit(300_000, "values")  # in JSON or YAML
EXPORT_VALUES = Limit(3_000_000, "values")  # in all the files of a Dialogflow export
DEPTH = Limit(100, "levels of nesting")
INTENTS = Limit(50_000, "intents")
RESPONSE = Limit(1_000_000, "characters in one response")

ROWS = Limit(250_000, "filled rows")
COLUMNS = Limit(16_384, "columns")  # Excel's own limit
CELLS = Limit(10_000_000, "cells")

ZIPPED_FILES = Limit(50_000, "files")
ZIPPED_ELEMENTS = Limit(3_000_000, "XML elements")

PARAGRAPHS = Limit(200_000, "paragraphs")
WORD = Limit(1_000_000, "characters without a space")
HTML_ELEMENTS = Limit(500_000, "HTML elements")
MARKDOWN_LINES = Limit(200_000, "lines")
PAGES = Limit(5000, "pages")
