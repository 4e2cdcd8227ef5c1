"""One HTML page that needs no other file, no script and no network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from faqbot.errors import FaqbotError
from faqbot.evaluate import plots, tables
from faqbot.evaluate.tables import Json

_CONFUSED_PAIRS = 15


def check_destination(file: Path) -> None:
    """Called before the measuring, which can take long."""
    if file.suffix.lower() not in (".html", ".htm") or file.is_dir():
        raise FaqbotError("the report is a web page. Give a file name that ends in .html.", file)
    if not file.parent.is_dir():
        raise FaqbotError("its folder does not exist. Make it, or name another.", file)


def write_intents_report(measured: Json, file: Path) -> None:
    results = measured["results"]
    _write(
        file,
        bot=measured["bot"],
        notes=[tables.headline(measured), *measured["notes"]],
        results=results,
        tables=[*tables.comparisons(results)],
        plots=plots.plots(measured),
        details=[
            (
                plots.confusion_matrix(r),
                tables.confused_pairs(r, _CONFUSED_PAIRS),
                tables.intent_scores(r),
            )
            for r in results
            if r["intents"]
        ],
    )


def write_document_qa_report(rows: Sequence[Json], file: Path) -> None:
    _write(file, bot="documents", tables=[tables.document_qa_scores(rows)])


def _write(file: Path, **parts: Any) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("faqbot.evaluate", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(parts, percent=tables.percent)
    try:
        file.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise FaqbotError(
            f"cannot be written ({error.strerror}). Name another file.", file
        ) from None
