"""The bot as a server needs it: it follows its files, and no message makes it raise."""

import logging
from collections.abc import Sequence

from faqbot.bot import Bot
from faqbot.content.texts import text_for
from faqbot.content.watch import signature
from faqbot.conversation import Message, Reply, State
from faqbot.errors import FaqbotError
from faqbot.parts import prepare

log = logging.getLogger(__name__)

Turn = tuple[Message, State]
Outcome = tuple[Reply, State] | None  # None if the bot failed on this message


class LiveBot:
    def __init__(self, bot: Bot, files: object, backend: str | None):
        """`files` is the signature of the bot's files from before they were read."""
        self._bot, self._files, self._backend = bot, files, backend

    def text(self, name: str, language: str) -> str:
        content = self._bot.content
        usual = next((intent.language for intent in content.intents), "")
        return text_for(content, name, language or usual)

    def apology(self, language: str) -> Reply:
        return Reply("fallback", self.text("error", language), language=language)

    def respond_all(self, turns: Sequence[Turn]) -> list[Outcome]:
        try:
            return list(self._bot.respond_all(list(turns)))
        except Exception:
            if len(turns) > 1:
                return [self.respond_all([turn])[0] for turn in turns]
            log.exception("The bot failed on a message, and apologises to its sender.")
            return [None]

    def refresh(self) -> None:
        path = self._bot.content.path
        files = signature(path)
        if files == self._files:
            return
        self._files = files
        try:
            prepare(path, backend=self._backend)
            self._bot = Bot.load(path, backend=self._backend)
        except FaqbotError as error:
            log.error("The edited bot cannot be used, so the old one stays. %s", error)
        else:
            log.info("The edited bot is in use.")
