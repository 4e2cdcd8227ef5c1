"""The command that opens the author's web app."""

from typing import Annotated

import typer

from faqbot.cli.options import HERE, Backend, BotPath

commands = typer.Typer()


@commands.command()
def studio(
    bot: BotPath = HERE,
    backend: Backend = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8001,
    browser: Annotated[bool, typer.Option(help="Open it in your browser.")] = True,
) -> None:
    """Edit, try and teach the bot in your browser. Only this machine can reach it."""
    import sys
    import threading
    import webbrowser

    from faqbot.studio.local import local_server

    server = local_server(bot, backend, port)
    address = f"http://{server.host}:{server.port}"
    print(f"The studio is at {address} (Ctrl+C stops it)", flush=True)
    if browser and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()
