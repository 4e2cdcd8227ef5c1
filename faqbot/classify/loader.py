"""Loads a bot's kernel model and its backend's own model, and trains whichever is stale."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from faqbot import text
from faqbot.artifacts.cache import digest, source_digest
from faqbot.artifacts.child import in_child
from faqbot.artifacts.saved_defaults import defaults_in_force, key_settings, with_saved_defaults
from faqbot.artifacts.saved_models import TrainedModel, saved_folder
from faqbot.classify.backends import backend_named
from faqbot.classify.classifier import Classifier
from faqbot.classify.examples import gather
from faqbot.classify.kernel.model import KernelModel
from faqbot.content import Content, Intent
from faqbot.encoder import Encoder, load_encoder
from faqbot.settings import Settings
from faqbot.settings.language import LanguageSettings

_TEACHING_SETTINGS = {"synonyms", "noised_copies", *LanguageSettings.model_fields}


def load_classifier(
    content: Content, settings: Settings, *, use_cache: bool = True, train_in_child: bool = False
) -> Classifier | None:
    """None if there is no pattern to learn from.

    Without `use_cache`, no model enters the cache. With `train_in_child`, this process imports no
    training library.
    """
    backend, settings = backend_named(settings.backend), _as_saved(content, settings)
    if not any(intent.patterns and not intent.fallback for intent in content.intents):
        return None
    ranker = None
    if backend.load:
        ranker = backend_model(content, settings).load(
            partial(backend.load, settings=settings), use_cache
        )
    encoder = _encoder(settings)
    if not use_cache:
        kernel = KernelModel.train(gather(content.intents, settings), encoder, settings)
        return Classifier(kernel, ranker, settings)

    def train(folder: Path) -> None:
        if train_in_child:
            in_child(f"{__name__}:train_kernel", content.intents, settings, folder)
        else:
            train_kernel(content.intents, settings, folder)

    model = _model("kernel", content, settings, {}, train)
    return Classifier(
        model.load(lambda folder: KernelModel.load(folder, encoder)), ranker, settings
    )


def backend_model(content: Content, settings: Settings) -> TrainedModel:
    """Settings named after the backend, such as `dnn_epochs`, are part of its key."""
    settings, backend = _as_saved(content, settings), backend_named(settings.backend)

    def train(folder: Path) -> None:
        in_child(f"{__name__}:train_backend", content.intents, settings, folder)

    own_key = key_settings(settings, _backend_settings(settings))
    return replace(
        _model(settings.backend, content, settings, own_key, train),
        extra=backend.extra,
        retrain_when_stale=not backend.is_slow,
        defaults=defaults_in_force(settings, _training_settings(settings)),
    )


def train_kernel(intents: Sequence[Intent], settings: Settings, folder: Path) -> None:
    KernelModel.train(gather(intents, settings), _encoder(settings), settings).save(folder)


def train_backend(intents: Sequence[Intent], settings: Settings, folder: Path) -> None:
    train = backend_named(settings.backend).train
    assert train
    train(gather(intents, settings), settings, folder)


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
    key = digest(written, key_settings(settings, _TEACHING_SETTINGS), own_key)
    encoder = _encoder(settings)
    recipe = digest(
        encoder and encoder.fingerprint,
        [intent.language for intent in taught],
        text.fingerprint(settings),
        source_digest("classify"),
    )
    return TrainedModel(name, content.path, settings.cache_dir, key, recipe, train)


def _backend_settings(settings: Settings) -> set[str]:
    return {name for name in Settings.model_fields if name.startswith(f"{settings.backend}_")}


def _training_settings(settings: Settings) -> set[str]:
    encoder = {"encoder"} if backend_named(settings.backend).uses_encoder else set()
    return _TEACHING_SETTINGS | _backend_settings(settings) | encoder


def _as_saved(content: Content, settings: Settings) -> Settings:
    folder = saved_folder(content.path, settings.backend)
    return with_saved_defaults(settings, folder, _training_settings(settings))
