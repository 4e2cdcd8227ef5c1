"""The pack for a language code."""

from functools import lru_cache

import Stemmer

from faqbot.artifacts.cache import digest, source_digest
from faqbot.settings.language import LanguageSettings
from faqbot.text.language import base_code
from faqbot.text.languages import language_for
from faqbot.text.pack import Pack

_NAMES = tuple(LanguageSettings.model_fields)
_DEFAULTS = tuple(field.default for field in LanguageSettings.model_fields.values())


def pack_for(language: str, settings: LanguageSettings | None = None) -> Pack:
    """Any code works: one without a pack of its own gets the generic pack."""
    return _pack(base_code(language), _choices(settings))


def fingerprint(settings: LanguageSettings | None = None) -> str:
    """Changes whenever tokens or terms may: a part of the key of anything built from them."""
    return digest(Stemmer.version(), source_digest("text"), _choices(settings))


def _choices(settings: LanguageSettings | None) -> tuple[object, ...]:
    return _DEFAULTS if settings is None else tuple([getattr(settings, name) for name in _NAMES])


@lru_cache(maxsize=64)
def _pack(code: str, choices: tuple[object, ...]) -> Pack:
    chosen = LanguageSettings.model_construct(None, **dict(zip(_NAMES, choices, strict=True)))
    return Pack(language_for(code), chosen)
