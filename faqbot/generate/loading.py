"""Finds the small-talk model of a bot, and trains it if it is missing or stale."""

import hashlib
import logging
from pathlib import Path

from faqbot import text
from faqbot.cache import digest
from faqbot.child import in_child
from faqbot.content import Content
from faqbot.content.decoding import read_bytes
from faqbot.generate.dialogues import dialogue_files
from faqbot.generate.talker import Talker
from faqbot.models import TrainedModel, source_digest
from faqbot.settings import Settings
from faqbot.settings.small_talk import SmallTalkTraining

log = logging.getLogger(__name__)


def load_talker(content: Content, settings: Settings) -> Talker:
    talker = _model(content, settings).load(lambda folder: Talker(folder, settings))
    asked = {intent.language for intent in content.intents if intent.small_talk}
    if not asked:
        log.warning('small_talk is on, but no intent has "small_talk": true. Mark the greetings.')
    elif asked.isdisjoint(talker.vocabulary.languages):
        log.warning(
            "The dialogues are in %s and the small-talk intents in %s, so nothing is generated. "
            'If a language was mistaken, give the dialogues a "language" column.',
            *(", ".join(sorted(codes)) for codes in (talker.vocabulary.languages, asked)),
        )
    return talker


def save_talker(content: Content, settings: Settings) -> Path:
    """Put the model in the bot's models/ folder, training it first if need be."""
    return _model(content, settings).save()


def _model(content: Content, settings: Settings) -> TrainedModel:
    files = dialogue_files(content.path)
    # Not the defaults: a release that changes one must not outdate a saved model.
    chosen = settings.model_dump(include=set(SmallTalkTraining.model_fields), exclude_defaults=True)
    return TrainedModel(
        name="small-talk",
        bot=content.path,
        cache_dir=settings.cache_dir,
        key=digest(sorted(map(_fingerprint, files)), chosen),
        recipe=digest(source_digest(Path(__file__).parent), text.fingerprint()),
        train=lambda folder: in_child("faqbot.generate.training:train", files, settings, folder),
        extra=("dnn", "tensorflow"),
    )


def _fingerprint(file: Path) -> str:
    # Git may change the line endings between the author's machine and the server.
    return hashlib.sha256(read_bytes(file).replace(b"\r\n", b"\n")).hexdigest()
