"""Gathers the settings from their sources, and says which source a wrong one came from."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from faqbot.errors import FaqbotError, suggestion
from faqbot.settings.answers import AnswerSettings
from faqbot.settings.language import LanguageSettings
from faqbot.settings.server import ServerSettings
from faqbot.settings.small_talk import SmallTalkSettings

FILE_NAME = "faqbot.toml"

# What a line that is not TOML shows, and its remedy. The first that fits is given.
_REMEDIES = (
    ("[“”„‘’«»]", 'Use straight quotes: ".'),
    ("\u00a0", "Replace the no-break space with an ordinary one."),
    (
        r"^\s*(?![\w.-]*\s*=)[^\"'=]+=",
        'Put quotes round a name with spaces, or letters beyond A to Z: "name" = ["value"].',
    ),
    (r"\\", "Put a path with backslashes in single quotes."),
    (r"=\s*\d+,\d", "Write decimals with a point: 0.5."),
    ("", 'Write each setting once, as name = "value".'),
)


class Settings(AnswerSettings, LanguageSettings, ServerSettings, SmallTalkSettings):
    pass


def load_settings(bot: Path, **overrides: Any) -> Settings:
    """The settings of the bot at `bot`. An override of None is no override."""
    file = bot / FILE_NAME
    text = _read(file) if file.is_file() else ""
    written = {_name(key): value for key, value in _parsed(text, file).items()}
    if isinstance(written.get("synonyms"), dict):
        written["synonyms"] = _synonyms(written["synonyms"], text, file)
    variables = {name: f"FAQBOT_{name.upper()}" for name in Settings.model_fields}
    from_environment: dict[str, Any] = {
        n: os.environ[v] for n, v in variables.items() if os.environ.get(v)
    }
    given = {name: value for name, value in overrides.items() if value is not None}
    if isinstance(written.get("cache_dir"), str):
        written["cache_dir"] = bot / _from_home(written["cache_dir"])
    if isinstance(written.get("encoder"), str) and (bot / written["encoder"]).is_dir():
        written["encoder"] = str(bot / written["encoder"])
    if "cache_dir" in from_environment:
        from_environment["cache_dir"] = _from_home(from_environment["cache_dir"])
    try:
        return Settings(**written | from_environment | given)
    except ValidationError as error:
        problem = error.errors()[0]
    name = str(problem["loc"][0]) if problem["loc"] else ""
    if problem["type"] == "extra_forbidden" and isinstance(problem["input"], dict):
        remedy = suggestion(name, ["synonyms"]) or " Write its settings under no heading."
        cause = f"there is no section [{name}].{remedy}"
    elif problem["type"] == "extra_forbidden":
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


def _parsed(text: str, file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise FaqbotError("brackets are nested too deep. Flatten them.", file) from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
    lines = text.split("\n")
    line = int(found[0]) if (found := re.search(r"\d+", place)) else len(lines)
    typed = lines[line - 1][:200]
    remedy = next(remedy for sign, remedy in _REMEDIES if re.search(sign, typed, re.ASCII))
    raise FaqbotError(f"{cause}. {remedy}", file, line)


def _from_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 - pathlib's raises on an unknown ~name


def _name(key: str) -> str:
    return key.lower().replace("-", "_")


def _synonyms(table: dict[str, Any], text: str, file: Path) -> dict[str, Any]:
    """In TOML, every line below [synonyms] belongs to it, even one meant as a setting."""
    for key, value in table.items():
        is_a_plain_word = key.isalpha() and isinstance(value, list)  # as "menu" may be
        if _name(key) in Settings.model_fields and not is_a_plain_word:
            message = f"{key} is a setting, but stands under [synonyms]. Move it above that line."
            raise FaqbotError(message, file, _line_of(_name(key), text))
    return {key: [value] if isinstance(value, str) else value for key, value in table.items()}


def _line_of(name: str, text: str) -> int | None:
    key = re.escape(name).replace("_", "[-_]")
    found = re.search(rf"^[ \t\[\"]*{key}\b", text, re.MULTILINE | re.IGNORECASE)
    return text.count("\n", 0, found.start()) + 1 if found and name else None
