"""Finds the intents in a JSON file, whatever its shape."""

from faqbot.content import limits
from faqbot.content.entries import NO_INTENTS, Entry, Source
from faqbot.content.formats.json_tree import Node, Tree
from faqbot.content.keys import INTENT_KEYS, INTENT_SPELLINGS, fold, is_remark
from faqbot.content.languages import language_code
from faqbot.content.texts import NAMES
from faqbot.errors import FaqbotError, suggestion

SHAPE = '{"intents": [{"tag": "hours", "patterns": ["…"], "responses": ["…"]}]}'
_FILE_KEYS = ("intents", "language", "texts")


def parts_of(node: Node) -> dict[str, Node]:
    """The members of an intent's object, by their usual names."""
    found = INTENT_SPELLINGS.match([child.key for child in node.children])
    return {name: node.children[places[-1]] for name, places in found.items()}


def read_json(tree: Tree) -> Source:
    return _Reader(tree).read()


def _holds_wording(node: Node) -> bool:
    return node.kind == "{" and not {"patterns", "responses"}.isdisjoint(parts_of(node))


def _is_single_intent(root: Node) -> bool:
    parts = {name for name, part in parts_of(root).items() if part.kind != "{"}
    return len(parts & {"tag", "patterns", "responses"}) > 1 and not _groups(root)


def _groups(node: Node) -> list[Node]:
    """The members that hold intents: `intents`, and lists of them under any other name."""
    return [
        child
        for child in node.children
        if (fold(child.key) == "intent" and child.kind and child.key.lower() != "intent")
        or (child.kind == "[" and any(map(_holds_wording, child.children)))
    ]


class _Reader:
    def __init__(self, tree: Tree):
        self.tree, self.source = tree, Source(tree.file)
        self.lists: dict[Node, None] = {}
        self.reported_keys: set[str] = set()

    def read(self) -> Source:
        root, source = self.tree.root, self.source
        if root.kind == "{" and _is_single_intent(root):
            self._entry(root)
        else:
            self._group(root, "")
        if not source.entries and not source.texts:
            empty = [node for node in [*_groups(root), root] if node.kind and not node.children]
            remedy = f"Write at least one, as in {SHAPE}."
            if not empty:
                raise FaqbotError(f"no intents were found. {remedy}", source.file, self._line(root))
            source.warn(NO_INTENTS, f"the list of intents is empty. {remedy}", self._line(empty[0]))
        if len(self.lists) > 1:
            message = f"the file has {len(self.lists)} lists of intents. All of them are read."
            source.warn("several-lists", message, self._line(list(self.lists)[1]))
        for comma in self.tree.trailing_commas:
            message = "a comma stands before a closing bracket. Other programs refuse that."
            source.warn("trailing-comma", f"{message} Remove it.", self.tree.line(comma))
        self._take_patterns_from_context()
        return source

    def _group(self, node: Node, language: str) -> None:
        if node.kind == "{":
            self._container(node, language)
            return
        for item in node.children:
            if item.kind == "[" or (_groups(item) and not _holds_wording(item)):
                self._group(item, language)
            elif item.kind == "{":
                self.lists[node] = None
                self._entry(item, language)
            else:
                message = "this item is not an intent in { }, and is left out. Remove it."
                self.source.warn("stub", message, self._line(item))

    def _container(self, node: Node, language: str) -> None:
        groups = dict.fromkeys(_groups(node))
        named = parts_of(node).get("language")
        if named and not named.kind:
            language = language_code(self.tree.value(named), self.tree.file, self._line(named))
            self.source.language = self.source.language or language
        for member in node.children:
            if member in groups:
                self._group(member, language)
            elif member.key.lower() == "texts" and member.kind == "{":
                self._texts(member, language)
            elif _holds_wording(member):
                self._entry(member, language, tag=member.key)
            elif member.kind == "[" and not groups and not is_remark(member.key):
                fields = {"tag": member.key, "patterns": self.tree.value(member)}
                self._add(Entry(fields, self._line(member), node=member), language)
            elif member is not named:
                self._unknown(member, _FILE_KEYS)

    def _entry(self, node: Node, language: str = "", tag: str | None = None) -> None:
        parts = parts_of(node)
        fields = {name: self.tree.value(part) for name, part in parts.items()}
        if tag is not None:
            fields.setdefault("tag", tag)
        lines = {name: self._line(part) for name, part in parts.items()}
        self._add(Entry(fields, lines.get("tag", self._line(node)), lines, node=node), language)
        others = [member for member in node.children if member not in parts.values()]
        for member in others:
            if member.key.lower() == "intents":
                self._group(member, language)
            elif not is_remark(member.key):
                self._unknown(member, tuple(INTENT_KEYS), parts)
                if member.kind == "[" and "patterns" not in parts:
                    # Its patterns are under a mistyped key: it is not meant to have none.
                    fields.setdefault("fallback", False)

    def _add(self, entry: Entry, language: str) -> None:
        if language and not entry.fields.get("language"):
            entry.fields["language"] = language
        self.source.entries.append(entry)
        limits.INTENTS.check(len(self.source.entries), self.source.file)

    def _texts(self, node: Node, language: str) -> None:
        names = {fold(name): name for name in NAMES}
        for member in node.children:
            line, value = self._line(member), self.tree.value(member)
            if member.kind == "{" and fold(member.key) not in names:
                self._texts(member, language_code(member.key, self.tree.file, line))
            elif fold(member.key) not in names:
                self._unknown(member, NAMES)
            elif isinstance(value, str) and value.strip():
                self.source.add_text(language, names[fold(member.key)], value, line)
            else:
                message = f'the text "{member.key}" must be one sentence or more, in quotes.'
                raise FaqbotError(message, self.tree.file, line)

    def _unknown(
        self, member: Node, known: tuple[str, ...], parts: dict[str, Node] | None = None
    ) -> None:
        line, key = self._line(member), member.key
        same = INTENT_SPELLINGS.match([key]).keys() & (parts or {}).keys()
        if parts and same:
            winner = parts[same.pop()]
            message = f'"{key}" is ignored, as "{winner.key}" on line {self._line(winner)} says'
            self.source.warn("repeated-key", f"{message} the same thing. Join the two.", line)
        elif key not in self.reported_keys and not is_remark(key):
            self.reported_keys.add(key)
            advice = suggestion(key, known) or f' If it is a note, name it "_{key}".'
            self.source.warn(
                "unknown-key", f'the key "{key}" is unknown, and ignored.{advice}', line
            )

    def _take_patterns_from_context(self) -> None:
        entries = self.source.entries
        listed = [
            entry
            for entry in entries
            if isinstance(context := entry.fields.get("context"), list | str) and any(context)
        ]
        if not listed:
            return
        if any("patterns" in entry.fields for entry in entries):
            message = '"context" as a name has no effect. Use "context_set" or "context_filter".'
        else:
            message = '"context" is read as the patterns. Rename it to "patterns".'
            for entry in listed:
                entry.fields["patterns"] = entry.fields.pop("context")
        self.source.warn("context-key", message, listed[0].lines["context"])

    def _line(self, node: Node) -> int:
        return self.tree.line(node.begin)
