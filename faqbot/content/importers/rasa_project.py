"""Gathers the parts of a Rasa project, whichever files they are in."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from faqbot.content import limits
from faqbot.content.files import files_under
from faqbot.content.lenient_json import mapping, objects, text
from faqbot.content.text_files import read_text
from faqbot.errors import FaqbotError

SUFFIXES = (".yml", ".yaml", ".md")
_YAML_KEY = re.compile(
    r"""^["']?(nlu|responses|templates|rules|stories|language)["']? *:""", re.MULTILINE
)
_MARKDOWN_KEY = re.compile(r"^## *(intent:|.*\n+\* .*\n\s*- +(utter|action)_)", re.MULTILINE)
_NOT_DATA = {"tests", "node_modules", "site-packages", "results", "models", "documents"}


class Placed(dict[str, Any]):
    line: int | None = None


class _Loader(yaml.BaseLoader):
    """Every scalar stays text, so that an intent named `no` is not False."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        placed = Placed(super().construct_mapping(node, deep))  # type: ignore[arg-type]
        placed.line = node.start_mark.line + 1
        return placed


@dataclass
class Project:
    language: str = ""
    nlu: list[tuple[Path, dict[str, Any]]] = field(default_factory=list)
    responses: dict[str, Any] = field(default_factory=dict)
    rules: list[dict[str, Any]] = field(default_factory=list)
    stories: list[dict[str, Any]] = field(default_factory=list)


def read_project(path: Path) -> Project:
    project = Project()
    for file in [path] if path.is_file() else files_under(path):
        if file.name.startswith("test_") or _NOT_DATA & set(file.relative_to(path).parts[:-1]):
            continue
        data = _data(file)
        project.language = project.language or text(data.get("language"))
        project.nlu += [(file, item) for item in objects(data.get("nlu"))]
        project.responses |= mapping(data.get("templates")) | mapping(data.get("responses"))
        project.rules += objects(data.get("rules"))
        project.stories += objects(data.get("stories"))
    return project


def _data(file: Path) -> dict[str, Any]:
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES or file.stem.lower() == "readme":
        return {}
    written = re.sub(r"\r\n?", "\n", read_text(file))
    if suffix == ".md":
        limits.MARKDOWN_LINES.check(written.count("\n"), file)
        return _markdown(written) if _MARKDOWN_KEY.search(written) else {}
    if not _YAML_KEY.search(written):
        return {}
    try:
        _check_size(written, file)
        return mapping(yaml.load(written, _Loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        message = f"this is not valid YAML ({cause}). Check the indentation and quotes."
        raise FaqbotError(message, file, mark.line + 1 if mark else None) from None


def _check_size(written: str, file: Path) -> None:
    """Counts an alias as all that it stands for, before anything is built."""
    total = Counter[limits.Limit]()
    anchors: dict[str | None, Counter[limits.Limit]] = {}
    opened: list[tuple[str | None, Counter[limits.Limit]]] = []
    for event in yaml.parse(written, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.AliasEvent):
            total.update(anchors.get(event.anchor))
        elif isinstance(event, yaml.ScalarEvent):
            length, lines = len(event.value), event.value.count("\n")
            size = Counter({limits.VALUES: 1, limits.CHARACTERS: length, limits.LINES: lines})
            anchors[event.anchor] = size
            total.update(size)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total.copy()))
            total[limits.VALUES] += 1
            limits.DEPTH.check(len(opened), file)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            anchors[anchor] = total - before
        for limit, count in total.items():
            limit.check(count, file)


def _markdown(written: str) -> dict[str, Any]:
    """Rasa 1's training data, in the shape of the later YAML."""
    nlu: list[Placed] = []
    stories: list[dict[str, Any]] = []
    steps: list[dict[str, Any]] = []
    section = Placed()
    for number, line in enumerate(written.splitlines(), 1):
        mark, _, rest = re.sub(r"<!--.*?-->", "", line).strip().partition(" ")
        if mark.startswith("##"):
            kind, _, name = f"{mark}{rest}".lstrip("# ").partition(":")
            section, steps = Placed({kind: name.strip(), "examples": ""}), []
            section.line = number
            if kind in ("intent", "synonym", "regex", "lookup"):
                nlu.append(section)
            else:
                stories.append({"steps": steps})
        elif mark in ("-", "*", "+") and "intent" in section:
            section["examples"] += f"- {rest}\n"
        elif mark == "*":
            names = [name.partition("{")[0].strip() for name in rest.split(" OR ")]
            steps.append({"or": [{"intent": name} for name in names]})
        elif mark == ">":
            steps.append({"checkpoint": rest.strip()})
        elif mark == "-" and "{" not in rest:
            steps.append({"action": rest.strip()})
    return {"nlu": nlu, "stories": stories}
