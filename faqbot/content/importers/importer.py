"""Recognises a source, and writes its intents into a bot folder."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from faqbot.content.cross_references import about, link
from faqbot.content.editor.snapshot import Name, Snapshot, name_of
from faqbot.content.entries import Source
from faqbot.content.files import intent_files
from faqbot.content.formats.json_writer import intents_json
from faqbot.content.importers import dialogflow, qnamaker, rasa
from faqbot.content.loader import in_file_order, interpret, read_source
from faqbot.content.revisions import Revision, apply, current
from faqbot.content.schema import Finding, Intent
from faqbot.errors import FaqbotError

Texts = dict[str, dict[str, str]]

_DOCUMENT_SUFFIXES = (".pdf", ".doc", ".docx", ".htm", ".html", ".md")
_LEFT_OUT = "is in the bot already, and is left out. To overwrite it, add --replace."


def _plain(path: Path) -> list[Source] | None:
    if path.is_file() and path.suffix.lower() in _DOCUMENT_SUFFIXES:
        message = "is a document, which needs no import. Copy it into the bot's documents/ folder."
        raise FaqbotError(message, path)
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
    backups: tuple[Path, ...]  # what the files that were overwritten or removed held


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

    has = Snapshot(bot, skipped=file)
    pairs, texts = interpret(sources)
    findings = [finding for found in sources for finding in found.findings]
    clashes = {name_of(intent) for _, intent in pairs} & set(map(name_of, has.intents.values()))
    text_clashes = _text_names(texts) & _text_names(has.texts)
    if replace:
        staying = [pair for pair in has.pairs if name_of(pair[1]) not in clashes]
        removals = has.without(clashes, text_clashes)
    else:
        staying, removals = has.pairs, []
        left_out = {name_of(i): i for _, i in reversed(pairs) if name_of(i) in clashes}
        findings += [about(intent, "exists", _LEFT_OUT) for intent in left_out.values()]
        pairs = [pair for pair in pairs if name_of(pair[1]) not in clashes]
        if clashes and not pairs:
            raise FaqbotError("the bot has all of these intents. To overwrite, add --replace.", bot)
        for text, language in sorted(text_clashes):
            del texts[language][text]
            message = f'the text "{text}" in "{language}" {_LEFT_OUT}'
            findings.append(Finding("exists", message, source))

    # Linked with the rest of the bot, so that buttons and follow-ups may lead into it.
    own_files = {intent.file for _, intent in pairs}
    linked, found = link([*staying, *pairs])
    intents = [intent for intent in linked if intent.file in own_files]
    findings += [finding for finding in found if finding.file in own_files]
    written = intents_json(intents, {language: named for language, named in texts.items() if named})
    revisions = [Revision(file, before, written), *removals]
    backups = [_backup(r) for r in revisions if r.before is not None and r.before != r.after]
    if backups:
        findings += _forgotten(bot, linked)
    apply([*backups, *revisions])
    kept = tuple(backup.file for backup in backups)
    return Imported(kind, file, tuple(intents), tuple(in_file_order(findings)), kept)


def _text_names(texts: Texts) -> set[Name]:
    return {(name, language) for language, named in texts.items() for name in named}


def _backup(revision: Revision) -> Revision:
    endings = (f".{number}.bak" if number > 1 else ".bak" for number in count(1))
    names = (revision.file.with_name(revision.file.name + ending) for ending in endings)
    return Revision(next(name for name in names if not name.exists()), None, revision.before)


def _forgotten(bot: Path, intents: list[Intent]) -> list[Finding]:
    """The patterns that the bot is about to lose, such as those taught since it was exported."""
    try:
        had = Snapshot(bot).intents.values()
    except FaqbotError:  # replacing a broken file is a way to mend it
        return []
    known = {pattern for intent in intents for pattern in intent.patterns}
    return [
        about(intent, "replaced", f'loses {len(lost)} of its patterns, such as "{lost[0]}".')
        for intent in had
        if (lost := [pattern for pattern in intent.patterns if pattern not in known])
    ]


def _recognised(source: Path) -> tuple[str, list[Source]]:
    for kind, read in IMPORTERS.items():
        if (sources := read(source)) is not None:
            if not any(found.entries for found in sources):
                raise FaqbotError(f"this {kind} has no intents. Check that it is whole.", source)
            return kind, [found for found in sources if found.entries or found.findings]
    kinds = ", a ".join(IMPORTERS)
    raise FaqbotError(f"is nothing that faqbot can import. Name a {kinds}.", source)
