"""import, export, check and test."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faqbot.cli.options import HERE, AsJson, Backend, BotPath

if TYPE_CHECKING:
    from faqbot.bot import Bot

commands = typer.Typer()

FAILED = 1

Replace = Annotated[bool, typer.Option("--replace", help="Overwrite what is there already.")]


@commands.command("import")
def import_(
    source: Annotated[Path, typer.Argument(help="The file, folder or zip to bring in.")],
    bot: Annotated[Path, typer.Option(help="A bot folder; it is made if need be.")] = HERE,
    replace: Replace = False,
) -> None:
    """Bring in a sheet, or a Rasa, Dialogflow ES or QnA Maker bot."""
    from faqbot.content.importers import import_bot

    done = import_bot(source, bot, replace)
    patterns = sum(len(intent.patterns) for intent in done.intents)
    languages = ", ".join(sorted({intent.language for intent in done.intents}))
    size = f"{_count(len(done.intents), 'intent')} and {_count(patterns, 'pattern')}"
    print(f"Read a {done.kind}. Wrote {size} ({languages}) to {done.file}.")
    if done.backups:
        print(f"What it replaced is kept in {', '.join(map(str, done.backups))}.")
    if done.findings:
        print("\nNot carried over, or worth a look:")
        print(*(f"- {finding}" for finding in done.findings), sep="\n")


@commands.command()
def export(
    file: Annotated[Path, typer.Argument(help="Ends in .xlsx, .csv or .tsv.")] = Path("faq.xlsx"),
    bot: BotPath = HERE,
    replace: Replace = False,
) -> None:
    """Write the intents as a sheet, which `faqbot import` reads back."""
    from faqbot.content import load_content
    from faqbot.content.exporting import export_sheet

    print(f"Wrote {_count(export_sheet(load_content(bot), file, replace), 'row')} to {file}.")


@commands.command()
def check(
    bot: BotPath = HERE,
    backend: Backend = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Review the bot, and say what to mend. Fails if there are errors."""
    from faqbot.evaluate import checks

    findings = checks.check(_load(bot, backend))
    levels = [checks.level(finding) for finding in findings]
    if as_json:
        listed = [{"level": checks.level(finding)} | vars(finding) for finding in findings]
        print(json.dumps(listed, ensure_ascii=False, default=str))
    else:
        for level, finding in zip(levels, findings, strict=True):
            print(f"{level}: {finding}")
        print(", ".join(_count(levels.count(level), level) for level in ("error", "warning")))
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


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
