"""The `faqbot` command. Commands import the library late, so that --help is instant."""

import logging
import os
import sys

import typer

from faqbot.cli import ask, author, channels, check, evaluate, server, train
from faqbot.errors import FaqbotError

BAD_INPUT = 2


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A self-hosted FAQ bot.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in (author, ask, check, evaluate, train, server, channels):  # as in --help
        app.add_typer(module.commands)
    return app


def main() -> None:
    # Our matrices are small. On them, BLAS's threads mostly wait for each other, at full load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(format="%(levelname)s: %(message)s")
    try:
        build_app()(prog_name="faqbot")
    except FaqbotError as error:
        print(f"faqbot: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
