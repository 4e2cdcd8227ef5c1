"""What goes into the bot and what comes out: a message, a reply, and the state between them."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

Kind = Literal["intent", "clarify", "document", "generated", "fallback"]

WELCOME_PAYLOAD = "start"
PERSON_PAYLOAD = "person"
QUOTE_PAYLOAD = "quote:"  # and a passage's key


@dataclass(frozen=True)
class Message:
    """Typed text, or a tapped button's payload, which wins. A sticker or a file has neither."""

    text: str | None = None
    payload: str | None = None


@dataclass(frozen=True)
class State:
    """One conversation between two messages. The caller of `Bot.respond` keeps it."""

    context: str = ""
    context_expires: float = 0.0
    language: str = ""
    offered: tuple[str, ...] = ()  # the payloads that a typed number picks from
    misses: int = 0  # fallbacks in a row

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        state = cls(**saved)
        return replace(state, offered=tuple(state.offered))


@dataclass(frozen=True)
class Option:
    title: str
    payload: str  # at most 64 bytes, valid while its intent's tag or its passage stays


@dataclass(frozen=True)
class Link:
    title: str
    url: str


@dataclass(frozen=True)
class Ranked:
    tag: str
    confidence: float


@dataclass(frozen=True)
class Reply:
    """`text` is plain text. For `clarify` it lists the options, numbered, under their titles."""

    kind: Kind
    text: str
    tag: str | None = None
    options: tuple[Option, ...] = ()
    confidence: float = 0.0
    ranked: tuple[Ranked, ...] = ()
    answer: str | None = None
    source: str | None = None
    links: tuple[Link, ...] = ()
    language: str = ""
    handoff: bool = False  # the asker wants a person

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


Turn = tuple[Reply, State]
