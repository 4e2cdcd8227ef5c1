"""A new bot folder: a starter bot, and the files that deploy it.

The files in deployment/ are links to the repository's own, so the two cannot drift apart.
"""

import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from faqbot.errors import FaqbotError
from faqbot.scaffold.wheel import own_wheel

_HERE = Path(__file__).parent
_COMPOSE = "deploy/compose.yaml"
_IGNORED = b".faqbot/\n.faqbot-cache/\n.venv/\n.env\n"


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
    files[_COMPOSE] = files[_COMPOSE].replace(b"name: deploy", f"name: {_project(folder)}".encode())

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


def _project(folder: Path) -> str:
    """A name for Compose that no other bot on the host has, even in a folder of the same name."""
    words = re.findall("[a-z0-9]+", folder.resolve().name.lower()) or ["faqbot"]
    return "-".join([*words, secrets.token_hex(3)])


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            yield file.relative_to(folder).as_posix(), file.read_bytes()
