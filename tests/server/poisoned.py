"""The `faqbot` command, with a bot that some messages break."""

import os
import signal

from faqbot.bot import Bot
from faqbot.cli import main

respond_all = Bot.respond_all


def fragile(bot, turns):
    for message, _ in turns:
        if message.text == "kill the process":
            os.kill(os.getpid(), signal.SIGKILL)
        if message.text == "raise with my private words":
            raise ValueError(message.text)
    return respond_all(bot, turns)


if __name__ == "__main__":
    Bot.respond_all = fragile
    main()
