"""A bot's intents files at one moment, and the checked edits that start from it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from faqbot.content.cross_references import link
from faqbot.content.editor.intents_file import IntentsFile
from faqbot.content.entries import Entry, Source, TagMaker
from faqbot.content.fields import Fields
from faqbot.content.files import intent_files, is_json
from faqbot.content.formats.json_writer import fields_of, json_bytes, needed_fields
from faqbot.content.formats.sheet_reader import read_sheet
from faqbot.content.loader import interpret
from faqbot.content.markup import one_line, pattern_text
from faqbot.content.revisions import Change, ChangedMeanwhile, Revision, apply, version_of
from faqbot.content.schema import Button, Intent
from faqbot.content.text_files import read_bytes
from faqbot.errors import FaqbotError, suggestion
from faqbot.privacy import as_pattern

Name = tuple[str, str]  # an intent's tag or a text's name, and its language

_BLANK = fields_of(Intent("", ""))
_LOSES_COMMENTS = "Comments are kept, except those in, beside or just above what you delete."
_LOSES_LAYOUT = (
    "A sheet must be converted to JSON to be edited here. Its layout and other columns are not "
    "carried over. The sheet stays beside the new file, as {name}.bak, and is no longer read."
)
_DROPPED = {
    "not-text": "An item that is not text is dropped when you change its list.",
    "bad-button": "A button that leads nowhere is dropped when you change its intent's buttons.",
}


@dataclass(frozen=True)
class Editable:
    """`fields` has every key of an intent, with patterns and responses as they are written."""

    index: int
    line: int | None
    fields: dict[str, Any]


@dataclass(frozen=True)
class EditableFile:
    file: Path
    version: str
    intents: tuple[Editable, ...]
    cannot_keep: tuple[str, ...]  # sentences to show before the first save
    needs_converting: bool


class Snapshot:
    """The bot's intents files as they were at one moment."""

    def __init__(self, bot: Path, skipped: Path | None = None):
        self.bot = bot
        self.data = {file: read_bytes(file) for file in intent_files(bot) if file != skipped}
        self.json = {f: IntentsFile(f, data) for f, data in self.data.items() if is_json(f)}
        self.sources = {f: self.json[f].source if is_json(f) else read_sheet(f) for f in self.data}
        self.pairs, self.texts = interpret(list(self.sources.values()))
        fallbacks = {identity(intent) for intent in link(self.pairs)[0] if intent.fallback}
        self.intents = {e: replace(i, fallback=identity(i) in fallbacks) for e, i in self.pairs}

    def opened(self, file: Path | None) -> IntentsFile:
        if file not in self.json:
            raise cannot_edit(file, self.bot)
        return self.json[file]

    def editable(self, file: Path) -> EditableFile:
        intents = tuple(
            Editable(index, entry.line, self.fields(entry))
            for index, entry in enumerate(self.sources[file].entries)
            if entry in self.intents
        )
        if file not in self.json:
            notes = [_LOSES_LAYOUT.format(name=file.name)]
        else:
            notes = [_LOSES_COMMENTS] if self.json[file].tree.has_comments else []
        kinds = {finding.kind for finding in self.sources[file].findings}
        notes += [note for kind, note in _DROPPED.items() if kind in kinds]
        version = version_of(self.data[file])
        return EditableFile(file, version, intents, tuple(notes), file not in self.json)

    def fields(self, entry: Entry) -> dict[str, Any]:
        fields = fields_of(self.intents[entry])
        for name in ("patterns", "responses"):
            written = entry.fields.get(name)
            items = written if isinstance(written, list) else [written]
            fields[name] = [str(item) for item in items if type(item) in (str, int, float)]
        return _with_taught_as_written(fields)

    def find(self, file: Path, version: str, index: int) -> tuple[IntentsFile, Entry]:
        opened = self.opened(file)
        if version_of(opened.data) != version:
            raise ChangedMeanwhile(file)
        entries = opened.source.entries
        if index not in range(len(entries)) or entries[index] not in self.intents:
            raise FaqbotError(f"has no intent number {index}. Reload it.", file)
        return opened, entries[index]

    def without(self, intents: Collection[Name], texts: Collection[Name]) -> list[Revision]:
        """What would remove these intents, and these of the bot's own texts, from every file."""
        revisions = []
        for file, source in self.sources.items():
            held = (entry for entry in source.entries if entry in self.intents)
            entries = [entry for entry in held if name_of(self.intents[entry]) in intents]
            places = [
                place
                for place, (declared, name, text) in enumerate(source.texts)
                for language, named in self.texts.items()
                if (name, language) in texts
                and (declared == language if declared else named.get(name) == text)
            ]
            if entries or places:
                after = self.opened(file).without(entries, set(places))
                revisions.append(Revision(file, self.data[file], after))
        return revisions

    def fitness(self, entry: Entry, language: str) -> tuple[bool, ...]:
        intent = self.intents[entry]
        return intent.language == language, not intent.context_filter, intent.file in self.json

    def teach(self, entry: Entry, questions: Iterable[str]) -> Change:
        intent, fields = self.intents[entry], self.fields(entry)
        added = new_patterns(questions, intent.patterns)
        # The fallback is never offered, so whose its patterns are does not matter.
        lists = ("patterns",) if intent.fallback else ("patterns", "taught")
        return self.change(self.opened(intent.file), entry, {n: fields[n] + added for n in lists})

    def change(self, opened: IntentsFile, entry: Entry, given: Mapping[str, Any]) -> Change:
        old = self.fields(entry)
        new = self._checked(old, given, opened.file, entry)
        changed = {name for name in new if new[name] != old[name]}
        if not changed:
            return ()
        if not entry.fields.get("tag"):
            changed.add("tag")  # a tag that was derived from a pattern must outlive it
        if changed & {"tag", "patterns"} and (new["fallback"] or not new["patterns"]):
            changed.add("fallback")
        changes: dict[str, Any] = {}
        if changed & {"context_filter", "context_set"} and isinstance(
            entry.fields.get("context"), dict
        ):
            changed |= {"context_filter", "context_set"}
            changes["context"] = None
        needed = needed_fields(new)
        changes |= {name: needed.get(name) for name in new if name in changed}
        if changes.get("buttons"):
            changes["buttons"] = _as_written(changes["buttons"], entry, opened.file)
        index = opened.source.entries.index(entry)
        return self._save(opened, opened.with_changes(entry, changes), index, new["language"])

    def add(self, given: Mapping[str, Any]) -> Change:
        fields = self._checked(_BLANK, given, self.bot, None)
        language = fields["language"]
        file = self._home(language)
        written = needed_fields(fields | {"language": ""})
        if not file.exists():
            document = ({"language": language} if language else {}) | {"intents": [written]}
            return apply([Revision(file, None, json_bytes(document))])
        opened = self.opened(file)
        return self._save(opened, opened.with_intent(written), -1, language)

    def _home(self, language: str) -> Path:
        if self.bot.is_file():
            return self.bot
        editable = [intent for intent in self.intents.values() if intent.file in self.json]
        counts = Counter(i.file for i in editable if i.file and language in ("", i.language))
        default = self.bot / "intents" / f"{language or 'intents'}.json"
        return max(counts, key=counts.__getitem__, default=default)

    def _checked(
        self, old: Mapping[str, Any], given: Mapping[str, Any], file: Path, entry: Entry | None
    ) -> dict[str, Any]:
        """`old` with the `given` fields, tidied; or an error, if the loader would object."""
        for name in given.keys() - old.keys():
            raise FaqbotError(f'an intent has no "{name}".{suggestion(name, old)}', file)
        given = {name: value for name, value in given.items() if value != old[name]}
        source = Source(file)
        intent = Fields(Entry({**old, **given}), source).intent(TagMaker())
        if intent is None:
            raise FaqbotError("an intent needs a tag or a pattern. Write one.", file)
        for finding in source.findings:
            if finding.kind == "bad-button":
                raise FaqbotError(finding.message.replace(", left out", ""), file)
        if entry is None or identity(intent) != identity(self.intents[entry]):
            for other in self.intents.values():
                if identity(other) == identity(
                    replace(intent, language=intent.language or other.language)
                ):
                    message = f'there is already an intent "{intent.tag}". Choose another tag.'
                    raise FaqbotError(message, other.file, other.line)
        new = fields_of(intent)
        for name in ("patterns", "responses"):
            written = given.get(name, old[name]) or []
            texts = [written] if isinstance(written, str) else written
            kept = [text for text in texts if isinstance(text, str) and text.strip()]
            new[name] = list(dict.fromkeys(kept)) if name in given else old[name]
        return _with_taught_as_written(new)

    def _save(self, opened: IntentsFile, data: bytes, index: int, language: str) -> Change:
        """Loads `data` before writing it, and names the language if it would be mistaken."""
        revised = IntentsFile(opened.file, data)
        entry = revised.source.entries[index]
        placed = dict(interpret(list((self.sources | {opened.file: revised.source}).values()))[0])
        if language and placed[entry].language != language:
            data = revised.with_changes(entry, {"language": language})
        return apply([Revision(opened.file, opened.data, data)])


def _with_taught_as_written(fields: dict[str, Any]) -> dict[str, Any]:
    taught = set(fields["taught"])
    return fields | {"taught": [p for p in fields["patterns"] if pattern_text(p) in taught]}


def _as_written(buttons: list[dict[str, str]], entry: Entry, file: Path) -> list[Any]:
    """Buttons that stay keep their spelling and their unknown keys."""
    written = entry.fields.get("buttons") or []
    spelled: dict[Button, Any] = {}
    for item in written if isinstance(written, list) else [written]:
        alone = Fields(Entry({"tag": "any", "buttons": [item]}), Source(file)).intent(TagMaker())
        spelled |= dict.fromkeys(alone.buttons, item) if alone else {}
    return [spelled.get(Button(**{"title": "", **button}), button) for button in buttons]


def name_of(intent: Intent) -> Name:
    return intent.tag, intent.language


def identity(intent: Intent) -> tuple[str, str, frozenset[str]]:
    return intent.tag, intent.language, frozenset(intent.context_filter)


def new_patterns(questions: Iterable[str], known: Iterable[str]) -> list[str]:
    seen = {"", *(pattern.casefold() for pattern in known)}
    masked = {
        pattern_text(text).casefold(): text for text in (as_pattern(one_line(q)) for q in questions)
    }
    return [text for typed, text in masked.items() if typed not in seen]


def cannot_edit(file: Path | None, bot: Path) -> FaqbotError:
    if file == bot:
        remedy = f"Make a bot folder of it with `faqbot import {bot} --bot my-bot`."
    else:
        remedy = "Convert it in the studio, or change it in your spreadsheet program."
    return FaqbotError(f"a sheet cannot be edited here. {remedy}", file)
