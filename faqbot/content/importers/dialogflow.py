"""A Dialogflow ES export: a folder or zip with agent.json and intents/."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from faqbot.content import limits
from faqbot.content.archives import open_zip
from faqbot.content.entries import Entry, Source
from faqbot.content.files import files_under, is_ignored
from faqbot.content.formats.json_tree import Tree
from faqbot.content.importers.declared_language import real_language
from faqbot.content.lenient_json import in_sequence, mapping, objects, text, texts
from faqbot.content.schema import Finding
from faqbot.content.text_files import decode, read_bytes
from faqbot.errors import FaqbotError

_PHRASES = re.compile(r"(.+)_usersays_([\w-]+)")
_PARAMETER = re.compile(r"(?<!\w)(\$[A-Za-z][\w-]*|#[A-Za-z][\w-]*\.\w+)")


@dataclass
class _Intent:
    file: Path
    data: dict[str, Any]
    phrases: dict[str, list[str]] = field(default_factory=dict)

    @property
    def tag(self) -> str:
        return text(self.data.get("name")) or self.file.stem

    @property
    def response(self) -> dict[str, Any]:
        return next(iter(objects(self.data.get("responses"))), {})

    @property
    def inputs(self) -> list[str]:
        return [name.lower() for name in texts(self.data.get("contexts"))]

    def outputs(self, alive: bool) -> set[str]:
        return {
            text(context.get("name")).lower()
            for context in objects(self.response.get("affectedContexts"))
            if (str(context.get("lifespan", 5)) != "0") == alive
        }


def read(path: Path) -> list[Source] | None:
    files = _files(path)
    if files is None:
        return None
    marks = sum(data.count(mark) for data in files.values() for mark in b",[{")
    limits.EXPORT_VALUES.check(marks, path)
    source = Source(path)
    parsed = {file: _parsed(file, data, source) for file, data in files.items()}
    agent = next((mapping(data) for f, data in parsed.items() if f.parent.name != "intents"), {})
    if "defaultLanguageCode" in agent:
        raise FaqbotError("is a Dialogflow CX agent. Only ES exports can be imported.", path)
    default = text(agent.get("language")).lower()
    of_intents = {file: data for file, data in parsed.items() if file.parent.name == "intents"}
    intents = _intents(of_intents, default, source)
    phrases: dict[str, list[str]] = defaultdict(list)
    for intent in intents:
        for declared, listed in intent.phrases.items():
            phrases[declared] += listed
    languages = {code: real_language(code, listed, source) for code, listed in phrases.items()}
    contexts = _Contexts(intents)
    for intent in intents:
        messages = objects(intent.response.get("messages"))
        spoken = {
            text(m.get("lang")).lower() or default for m in messages if texts(m.get("speech"))
        }
        for declared in sorted(spoken | intent.phrases.keys()) or [default]:
            own = [m for m in messages if (text(m.get("lang")).lower() or default) == declared]
            fields = {
                "tag": intent.tag,
                "language": languages.get(declared, declared),
                "patterns": intent.phrases.get(declared, []),
                "responses": _speech(own),
                "context_filter": contexts.filter_of(intent),
                "context_set": contexts.set_by(intent),
                "fallback": intent.data.get("fallbackIntent") is True,
                "handoff": intent.data.get("liveAgentHandoff") is True,
            }
            source.entries.append(Entry(fields, file=intent.file, merges_quietly=True))
        for lost in _losses(intent, messages, contexts):
            message = f'"{intent.tag}" {lost}'
            source.findings.append(Finding("not-carried", message, intent.file, tag=intent.tag))
    if contexts.needed:
        message = "contexts last until the next one is set or time runs out, not for some turns."
        source.warn("not-carried", f"{message} Try the follow-ups with `faqbot chat`.")
    return [source]


def _files(path: Path) -> dict[Path, bytes] | None:
    """agent.json and the files in intents/ beside it."""
    if path.suffix.lower() == ".zip" and path.is_file():
        with open_zip(path, "a zip file") as archive:
            names = {
                path / name.replace("\\", "/").lstrip("/"): name
                for name in archive.namelist()
                if not any(map(is_ignored, name.split("/")))
            }
            wanted = _of_agent(sorted(names))
            if not wanted:
                message = "holds no Dialogflow ES agent.json. If it is something else, unzip it."
                raise FaqbotError(message, path)
            return {file: archive.read(names[file]) for file in wanted}
    folder = path.parent if path.name == "agent.json" else path
    agents = [*folder.glob("agent.json"), *sorted(folder.glob("*/agent.json"))]
    if not agents:
        return None
    return {
        f: read_bytes(f) for f in _of_agent([agents[0], *files_under(agents[0].parent / "intents")])
    }


def _of_agent(files: list[Path]) -> list[Path]:
    agents = [file for file in files if file.name == "agent.json" and file.parent.name != "intents"]
    folders = [agent.parent / "intents" for agent in agents[:1]]
    return agents[:1] + [
        file for file in files if file.parent in folders and file.suffix == ".json"
    ]


def _parsed(file: Path, data: bytes, source: Source) -> Any:
    try:
        tree = Tree(decode(data, file), file)
    except FaqbotError as error:
        message = f"left out, because {error.message}"
        source.findings.append(Finding("not-carried", message, file, error.line))
        return None
    return tree.value(tree.root)


def _phrases(written: Any) -> list[str]:
    parts = (objects(phrase.get("data")) for phrase in objects(written))
    return ["".join(text(part.get("text")) for part in phrase) for phrase in parts]


def _intents(parsed: dict[Path, Any], language: str, source: Source) -> list[_Intent]:
    intents = {f.stem: _Intent(f, data) for f, data in parsed.items() if isinstance(data, dict)}
    for intent in intents.values():
        if own := _phrases(intent.data.get("userSays")):  # where older exports have them
            intent.phrases[language] = own
    for file, data in parsed.items():
        if (name := _PHRASES.fullmatch(file.stem)) and isinstance(data, list):
            intents.setdefault(name[1], _Intent(file, {"name": name[1]}))
            intents[name[1]].phrases[name[2].lower()] = _phrases(data)
    enabled = []
    for intent in intents.values():
        if str(intent.data.get("priority", "")).startswith("-"):
            message = f'"{intent.tag}" is disabled by its priority, and is left out.'
            source.findings.append(Finding("not-carried", message, intent.file))
        else:
            enabled.append(intent)
    return enabled


def _speech(messages: list[dict[str, Any]]) -> list[str]:
    """The text for no platform in particular, or else that of the first platform with any."""
    by_platform: dict[str, list[list[str]]] = {"": []}
    for message in messages:
        if variants := texts(message.get("speech")) or texts(message.get("textToSpeech")):
            by_platform.setdefault(text(message.get("platform")), []).append(variants)
    return in_sequence(next(filter(None, by_platform.values()), []))


class _Contexts:
    """faqbot keeps one context, so several that are set at once become one, named "a+b"."""

    def __init__(self, intents: list[_Intent]):
        self._uses = Counter(name for intent in intents for name in intent.inputs)
        self.needed = {self.narrowest(intent) for intent in intents if intent.inputs}
        self._sets = sorted({self._kept(intent) for intent in intents})

    def narrowest(self, intent: _Intent) -> str:
        return min(reversed(intent.inputs), key=self._uses.__getitem__)

    def filter_of(self, intent: _Intent) -> list[str]:
        if not intent.inputs:
            return []
        name = self.narrowest(intent)
        return ["+".join(names) for names in self._sets if name in names] or [name]

    def set_by(self, intent: _Intent) -> str | None:
        clears = intent.response.get("resetContexts") or intent.outputs(alive=False) & self.needed
        return "+".join(self._kept(intent)) or ("" if clears else None)

    def _kept(self, intent: _Intent) -> tuple[str, ...]:
        return tuple(sorted(intent.outputs(alive=True) & self.needed))


def _losses(intent: _Intent, messages: list[dict[str, Any]], contexts: _Contexts) -> Iterator[str]:
    if len(intent.inputs) > 1:
        yield f'needed several contexts at once, and now needs "{contexts.narrowest(intent)}".'
    if any(str(message.get("type", 0)) not in ("0", "message") for message in messages):
        yield 'had cards, images or quick replies, which are left out. Add "buttons" for them.'
    if events := [text(event.get("name")) for event in objects(intent.data.get("events"))]:
        yield f"also answered the event {events[0]}, which faqbot does not have."
    if intent.data.get("webhookUsed"):
        yield "called a webhook, which is left out. Check that its response stands alone."
    if any(parameter.get("required") for parameter in objects(intent.response.get("parameters"))):
        yield "asked for parameters, which faqbot does not. Check that its response stands alone."
    speech = " ".join(said for message in messages for said in texts(message.get("speech")))
    if parameter := _PARAMETER.search(speech):
        yield f"has the parameter {parameter[0]}, which is sent as it is. Reword the response."
    if not intent.phrases and not intent.data.get("fallbackIntent"):
        yield "has no training phrases, so nothing leads to it. Add patterns."
