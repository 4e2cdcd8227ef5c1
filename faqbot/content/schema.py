"""The typed objects that a bot's files are read into."""

from dataclasses import dataclass, field
from pathlib import Path

from faqbot.artifacts.cache import digest
from faqbot.errors import located
from faqbot.privacy import mask


@dataclass(frozen=True)
class Button:
    """Opens `url`, or asks the intent `tag`."""

    title: str
    url: str | None = None
    tag: str | None = None


@dataclass(frozen=True)
class Intent:
    """One tag in one language. Responses are plain text, ready to send."""

    tag: str
    language: str
    patterns: tuple[str, ...] = ()
    responses: tuple[str, ...] = ()
    title: str = ""
    buttons: tuple[Button, ...] = ()
    context_filter: tuple[str, ...] = ()  # any one of them opens the intent
    context_set: str | None = None  # None keeps the context, "" clears it
    fallback: bool = False  # its responses are the fallback text, its patterns are off topic
    handoff: bool = False
    small_talk: bool = False
    file: Path | None = None
    line: int | None = None
    taught: tuple[str, ...] = ()  # those of the patterns that an asker wrote

    @property
    def shown_patterns(self) -> tuple[str, ...]:
        """What may stand for the intent on a button: askers' words only if it has no others."""
        taught = set(self.taught)
        own = tuple(pattern for pattern in self.patterns if pattern not in taught)
        return own or tuple(map(mask, self.patterns))

    @property
    def is_titled_by_an_asker(self) -> bool:
        return not self.title and bool(self.patterns) and set(self.patterns) <= set(self.taught)

    @property
    def payload(self) -> str:
        """What a button sends to ask for this intent. Tags are too long for Telegram's buttons."""
        return f"intent:{self.language}:{digest(self.tag)}"

    def is_open(self, context: str) -> bool:
        return not self.context_filter or context in self.context_filter


@dataclass(frozen=True)
class Finding:
    """Something that the author should look at. `message` gives the cause and the remedy."""

    kind: str
    message: str
    file: Path | None = None
    line: int | None = None
    tag: str | None = None

    def __str__(self) -> str:
        return located(self.message, self.file, self.line)


@dataclass(frozen=True)
class Content:
    path: Path  # the bot's folder, or its only intents file
    intents: tuple[Intent, ...] = ()
    documents: tuple[Path, ...] = ()  # the files under documents/
    texts: dict[str, dict[str, str]] = field(default_factory=dict)  # the author's: language, name
    findings: tuple[Finding, ...] = ()
