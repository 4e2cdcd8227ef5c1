"""The readers: each finds the answer to a question in one passage."""

import json
import logging
from pathlib import Path
from typing import Protocol

import numpy as np

from faqbot.documents.reader.features import best_cosines, features_of, side_by_side
from faqbot.documents.reader.spans import SpanPrediction, decode
from faqbot.encoder import Encoder, load_encoder
from faqbot.encoder.session import open_session
from faqbot.errors import FaqbotError
from faqbot.retrieve.overlap import Match
from faqbot.settings import Settings

SHIPPED = Path(__file__).with_name("model")
HEAD_FORMAT = 1
HEAD_GRAPH, HEAD_MANIFEST = "head.onnx", "head.json"
_SENTENCE_SHARPNESS = 10

log = logging.getLogger(__name__)


class Reader(Protocol):
    kind: str  # names its calibration

    def read(self, match: Match) -> SpanPrediction: ...

    def cost(self, text: str) -> int:
        """The tokens that reading it takes."""


class KeywordReader:
    """The answer is the sentence with most of the question's rare words."""

    kind = "none"

    def cost(self, text: str) -> int:
        return 0

    def read(self, match: Match) -> SpanPrediction:
        chances = np.exp(_SENTENCE_SHARPNESS * match.sentence_cover)
        start, end = match.passage.sentences[chances.argmax()]
        return SpanPrediction(start, end, chances / chances.sum(), presence=0, expected_f1=0)


class _NeuralReader:
    encoder: Encoder

    def cost(self, text: str) -> int:
        return len(self.encoder.tokenize(text).ids)


class HeadReader(_NeuralReader):
    """Our own head, on the frozen encoder that it was trained with."""

    kind = "head"

    def __init__(self, folder: Path, settings: Settings):
        try:
            manifest = json.loads((folder / HEAD_MANIFEST).read_bytes())
            if manifest["format"] != HEAD_FORMAT:
                raise ValueError("another version of faqbot made it")
            self._session = open_session(folder / HEAD_GRAPH)
            self._layers, name = manifest["layers"], manifest["encoder"]
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            message = f"is not a usable reader ({error}). Make it again with `faqbot train-reader`."
            raise FaqbotError(message, folder) from None
        self.encoder = _encoder_of(name, manifest["checkpoint"], settings)
        if self.encoder.checkpoint != manifest["checkpoint"]:
            raise FaqbotError(
                f'this reader was trained on other weights than "{name}" has now. '
                "Restore them, or make it again with `faqbot train-reader`.",
                folder,
            )

    def read(self, match: Match) -> SpanPrediction:
        features = features_of(match.question, match.passage, self.encoder, match.pack)
        states = self.encoder.states([features.input], self._layers)[0]
        matches = np.hstack([features.matches, best_cosines(features, states)])
        # "clues" is the input's name in every head of format 1.
        logits = self._session.run(None, {"states": side_by_side(states), "clues": matches})[0]
        return decode(logits, features, match.passage, match.other_rows)


def _encoder_of(name: str, checkpoint: str, settings: Settings) -> Encoder:
    """A folder's path changes when the bot moves, so the bot's own is known by its weights."""
    if Path(settings.encoder).expanduser().is_dir():
        own = load_encoder(settings.encoder, settings.cache_dir)
        if own.checkpoint == checkpoint:
            return own
    return load_encoder(name, settings.cache_dir)


class CheckpointReader(_NeuralReader):
    """Anybody's extractive model."""

    kind = "checkpoint"

    def __init__(self, name: str, settings: Settings):
        self.encoder = load_encoder(name, settings.cache_dir)
        if self.encoder.answer_head is None:
            raise FaqbotError(
                f'the reader "{name}" has no question-answering head. Name a checkpoint that was '
                "fine-tuned for extractive QA, or train a head on it with `faqbot train-reader`."
            )
        self._weight, self._bias = self.encoder.answer_head

    def read(self, match: Match) -> SpanPrediction:
        features = features_of(match.question, match.passage, self.encoder, match.pack)
        last = self.encoder.states([features.input], [self.encoder.depth])[0][0]
        logits = np.einsum("tw,wl->tl", last, self._weight) + self._bias
        return decode(logits, features, match.passage, match.other_rows)


def load_reader(settings: Settings, bot: Path = Path()) -> Reader:
    """The reader that the settings name. A folder is looked for in the bot's folder first."""
    if settings.reader.lower() == "none":
        return KeywordReader()
    if settings.reader.lower() == "default":
        try:
            return HeadReader(SHIPPED, settings)
        except FaqbotError as error:
            log.warning("Documents are read by keyword only, because %s", error)
            return KeywordReader()
    named = Path(settings.reader).expanduser()
    folder = next((path for path in (bot / named, named) if path.is_dir()), None)
    if folder and (folder / HEAD_MANIFEST).is_file():
        return HeadReader(folder, settings)
    return CheckpointReader(str(folder or settings.reader), settings)
