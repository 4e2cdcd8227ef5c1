"""Generates a reply to small talk, or declines to."""

from pathlib import Path

from faqbot.artifacts.arrays import load_arrays
from faqbot.settings.small_talk import SmallTalkSettings
from faqbot.smalltalk.beam_search import Beam, beam_search
from faqbot.smalltalk.network import Network
from faqbot.smalltalk.vocabulary import UNKNOWN, Vocabulary, heard_in


class Generator:
    """Safe to share between threads."""

    def __init__(self, folder: Path, settings: SmallTalkSettings):
        self.vocabulary, self.network = Vocabulary.load(folder), Network(load_arrays(folder))
        self._settings = settings

    def reply(self, text: str, language: str) -> str | None:
        """None where the written response is the better one."""
        if language not in self.vocabulary.languages:
            return None
        heard = heard_in(text, language)
        message = self.vocabulary.message(heard)
        # The network is no less sure of itself for having understood nothing.
        is_strange = 2 * message.count(UNKNOWN) >= len(heard)
        if is_strange or len(heard) > self._settings.small_talk_max_length:
            return None
        beam = self.best_beam(message, language, self._settings.small_talk_beams)
        needed = self._settings.small_talk_min_probability / self.vocabulary.replies_taught(heard)
        if beam is None or beam.probability < needed:
            return None
        if not beam.words or not all(map(self.vocabulary.is_word, beam.words)):
            return None
        return self.vocabulary.text(beam.words)

    def best_beam(self, message: list[int], language: str, width: int) -> Beam | None:
        start, longest = self.vocabulary.start(language), self._settings.small_talk_max_length
        return beam_search(*self.network.read(message), start, width, longest)
