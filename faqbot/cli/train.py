"""`train` and `train-reader`."""

from pathlib import Path
from typing import Annotated

import typer

from faqbot.artifacts.extras import require_extra
from faqbot.cli.options import HERE, Backend, BotPath

commands = typer.Typer()


@commands.command()
def train(
    bot: BotPath = HERE,
    backend: Backend = None,
    save: Annotated[
        bool, typer.Option("--save", help="Keep a model that needs an extra in the bot's models/.")
    ] = False,
) -> None:
    """Train now, rather than at the first question."""
    from faqbot import Bot
    from faqbot.optional_models import save_models
    from faqbot.settings import load_settings

    if save:
        for folder in save_models(bot, backend=backend):
            print(f"Saved {folder}.")
    loaded = Bot.load(bot, backend=backend)
    intents, documents = loaded.content.intents, loaded.content.documents
    print(
        f"Ready ({loaded.settings.backend}). Intents: {len({i.tag for i in intents})}, "
        f"patterns: {sum(len(i.patterns) for i in intents)}, files in documents/: {len(documents)}."
    )
    if backend and loaded.settings.backend != load_settings(bot).backend:
        print(f'To serve with it, put backend = "{loaded.settings.backend}" in faqbot.toml.')


@commands.command("train-reader")
def train_reader(
    files: Annotated[
        list[Path], typer.Argument(help="SQuAD-format files. One named twice counts twice.")
    ],
    bot: BotPath = HERE,
    out: Annotated[
        Path | None, typer.Option(help="The reader's folder. [default: BOT/models/reader]")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the questions.")] = 5,
    held_out: Annotated[
        list[Path] | None,
        typer.Option(help="A SQuAD-format file only to report F1 on. Repeatable."),
    ] = None,
    off_topic: Annotated[
        list[Path] | None,
        typer.Option(help="Intents whose patterns no document answers. Repeatable."),
    ] = None,
) -> None:
    """Train a reader of documents, on the bot's encoder."""
    from faqbot.settings import load_settings

    require_extra("finetune", "torch", "Training a reader")
    from faqbot.documents.reader.train import corpus, pipeline

    settings = load_settings(bot)
    data = corpus.read_data(files, held_out or [], off_topic or [])
    folder = out or bot / "models" / "reader"
    pipeline.train_reader(data, folder, epochs, settings, typer.echo)
    setting = out.absolute().as_posix() if out else "models/reader"
    typer.echo(f'Wrote {folder}. To use it, put this in faqbot.toml: reader = "{setting}"')
