"""What the parsers share: tidy text, list items, headings by their look, and table rows."""

import regex

from faqbot.documents.schema import Block
from faqbot.text.characters import QUESTION_MARKS

BULLET = "•"
MINOR_HEADING = 7
_ITEM = regex.compile(
    r"(?:[-*+–]\s+|[•◦▪▫■□●○‣·\p{Co}]\s*|(?P<number>\(?(?:\d{1,2}|[a-z])[.)])\s+)(?=\S)"
)
_INVISIBLE = regex.compile(r"[\p{Cc}\u00ad\ufeff\u200e\u200f\u202a-\u202e--\s]", regex.V1)
_ENDED = regex.compile(r"[\p{Sentence_Terminal}:፦][\"'”’»)\]]*$")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_HEADING_WORDS = 10
_MOST_LABEL_CHARACTERS = 60
_PLACES_NAMED = 5


def tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(tidy, text.splitlines())))


def raised(text: str) -> str:
    """A superscript, whose digits must not join the number before them."""
    return text.translate(_RAISED)


def hidden_text_warnings(places: list[str]) -> tuple[str, ...]:
    listed = ", ".join(list(dict.fromkeys(places))[:_PLACES_NAMED])
    warning = f"has hidden text, which is left out: {listed}. Show it, or delete it."
    return (warning,) if places else ()


def ends_sentence(text: str) -> bool:
    return bool(_ENDED.search(text[-8:]))


def could_be_heading(text: str) -> bool:
    short = len(text.split()) <= _LONGEST_HEADING_WORDS and "\n" not in text
    return short and not ends_sentence(text) and any(c.isalpha() for c in text)


def as_item(line: str) -> str | None:
    """The line as a list item, if it begins like one."""
    marker = _ITEM.match(line)
    return f"{marker['number'] or BULLET} {line[marker.end() :]}" if marker else None


def table_blocks(
    rows: list[list[str]], headed: bool = False, page: int | None = None
) -> list[Block]:
    """One block for each row, in which every cell has its column's name, so it can be quoted."""
    rows = [row for row in ([tidy(cell) for cell in row] for row in rows) if any(row)]
    blocks = []
    while len(rows) > 1 and len(set(filter(None, rows[0]))) == 1 and len(rows[1]) > 2:
        blocks.append(Block("paragraph", next(filter(None, rows.pop(0))), page=page))
    names = rows.pop(0) if len(rows) > 1 and (headed or _has_header(rows)) else []
    for row in rows:
        labels = names + [""] * (len(row) - len(names))
        cells = dict.fromkeys(
            f"{label.rstrip(':')}: {cell}" if label else cell
            for label, cell in zip(labels, row, strict=False)
            if cell
        )
        if len(row) == 2 and row[0].endswith(QUESTION_MARKS):
            blocks += [Block("paragraph", cell, page=page) for cell in row]
        elif len(cells) == 2 and not names:
            blocks.append(Block("row", ": ".join(c.rstrip(":") for c in cells), page=page))
        else:
            blocks.append(Block("row", "; ".join(cells), page=page))
    return blocks


def _has_header(rows: list[list[str]]) -> bool:
    """Two columns are as often names and values, so their first row must stand out."""

    def numeric(row: list[str]) -> bool:
        return any(c.isdigit() for cell in row for c in cell)

    first = rows[0]
    if max(map(len, first)) > _MOST_LABEL_CHARACTERS or len(first) < 2:
        return False
    if len(first) > 2:
        return 2 * sum(numeric([cell]) for cell in first) <= len(first)
    return not numeric(first) and all(map(numeric, rows[1:]))
