"""The trained parts of a bot: loading them and saving them.

Documents and small talk are imported only for a bot that has them.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faqbot.classify.backends import backend_named
from faqbot.classify.loading import backend_model
from faqbot.content import Content, load_content
from faqbot.errors import FaqbotError
from faqbot.settings import Settings, load_settings

if TYPE_CHECKING:
    from faqbot.generate import Talker
    from faqbot.qa import Library

_WARNINGS_SHOWN = 3

log = logging.getLogger(__name__)


def content_with_warnings(path: Path) -> Content:
    content = load_content(path)
    for finding in content.findings[:_WARNINGS_SHOWN]:
        log.warning("%s", finding)
    if more := content.findings[_WARNINGS_SHOWN:]:
        log.warning("and %d more: `faqbot check` lists them all.", len(more))
    return content


def library_of(content: Content, settings: Settings) -> "Library | None":
    if not content.documents:
        return None
    from faqbot.qa import load_library

    return load_library(content, settings)


def talker_of(content: Content, settings: Settings) -> "Talker | None":
    if not settings.small_talk:
        return None
    from faqbot.generate import load_talker

    return load_talker(content, settings)


def save_models(path: Path, **overrides: Any) -> list[Path]:
    """Keep the models that need an extra to train in the bot's models/ folder."""
    content, settings = load_content(path), load_settings(path, **overrides)
    saved = []
    if backend_named(settings.backend).extra and any(i.patterns for i in content.intents):
        saved.append(backend_model(content, settings).save())
    if settings.small_talk:
        from faqbot.generate import save_talker

        saved.append(save_talker(content, settings))
    if not saved:
        raise FaqbotError(
            "this bot's models train by themselves wherever faqbot is installed, "
            "so there is nothing to save. Leave out --save."
        )
    return saved
