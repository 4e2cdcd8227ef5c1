"""The `faqbot` command, with a bot that some messages break."""

import os
import signal
import threading

from faqbot.bot import Bot
from faqbot.cli import main
from faqbot.server import worker

respond_all, build = Bot.respond_all, Bot.__init__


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


def slow_to_train(bot, content, *rest, **options):
    if any("train for ever" in intent.patterns for intent in content.intents):
        print(f"The training hangs in {os.getpid()}.", flush=True)
        threading.Event().wait()
    build(bot, content, *rest, **options)


if __name__ == "__main__":
    Bot.respond_all, Bot.__init__ = fragile, slow_to_train
    worker.POLL_SECONDS = float(os.environ.get("POLL_SECONDS", worker.POLL_SECONDS))
    main()
