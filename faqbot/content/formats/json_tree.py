"""JSON5 that remembers where each value stands, for messages and for small edits."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pyjson5

from faqbot.content import limits
from faqbot.errors import FaqbotError

MAX_DEPTH = 32

_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n\u2028\u2029]*|/\*.*?\*/)
      | (?P<open>[\[{]) | (?P<close>[\]}]) | (?P<comma>,)
      | "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' | [^\s\ufeff\[\]{},:"'/]+""",
    re.VERBOSE | re.DOTALL,
)
# A string or a comment that is never closed runs to the end, so that nothing is scanned twice.
_MARK_OR_TEXT = re.compile(
    r"""([,\[{]) | "(?:[^"\\]++|\\.)*+"? | '(?:[^'\\]++|\\.)*+'? | //[^\r\n]* | /\*.*?(?:\*/|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_LINE_END = re.compile(r"\r\n?|\n")
_CURLY_QUOTES = "“”„‘’«»"


@dataclass(slots=True, eq=False)
class Node:
    """A value at `text[start:end]`. In an object it has a `key`, written from `begin` on."""

    kind: str  # "{", "[", or "" for anything else
    begin: int
    start: int
    end: int
    key: str = ""
    comma: int | None = None  # where the comma after it stands
    children: list["Node"] = field(default_factory=list)


class Tree:
    def __init__(self, text: str, file: Path):
        self.text, self.file = text, file
        self.has_comments = False
        self.trailing_commas: list[int] = []
        self._line_starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
        if not text.strip():
            raise FaqbotError("the file is empty. Write something in it, or remove it.", file, 1)
        limits.VALUES.check(count_values(text, limits.VALUES.most), file)
        try:
            pyjson5.decode(text, maxdepth=MAX_DEPTH)
        except pyjson5.Json5DecoderException as error:
            near = re.search(r"near (\d+)", str(error.message))
            at = min(max(int(near[1]) - 1, 0), len(text) - 1) if near else len(text) - 1
            cause, at = _explain(error, text, at)
            raise FaqbotError(cause, file, self.line(at)) from None
        self.root = self._outline()

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def value(self, node: Node) -> Any:
        return pyjson5.decode(self.text[node.start : node.end], maxdepth=MAX_DEPTH)

    def _outline(self) -> Node:
        top = Node("[", 0, 0, 0)
        parents, key = [top], None
        for token in _TOKEN.finditer(self.text):
            kind, parent = token.lastgroup, parents[-1]
            start, end = token.span()
            if kind == "comma":
                parent.children[-1].comma = start
            elif kind == "comment":
                self.has_comments = True
            elif kind == "close":
                parents.pop().end = end
                if parent.children and (comma := parent.children[-1].comma):
                    self.trailing_commas.append(comma)
            elif parent.kind == "{" and key is None:
                key = token
            else:
                node = Node(token[0] if kind else "", start, start, end)
                if key:
                    node.begin = key.start()
                    node.key = pyjson5.decode(key[0]) if key[0][0] in "\"'" else key[0]
                    key = None
                parent.children.append(node)
                if kind:
                    parents.append(node)
        return top.children[0]


def count_values(text: str, most: int) -> int:
    """Roughly, and no further than just past `most`. Each follows a comma or an opening bracket."""
    if (marks := sum(map(text.count, ",[{"))) <= most:
        return marks
    outside_texts = (1 for found in _MARK_OR_TEXT.finditer(text) if found[1])
    return sum(islice(outside_texts, most + 1))


def _explain(error: Exception, text: str, at: int) -> tuple[str, int]:
    """The parser's complaint in the author's words, and the place to look at."""
    said, found = str(error.args[0]), text[at]
    before = len(text[:at].rstrip()) - 1
    if isinstance(error, pyjson5.Json5NestingTooDeep):
        return f"brackets are nested more than {MAX_DEPTH} deep. Flatten the file.", at
    if found in _CURLY_QUOTES:
        return f'{found} is a typographic (curly) quote. Use straight quotes: ".', at
    if text.startswith("--", at) or found == "#":
        return f'a comment cannot start with "{text[at : at + 2].strip()}". Start it with //.', at
    if unclosed := re.match(r"Unclosed b'(string|array|object|comment)", said):
        missing = {"string": "quote", "array": "]", "object": "}", "comment": "*/"}[unclosed[1]]
        name = unclosed[1].replace("array", "list")
        return f"the {name} that starts here has no closing {missing}. Add it.", at
    if isinstance(error, pyjson5.Json5ExtraData):
        return "there is more text after the last bracket. Look for one } or ] too many.", at
    if "b'comma'" in said and found in "]}":
        return f"this {found} does not match the bracket that is open. Add the missing one.", at
    if "b'comma'" in said:
        if found in "\"'{[":
            return "a comma is missing between two values. Add it.", before
        return 'a comma or a closing quote is missing. Inside a text, write a quote as \\".', at
    if "b'colon'" in said:
        return 'a colon is missing after a key. Write "key": value.', at
    if "hexadecimal" in said or "U+005c" in said:
        return "a backslash starts no valid escape. Write a backslash itself as \\\\.", at
    return f"{found!r} is not valid JSON here. Check the quotes, commas and brackets.", at
