"""Plain text, whose structure shows only in its lines."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from faqbot.content import limits
from faqbot.content.text_files import read_text
from faqbot.documents.parsers.layout import (
    as_item,
    could_be_heading,
    ends_sentence,
    table_blocks,
    tidy,
)
from faqbot.documents.schema import Block, Document

_RULE = re.compile(r"([=\-_*~])\1{2,}")
_HASHES = re.compile(r"(#{1,6}) +(.+)")
_WRAPPED_FROM = 45


def read_plain(file: Path) -> Document:
    blocks: list[Block] = []
    for filled, lines in groupby(read_text(file).splitlines(), key=lambda line: bool(line.strip())):
        for tabbed, run in groupby(lines if filled else (), key=_is_row):
            if tabbed:
                blocks += table_blocks([line.rstrip().split("\t") for line in run])
            else:
                blocks += _blocks(list(filter(None, map(tidy, run))))
            limits.PARAGRAPHS.check(len(blocks), file)
    return Document(blocks)


def _is_row(line: str) -> bool:
    return "\t" in line.strip() and not as_item(tidy(line))


def _blocks(lines: list[str]) -> Iterator[Block]:
    joined = list(_unwrapped(lines))
    for number, line in enumerate(joined):
        below = joined[number + 1] if number + 1 < len(joined) else ""
        if _RULE.fullmatch(line):
            continue
        if _RULE.fullmatch(below) and could_be_heading(line):
            yield Block("heading", line, 1 if below[0] == "=" else 2)
        elif hashes := _HASHES.fullmatch(line):
            yield Block("heading", hashes[2], len(hashes[1]))
        elif number == 0 and _heads(line, below):
            yield Block("heading", line, 2 if line.isupper() else 3)
        elif item := as_item(line):
            yield Block("item", item)
        else:
            yield Block("paragraph", line)


def _heads(line: str, below: str) -> bool:
    item = as_item(line)
    if not could_be_heading(line) or ": " in line or (item and not item[0].isdigit()):
        return False
    return not below or (
        not item and (ends_sentence(below) or ": " in below or bool(as_item(below)))
    )


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """A line break is kept unless the line was cut in mid-sentence."""
    parts: list[str] = []
    for line in lines:
        if parts and not _continues(parts[-1], line):
            yield " ".join(parts)
            parts = []
        parts.append(line)
    if parts:
        yield " ".join(parts)


def _continues(above: str, line: str) -> bool:
    if as_item(line) or _RULE.fullmatch(line) or _RULE.fullmatch(above) or above[0] == "#":
        return False
    return line[0].islower() or (len(above) >= _WRAPPED_FROM and not ends_sentence(above))
