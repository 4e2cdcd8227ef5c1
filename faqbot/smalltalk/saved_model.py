"""Finds the small-talk model of a bot, and trains it if it is missing or stale."""

import hashlib
import logging
from pathlib import Path

from faqbot import text
from faqbot.artifacts.cache import digest, source_digest
from faqbot.artifacts.child import in_child
from faqbot.artifacts.saved_defaults import defaults_in_force, key_settings, with_saved_defaults
from faqbot.artifacts.saved_models import TrainedModel, saved_folder
from faqbot.content import Content
from faqbot.content.text_files import read_bytes
from faqbot.settings import Settings
from faqbot.settings.small_talk import SmallTalkTraining
from faqbot.smalltalk.dialogues import dialogue_files
from faqbot.smalltalk.generator import Generator

_NAME = "small-talk"
_TRAINING_SETTINGS = frozenset(SmallTalkTraining.model_fields)

log = logging.getLogger(__name__)


def load_generator(content: Content, settings: Settings) -> Generator:
    settings = _as_saved(content, settings)
    generator = _model(content, settings).load(lambda folder: Generator(folder, settings))
    asked = {intent.language for intent in content.intents if intent.small_talk}
    if not asked:
        log.warning('small_talk is on, but no intent has "small_talk": true. Mark the greetings.')
    elif asked.isdisjoint(generator.vocabulary.languages):
        log.warning(
            "The dialogues are in %s and the small-talk intents in %s, so nothing is generated. "
            'If a language was mistaken, give the dialogues a "language" column.',
            *(", ".join(sorted(codes)) for codes in (generator.vocabulary.languages, asked)),
        )
    return generator


def save_generator(content: Content, settings: Settings) -> Path:
    """Put the model in the bot's models/ folder, training it first if need be."""
    return _model(content, _as_saved(content, settings)).save()


def _as_saved(content: Content, settings: Settings) -> Settings:
    return with_saved_defaults(settings, saved_folder(content.path, _NAME), _TRAINING_SETTINGS)


def _model(content: Content, settings: Settings) -> TrainedModel:
    files = dialogue_files(content.path)
    chosen = key_settings(settings, _TRAINING_SETTINGS)
    return TrainedModel(
        name=_NAME,
        bot=content.path,
        cache_dir=settings.cache_dir,
        key=digest(sorted(map(_fingerprint, files)), chosen),
        recipe=digest(source_digest("smalltalk"), text.fingerprint()),
        train=lambda folder: in_child("faqbot.smalltalk.train:train", files, settings, folder),
        extra=("dnn", "tensorflow"),
        defaults=defaults_in_force(settings, _TRAINING_SETTINGS),
    )


def _fingerprint(file: Path) -> str:
    # Git may change the line endings between the author's machine and the server.
    return hashlib.sha256(read_bytes(file).replace(b"\r\n", b"\n")).hexdigest()
