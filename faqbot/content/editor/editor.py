"""What the studio saves with. Every method that writes returns a Change, for `undo`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from faqbot.content.cross_references import link
from faqbot.content.editor.snapshot import (
    EditableFile,
    Snapshot,
    cannot_edit,
    identity,
    new_patterns,
)
from faqbot.content.files import files_under, intent_files, is_json
from faqbot.content.formats.json_writer import intents_json
from faqbot.content.formats.sheet_reader import read_sheet
from faqbot.content.languages import UNKNOWN
from faqbot.content.loader import assemble
from faqbot.content.markup import one_line
from faqbot.content.revisions import Change, Revision, apply
from faqbot.content.text_files import read_bytes
from faqbot.errors import FaqbotError, suggestion


class Editor:
    """Edits the bot at `bot`, and touches no file but its intents files."""

    def __init__(self, bot: Path):
        self.bot = bot

    def read_all(self) -> list[EditableFile]:
        snapshot = Snapshot(self.bot)
        return [snapshot.editable(file) for file in snapshot.data]

    def change(self, file: Path, version: str, index: int, fields: Mapping[str, Any]) -> Change:
        """Writes those of `fields` that differ from the intent's own."""
        snapshot = Snapshot(self.bot)
        return snapshot.change(*snapshot.find(self._own(file), version, index), fields)

    def tags(self) -> set[str]:
        return {intent.tag for intent in Snapshot(self.bot).intents.values()}

    def rename(
        self, file: Path, version: str, index: int, fields: Mapping[str, Any]
    ) -> Iterator[Change]:
        """`change` with a new tag, which the intent's other versions and its buttons get too.

        They stay as they are if this one only joins another tag, or parts from its duplicate.
        """
        snapshot = Snapshot(self.bot)
        opened, entry = snapshot.find(self._own(file), version, index)
        was, new = snapshot.intents[entry], one_line(fields["tag"])
        others = [intent for other, intent in snapshot.intents.items() if other is not entry]
        yield snapshot.change(opened, entry, fields)
        versions = sum(other.tag == was.tag for other in others)
        is_alone = any(other.tag == new or identity(other) == identity(was) for other in others)
        if new in ("", was.tag) or (versions and is_alone):
            return
        for _ in range(versions):
            snapshot = Snapshot(self.bot)
            entry, intent = next(
                pair for pair in snapshot.intents.items() if pair[1].tag == was.tag
            )
            yield snapshot.change(snapshot.opened(intent.file), entry, {"tag": new})
        yield apply(
            Revision(opened.file, opened.data, opened.with_buttons_led(was.tag, new))
            for opened in Snapshot(self.bot).json.values()
        )

    def delete(self, file: Path, version: str, index: int) -> Change:
        snapshot = Snapshot(self.bot)
        opened, entry = snapshot.find(self._own(file), version, index)
        if len(snapshot.intents) == 1 and not files_under(self.bot / "documents"):
            raise FaqbotError("this is the bot's last intent. Add another one first.", file)
        return apply([Revision(opened.file, opened.data, opened.without([entry]))])

    def add(self, fields: Mapping[str, Any]) -> Change:
        """A new intent, in the file that has most of its language.

        Without a tag it is named after its first pattern. Nothing is masked here.
        """
        return Snapshot(self.bot).add(fields)

    def add_patterns(self, tag: str, language: str, questions: Iterable[str]) -> Change:
        """Teaches askers' questions, masked, to the intent in `language`, or else in another."""
        snapshot = Snapshot(self.bot)
        found = [entry for entry, intent in snapshot.intents.items() if intent.tag == tag]
        if not found:
            advice = suggestion(tag, (intent.tag for intent in snapshot.intents.values()))
            raise FaqbotError(f'there is no intent "{tag}".{advice}', self.bot)
        best = max(found, key=lambda entry: snapshot.fitness(entry, language))
        return snapshot.teach(best, questions)

    def add_off_topic(self, language: str, questions: Iterable[str]) -> Change:
        """Adds askers' questions, masked, to the patterns of the fallback intent of `language`."""
        snapshot = Snapshot(self.bot)
        spoken = Counter(intent.language for intent in snapshot.intents.values())
        if language not in spoken:
            language = max(spoken, key=spoken.__getitem__, default=language or UNKNOWN)
        taken = set()
        for entry, intent in snapshot.intents.items():
            if intent.language == language and intent.fallback and not intent.context_filter:
                return snapshot.teach(entry, questions)
            if not intent.fallback or intent.language == language:
                taken.add(intent.tag)
        tag = "fallback"
        while tag in taken:
            tag += "_"
        patterns = new_patterns(questions, ())
        fields = {"tag": tag, "language": language, "patterns": patterns, "fallback": True}
        return snapshot.add(fields) if patterns else ()

    def convert(self, file: Path) -> Change:
        """Replaces a sheet with a JSON file of the same name, and keeps the sheet as .bak."""
        file = self._own(file)
        if is_json(file):
            return ()
        if file == self.bot:
            raise cannot_edit(file, self.bot)
        data, content = read_bytes(file), assemble(self.bot, [read_sheet(file)])
        converted, backup = file.with_suffix(".json"), file.with_name(f"{file.name}.bak")
        for taken in filter(Path.exists, (converted, backup)):
            raise FaqbotError("is in the way of the converted sheet. Rename it.", taken)
        snapshot = Snapshot(self.bot)
        # Linked with the whole bot, so that buttons for intents of other files stay.
        own = [pair for pair in snapshot.pairs if pair[1].file == file]
        names = {identity(intent) for _, intent in own}
        others = [pair for pair in snapshot.pairs if identity(pair[1]) not in names]
        intents = [intent for intent in link(own + others)[0] if intent.file == file]
        written = Revision(converted, None, intents_json(intents, content.texts))
        return apply([written, Revision(backup, None, data), Revision(file, data, None)])

    def _own(self, file: Path) -> Path:
        for own in intent_files(self.bot):
            if own.resolve() in (file.resolve(), (self.bot / file).resolve()):
                return own
        raise FaqbotError("is not one of this bot's intents files. Reload the list.", file)
