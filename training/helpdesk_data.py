"""Reads the model-labelled help desks: small bots, each with a handbook and askers' questions."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from faqbot.content import Intent

FOLDER = Path(__file__).with_name("helpdesks")


class HelpDeskQuestion(NamedTuple):
    kind: str
    text: str
    tags: list[str]  # the intents that answer it
    spans: list[str]  # the handbook's words that answer it


@dataclass(frozen=True)
class HelpDesk:
    name: str
    language: str
    intents: list[Intent]
    handbook: str
    questions: list[HelpDeskQuestion]


def read_help_desks() -> list[HelpDesk]:
    return [_help_desk(file) for file in sorted(FOLDER.glob("*.json"))]


def _help_desk(file: Path) -> HelpDesk:
    written = json.loads(file.read_bytes())
    language = written["language"]
    intents = [
        Intent(one["tag"], language, tuple(one["patterns"]), (one["response"],))
        for one in written["intents"]
    ]
    questions = []
    for kind, text, label in written["questions"]:
        labels = [one for one in label.split("|") if one]
        spans = [one.removeprefix("doc:") for one in labels if one.startswith("doc:")]
        tags = [one for one in labels if not one.startswith("doc:")]
        questions.append(HelpDeskQuestion(kind, text, tags, spans))
    return HelpDesk(file.stem, language, intents, "\n\n".join(written["handbook"]), questions)
