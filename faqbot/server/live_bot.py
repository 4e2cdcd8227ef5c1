"""The bot that a server holds: reloaded when edited, and shielded from its own exceptions."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from faqbot.content.texts import text_for
from faqbot.conversation import Message, Reply, State, Turn
from faqbot.errors import FaqbotError
from faqbot.reload import Reloader

log = logging.getLogger(__name__)

RETRY_SECONDS = 30

Prompt = tuple[Message, State]
Outcome = Turn | None  # None if the bot failed on this message


class LiveBot:
    def __init__(self, path: Path, backend: str | None = None):
        self._reloader = Reloader(path, backend, apart=True)
        self._bot = self._reloader.current()
        self._bot.warm_up()
        self._next_try = 0.0

    def text(self, name: str, language: str) -> str:
        content = self._bot.content
        usual = next((intent.language for intent in content.intents), "")
        return text_for(content, name, language or usual)

    def apology(self, state: State) -> Turn:
        return Reply("fallback", self.text("error", state.language), language=state.language), state

    def respond_all(self, prompts: Sequence[Prompt]) -> list[Outcome]:
        try:
            return list(self._bot.respond_all(prompts))
        except Exception:
            if len(prompts) > 1:
                return [self.respond_all([prompt])[0] for prompt in prompts]
            log.exception("The bot failed on a message, and apologises to its sender.")
            return [None]

    def refresh(self) -> None:
        """Files that failed are tried again, since the cause may have been memory or a disk."""
        if time.monotonic() < self._next_try and not self._reloader.is_edited():
            return
        try:
            bot = self._reloader.current()
        except FaqbotError as error:
            log.error("The edited bot cannot be used, so the old one stays. %s", error)
            return
        finally:
            self._next_try = time.monotonic() + RETRY_SECONDS
        if bot is not self._bot:
            bot.warm_up()
            self._bot = bot
            log.info("The edited bot is in use.")
