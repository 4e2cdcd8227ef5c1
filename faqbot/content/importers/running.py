"""Recognises a source, and writes its intents into a bot folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from faqbot.content.editing import Editor
from faqbot.content.entries import Source
from faqbot.content.files import intent_files
from faqbot.content.importers import dialogflow, qnamaker, rasa
from faqbot.content.linking import about, link
from faqbot.content.loading import assemble, in_file_order, interpret, read_source
from faqbot.content.model import Finding, Intent
from faqbot.content.revisions import Revision, apply, current
from faqbot.content.writing import intents_json
from faqbot.errors import FaqbotError


def _plain(path: Path) -> list[Source] | None:
    return [read_source(file) for file in intent_files(path)] or None


IMPORTERS = {
    "Dialogflow ES export": dialogflow.read,
    "Rasa project": rasa.read,
    "QnA Maker export": qnamaker.read,
    "sheet or intents file": _plain,
}


@dataclass(frozen=True)
class Imported:
    kind: str
    file: Path
    intents: tuple[Intent, ...]
    findings: tuple[Finding, ...]  # what was not carried over, and what needs a look


def import_bot(source: Path, bot: Path, replace: bool = False) -> Imported:
    """Writes one new file under `intents/`. What the bot already has stays, unless `replace`."""
    if not source.exists():
        raise FaqbotError("there is no such file or folder. Check the path.", source)
    if bot.is_file():
        raise FaqbotError("is a file. Name a bot folder, new or existing, with --bot.", bot)
    kind, sources = _recognised(source)
    name = re.sub(r"[\s.~]+", "-", source.resolve().stem).strip("-") or "imported"
    file = bot / "intents" / f"{name}.json"
    before = current(file)
    if before is not None and not replace:
        raise FaqbotError("already exists. To overwrite it, add --replace.", file)

    others = [read_source(other) for other in intent_files(bot) if other != file]
    existing = link(interpret(others)[0])[0]
    content = assemble(source, sources)
    intents, findings = list(content.intents), list(content.findings)
    taken = {(intent.tag, intent.language) for intent in existing}
    clashes = {(intent.tag, intent.language) for intent in intents} & taken
    removals = Editor(bot).removals(clashes, sparing=file) if replace and clashes else []
    if not replace:
        problem = "is in the bot already, and is left out. To overwrite it, add --replace."
        findings += [about(i, "exists", problem) for i in intents if (i.tag, i.language) in clashes]
        intents = [intent for intent in intents if (intent.tag, intent.language) not in clashes]
        if clashes and not intents:
            raise FaqbotError("the bot has all of these intents. To overwrite, add --replace.", bot)
    apply([Revision(file, before, intents_json(intents, content.texts)), *removals])
    return Imported(kind, file, tuple(intents), tuple(in_file_order(findings)))


def _recognised(source: Path) -> tuple[str, list[Source]]:
    for kind, read in IMPORTERS.items():
        if (sources := read(source)) is not None:
            if not any(found.entries for found in sources):
                raise FaqbotError(f"this {kind} has no intents. Check that it is whole.", source)
            return kind, [found for found in sources if found.entries or found.findings]
    kinds = ", a ".join(IMPORTERS)
    raise FaqbotError(f"is nothing that faqbot can import. Name a {kinds}.", source)
