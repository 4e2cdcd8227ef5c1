"""Which files make up a bot."""

import os
from pathlib import Path

JSON_SUFFIXES = (".json", ".json5", ".jsonc")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def is_ignored(name: str) -> bool:
    """Hidden files, and what editors, Office and file managers leave behind."""
    return (
        name.startswith((".", "~"))
        or name.endswith(("~", "#", ".bak", ".tmp", ".swp"))
        or name.lower() in _SYSTEM_FILES
    )


def files_under(folder: Path) -> list[Path]:
    found, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_ignored(name))
        found += [Path(parent, name) for name in names if not is_ignored(name)]
    return sorted(found)


def is_json(file: Path) -> bool:
    return file.suffix.lower() in JSON_SUFFIXES


def intent_files(bot: Path) -> list[Path]:
    if bot.is_file():
        return [bot]
    suffixes = JSON_SUFFIXES + SHEET_SUFFIXES
    return [file for file in files_under(bot / "intents") if file.suffix.lower() in suffixes]
