"""Gathers the settings from their sources, and says which source a wrong one came from."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from faqbot.errors import FaqbotError, suggestion
from faqbot.settings.answering import AnsweringSettings
from faqbot.settings.documents import DocumentSettings
from faqbot.settings.language import LanguageSettings
from faqbot.settings.serving import ServingSettings
from faqbot.settings.small_talk import SmallTalkSettings

FILE_NAME = "faqbot.toml"


class Settings(
    AnsweringSettings, LanguageSettings, DocumentSettings, ServingSettings, SmallTalkSettings
):
    pass


def load_settings(bot: Path, **overrides: Any) -> Settings:
    """The settings of the bot at `bot`. An override of None is no override."""
    file = bot / FILE_NAME
    text = _read(file) if file.is_file() else ""
    try:
        written = {key.lower().replace("-", "_"): v for key, v in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise FaqbotError(f'{error}. Write each setting as name = "value".', file) from None
    variables = {name: f"FAQBOT_{name.upper()}" for name in Settings.model_fields}
    from_environment = {n: os.environ[v] for n, v in variables.items() if os.environ.get(v)}
    given = {name: value for name, value in overrides.items() if value is not None}
    if isinstance(written.get("cache_dir"), str):
        written["cache_dir"] = bot / Path(written["cache_dir"]).expanduser()
    try:
        return Settings(**written | from_environment | given)
    except ValidationError as error:
        problem = error.errors()[0]
    name = str(problem["loc"][0]) if problem["loc"] else ""
    if problem["type"] == "extra_forbidden":
        cause = f'there is no setting "{name}".' + (suggestion(name, variables) or " Remove it.")
    else:
        reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
        cause = f"{name} cannot be {problem['input']!r}. {reason}." if name else f"{reason}."
    if name in given:
        raise FaqbotError(cause)
    if name in from_environment:
        raise FaqbotError(cause, variables[name])
    raise FaqbotError(cause, file, _line_of(name, text))


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise FaqbotError(f"cannot be read ({error}). Save it as UTF-8.", file) from None


def _line_of(name: str, text: str) -> int | None:
    key = re.escape(name).replace("_", "[-_]")
    found = re.search(rf"^[ \t\[\"]*{key}\b", text, re.MULTILINE | re.IGNORECASE)
    return text.count("\n", 0, found.start()) + 1 if found and name else None
