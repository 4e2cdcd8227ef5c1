"""Markdown, by way of HTML."""

import re
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt

from faqbot.content import limits
from faqbot.content.text_files import read_text
from faqbot.documents.parsers.html import parse_html
from faqbot.documents.schema import Document
from faqbot.text.characters import QUESTION_MARKS

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(\w[\w-]*:.*?)\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_TITLE = re.compile(r"^title:(.*)", re.MULTILINE | re.IGNORECASE)
# People type these, though Markdown does not know them: "#Heading" and "• item".
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?:\u00a0|(?=[^\W\d]))", re.MULTILINE)
_TYPED_BULLET = re.compile(r"^( *)[•●▪][ \t]*", re.MULTILINE)
# A question on a line of its own heads the answer on the next.
_QUESTION_LINE = re.compile(
    rf"^([^\s|#>-][^\n|]{{0,200}}[{''.join(QUESTION_MARKS)}][*_]*)[ \t]*\n(?=[^\s=-])", re.MULTILINE
)


def read_markdown(file: Path) -> Document:
    lines = read_text(file).splitlines()
    limits.MARKDOWN_LINES.check(len(lines), file)
    text, title = "\n".join(lines) + "\n", ""
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        title = found[1].strip(" \t\"'") if (found := _TITLE.search(front[1])) else ""
    text = _TYPED_BULLET.sub(r"\1- ", _TIGHT_HEADING.sub(r"\1 ", text))
    text = _QUESTION_LINE.sub(r"\n\1\n\n", text)
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return replace(parse_html(html, file), title=title)
