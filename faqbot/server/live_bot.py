"""The bot that a server holds: reloaded when edited, and shielded from its own exceptions."""

import gc
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from faqbot.bot import Bot
from faqbot.content.texts import BUILT_IN, text_for
from faqbot.conversation import Message, Reply, State, Turn
from faqbot.dialogue.interpreter import usual_first
from faqbot.errors import FaqbotError
from faqbot.server.memory import shared_zeros, trim_heap
from faqbot.server.snapshots import Snapshot, SnapshotReader
from faqbot.text import detect_language

log = logging.getLogger(__name__)

RETRY_SECONDS = 30
_ENOUGH_FOR_A_LANGUAGE = 200  # characters

Prompt = tuple[Message, State]
Outcome = Turn | None  # None if the bot failed on this message


class Built(NamedTuple):
    place: int  # among the candidates
    bot: Bot


class LiveBot:
    def __init__(self, path: Path, backend: str | None = None):
        self._files = SnapshotReader(path, backend)
        self._served = self._files.latest
        self._bot = _warmed_up(self._served)
        self._next_try = 0.0
        self._edits, self._edits_anywhere = 0, shared_zeros(1, int)

    @property
    def is_outdated(self) -> bool:
        """Whether the process that this one was forked from has loaded an edit since."""
        return self._edits < self._edits_anywhere.item()

    def text(self, name: str, language: str) -> str:
        return text_for(self._bot.content, name, language or self._languages()[0])

    def apology(self, prompt: Prompt) -> Turn:
        message, state = prompt
        spoken, language = self._languages(), state.language
        with suppress(Exception):  # this may be what failed
            text = (message.text or "")[:_ENOUGH_FOR_A_LANGUAGE]
            language = detect_language(text, spoken) or language
        language = language if language in spoken else spoken[0]
        return Reply("fallback", self.text("error", language), language=language), state

    def respond_all(self, prompts: Sequence[Prompt]) -> list[Outcome]:
        try:
            return list(self._bot.respond_all(prompts))
        except Exception:
            if len(prompts) > 1:
                return [self.respond_all([prompt])[0] for prompt in prompts]
            log.exception("The bot failed on a message, and apologises to its sender.")
            return [None]

    def refresh(self) -> None:
        if self.load(self.candidates()):
            log.info("The edited bot is in use.")

    def candidates(self) -> list[Snapshot]:
        """What should replace the bot, best first. Empty unless there is an edit to take up.

        An edit that failed comes again after a while, as the cause may have been memory or a disk.
        """
        is_behind = self._files.latest != self._served and time.monotonic() >= self._next_try
        if not is_behind and not self._files.is_edited():
            return []
        return self._files.read().fallbacks(self._served)

    def load(self, candidates: Sequence[Snapshot]) -> bool:
        """Serves the first that can be built. Returns whether there was one."""
        found = first_built(candidates)
        if candidates:
            self.retry_later()
        if found:
            self._served, self._bot = candidates[found.place], found.bot
            self._edits += 1
            self._edits_anywhere[0] = self._edits
            gc.collect()
            trim_heap()
        return bool(found)

    def retry_later(self) -> None:
        self._next_try = time.monotonic() + RETRY_SECONDS

    def _languages(self) -> list[str]:
        content = self._bot.content
        return [*usual_first(content.intents), *content.texts, "en", *BUILT_IN]


def first_built(candidates: Sequence[Snapshot]) -> Built | None:
    """The first that gives a bot. Trains what the cache lacks."""
    for place, snapshot in enumerate(candidates):
        try:
            return Built(place, _warmed_up(snapshot))
        except FaqbotError as error:
            log.error("An edit cannot be trained, so the old one stays. %s", error)
        except Exception:
            log.exception("An edit cannot be loaded, so the old one stays.")
    return None


def _warmed_up(snapshot: Snapshot) -> Bot:
    bot = Bot(snapshot.content, snapshot.settings, train_in_child=True)
    bot.warm_up()
    return bot
