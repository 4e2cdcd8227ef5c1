"""QnA Maker and Azure question answering: a TSV or xlsx export, or a .qna file."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

from faqbot.content import limits
from faqbot.content.entries import Entry, Source, TagMaker
from faqbot.content.fields import flag
from faqbot.content.files import SHEET_SUFFIXES
from faqbot.content.formats.rows import Row, read_rows
from faqbot.content.formats.sheet_reader import COLUMNS
from faqbot.content.lenient_json import objects, text
from faqbot.content.text_files import read_text
from faqbot.errors import FaqbotError

_OWN_COLUMNS = ("QnaId", "Metadata", "IsContextOnly", "Prompts")
_FOREIGN_COLUMNS = COLUMNS.keys() - {"patterns", "responses"}
_COLUMNS = COLUMNS | {name: (name,) for name in (*_OWN_COLUMNS, "Source")}
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True})
_PROMPT = re.compile(r"\[(.*)\]\(#\??([^()]*)\)\s*(`context-only`)?")


@dataclass
class _Pair:
    line: int
    id: str = ""
    answer: str = ""
    questions: list[str] = field(default_factory=list)
    metadata: list[str] = field(default_factory=list)
    prompts: list[tuple[str, str]] = field(default_factory=list)  # title, and id or question
    context_only: bool = False


def read(path: Path) -> list[Source] | None:
    path = next(path.glob("QnAs.tsv"), path)  # an unzipped export from Azure
    source, suffix = Source(path), path.suffix.lower()
    if not path.is_file() or suffix not in (".qna", ".txt", *SHEET_SUFFIXES):
        return None
    if suffix == ".qna":
        return [_converted(_qna_pairs(source), source)]
    rows = read_rows(path, _COLUMNS, ("patterns", "responses"), source.warn)
    filled = {name for row in rows for name in row.cells}
    marks = {*_OWN_COLUMNS, "Source"} if suffix == ".tsv" else set(_OWN_COLUMNS)
    if filled & _FOREIGN_COLUMNS or not filled & marks:
        return None
    return [_converted(_exported_pairs(rows, source), source)]


def _exported_pairs(rows: list[Row], source: Source) -> list[_Pair]:
    pairs: dict[tuple[str, str], _Pair] = {}
    last_answers: dict[str, str] = {}
    for row in rows:
        number = row["QnaId"].removesuffix(".0")
        # Files made by hand or by a script may give one id to several answers.
        answer = row["responses"] or (number and last_answers.get(number)) or str(row.line)
        key, last_answers[number] = (number, answer), answer
        if key not in pairs:
            pairs[key] = _Pair(
                row.line,
                number,
                _unescaped(row["responses"]),
                metadata=list(filter(None, row["Metadata"].strip("[]").split("|"))),
                prompts=_prompts(row, source),
                context_only=bool(flag(row["IsContextOnly"])),
            )
        pairs[key].questions.append(_unescaped(row["patterns"]))
    return list(pairs.values())


def _unescaped(cell: str) -> str:
    return cell.replace("\\r", "").replace("\\n", "\n")


def _prompts(row: Row, source: Source) -> list[tuple[str, str]]:
    try:
        listed = objects(json.loads(row["Prompts"] or "[]"))
    except (ValueError, RecursionError):
        source.warn("not-carried", "the prompts are not valid JSON, and are left out.", row.line)
        return []
    prompts = [{key.lower(): value for key, value in prompt.items()} for prompt in listed]
    prompts.sort(key=lambda prompt: str(prompt.get("displayorder", "")).zfill(9))
    return [(text(prompt.get("displaytext")), str(prompt.get("qnaid"))) for prompt in prompts]


def _qna_pairs(source: Source) -> list[_Pair]:
    pairs: list[_Pair] = []
    context_only, part, next_id = set(), "", ""
    for number, written in enumerate(read_text(source.file).splitlines(), 1):
        line = written.strip()
        if line.startswith("```") and pairs:
            part = "" if part == "answer" else "answer"
        elif part == "answer":
            pairs[-1].answer += f"{line}\n"
        elif heading := re.match(r"#+\s*\?(.*)", line):
            pairs.append(_Pair(number, next_id, questions=[heading[1].strip()]))
            limits.INTENTS.check(len(pairs), source.file)
            part, next_id = "questions", ""
        elif anchor := re.match(r"""<a id\s*=\s*["'](.*?)["']""", line):
            next_id = anchor[1]
        elif line.lower().startswith(("**filters", "**prompts")):
            part = line.lower()[2:9]
        elif part == "prompts" and pairs and (prompt := _PROMPT.search(line)):
            pairs[-1].prompts.append((prompt[1], prompt[2]))
            if prompt[3]:
                context_only.add(_reference(prompt[2]))
        elif re.match(r"(- *)?\[.*\]\(.*\)", line):
            message = "links to other files are not followed. Import that file by itself."
            source.warn("not-carried", message, number)
        elif line.startswith("-") and pairs and part in ("questions", "filters"):
            listed = pairs[-1].questions if part == "questions" else pairs[-1].metadata
            listed.append(line[1:].strip())
    if part == "answer":
        message = "the answer to this question has no closing ```. Add it."
        raise FaqbotError(message, source.file, pairs[-1].line)
    for pair in pairs:
        pair.context_only = not context_only.isdisjoint(_references(pair))
    return pairs


def _reference(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name.casefold()).strip()


def _references(pair: _Pair) -> list[str]:
    return [_reference(name) for name in (pair.id, *pair.questions) if name]


def _converted(pairs: list[_Pair], source: Source) -> Source:
    maker = TagMaker()
    tags = [maker.tag(pair.questions[0], (pair.id, pair.answer)) for pair in pairs]
    tagged = list(zip(pairs, tags, strict=True))
    named = {name: tag for pair, tag in tagged for name in _references(pair)}
    named |= {_reference(pair.id): tag for pair, tag in tagged if pair.id}
    parents: dict[str, list[str]] = {}
    for pair, tag in tagged:
        for _, target in pair.prompts:
            parents.setdefault(named.get(_reference(target), ""), []).append(tag)
    contexts = {p for pair, tag in tagged if pair.context_only for p in parents.get(tag, ())}
    for pair, tag in tagged:
        fields = {
            "tag": tag,
            "patterns": pair.questions,
            "responses": _MARKDOWN.render(pair.answer),
            "buttons": [
                {"title": t, "tag": named.get(_reference(to), to)} for t, to in pair.prompts
            ],
            "context_filter": parents.get(tag, [f"before {tag}"]) if pair.context_only else [],
            "context_set": tag if tag in contexts else None,
            "small_talk": any("chitchat" in item.lower() for item in pair.metadata),
        }
        source.entries.append(Entry(fields, pair.line, merges_quietly=True))
    if labelled := [pair for pair in pairs if pair.metadata]:
        message = (
            f"metadata, such as {labelled[0].metadata[0]}, is left out: nothing filters on it."
        )
        source.warn("not-carried", message, labelled[0].line)
    return source
