"""The author's own tests: questions, and what the bot must make of them.

When are you open? => hours
then: And on Sunday? => sunday
Who won the match? => no answer
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from faqbot.content.markup import one_line, pattern_text
from faqbot.content.revisions import Change, Revision, apply, current
from faqbot.content.text_files import decode, encode_like, read_text
from faqbot.conversation import Message, Reply, State
from faqbot.errors import FaqbotError, located, suggestion
from faqbot.privacy import as_pattern

if TYPE_CHECKING:
    from faqbot.bot import Bot

FILE_NAME = "expectations.txt"
NO_ANSWER = "no answer"
_KINDS = {
    NO_ANSWER: ("fallback", "clarify"),
    "did you mean": ("clarify",),
    "document": ("document",),
}
_HEADING = "# One question a line, then => and its tag, or: no answer. Run with: faqbot test\n"
_THEN = re.compile(r"then\s*:", re.IGNORECASE)
_ARROW = re.compile(r"=>|->|→")


@dataclass(frozen=True)
class Expectation:
    question: str
    expected: str
    line: int
    follows: bool = False  # goes on with the conversation of the line above


@dataclass(frozen=True)
class Outcome:
    expectation: Expectation
    file: Path
    passed: bool
    got: str
    advice: str = ""

    def __str__(self) -> str:
        asked = self.expectation
        said = f'"{asked.question}" should give {asked.expected}, but gave {self.got}.{self.advice}'
        return located(said, self.file, asked.line)


def expectations_file(bot: Path) -> Path:
    return bot.with_suffix(f".{FILE_NAME}") if bot.is_file() else bot / FILE_NAME


def read_expectations(file: Path) -> list[Expectation]:
    found = list(_parse(read_text(file), file)) if file.exists() else []
    if not found:
        example = "When are you open? => hours"
        raise FaqbotError(f"there are no expectations yet. Write lines such as: {example}", file)
    return found


def run_expectations(bot: "Bot", file: Path) -> list[Outcome]:
    tags = {intent.tag for intent in bot.content.intents}
    fallbacks = {intent.tag for intent in bot.content.intents if intent.fallback}
    outcomes, state = [], State()
    for step in read_expectations(file):
        message = Message(pattern_text(step.question) or step.question)
        reply, state = bot.respond(message, state if step.follows else State())
        kinds, advice = _KINDS.get(re.sub(r"[\W_]+", " ", step.expected.casefold()).strip()), ""
        if step.expected in tags - fallbacks:
            passed = reply.kind == "intent" and reply.tag == step.expected
        elif kinds or step.expected in fallbacks:
            passed = reply.kind in (kinds or ("fallback",))
        else:
            passed = False
            advice = " There is no such tag." + suggestion(step.expected, [*tags, *_KINDS])
        outcomes.append(Outcome(step, file, passed, _described(reply), advice))
    return outcomes


def add_expectation(bot: Path, question: str, tag: str | None) -> Change:
    """Expects `tag`, or no answer, for the masked question, whatever was expected before."""
    file, question = expectations_file(bot), as_pattern(one_line(question))
    if not question:
        raise FaqbotError("an expectation needs a question. Write one.", file)
    before = current(file)
    text = decode(before, file) if before else _HEADING
    lines = text.splitlines()
    escape = "\\" if question.startswith(("#", "\\")) or _THEN.match(question) else ""
    written = f"{escape}{question} => {one_line(tag or NO_ANSWER)}"
    same = [e for e in _parse(text, file) if e.question == question and not e.follows]
    for earlier in same:
        lines[earlier.line - 1] = written
    if not same:
        lines.append(written)
    return _rewritten(file, before, text, lines)


def retag_expectations(bot: Path, old: str, new: str) -> Change:
    file = expectations_file(bot)
    before = current(file)
    text = decode(before, file) if before else ""
    lines = text.splitlines()
    stale = [found.line - 1 for found in _parse(text, file) if found.expected == old]
    for at in stale:
        lines[at] = f"{_split(lines[at])[0].rstrip()} => {new}"
    return _rewritten(file, before, text, lines) if stale else ()


def _rewritten(file: Path, before: bytes | None, text: str, lines: list[str]) -> Change:
    ending = "\r\n" if "\r\n" in text else "\n"
    after = encode_like("".join(line + ending for line in lines), before or b"")
    return apply([Revision(file, before, after)])


def _split(line: str) -> tuple[str, str]:
    arrow = "=>" if "=>" in line else next(iter(_ARROW.findall(line)), "=>")
    question, _, expected = line.rpartition(arrow)
    return question, expected


def _parse(text: str, file: Path) -> Iterator[Expectation]:
    started = False
    for number, line in enumerate(map(one_line, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        then = _THEN.match(line)
        line = line[then.end() :] if then else line
        question, expected = map(str.strip, _split(line))
        if not question or not expected:
            message = f"write a question, then => and a tag or: {NO_ANSWER}"
            raise FaqbotError(f"this line is no expectation: {message}.", file, number)
        if then and not started:
            raise FaqbotError('"then:" has no question above it. Remove "then:".', file, number)
        started = True
        yield Expectation(question.removeprefix("\\"), expected, number, bool(then))


def _described(reply: Reply) -> str:
    if reply.kind == "clarify":
        return f"did you mean ({' / '.join(option.title for option in reply.options)})"
    if reply.kind == "intent":
        return str(reply.tag)
    return NO_ANSWER if reply.kind == "fallback" else reply.kind
