"""`init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from faqbot.cli.options import HERE

commands = typer.Typer()


@commands.command()
def init(
    folder: Annotated[Path | None, typer.Argument(help="The same as --bot.")] = None,
    bot: Annotated[Path, typer.Option(help="The folder to make or complete.")] = HERE,
) -> None:
    """Make a bot folder, ready to deploy. Overwrites nothing."""
    from faqbot.scaffold import create_bot

    folder = folder or bot
    written, kept = create_bot(folder)
    for name in written:
        print(f"wrote {folder / name}")
    for name in kept:
        print(f"kept  {folder / name}")
    print(f"\nEdit the files in intents/, then try: faqbot chat --bot {shlex.quote(str(folder))}")
