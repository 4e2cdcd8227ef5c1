"""A new bot folder: a starter bot, and the files that deploy it.

The files in deployment/ are links to the repository's own, so the two cannot drift apart.
"""

from collections.abc import Iterator
from pathlib import Path

from faqbot.errors import FaqbotError
from faqbot.scaffold.wheel import own_wheel

_HERE = Path(__file__).parent
_IGNORED = b".faqbot/\n.venv/\n.env\n"


def create_bot(folder: Path) -> tuple[list[str], list[str]]:
    """Write the files that `folder` lacks. Returns those written and those left as they were."""
    has_content = any((folder / name).is_dir() for name in ("intents", "documents"))
    files = {
        name: data
        for name, data in _files_in(_HERE / "starter")
        if not has_content or "/" not in name
    }
    files |= dict(_files_in(_HERE / "deployment"))
    # faqbot is not on PyPI, where its bare name could be a stranger's package.
    wheel_name, wheel = own_wheel()
    files[f"wheels/{wheel_name}"] = wheel
    files["requirements.txt"] += f"./wheels/{wheel_name}\n".encode()
    files[".gitignore"] = _IGNORED

    kept = [name for name in files if (folder / name).exists()]
    written = [name for name in files if name not in kept]
    try:
        for name in written:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(files[name])
            if name.startswith("bin/"):
                (folder / name).chmod(0o755)
    except OSError as error:
        cause = f"cannot make a bot here ({error.strerror}). Name a folder that you can write to."
        raise FaqbotError(cause, folder) from error
    return written, kept


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            yield file.relative_to(folder).as_posix(), file.read_bytes()
