"""Finds a bot's trained models, and trains what is missing or stale.

Models live in the cache, under a key of all that went into them. One that needs an extra to train
can also be saved in the bot's models/ folder, to be served where that extra is not installed.
"""

import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from faqbot import text
from faqbot.cache import built, digest, in_child
from faqbot.classify.backends import Ranker, backend_named
from faqbot.classify.classifier import Classifier
from faqbot.classify.examples import gather
from faqbot.classify.judge import Judge
from faqbot.content import Content, Intent
from faqbot.encoder import Encoder, load_encoder
from faqbot.errors import FaqbotError, require_extra
from faqbot.settings import Settings
from faqbot.settings.language import LanguageSettings

SAVED_FORMAT = 1
_MANIFEST = "model.json"
_MODELS_KEPT = 40

log = logging.getLogger(__name__)


def load_classifier(
    content: Content, settings: Settings, *, keep: bool = True, apart: bool = False
) -> Classifier | None:
    """None if there is no pattern to learn from.

    Without `keep`, no model enters the cache. With `apart`, a child process does all training.
    """
    backend = backend_named(settings.backend)
    if not any(intent.patterns and not intent.fallback for intent in content.intents):
        return None
    ranker = _ranker(content, settings, keep) if backend.module else None
    encoder = _encoder(settings)
    if not keep:
        judge = Judge.train(gather(content.intents, settings), encoder, settings)
        return Classifier(judge, ranker, settings)

    def build(folder: Path) -> None:
        if apart:
            in_child(f"{__name__}:train_judge", content.intents, settings, folder)
        else:
            train_judge(content.intents, settings, folder)

    key = digest(_teaching(content, settings), encoder and encoder.fingerprint)
    return Classifier(Judge.load(_cached(key, settings, build), encoder), ranker, settings)


def save_model(content: Content, settings: Settings) -> Path:
    """Copy the backend's model into the bot's folder, training it first if need be."""
    if not backend_named(settings.backend).extra:
        raise FaqbotError(
            f"the {settings.backend} backend trains by itself wherever faqbot is installed, "
            "so there is nothing to save. Leave out --save."
        )
    if not content.path.is_dir():
        raise FaqbotError("--save needs a bot folder. Put this file in its intents/.", content.path)
    folder, key = _saved_folder(content, settings), _backend_key(content, settings)
    if _saved_key(folder) == key:
        return folder
    trained = _cached(key, settings, _backend_builder(content, settings))
    manifest = {"format": SAVED_FORMAT, "backend": settings.backend, "key": key}
    try:
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            new = shutil.copytree(trained, Path(scratch, "new"))
            (new / _MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            new.rename(folder)
    except OSError as error:
        raise FaqbotError(f"cannot save the model ({error}). Make it writable.", folder) from error
    return folder


def train_judge(intents: Sequence[Intent], settings: Settings, folder: Path) -> None:
    Judge.train(gather(intents, settings), _encoder(settings), settings).save(folder)


def train_backend(intents: Sequence[Intent], settings: Settings, folder: Path) -> None:
    backend_named(settings.backend).code.train(gather(intents, settings), settings, folder)


def _encoder(settings: Settings) -> Encoder | None:
    needed = backend_named(settings.backend).uses_encoder
    return load_encoder(settings.encoder, settings.cache_dir) if needed else None


def _ranker(content: Content, settings: Settings, keep: bool) -> Ranker:
    backend = backend_named(settings.backend)
    saved, key = _saved_folder(content, settings), _backend_key(content, settings)
    if saved_key := _saved_key(saved):
        if saved_key == key:
            return backend.code.load(saved)
        stale = FaqbotError(
            "this model was trained on other patterns or settings. "
            f"Run `faqbot train --save --backend {settings.backend}` again.",
            saved,
        )
        if backend.extra and not find_spec(backend.extra[1]):
            raise stale
        if keep:
            log.warning("%s", stale)
    build = _backend_builder(content, settings)
    if keep:
        return backend.code.load(_cached(key, settings, build))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        build(Path(scratch))
        return backend.code.load(Path(scratch))


def _backend_builder(content: Content, settings: Settings) -> Callable[[Path], None]:
    def build(folder: Path) -> None:
        if extra := backend_named(settings.backend).extra:
            require_extra(*extra, f"Training the {settings.backend} backend")
        in_child(f"{__name__}:train_backend", content.intents, settings, folder)

    return build


def _teaching(content: Content, settings: Settings) -> str:
    """Changes with whatever the author did that can change a model, and with nothing else."""
    intents = [
        (i.tag, i.language, i.patterns, i.title, i.context_filter, i.fallback)
        for i in content.intents
        if i.patterns
    ]
    return digest(intents, _chosen(settings, {"synonyms", "noised_copies", *_LANGUAGE_SETTINGS}))


_LANGUAGE_SETTINGS = tuple(LanguageSettings.model_fields)


def _chosen(settings: Settings, names: set[str]) -> dict[str, object]:
    # Not the defaults: a setting that a later release adds must not outdate a saved model.
    return settings.model_dump(include=names, exclude_defaults=True)


def _backend_key(content: Content, settings: Settings) -> str:
    own = {name for name in Settings.model_fields if name.startswith(f"{settings.backend}_")}
    return digest(_teaching(content, settings), settings.backend, _chosen(settings, own))


def _saved_folder(content: Content, settings: Settings) -> Path:
    return content.path / "models" / settings.backend


def _saved_key(folder: Path) -> str | None:
    file = folder / _MANIFEST
    if not file.is_file():
        return None
    try:
        manifest = json.loads(file.read_bytes())
        version, key = manifest["format"], manifest["key"]
    except (OSError, ValueError, KeyError, TypeError):
        raise FaqbotError("is damaged. Delete its folder and save the model again.", file) from None
    if version != SAVED_FORMAT:
        raise FaqbotError(f"has format {version}, from a newer faqbot. Upgrade faqbot.", file)
    return key


def _cached(key: str, settings: Settings, build: Callable[[Path], None]) -> Path:
    models = settings.cache_dir / "models"
    folder = models / digest(key, _code(), text.fingerprint(settings))
    is_new = not folder.is_dir()
    built(folder, build)
    with suppress(OSError):  # the cache may be read-only, or another process may be tidying it
        os.utime(folder)
        if is_new:
            kept = [model for model in models.glob("[!.]*") if model.is_dir()]
            for old in sorted(kept, key=lambda model: model.stat().st_mtime)[:-_MODELS_KEPT]:
                shutil.rmtree(old)
    return folder


@cache
def _code() -> str:
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *here.glob("background/*.txt")])
    return digest([source.read_text(encoding="utf-8") for source in sources])
