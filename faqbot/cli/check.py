"""`check` and `test`."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faqbot.cli.options import HERE, AsJson, Backend, BotPath
from faqbot.errors import counted

if TYPE_CHECKING:
    from faqbot.bot import Bot

commands = typer.Typer()

FAILED = 1


@commands.command()
def check(
    bot: BotPath = HERE,
    backend: Backend = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Review the bot, and say what to mend. Fails if there are errors."""
    from faqbot.evaluate import checks

    logging.getLogger("faqbot.documents").setLevel(logging.ERROR)  # they are among the findings
    findings = checks.check(_load(bot, backend))
    levels = [checks.level(finding) for finding in findings]
    if as_json:
        listed = [{"level": checks.level(finding)} | vars(finding) for finding in findings]
        print(json.dumps(listed, ensure_ascii=False, default=str))
    else:
        for level, finding in zip(levels, findings, strict=True):
            print(f"{level}: {finding}")
        print(", ".join(counted(levels.count(level), level) for level in ("error", "warning")))
    if "error" in levels or (strict and findings):
        raise typer.Exit(FAILED)


@commands.command()
def test(
    file: Annotated[Path | None, typer.Argument(help="By default, expectations.txt.")] = None,
    bot: BotPath = HERE,
    backend: Backend = None,
) -> None:
    """Ask the questions in expectations.txt. Fails if an answer is not the expected one."""
    from faqbot.evaluate.expectations import expectations_file, read_expectations, run_expectations

    file = file or expectations_file(bot)
    if bot.exists():
        read_expectations(file)  # a mistake in it should not wait for training
    outcomes = run_expectations(_load(bot, backend), file)
    failures = [outcome for outcome in outcomes if not outcome.passed]
    for failure in failures:
        print(failure)
    print(f"{len(outcomes) - len(failures)} passed, {len(failures)} failed")
    if failures:
        raise typer.Exit(FAILED)


def _load(path: Path, backend: str | None) -> "Bot":
    """Not `Bot.load`, which would log the findings that `check` is about to print."""
    from faqbot.bot import Bot
    from faqbot.content import load_content
    from faqbot.settings import load_settings

    return Bot(load_content(path), load_settings(path, backend=backend))
