"""Notices that a bot's files have changed, without reading them."""

from pathlib import Path

from faqbot.content.files import files_under

_FOLDERS = ("intents", "documents", "dialogues", "models")


def signature(path: Path) -> tuple[object, ...]:
    """Differs from its earlier value once a file of the bot is changed, added or removed."""
    if path.is_dir():
        files = [file for folder in _FOLDERS for file in files_under(path / folder)]
        return tuple(_stamp(file) for file in [path / "faqbot.toml", *files])
    return (_stamp(path),)


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return str(file), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
