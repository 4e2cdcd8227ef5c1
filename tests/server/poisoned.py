"""The `faqbot` command, with a bot that some messages break."""

import os
import signal
import threading

from faqbot.bot import Bot
from faqbot.cli import main
from faqbot.server import worker

respond_all = Bot.respond_all


def fragile(bot, turns):
    for message, _ in turns:
        if message.text == "kill the process":
            os.kill(os.getpid(), signal.SIGKILL)
        if message.text == "hang the bot":
            worker.STUCK_SECONDS = float(os.environ["STUCK_SECONDS"])
            print("The bot hangs.", flush=True)
            threading.Event().wait()
        if message.text == "raise with my private words":
            raise ValueError(message.text)
    return respond_all(bot, turns)


if __name__ == "__main__":
    Bot.respond_all = fragile
    worker.POLL_SECONDS = float(os.environ.get("POLL_SECONDS", worker.POLL_SECONDS))
    main()
