"""A bot's classifier: its judge and its backend's own model, each trained if it is stale."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from faqbot import text
from faqbot.cache import digest
from faqbot.child import in_child
from faqbot.classify.backends import backend_named
from faqbot.classify.classifier import Classifier
from faqbot.classify.examples import gather
from faqbot.classify.judge import Judge
from faqbot.content import Content, Intent
from faqbot.encoder import Encoder, load_encoder
from faqbot.models import TrainedModel, source_digest
from faqbot.settings import Settings
from faqbot.settings.language import LanguageSettings

_TEACHING_SETTINGS = {"synonyms", "noised_copies", *LanguageSettings.model_fields}


def load_classifier(
    content: Content, settings: Settings, *, keep: bool = True, apart: bool = False
) -> Classifier | None:
    """None if there is no pattern to learn from.

    Without `keep`, no model enters the cache. With `apart`, a child process does all training.
    """
    backend = backend_named(settings.backend)
    if not any(intent.patterns and not intent.fallback for intent in content.intents):
        return None
    ranker = None
    if backend.module:
        ranker = backend_model(content, settings).load(
            lambda folder: backend.code.load(folder, settings), keep
        )
    encoder = _encoder(settings)
    if not keep:
        judge = Judge.train(gather(content.intents, settings), encoder, settings)
        return Classifier(judge, ranker, settings)

    def train(folder: Path) -> None:
        if apart:
            in_child(f"{__name__}:train_judge", content.intents, settings, folder)
        else:
            train_judge(content.intents, settings, folder)

    model = _model("judge", content, settings, {}, train)
    return Classifier(model.load(lambda folder: Judge.load(folder, encoder)), ranker, settings)


def backend_model(content: Content, settings: Settings) -> TrainedModel:
    """Settings named after the backend, such as `dnn_epochs`, are part of its key."""

    def train(folder: Path) -> None:
        in_child(f"{__name__}:train_backend", content.intents, settings, folder)

    own = {name for name in Settings.model_fields if name.startswith(f"{settings.backend}_")}
    backend = backend_named(settings.backend)
    model = _model(settings.backend, content, settings, _chosen(settings, own), train)
    return replace(model, extra=backend.extra, retrain_when_stale=not backend.is_slow)


def train_judge(intents: Sequence[Intent], settings: Settings, folder: Path) -> None:
    Judge.train(gather(intents, settings), _encoder(settings), settings).save(folder)


def train_backend(intents: Sequence[Intent], settings: Settings, folder: Path) -> None:
    backend_named(settings.backend).code.train(gather(intents, settings), settings, folder)


def _encoder(settings: Settings) -> Encoder | None:
    needed = backend_named(settings.backend).uses_encoder
    return load_encoder(settings.encoder, settings.cache_dir) if needed else None


def _model(
    name: str,
    content: Content,
    settings: Settings,
    own_key: object,
    train: Callable[[Path], None],
) -> TrainedModel:
    taught = [intent for intent in content.intents if intent.patterns]
    written = [(i.tag, i.patterns, i.title, i.context_filter, i.fallback) for i in taught]
    key = digest(written, _chosen(settings, _TEACHING_SETTINGS), own_key)
    encoder = _encoder(settings)
    recipe = digest(
        encoder and encoder.fingerprint,
        [intent.language for intent in taught],
        text.fingerprint(settings),
        source_digest(Path(__file__).parent),
    )
    return TrainedModel(name, content.path, settings.cache_dir, key, recipe, train)


def _chosen(settings: Settings, names: set[str]) -> dict[str, object]:
    # Not the defaults: a setting that a later release adds must not outdate a saved model.
    return settings.model_dump(include=names, exclude_defaults=True)
