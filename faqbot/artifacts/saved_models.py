"""Where a trained model comes from: the bot's models/ folder, else the cache, else training.

The cache may be deleted at any time. What `faqbot train --save` puts in models/ is the user's data:
it lets a model that needs an extra to train be served where that extra is not installed.
"""

import json
import logging
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from faqbot.artifacts.cache import DAMAGE, SIZES, digest, in_use, read_built
from faqbot.artifacts.extras import require_extra
from faqbot.artifacts.saved_defaults import MANIFEST
from faqbot.errors import FaqbotError

T = TypeVar("T")

SAVED_FORMAT = 1

log = logging.getLogger(__name__)


def saved_folder(bot: Path, name: str) -> Path:
    return bot / "models" / name


@dataclass(frozen=True)
class TrainedModel:
    name: str  # its folder under models/
    bot: Path
    cache_dir: Path
    key: str  # a digest of what the author gave it; the same in every release
    recipe: str  # a digest of how faqbot trains it; outdates the cache, never a saved model
    train: Callable[[Path], None]  # fills a folder
    extra: tuple[str, str] | None = None  # the extra that trains it, and a module that it brings
    retrain_when_stale: bool = True
    defaults: dict[str, Any] = field(default_factory=dict)  # recorded when it is saved

    def load(self, read: Callable[[Path], T], use_cache: bool = True) -> T:
        """What `read` makes of the model's folder. Without `use_cache`, none enters the cache."""
        if saved_key := self._saved_key():
            if saved_key == self.key:
                return self._read_saved(read)
            if use_cache:
                self._complain_of_stale()
        if use_cache or self._cache_folder.is_dir():
            return read_built(self._cache_folder, self._train, read)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            self._train(Path(scratch))
            return read(Path(scratch))

    def save(self) -> Path:
        """Put the model in the bot's folder, training it first if need be."""
        if not self.bot.is_dir():
            raise FaqbotError("--save needs a bot folder. Put this file in its intents/.", self.bot)
        folder = self._saved_folder
        if self._saved_key() == self.key:
            return folder
        trained = in_use(self._cache_folder, self._train)
        try:
            folder.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
                new = shutil.copytree(
                    trained, Path(scratch, "new"), ignore=shutil.ignore_patterns(SIZES)
                )
                manifest = {"format": SAVED_FORMAT, "key": self.key, "defaults": self.defaults}
                (new / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
                if folder.exists():
                    folder.rename(Path(scratch, "old"))
                new.rename(folder)
        except OSError as error:
            raise FaqbotError(f"cannot be saved ({error}). Make it writable.", folder) from error
        return folder

    @property
    def _saved_folder(self) -> Path:
        return saved_folder(self.bot, self.name)

    @property
    def _cache_folder(self) -> Path:
        return self.cache_dir / "models" / digest(self.name, self.key, self.recipe)

    def _saved_key(self) -> str | None:
        file = self._saved_folder / MANIFEST
        if not file.is_file():
            return None
        try:
            manifest = json.loads(file.read_bytes())
            version, key = manifest["format"], manifest["key"]
        except DAMAGE:
            raise self._damaged() from None
        if version != SAVED_FORMAT:
            raise FaqbotError(f"has format {version}, from a newer faqbot. Upgrade faqbot.", file)
        return key

    def _read_saved(self, read: Callable[[Path], T]) -> T:
        try:
            return read(self._saved_folder)
        except DAMAGE:
            raise self._damaged() from None

    def _damaged(self) -> FaqbotError:
        remedy = "Delete this folder, and run `faqbot train --save` again."
        return FaqbotError(f"this saved model is damaged. {remedy}", self._saved_folder)

    def _complain_of_stale(self) -> None:
        stale = FaqbotError(
            "this saved model no longer matches the bot's content or settings. "
            "Run `faqbot train --save` again, where the extra that trains it is installed.",
            self._saved_folder,
        )
        if not self.retrain_when_stale or (self.extra and not find_spec(self.extra[1])):
            raise stale
        log.warning("%s", stale)

    def _train(self, folder: Path) -> None:
        if self.extra:
            require_extra(*self.extra, f"Training the {self.name} model")
        self.train(folder)
