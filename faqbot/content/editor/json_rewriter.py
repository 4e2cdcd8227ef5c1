"""Rewrites parts of a JSON text, and leaves the rest as its author laid it out."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from faqbot.content.formats.json_tree import Node, Tree

# What is left of a value's line, if that is only a comment or blank.
_REST_OF_LINE = re.compile(r"[ \t]*(?://[^\r\n]*|/\*(?:(?!\*/)[^\r\n])*\*/[ \t]*)?(?=[\r\n])")
_INDENT = re.compile(r"(?:\r\n|[\r\n])[ \t]*\Z")


@dataclass(frozen=True)
class Item:
    """A member of a list or object: its text, and the old member whose place it takes."""

    text: str
    old: Node | None = None


class Rewriter:
    def __init__(self, tree: Tree):
        self.tree, self.text = tree, tree.text
        escapes = self.text.isascii() and "\\u" in self.text
        self._encoding = "ascii" if escapes else "utf-8"

    def spliced(self, node: Node, text: str) -> str:
        """The whole text, with `text` for `node` and its key."""
        return self.text[: node.begin] + text + self.text[node.end :]

    def key_of(self, node: Node) -> str:
        return self.text[node.begin : node.start]

    def kept(self, node: Node) -> Item:
        return Item(self.text[node.begin : node.end], node)

    def dump(self, value: Any) -> str:
        text = json.dumps(value, ensure_ascii=False)
        try:
            text.encode(self._encoding)
        except UnicodeEncodeError:  # in UTF-8, half of a surrogate pair
            return json.dumps(value)
        return text

    def fresh(self, value: Any, model: Node | None) -> str:
        """A new value, laid out like `model`."""
        kind = "{" if isinstance(value, dict) else "[" if isinstance(value, list) else ""
        if not (model and model.children and value and kind == model.kind):
            return self.dump(value)
        if kind == "[":
            texts = [self.fresh(item, model.children[-1]) for item in value]
        else:
            models = {child.key: child for child in model.children}
            texts = [f"{self.dump(k)}: {self.fresh(v, models.get(k))}" for k, v in value.items()]
        gaps = self._gaps(model)
        inner = _blank(gaps[0]) + f",{self._between(model)}".join(texts) + _blank(gaps[-1])
        return kind + inner + self.text[model.end - 1]

    def changed(self, node: Node, value: Any) -> str:
        """`node` with another value. Items that stay in a list keep their text and comments."""
        if node.kind != "[":
            single = not node.kind and isinstance(value, list) and len(value) == 1
            return self.dump(value[0] if single else value)
        values = value if isinstance(value, list) else [value]
        old = [repr(item) for item in self.tree.value(node)]
        unchanged: dict[str, deque[Node]] = defaultdict(deque)
        for text, child in zip(old, node.children, strict=True):
            unchanged[text].append(child)
        model = node.children[-1] if node.children else None
        items = [
            self.kept(same.popleft())
            if (same := unchanged[repr(v)])
            else Item(self.fresh(v, model))
            for v in values
        ]
        if len(items) == len(old):  # a reworded item takes the place of its old wording
            gone = {child for rest in unchanged.values() for child in rest}
            items = [
                Item(item.text, child) if not item.old and child in gone else item
                for item, child in zip(items, node.children, strict=True)
            ]
        return self.refilled(node, items)

    def without(self, node: Node, doomed: Collection[Node]) -> str:
        if not any(node.start < other.start < node.end for other in doomed):
            return self.text[node.start : node.end]
        staying = (child for child in node.children if child not in doomed)
        items = [Item(self.key_of(c) + self.without(c, doomed), c) for c in staying]
        return self.refilled(node, items)

    def refilled(self, node: Node, items: Sequence[Item]) -> str:
        """The list or object `node` with other members. Comments go where their member goes."""
        closing = self.text[node.end - 1]
        if not items:
            return node.kind + closing
        leads, tails, last = self._surroundings(node)
        first = _blank(leads[node.children[0]]) if node.children else ""
        between = self._between(node)
        keeps_trailing_comma = bool(node.children and node.children[-1].comma)
        pieces, in_comment = [node.kind], False
        for at, item in enumerate(items):
            lead = leads[item.old] if item.old else ""
            moved = not item.old or (at == 0) != (item.old is node.children[0])
            if moved and not lead.strip():
                lead = between if at else first
            tail = tails[item.old] if item.old else ""
            comma = "," if at < len(items) - 1 or keeps_trailing_comma else ""
            pieces += [self._broken(lead, in_comment), item.text, comma, tail]
            in_comment = "//" in tail
        return "".join(pieces) + self._broken(last, in_comment) + closing

    def _broken(self, gap: str, in_comment: bool) -> str:
        if in_comment and not gap.startswith(("\r", "\n")):
            return ("\r\n" if "\r\n" in self.text else "\n") + gap
        return gap

    def _surroundings(self, node: Node) -> tuple[dict[Node, str], dict[Node, str], str]:
        """What stands before each member, after it on its line, and before the last bracket."""
        gap, *gaps = self._gaps(node)
        leads, tails = {}, {}
        for child, after in zip(node.children, gaps, strict=True):
            rest = _REST_OF_LINE.match(after)
            leads[child], tails[child] = gap, rest[0] if rest else ""
            gap = after[len(tails[child]) :]
        return leads, tails, gap

    def _gaps(self, node: Node) -> list[str]:
        """The blanks and comments round the members, without the commas."""
        gaps, start, comma = [], node.start + 1, None
        for child in [*node.children, None]:
            end = child.begin if child else node.end - 1
            whole = self.text[start:end]
            gaps.append(self.text[start:comma] + self.text[comma + 1 : end] if comma else whole)
            if child:
                start, comma = child.end, child.comma
        return gaps

    def _between(self, node: Node) -> str:
        gaps = self._gaps(node)
        if len(gaps) > 2:
            return _blank(gaps[-2])
        return _blank(gaps[0]) if node.children and _INDENT.search(gaps[0]) else " "


def parent_of(root: Node, node: Node) -> Node | None:
    for child in root.children:
        if child is node:
            return root
        if child.start < node.start < child.end:
            return parent_of(child, node)
    return None


def _blank(gap: str) -> str:
    """The white space with which a gap ends."""
    indent = _INDENT.search(gap)
    return indent[0] if indent else gap[len(gap.rstrip()) :]
