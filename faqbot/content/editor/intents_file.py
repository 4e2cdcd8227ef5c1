"""One JSON intents file, and what it becomes when an intent is changed, added or removed."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from faqbot.content.editor.json_rewriter import Item, Rewriter, parent_of
from faqbot.content.entries import Entry
from faqbot.content.formats.json_reader import parts_of, read_json
from faqbot.content.formats.json_tree import Node, Tree
from faqbot.content.keys import BUTTON_SPELLINGS, fold
from faqbot.content.markup import one_line
from faqbot.content.text_files import decode, encode_like
from faqbot.content.texts import NAMES


class IntentsFile:
    """Never changes: each edit returns the file's next bytes."""

    def __init__(self, file: Path, data: bytes):
        self.file, self.data = file, data
        self.tree = Tree(decode(data, file), file)
        self.source = read_json(self.tree)
        self._edit = Rewriter(self.tree)

    def with_changes(self, entry: Entry, changes: Mapping[str, Any]) -> bytes:
        """A value of None removes its key."""
        edit, node, changes = self._edit, _node(entry), dict(changes)
        key, parts = edit.key_of(node), parts_of(node)
        if key and "tag" in changes and "tag" not in parts:
            key = f"{edit.dump(changes.pop('tag'))}: "
        if node.kind == "[":  # a bare list of patterns under its tag
            patterns = edit.changed(node, changes.pop("patterns", entry.fields["patterns"]))
            others = [f", {self._member(k, v)}" for k, v in changes.items() if v is not None]
            value = f'{{"patterns": {patterns}{"".join(others)}}}' if others else patterns
            return self._encoded(edit.spliced(node, key + value))
        if "patterns" in entry.fields and "patterns" not in parts:
            parts["patterns"] = parts.pop("context")
        items = {child: edit.kept(child) for child in node.children}
        added = []
        for name, value in changes.items():
            part = parts.get(name)
            if part and value is None:
                del items[part]
            elif part:
                items[part] = Item(edit.key_of(part) + edit.changed(part, value), part)
            elif value is not None:
                added.append(Item(self._member(name, value)))
        return self._encoded(
            edit.spliced(node, key + edit.refilled(node, [*items.values(), *added]))
        )

    def with_intent(self, fields: Mapping[str, Any]) -> bytes:
        """The new intent goes last, and is spelled and laid out like the one before it."""
        edit, root = self._edit, self.tree.root
        nodes = [_node(entry) for entry in self.source.entries]
        if nodes and nodes[0] is root:
            both = f'{{"intents": [{edit.kept(root).text}, {edit.dump(fields)}]}}'
            return self._encoded(edit.spliced(root, both))
        if nodes:
            model = max(nodes, key=lambda node: node.end)
            parent = parent_of(root, model) or root
            spelled = {name: part.key for name, part in parts_of(model).items()}
            written = {spelled.get(name, name): value for name, value in fields.items()}
            key = ""
            if parent.kind == "{" and all(node.key != fields["tag"] for node in nodes):
                key = f"{edit.dump(written.pop(spelled.get('tag', 'tag')))}: "
            elif parent.kind == "{":
                key = edit.dump(f"{fields['tag']} {len(nodes)}") + ": "
            text = key + edit.fresh(written, model)
        else:
            parent = next((child for child in root.children if child.key == "intents"), root)
            text = edit.dump(fields) if parent.kind == "[" else self._member("intents", [fields])
        filled = edit.refilled(parent, [*map(edit.kept, parent.children), Item(text)])
        return self._encoded(edit.spliced(parent, edit.key_of(parent) + filled))

    def without(self, entries: Collection[Entry], texts: Collection[int] = ()) -> bytes | None:
        """None if nothing would be left of the file. `texts` are places in `source.texts`."""
        if len(entries) == len(self.source.entries) and len(texts) == len(self.source.texts):
            return None
        root, doomed = self.tree.root, {_node(entry) for entry in entries}
        doomed |= {node for place, node in enumerate(_text_nodes(root)) if place in texts}
        return self._encoded(self._edit.spliced(root, self._edit.without(root, doomed)))

    def with_buttons_led(self, old: str, new: str) -> bytes:
        """The buttons that asked for the tag `old` ask for `new`."""
        targets = [node for entry in self.source.entries for node in _button_targets(entry)]
        pieces, position = [], 0
        for node in sorted(targets, key=lambda node: node.start):
            if one_line(str(self.tree.value(node))) == old:
                pieces += [self.tree.text[position : node.start], self._edit.dump(new)]
                position = node.end
        return self._encoded("".join(pieces) + self.tree.text[position:])

    def _member(self, name: str, value: Any) -> str:
        return f"{self._edit.dump(name)}: {self._edit.dump(value)}"

    def _encoded(self, text: str) -> bytes:
        return encode_like(text, self.data)


def _text_nodes(node: Node, within_texts: bool = False) -> Iterator[Node]:
    for child in node.children:
        if child.kind:
            opens = child.kind == "{" and (within_texts or child.key.lower() == "texts")
            yield from _text_nodes(child, opens)
        elif within_texts and fold(child.key) in map(fold, NAMES):
            yield child


def _button_targets(entry: Entry) -> Iterator[Node]:
    if buttons := parts_of(_node(entry)).get("buttons"):
        for button in buttons.children if buttons.kind == "[" else [buttons]:
            places = BUTTON_SPELLINGS.match([part.key for part in button.children])
            if not button.kind:
                yield button
            elif "tag" in places:
                yield button.children[places["tag"][0]]


def _node(entry: Entry) -> Node:
    assert entry.node, "an entry of a JSON file has a node"
    return entry.node
