"""What a channel is: a translator between one platform and faqbot's messages and replies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Protocol

from faqbot.conversation import Reply
from faqbot.settings import Settings

Json = dict[str, Any]

WINDOW_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Event:
    """`kind`: the user's `message`; the `echo` of what someone else said in the bot's name; or a
    message in a thread that another app owns, which leaves the bot on `standby`."""

    key: str  # the same for every delivery of this event
    chat: str
    sequence: int  # puts one chat's events in order
    sent_at: float
    window_closes: float  # no reply may be sent after this
    kind: Literal["message", "echo", "standby"] = "message"
    text: str | None = None
    payload: str | None = None
    language: str = ""  # of the user's app: only a hint
    skipped_welcome: bool = False
    receipt: Json | None = None  # to be sent even if the event gets no reply


class Failure(StrEnum):
    TEMPORARY = "temporary"
    THROTTLED = "throttled"
    TOKEN = "token"
    PERMISSION = "permission"
    EXPIRED = "expired"
    BLOCKED = "blocked"
    TAKEN_OVER = "taken_over"
    REFUSED = "refused"

    @property
    def is_permanent(self) -> bool:
        return self in {Failure.EXPIRED, Failure.BLOCKED, Failure.TAKEN_OVER, Failure.REFUSED}


class SendError(Exception):
    """`detail` holds no secret. `wait` is the pause that the platform asked for."""

    def __init__(
        self, failure: Failure, detail: str, wait: float | None = None, whole_channel: bool = False
    ):
        super().__init__(detail)
        self.failure, self.detail = failure, detail
        self.wait, self.whole_channel = wait, whole_channel


class Sender(Protocol):
    name: str

    def send(self, chat: str, body: Json) -> None:
        """One call to the platform. Raises `SendError`."""


class Channel(Sender, Protocol):
    def handshake(self, query: Mapping[str, str]) -> str | None:
        """The answer to the platform's GET of the webhook; None refuses it."""

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool: ...

    def events(self, delivery: Any) -> list[Event]:
        """The events in a webhook's JSON, whatever its shape. Never raises."""

    def render(self, reply: Reply) -> list[Json]:
        """The bodies to `send`, in order."""


class Poller(Protocol):
    """Fetches a channel's events, for a machine with no public address."""

    def fetch(self) -> list[Event]:
        """Waits for events. They come again until `confirm` is called. Raises `SendError`."""

    def confirm(self) -> None: ...


@dataclass(frozen=True)
class Limits:
    """Lengths are in UTF-16 units."""

    text: int
    buttons: int
    button_title: int


@dataclass(frozen=True)
class Platform:
    name: str
    route: str
    secrets: tuple[str, ...]  # environment variables; the channel is off without them
    connect: Callable[[Mapping[str, str], Settings], Channel]
    limits: Limits
    # For `serve --poll`. It raises `FaqbotError` if a secret that it needs is missing.
    poller: Callable[[Mapping[str, str], Settings], Poller] | None = None

    def missing(self, environment: Mapping[str, str]) -> list[str]:
        return [name for name in self.secrets if not environment.get(name, "").strip()]
