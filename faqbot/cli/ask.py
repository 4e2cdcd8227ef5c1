"""`ask` and `chat`."""

import json
import select
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from faqbot.cli.options import HERE, AsJson, Backend, BotPath
from faqbot.conversation import Message, Reply, State

if TYPE_CHECKING:
    from faqbot.dialogue.explanation import Explanation

commands = typer.Typer()

_LINES_AT_ONCE = 256
# JSON allows these raw, but `str.splitlines` and its like would break the line at them.
_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@commands.command()
def ask(
    question: Annotated[
        list[str] | None, typer.Argument(help="Without it, each line of standard input.")
    ] = None,
    bot: BotPath = HERE,
    backend: Backend = None,
    as_json: AsJson = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the reason, the tokens and the candidates.")
    ] = False,
) -> None:
    """Answer questions, each as a new user's first message."""
    from faqbot import Bot

    loaded = Bot.load(bot, backend=backend)
    for texts in [[" ".join(question)]] if question else _waiting_lines():
        turns = loaded.respond_all([(Message(text), State()) for text in texts])
        for text, (reply, _) in zip(texts, turns, strict=True):
            why = loaded.explain(text) if explain else None
            if as_json:
                print(_json_line(reply, why))
            else:
                print(_shown(reply) + (_reasons(reply, why) if why else ""))
        sys.stdout.flush()


@commands.command()
def chat(bot: BotPath = HERE, backend: Backend = None, as_json: AsJson = False) -> None:
    """Hold a conversation. Type an option's number to pick it; end with Ctrl-D."""
    from faqbot import Bot

    loaded, state = Bot.load(bot, backend=backend), State()
    while True:
        try:
            text = input("> " if sys.stdin.isatty() else "")
        except EOFError:
            return
        reply, state = loaded.respond(Message(text), state)
        state = replace(state, offered=tuple(option.payload for option in reply.options))
        print(_json_line(reply) if as_json else _shown(reply), flush=True)


def _json_line(reply: Reply, why: "Explanation | None" = None) -> str:
    extra = {"explanation": why.to_json()} if why else {}
    return json.dumps(reply.to_json() | extra, ensure_ascii=False).translate(_BREAKS)


def _waiting_lines() -> Iterator[list[str]]:
    """Standard input in batches, without keeping a caller waiting who sends one line at a time."""
    lines = []
    for line in sys.stdin or ():
        lines.append(line.rstrip("\r\n"))
        more_waits = sys.platform != "win32" and select.select([sys.stdin], [], [], 0)[0]
        if len(lines) == _LINES_AT_ONCE or not more_waits:
            yield lines
            lines = []
    yield lines


def _shown(reply: Reply) -> str:
    options = () if reply.kind == "clarify" else reply.options  # its text lists them already
    return "\n".join(
        [
            reply.text,
            *(f"  {link.title}: {link.url}" for link in reply.links),
            *(f"  {number}. {option.title}" for number, option in enumerate(options, start=1)),
        ]
    )


def _reasons(reply: Reply, why: "Explanation") -> str:
    return "\n".join(
        [
            "\n",
            f"kind      {reply.kind}, confidence {reply.confidence:.2f}",
            f"reason    {why.reason}",
            f"read      {why.question}",
            f"language  {why.language}",
            f"tokens    {' '.join(why.tokens)}",
            f"terms     {' '.join(why.terms)}",
            "nearest patterns (similarity, pattern, tag)",
            *(
                f"  {near['similarity']:5.2f}  {near['pattern']}  [{near['tag'] or 'off topic'}]"
                for near in why.nearest
            ),
            "candidates (log odds, confidence, kind, name)",
            *(
                f"  {s['score']:5.2f}  {s['confidence']:4.2f}  {s['kind']}  {s['name']}"
                for s in why.scores
            ),
        ]
    )
