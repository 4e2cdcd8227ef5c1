"""`init`, `studio`, `import` and `export`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from faqbot.cli.options import HERE, Backend, BotPath
from faqbot.errors import counted

commands = typer.Typer()

Replace = Annotated[bool, typer.Option("--replace", help="Overwrite what is there already.")]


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


@commands.command()
def studio(
    bot: BotPath = HERE,
    backend: Backend = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8001,
    browser: Annotated[bool, typer.Option(help="Open it in your browser.")] = True,
) -> None:
    """Edit, try and teach the bot in your browser. Only this machine can reach it."""
    import threading
    import webbrowser

    from faqbot.studio.local import local_server

    server = local_server(bot, backend, port)
    address = f"http://{server.host}:{server.port}"
    print(f"The studio is at {address} (Ctrl+C stops it)", flush=True)
    if browser and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()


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
    size = f"{counted(len(done.intents), 'intent')} and {counted(patterns, 'pattern')}"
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
    """Write the intents as a sheet that `import` reads back."""
    from faqbot.content import load_content
    from faqbot.content.formats.sheet_writer import export_sheet

    print(f"Wrote {counted(export_sheet(load_content(bot), file, replace), 'row')} to {file}.")
