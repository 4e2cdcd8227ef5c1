"""Checks across intents: repeated tags, the fallback, buttons, conflicts and contexts."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from faqbot.content.entries import Entry
from faqbot.content.fields import flag
from faqbot.content.keys import fold
from faqbot.content.schema import Button, Finding, Intent
from faqbot.errors import suggestion
from faqbot.text import pack_for

_FALLBACK_NAMES = frozenset(
    fold(name)
    for name in (
        *("noanswer", "fallback", "unknown", "no_response", "no_match", "not_understood"),
        *("default_fallback", "default_fallback_intent", "nlu_fallback", "out_of_scope"),
    )
)


def has_fallback_name(tag: str) -> bool:
    return fold(tag) in _FALLBACK_NAMES


def about(intent: Intent, kind: str, problem: str) -> Finding:
    return Finding(kind, f'"{intent.tag}" {problem}', intent.file, intent.line, intent.tag)


def place(intent: Intent, seen_from: Intent) -> str:
    file = f"{intent.file.name}, " if intent.file and intent.file != seen_from.file else ""
    return f"{file}line {intent.line}"


def link(written: Sequence[tuple[Entry, Intent]]) -> tuple[list[Intent], list[Finding]]:
    findings: list[Finding] = []
    refusing = {
        (intent.tag, intent.language)
        for entry, intent in written
        if "fallback" in entry.fields and not flag(entry.fields["fallback"])
    }
    intents = _with_fallbacks(_merged(written, findings), refusing)
    intents = _with_button_titles(intents, findings)
    findings += [*_unanswered(intents), *_unreachable(intents), *_conflicts(intents)]
    return intents, findings


def _conflicts(intents: Sequence[Intent]) -> Iterator[Finding]:
    """Patterns that stand under two tags at once."""
    owners: dict[Hashable, Intent] = {}
    for intent in intents:
        for pattern in intent.patterns:
            typed = " ".join(pack_for(intent.language).tokens(pattern)) or pattern
            others = [
                owners.setdefault((typed, intent.language, context), intent)
                for context in intent.context_filter or ("",)
            ]
            if other := next((other for other in others if other.tag != intent.tag), None):
                problem = (
                    f'shares the pattern "{pattern}" with "{other.tag}" ({place(other, intent)}), '
                    "so askers must choose between them. Keep it under one."
                )
                yield about(intent, "conflict", problem)


def _merged(written: Sequence[tuple[Entry, Intent]], findings: list[Finding]) -> list[Intent]:
    groups: dict[Hashable, list[Intent]] = defaultdict(list)
    for entry, intent in written:
        group = groups[intent.tag, intent.language, frozenset(intent.context_filter)]
        if group and not (entry.merges_quietly and group[0].file == intent.file):
            problem = f"is also at {place(group[0], intent)}. The two are read as one: join them."
            findings.append(about(intent, "duplicate-tag", problem))
        group.append(intent)
    return [group[0] if len(group) == 1 else _joined(group) for group in groups.values()]


def _joined(group: list[Intent]) -> Intent:
    return replace(
        group[0],
        patterns=tuple(dict.fromkeys(text for i in group for text in i.patterns)),
        responses=tuple(dict.fromkeys(text for i in group for text in i.responses)),
        taught=tuple(dict.fromkeys(text for i in group for text in i.taught)),
        buttons=tuple(dict.fromkeys(button for i in group for button in i.buttons)),
        title=next((i.title for i in group if i.title), ""),
        context_set=next((i.context_set for i in group if i.context_set), group[0].context_set),
        fallback=any(i.fallback for i in group),
        handoff=any(i.handoff for i in group),
        small_talk=any(i.small_talk for i in group),
    )


def _with_fallbacks(intents: list[Intent], refusing: set[tuple[str, str]]) -> list[Intent]:
    """In each language: the marked intent, else one with a usual name, else the patternless one."""
    marked = {i.tag for i in intents if i.fallback and not i.context_filter}
    reachable = {i.tag for i in intents if i.patterns}
    reachable |= {button.tag for i in intents for button in i.buttons if button.tag}
    chosen: set[int] = set()
    for language in {intent.language for intent in intents}:
        general = [i for i in intents if i.language == language and not i.context_filter]
        if any(intent.fallback for intent in general):
            continue
        willing = [i for i in general if (i.tag, language) not in refusing]
        named = [i for i in willing if i.tag in marked or has_fallback_name(i.tag)]
        bare = [i for i in willing if i.tag not in reachable and i.responses]
        chosen.update(map(id, named or (bare if len(bare) == 1 else ())))
    return [replace(i, fallback=True) if id(i) in chosen else i for i in intents]


def _with_button_titles(intents: list[Intent], findings: list[Finding]) -> list[Intent]:
    by_tag: dict[str, dict[str, Intent]] = defaultdict(dict)
    for intent in intents:
        by_tag[intent.tag].setdefault(intent.language, intent)

    def resolved(intent: Intent) -> Iterator[Button]:
        for button in intent.buttons:
            if button.tag is None:
                yield button
            elif versions := by_tag.get(button.tag):
                target = versions.get(intent.language) or next(iter(versions.values()))
                titles = (button.title, target.title, *target.shown_patterns[:1], target.tag)
                yield replace(button, title=next(filter(None, titles)))
            else:
                advice = suggestion(button.tag, by_tag) or " Add that intent."
                problem = f'has a button for "{button.tag}", which is no tag, left out.{advice}'
                findings.append(about(intent, "bad-button", problem))

    return [replace(i, buttons=tuple(resolved(i))) if i.buttons else i for i in intents]


def _unanswered(intents: list[Intent]) -> Iterator[Finding]:
    for intent in intents:
        if not (intent.responses or intent.fallback or intent.handoff):
            yield about(intent, "no-response", "has no response. Write one.")


def _unreachable(intents: list[Intent]) -> Iterator[Finding]:
    contexts = {intent.context_set for intent in intents if intent.context_set}
    for intent in intents:
        if intent.context_filter and contexts.isdisjoint(intent.context_filter):
            needed = intent.context_filter[0]
            advice = suggestion(needed, contexts) or ' Add it to an intent as "context_set".'
            problem = f'never answers: it needs the context "{needed}", which nothing sets.{advice}'
            yield about(intent, "unset-context", problem)
