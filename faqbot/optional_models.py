"""Loads and saves the optional components of a bot.

Documents and small talk are imported only for a bot that has them.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faqbot.classify.backends import backend_named
from faqbot.classify.loader import backend_model
from faqbot.content import Content, load_content
from faqbot.content.entries import Source
from faqbot.encoder import Encoder
from faqbot.errors import FaqbotError
from faqbot.settings import Settings, load_settings

if TYPE_CHECKING:
    from faqbot.documents import DocumentQA
    from faqbot.smalltalk import Generator

_WARNINGS_SHOWN = 3

log = logging.getLogger(__name__)


def content_with_warnings(path: Path, read: Callable[[Path], Source] | None = None) -> Content:
    content = load_content(path, read)
    for finding in content.findings[:_WARNINGS_SHOWN]:
        log.warning("%s", finding)
    if more := content.findings[_WARNINGS_SHOWN:]:
        log.warning("and %d more: `faqbot check` lists them all.", len(more))
    return content


def document_qa_of(
    content: Content, settings: Settings, encoder: Encoder | None
) -> "DocumentQA | None":
    if not content.documents:
        return None
    from faqbot.documents import load_document_qa

    return load_document_qa(content, settings, encoder)


def generator_of(content: Content, settings: Settings) -> "Generator | None":
    if not settings.small_talk:
        return None
    from faqbot.smalltalk import load_generator

    return load_generator(content, settings)


def save_models(path: Path, **overrides: Any) -> list[Path]:
    """Keep the models that need an extra to train in the bot's models/ folder."""
    content, settings = load_content(path), load_settings(path, **overrides)
    saved = []
    if backend_named(settings.backend).extra and any(i.patterns for i in content.intents):
        saved.append(backend_model(content, settings).save())
    if settings.small_talk:
        from faqbot.smalltalk import save_generator

        saved.append(save_generator(content, settings))
    if not saved:
        raise FaqbotError(
            "this bot's models train by themselves wherever faqbot is installed, "
            "so there is nothing to save. Leave out --save."
        )
    return saved
