"""`faqbot train-reader`."""

from pathlib import Path
from typing import Annotated

import typer

from faqbot.cli.options import HERE, BotPath

commands = typer.Typer()


@commands.command("train-reader")
def train_reader(
    files: Annotated[
        list[Path], typer.Argument(help="SQuAD-format files. One named twice counts twice.")
    ],
    bot: BotPath = HERE,
    out: Annotated[
        Path | None, typer.Option(help="The reader's folder. [default: BOT/models/reader]")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = 5,
    held_out: Annotated[
        list[Path] | None, typer.Option(help="A SQuAD-format file only for calibration.")
    ] = None,
    off_topic: Annotated[
        list[Path] | None, typer.Option(help="Intents whose patterns no document answers.")
    ] = None,
) -> None:
    """Train a head that reads answers out of documents, on the bot's encoder."""
    from faqbot.errors import require_extra
    from faqbot.settings import load_settings

    require_extra("finetune", "torch", "Training a reader")
    from faqbot.qa.training import corpus, run

    settings = load_settings(bot)
    data = corpus.read_data(files, held_out or [], off_topic or [])
    folder = out or bot / "models" / "reader"
    run.train_reader(data, folder, epochs, settings, typer.echo)
    setting = out.absolute().as_posix() if out else "models/reader"
    typer.echo(f'Wrote {folder}. To use it, put this in faqbot.toml: reader = "{setting}"')
