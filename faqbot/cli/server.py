"""Commands for the operator: run the bot, and look after its users."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faqbot.cli.options import HERE, AsJson, Backend, BotPath

if TYPE_CHECKING:
    from faqbot.store import Store

commands = typer.Typer()

User = Annotated[str, typer.Argument(help="The chat's id, alone or as in messenger:ID.")]


@commands.command()
def serve(
    bot: BotPath = HERE,
    backend: Backend = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="PORT", min=0, max=65535, help="The port to listen on.")
    ] = 8000,
    processes: Annotated[
        int,
        typer.Option(envvar="WEB_CONCURRENCY", min=1, help="More than one a core gains nothing."),
    ] = 2,
    poll: Annotated[
        bool, typer.Option("--poll", help="Fetch Telegram's messages, with no public address.")
    ] = False,
) -> None:
    """Serve the web chat and the webhooks, and answer what they bring."""
    from faqbot.server.memory import collector_paused, tune_allocator

    tune_allocator()
    with collector_paused():
        from faqbot.server.gunicorn_app import listen, run_server
        from faqbot.server.launch import Launch

        listener = listen(host, port)  # first, since training may take minutes
        launch = Launch(bot, backend, poll)
    # Telegram allows one poller.
    run_server(launch, listener, 1 if poll else processes)


@commands.command()
def worker(bot: BotPath = HERE, backend: Backend = None) -> None:
    """Help to answer and send what `serve` has stored."""
    from faqbot.server.memory import collector_paused, tune_allocator

    tune_allocator()
    with collector_paused():
        from faqbot.server.launch import Launch, run_worker

        launch = Launch(bot, backend)
    run_worker(launch)


@commands.command()
def status(bot: BotPath = HERE, as_json: AsJson = False) -> None:
    """Show what waits in the queue, and which sends have failed."""
    found = _store_of(bot).status()
    if as_json:
        print(json.dumps(asdict(found), ensure_ascii=False))
        return
    print(f"Database: {found.database}")
    oldest = f", the oldest for {found.oldest_seconds:.0f} s" if found.inbox + found.outbox else ""
    print(f"Waiting: {found.inbox} in the inbox, {found.outbox} in the outbox{oldest}")
    print(f"Failed sends, to be tried again: {sum(one.conversations for one in found.failing)}")
    for one in found.failing:
        print(f"  {one.conversations} on {one.channel}, {one.reason}: {one.detail}")
    print(f"Taken over by a person: {', '.join(found.paused_users) or 'nobody'}")
    reasons = ", ".join(f"{count} {reason}" for reason, count in found.unanswered.items())
    print(f"Unanswered: {reasons or 'none'}")
    for missed in found.latest_unanswered:
        when = datetime.fromtimestamp(missed.time, UTC)
        print(
            f"  {when:%Y-%m-%d %H:%M} UTC  {missed.user}  {missed.reason}  {missed.detail}".rstrip()
        )


@commands.command()
def resume(user: User, bot: BotPath = HERE) -> None:
    """Let the bot answer a user again, after a person took over."""
    from faqbot.server.user_ids import names_for

    resumed = _store_of(bot).resume(names_for(user))
    print(f"The bot answers {user} again." if resumed else f"The bot was not paused for {user}.")


@commands.command()
def forget(user: User, bot: BotPath = HERE) -> None:
    """Delete all that is kept about a user."""
    from faqbot.server.user_ids import names_for

    store = _store_of(bot)
    found = store.forget(names_for(user))
    print(
        f"{'Deleted all' if found else 'There is nothing'} about {user} in {store.database.name}."
    )


def _store_of(bot: Path) -> "Store":
    from faqbot.content import load_content
    from faqbot.store import has_store, open_store

    if not has_store(bot):
        load_content(bot)  # refuses a wrong folder, where a new database would say that all is well
    return open_store(bot)
