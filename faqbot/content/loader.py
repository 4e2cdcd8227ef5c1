"""Reads a bot's files once, into a Content."""

from collections.abc import Callable, Sequence
from pathlib import Path

from faqbot.content import limits
from faqbot.content.cross_references import link
from faqbot.content.entries import NO_INTENTS, Entry, Source, TagMaker
from faqbot.content.fields import Fields
from faqbot.content.files import files_under, intent_files, is_json
from faqbot.content.formats.json_reader import SHAPE, read_json
from faqbot.content.formats.json_tree import Tree
from faqbot.content.formats.sheet_reader import read_sheet
from faqbot.content.languages import with_languages
from faqbot.content.schema import Content, Finding, Intent
from faqbot.content.text_files import read_text
from faqbot.errors import FaqbotError


class EmptyBotError(FaqbotError):
    """The bot's files are sound, but hold nothing to answer from."""


def load_content(path: Path, read: Callable[[Path], Source] | None = None) -> Content:
    """The bot at `path`: one intents file, or a folder with `intents/` or `documents/`."""
    if not path.exists():
        message = "there is no such file or folder. Check the path, or make a bot with"
        raise FaqbotError(f"{message} `faqbot init`.", path)
    files, documents = intent_files(path), files_under(path / "documents")
    unread = sorted(set(files_under(path / "intents")) - set(files))
    if not files and not documents:
        raise EmptyBotError(
            "this folder has no intents/ with a JSON, CSV or xlsx file, and no documents/ with a "
            f"document. {_way_to_a_bot(path.resolve(), unread)}",
            path.resolve(),
        )
    message = "this kind of file is not read. Save it as JSON, CSV or xlsx."
    findings = [Finding("unread-file", message, file) for file in unread if file.suffix != ".md"]
    sources = list(map(read or read_source, files))
    empty = [found for source in sources for found in source.findings if found.kind == NO_INTENTS]
    if len(empty) == len(sources) and not documents:
        raise EmptyBotError(empty[0].message, empty[0].file, empty[0].line)
    return assemble(path, sources, documents, findings)


def _way_to_a_bot(folder: Path, unread: Sequence[Path]) -> str:
    if folder.name in ("intents", "documents"):
        return "Name the folder above it with --bot."
    remedy = "Name the bot's folder with --bot, or make one with `faqbot init`."
    if unread:
        return f"{remedy} To use {unread[0].name}, run `faqbot import` on it."
    if loose := [*sorted(folder.glob("*.json")), *sorted(folder.glob("*.csv"))]:
        return f"{remedy} To use {loose[0].name}, name it with --bot, or move it into intents/."
    return remedy


def read_source(file: Path) -> Source:
    if is_json(file) or (not file.suffix and read_text(file).lstrip().startswith(("{", "["))):
        return read_json(Tree(read_text(file), file))
    return read_sheet(file)


def assemble(
    path: Path,
    sources: Sequence[Source],
    documents: Sequence[Path] = (),
    findings: Sequence[Finding] = (),
) -> Content:
    written, texts = interpret(sources)
    intents, linked = link(written)
    found = [*findings, *(finding for source in sources for finding in source.findings), *linked]
    return Content(path, tuple(intents), tuple(documents), texts, tuple(in_file_order(found)))


def interpret(
    sources: Sequence[Source],
) -> tuple[list[tuple[Entry, Intent]], dict[str, dict[str, str]]]:
    """Each entry with its own intent, before any are merged; and the author's texts."""
    written = [pair for source in sources for pair in _intents_of(source)]
    # A text finds its language as an intent does: from its wording, and from its neighbours.
    replaced = [
        Intent(name, language, responses=(text,), file=source.file)
        for source in sources
        for language, name, text in source.texts
    ]
    placed = with_languages([*(intent for _, intent in written), *replaced])
    texts: dict[str, dict[str, str]] = {}
    for text in placed[len(written) :]:
        texts.setdefault(text.language, {})[text.tag] = text.responses[0]
    return [(entry, intent) for (entry, _), intent in zip(written, placed, strict=False)], texts


def in_file_order(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda found: (str(found.file), found.line or 0))


def _intents_of(source: Source) -> list[tuple[Entry, Intent]]:
    limits.INTENTS.check(len(source.entries), source.file)
    tags = TagMaker()
    pairs = [(e, intent) for e in source.entries if (intent := Fields(e, source).intent(tags))]
    if source.entries and not source.texts and not any(i.patterns or i.responses for _, i in pairs):
        if source.findings:
            first = source.findings[0]
            raise FaqbotError(f"no intent is usable: {first.message}", first.file, first.line)
        message = f"no intent has patterns or responses. Write them as in {SHAPE}."
        raise FaqbotError(message, source.file, source.entries[0].line)
    return pairs
