"""A Rasa project: examples become patterns, and rules and stories say which responses follow."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from faqbot.content.entries import Entry, Source
from faqbot.content.importers.declared_language import real_language
from faqbot.content.importers.rasa_project import SUFFIXES, Project, read_project
from faqbot.content.lenient_json import in_sequence, objects, text, texts
from faqbot.content.schema import Finding
from faqbot.errors import FaqbotError

Actions = tuple[str, ...]

_ENTITY = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\{[^{}]*\}|\[\{[^\[\]]*\}\])")
_FALLBACKS = ("nlu_fallback", "out_of_scope")
_REPLIES = ("affirm", "deny", "yes", "no")  # they mean nothing before a question is put
_SILENT_ACTIONS = ("action_listen", "action_restart", "action_back", "action_default_fallback")


def read(path: Path) -> list[Source] | None:
    if path.is_file() and path.suffix.lower() not in SUFFIXES:
        return None
    project = read_project(path)
    if project.nlu:
        return [_Converter(project, Source(path)).convert()]
    if path.is_file() and path.suffix.lower() != ".md":
        raise FaqbotError("holds no Rasa examples. Name the whole project's folder.", path)
    return None


def _examples(item: dict[str, Any]) -> list[str]:
    examples = item.get("examples")
    if isinstance(examples, str):
        lines = [line.strip()[1:] for line in examples.splitlines() if line.strip()[:1] == "-"]
    else:
        lines = texts(examples) + [text(example.get("text")) for example in objects(examples)]
    return [_ENTITY.sub(r"\1", line) for line in lines]


def _turns(steps: Any, previous: str = "") -> Iterator[tuple[str, str, Actions]]:
    """Each intent of a rule or story, with the action before it and the actions after it."""
    turns: list[tuple[list[str], str, list[str]]] = []
    for step in objects(steps):
        names = [
            name for one in [step, *objects(step.get("or"))] for name in texts(one.get("intent"))
        ]
        if names:
            turns.append((names, previous, []))
        elif action := _spoken_action(step):
            previous = action
            if turns:
                turns[-1][2].append(action)
    for names, before, actions in turns:
        yield from ((name, before, tuple(actions)) for name in names if actions)


def _spoken_action(step: dict[str, Any]) -> str:
    return "" if (action := text(step.get("action"))) in _SILENT_ACTIONS else action


def _before_checkpoints(stories: list[dict[str, Any]]) -> dict[str, list[str]]:
    """The actions after which the stories that start at each checkpoint go on."""
    found: dict[str, list[str]] = defaultdict(list)
    for story in stories:
        previous = ""
        for step in objects(story.get("steps")):
            previous = _spoken_action(step) or previous
            if previous and (checkpoint := text(step.get("checkpoint"))):
                found[checkpoint].append(previous)
    return found


class _Converter:
    def __init__(self, project: Project, source: Source):
        self.project, self.source = project, source
        self.answers: dict[str, dict[str, Actions]] = defaultdict(dict)  # intent, action before
        self.passed_over: dict[str, Actions] = {}  # what an intent got only in some states
        checkpoints = _before_checkpoints(project.stories)
        conditional = [rule for rule in project.rules if rule.get("condition")]
        for script in [r for r in project.rules if not r.get("condition")] + project.stories:
            steps = objects(script.get("steps"))
            start = text(steps[0].get("checkpoint")) if steps else ""
            for previous in checkpoints.get(start, [""]):
                for name, before, actions in _turns(steps, previous):
                    if self.answers[name].setdefault(before, actions) != actions:
                        self.passed_over.setdefault(name, actions)
        for rule in conditional:
            for name, _, actions in _turns(rule.get("steps")):
                self.passed_over.setdefault(name, actions)
        self.tag_of_example = {
            example.strip().casefold(): name
            for _, item in reversed(project.nlu)
            if (name := text(item.get("intent")))
            for example in _examples(item)
        }

    def convert(self) -> Source:
        entries: dict[str, Entry] = {}
        for file, item in self.project.nlu:
            if name := text(item.get("intent")):
                entry = Entry({"tag": name, "patterns": []}, getattr(item, "line", None), file=file)
                entries.setdefault(name, entry).fields["patterns"] += _examples(item)
        if "nlu_fallback" in self.answers or "utter_default" in self.project.responses:
            entries.setdefault("nlu_fallback", Entry({"tag": "nlu_fallback", "patterns": []}))
        patterns = [pattern for entry in entries.values() for pattern in entry.fields["patterns"]]
        language = real_language(self.project.language, patterns, self.source)
        if "nlu_fallback" in entries and "out_of_scope" in entries:
            self._join_fallbacks(entries)
        versions = {name: self._versions(name) for name in entries}
        contexts = {context for version in versions.values() for context in version if context}
        for name, entry in entries.items():
            used = {action for actions in versions[name].values() for action in actions}
            if unused := [a for a in self.passed_over.get(name, ()) if a not in used]:
                problem = f'ran "{unused[0]}" in some conversations only, which is left out.'
                self._lost(entry, f"{problem} Check that its response always holds.")
            for context, actions in versions[name].items():
                last = "".join(actions[-1:])
                fields = entry.fields | self._answer(entry, actions)
                fields |= {
                    "language": language,
                    "fallback": name in _FALLBACKS,
                    "context_filter": context,
                    "context_set": last if last in contexts else "" if context else None,
                }
                self.source.entries.append(Entry(fields, entry.line, file=entry.file))
        kinds = ("synonym", "regex", "lookup")
        others = Counter(kind for _, item in self.project.nlu for kind in kinds if kind in item)
        if others:
            listed = ", ".join(f"{count} {kind}" for kind, count in others.items())
            self.source.warn("not-carried", f"faqbot has no entities. Left out: {listed}.")
        return self.source

    def _join_fallbacks(self, entries: dict[str, Entry]) -> None:
        """faqbot has one fallback: it takes the text of one and the examples of the other."""
        fallback, off_topic = (self._versions(name)[""] for name in _FALLBACKS)
        if not any(map(self._variants, fallback)):
            del entries["nlu_fallback"]
            return
        dropped = entries.pop("out_of_scope")
        entries["nlu_fallback"].fields["patterns"] += dropped.fields["patterns"]
        if off_topic and off_topic != fallback:
            self._lost(dropped, 'is joined to "nlu_fallback", and gets its text.')

    def _versions(self, name: str) -> dict[str, Actions]:
        """The usual actions under "", and others under the action after which they differ."""
        if "/" in name and f"utter_{name}" in self.project.responses:
            return {"": (f"utter_{name}",)}
        known = self.answers.get(name, {})
        if name in _REPLIES and known and "" not in known:
            return dict(known)
        guess = "utter_default" if name == "nlu_fallback" else f"utter_{name}"
        usual = known.get("") or next(iter(known.values()), ())
        if not any(map(self._variants, usual)) and guess in self.project.responses:
            usual = (*usual, guess)
        differing = {
            before: actions
            for before, actions in known.items()
            if before and actions != usual and any(map(self._variants, actions))
        }
        return {"": usual} | ({} if name in _FALLBACKS else differing)

    def _all_variants(self, action: str) -> list[dict[str, Any]]:
        written = self.project.responses.get(action)
        return objects(written) + [{"text": said} for said in texts(written)]

    def _variants(self, action: str) -> list[dict[str, Any]]:
        """A variant with a condition may be untrue without it, so it is never taken."""
        variants = [v for v in self._all_variants(action) if not v.get("condition")]
        return [variant for variant in variants if "channel" not in variant] or variants

    def _answer(self, entry: Entry, actions: Actions) -> dict[str, Any]:
        messages, buttons = [], []
        for action in actions:
            variants = self._variants(action)
            if any(variant.get("condition") for variant in self._all_variants(action)):
                self._lost(entry, f'had variants of "{action}" that depend on slots, left out.')
            elif not variants:
                self._lost(entry, f'ran "{action}", a custom action or form, which is left out.')
            if any(variant.keys() & {"custom", "attachment", "elements"} for variant in variants):
                self._lost(entry, f'had a custom payload in "{action}", which is left out.')
            said = ("\n".join(texts([v.get("text"), v.get("image")])) for v in variants)
            messages.append(list(filter(None, said)))
            buttons += [b for variant in variants[:1] for b in objects(variant.get("buttons"))]
        return {"responses": in_sequence(messages), "buttons": list(map(self._button, buttons))}

    def _button(self, button: dict[str, Any]) -> dict[str, str]:
        """A payload names an intent after a slash, or else is sent as if it were typed."""
        title = text(button.get("title"))
        payload = text(button.get("payload")).strip() or title
        tag = payload.removeprefix("/").partition("{")[0]
        tag = self.tag_of_example.get(payload.casefold(), tag)
        return {"title": title, "url": text(button.get("url")), "tag": tag}

    def _lost(self, entry: Entry, problem: str) -> None:
        tag, file = entry.fields["tag"], entry.file or self.source.file
        self.source.findings.append(Finding("not-carried", f'"{tag}" {problem}', file, entry.line))
