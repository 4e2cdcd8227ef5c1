"""Gathers a bot's entries from its intents and documents, and finds or builds their index."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from faqbot import text
from faqbot.artifacts.cache import digest, read_built, source_digest
from faqbot.artifacts.child import in_child
from faqbot.content import Intent
from faqbot.encoder import Encoder
from faqbot.encoder.loader import open_encoder
from faqbot.retrieve.entry import Entry
from faqbot.retrieve.entry_index import EntryIndex, write_entry_index
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.records import Record
from faqbot.settings import Settings
from faqbot.text import pack_for

if TYPE_CHECKING:
    from faqbot.documents import DocumentQA

_FEWEST_OWN_TERMS = 2
_ENOUGH_REAL_ANSWERS = 0.25  # of the intents, at which all of them are entries
_FEWEST_TO_SHARE_A_TEMPLATE = 4


def load_entry_index(
    intents: Sequence[Intent],
    qa: "DocumentQA | None",
    encoder: Encoder | None,
    settings: Settings,
    *,
    use_cache: bool = True,
    train_in_child: bool = False,
) -> EntryIndex | None:
    """None for a bot of patterns alone. The keywords are as for a classifier."""
    sections: Iterable[Record] = qa.sections if qa and qa.sections else ()
    written = _entries_of(intents, bool(sections))
    if not written and not sections:
        return None
    written += [Entry(i.patterns, "", i.language) for i in intents if i.fallback and i.patterns]

    def build(folder: Path) -> None:
        entries = written + [Entry.of_section(Passage.from_record(one)) for one in sections]
        if train_in_child:
            in_child(f"{__name__}:write", entries, encoder and encoder.folder, folder, settings)
        else:
            write_entry_index(entries, encoder, folder, settings)

    if not use_cache:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            build(Path(scratch))
            return EntryIndex(Path(scratch))
    recipe = source_digest("retrieve"), text.fingerprint(settings), encoder and encoder.fingerprint
    key = digest([entry.record() for entry in written], qa and qa.key, settings.synonyms, recipe)
    return read_built(settings.cache_dir / "entries" / key, build, EntryIndex)


def write(
    entries: list[Entry], vectors_from: Path | None, folder: Path, settings: Settings
) -> None:
    write_entry_index(
        entries, open_encoder(vectors_from) if vectors_from else None, folder, settings
    )


def with_real_answers(intents: Sequence[Intent]) -> list[Intent]:
    """Those whose responses say more than their tag does, or than most of the others do."""

    def terms(written: str, language: str) -> set[str]:
        pack = pack_for(language)
        return set(pack.terms(pack.tokens(written)))

    said = [terms(" ".join(i.responses), i.language) - terms(i.tag, i.language) for i in intents]
    counts = Counter(term for own in said for term in own)
    most = max(len(intents) // 2, _FEWEST_TO_SHARE_A_TEMPLATE - 1)
    return [
        intent
        for intent, own in zip(intents, said, strict=True)
        if sum(counts[term] <= most for term in own) >= _FEWEST_OWN_TERMS
    ]


def _entries_of(intents: Sequence[Intent], has_sections: bool) -> list[Entry]:
    """The classifier alone ranks follow-ups, and a bot with next to no real answer."""
    asked = [i for i in intents if i.patterns and not i.fallback and not i.context_filter]
    real = {intent.tag for intent in with_real_answers(asked)}
    if len(real) < _ENOUGH_REAL_ANSWERS * len({intent.tag for intent in asked}):
        asked = [i for i in asked if i.tag in real or (has_sections and len(i.patterns) == 1)]
    return [
        Entry(i.patterns, " ".join(i.responses) * (i.tag in real), i.language, i.tag) for i in asked
    ]
