"""The records that pass between the queue and a worker."""

from dataclasses import dataclass, field
from typing import Any

from faqbot.store.history import Exchange

Json = dict[str, Any]


@dataclass(frozen=True)
class Arrival:
    """An event for the inbox. A user's events are handled in the order of `sequence`."""

    key: str  # the same for every delivery of one event
    user: str
    sequence: int
    window_closes: float
    event: Json


@dataclass(frozen=True)
class Notice:
    """Something to send that answers no message."""

    user: str
    window_closes: float
    body: Json


@dataclass(frozen=True)
class Incoming:
    id: int
    event: Json
    time: float
    crashes: int


@dataclass(frozen=True)
class Outgoing:
    id: int
    body: Json


@dataclass(frozen=True)
class Unanswered:
    user: str
    reason: str
    detail: str = ""


@dataclass
class Claim:
    """One conversation, which no other worker touches while the lease lasts."""

    user: str
    channel: str
    lease: str
    renewed: float  # on this process's monotonic clock
    abandoned: bool  # the last worker's lease ran out
    memory: Json
    window_closes: float
    paused_until: float
    arrivals: int
    retries: int
    has_more: bool = False  # it is due again when this claim ends
    inbox: list[Incoming] = field(default_factory=list)
    outbox: list[Outgoing] = field(default_factory=list)

    @property
    def is_suspect(self) -> bool:
        """Perhaps a message in it killed the last worker."""
        return self.abandoned and bool(self.inbox)


@dataclass
class Answers:
    """All that came of a claim's inbox. It is saved whole or not at all."""

    claim: Claim
    memory: Json = field(default_factory=dict)
    paused_until: float | None = None  # None leaves it as it is
    bodies: list[Json] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    unanswered: list[Unanswered] = field(default_factory=list)


@dataclass(frozen=True)
class Progress:
    """A step in sending a claim's outbox. It renews the lease, unless it ends it."""

    claim: Claim
    finished: int | None = None  # the outbox row that needs no further try
    unanswered: Unanswered | None = None
    release: bool = False
    retry_in: float | None = None  # with `release`: there is more to do, after so many seconds
    failure: str | None = None
    failure_detail: str | None = None
    pause_channel: bool = False
