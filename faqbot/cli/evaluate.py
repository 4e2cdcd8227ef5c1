"""`evaluate`."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faqbot.cli.options import HERE, AsJson, BotPath
from faqbot.errors import FaqbotError

if TYPE_CHECKING:
    from faqbot.evaluate.intents import Plan
    from faqbot.evaluate.tables import Table

commands = typer.Typer()

CONFUSED_PAIRS = 8

Tests = Annotated[
    list[Path] | None,
    typer.Option(
        help="A sheet with the columns text and tag (blank: off topic), or SQuAD JSON to measure "
        "answers from documents. Repeatable. Without it: cross-validation on the patterns."
    ),
]
Backends = Annotated[
    list[str] | None, typer.Option(help="Repeat it, or write svm,nb, to compare backends.")
]
Readers = Annotated[list[str] | None, typer.Option(help="A reader for SQuAD JSON. Repeatable.")]
Report = Annotated[Path | None, typer.Option(help="Write an HTML page with plots to this file.")]
Curve = Annotated[
    bool | None, typer.Option(help="Train on 20, 40 … 100% of the patterns. On with --report.")
]
Activations = Annotated[
    bool,
    typer.Option("--activations", help="Compare the dnn's four activations. Needs the dnn extra."),
]


@commands.command()
def evaluate(
    bot: BotPath = HERE,
    test: Tests = None,
    backend: Backends = None,
    folds: Annotated[int, typer.Option(min=2, max=100, help="For cross-validation.")] = 5,
    noise: Annotated[bool, typer.Option(help="Ask again with typing errors.")] = True,
    curve: Curve = None,
    activations: Activations = False,
    reader: Readers = None,
    seed: Annotated[int, typer.Option(help="Picks the folds and the typing errors.")] = 0,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Measure how well the bot understands, and when it declines."""
    from faqbot.evaluate.intents import Plan
    from faqbot.evaluate.report import check_destination

    tests = test or []
    if report:
        check_destination(report)
    squad = [file for file in tests if file.suffix.lower() == ".json"]
    if squad and (squad != tests or backend or activations or curve):
        raise FaqbotError(
            "a JSON test file measures answers from documents. Measure intents (sheets, "
            "--backend, --activations, --curve) in a run of their own.",
            squad[0],
        )
    if squad:
        _document_qa(bot, squad, reader or [], report, as_json)
    elif reader:
        raise FaqbotError("--reader needs questions in SQuAD's format. Add --test FILE.json.")
    else:
        backends = ",".join(backend or ()).replace(",", " ").lower().split()
        curve = bool(report) if curve is None else curve
        _intents(
            bot, Plan(backends, tests, folds, seed, noise, curve, activations), report, as_json
        )
    if report:
        typer.echo(f"Wrote {report}", err=True)


def _intents(bot: Path, plan: "Plan", report: Path | None, as_json: bool) -> None:
    from rich.console import Console

    from faqbot.evaluate import intents, tables
    from faqbot.evaluate.report import write_intents_report

    progress = Console(stderr=True, markup=False, highlight=False, style="dim")
    progress.quiet = not progress.is_terminal
    measured = intents.evaluate(bot, plan, progress.print).to_json()
    results = measured["results"]
    if as_json:
        print(json.dumps(measured, ensure_ascii=False))
    else:
        print(tables.headline(measured), *measured["notes"], sep="\n")
        _show([*tables.comparisons(results), *tables.learning_curves(results)])
        _show(tables.confused_pairs(result, CONFUSED_PAIRS) for result in results)
    if report:
        write_intents_report(measured, report)


def _document_qa(
    bot: Path, files: Sequence[Path], readers: Sequence[str], report: Path | None, as_json: bool
) -> None:
    from faqbot.evaluate.document_qa import evaluate_document_qa
    from faqbot.evaluate.report import write_document_qa_report
    from faqbot.evaluate.tables import document_qa_scores
    from faqbot.settings import load_settings

    rows = evaluate_document_qa(files, load_settings(bot), readers, bot)
    if as_json:
        print(json.dumps({"results": rows}, ensure_ascii=False))
    else:
        _show([document_qa_scores(rows)])
    if report:
        write_document_qa_report(rows, report)


def _show(tables: Iterable["Table"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    def printable(cell: str) -> str:
        return "".join(c if c.isprintable() else " " for c in cell[:120])

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 400  # one line for each row
    for table in filter(lambda table: table.rows, tables):
        shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for at, heading in enumerate(table.header):
            shown.add_column(
                heading, justify="right" if at in table.numeric else "left", overflow="fold"
            )
        for row in table.rows:
            shown.add_row(*map(printable, row))
        console.print(f"\n{table.title}", style="bold")
        console.print(shown)
