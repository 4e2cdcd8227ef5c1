"""The commands that connect a bot to each platform."""

from typing import Annotated

import typer

from faqbot.cli.options import HERE, BotPath

commands = typer.Typer()
messenger = typer.Typer(help="Connect the bot to a Facebook Page.", no_args_is_help=True)
telegram = typer.Typer(help="Connect the bot to Telegram.", no_args_is_help=True)
commands.add_typer(messenger, name="messenger")
commands.add_typer(telegram, name="telegram")


@messenger.command("setup")
def set_up_messenger(bot: BotPath = HERE) -> None:
    """Check the token, subscribe the Page, and set Get Started, the ice breakers and the menu."""
    from faqbot.channels.messenger.setup import set_up

    for step in set_up(bot):
        print(step)


@telegram.command("setup")
def set_up_telegram(
    url: Annotated[str, typer.Argument(help="Where `faqbot serve` is public: https://HOST")],
    bot: BotPath = HERE,
) -> None:
    """Check the token, and register the webhook with its secret."""
    from faqbot.channels.telegram.setup import set_up

    for step in set_up(bot, url):
        print(step)
