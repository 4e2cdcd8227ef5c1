"""What was asked and answered: the source of the studio's review list and overview."""

import random
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal, Self

from sqlalchemy import BigInteger, ColumnElement, Connection, cast, func, literal_column, select

from faqbot.conversation import Message, Reply, State
from faqbot.dialogue.picks import picked_payload
from faqbot.privacy import mask
from faqbot.store.database import Database
from faqbot.store.tables import feedback, history

DAY = 86400
LONGEST_TEXT = 2000
_IDS_AT_ONCE = 900  # SQLite before 3.32 takes 999 parameters

Reason = Literal["fallback", "unanswered", "picked", "unhelpful"]

# Replies repeat, and masking one takes longer than storing it.
_masked_reply = lru_cache(maxsize=512)(mask)


@dataclass(frozen=True)
class Exchange:
    """One message and its reply, masked. `text` is None for a tap. Ids sort by time."""

    id: str
    user: str
    time: float
    text: str | None
    picked: bool  # the message chose one of the options that were on offer
    language: str
    kind: str
    tag: str | None
    confidence: float
    reply: str

    @classmethod
    def of(cls, user: str, message: Message, state: State, reply: Reply) -> Self:
        """`state` is the conversation as it was before the message."""
        now = time.time_ns()
        typed = None if message.payload else message.text
        payload = message.payload or picked_payload(typed, state)
        return cls(
            id=f"{now:016x}{random.getrandbits(32):08x}",
            user=user,
            time=now / 1e9,
            text=typed and mask(typed),
            picked=reply.kind in ("intent", "document") and payload in state.offered,
            language=reply.language,
            kind=reply.kind,
            tag=reply.tag,
            confidence=float(reply.confidence),
            reply=_masked_reply(reply.text),
        )


@dataclass(frozen=True)
class ReviewItem:
    """`tag` is the intent that the asker picked, or that gave the unhelpful answer."""

    id: str
    text: str
    language: str
    time: float
    reason: Reason
    tag: str | None


@dataclass(frozen=True)
class Overview:
    days: dict[str, dict[str, int]]  # UTC date, then kind; oldest first, without the silent days
    intents: dict[str, int]  # the commonest first
    languages: dict[str, int]


class History:
    def __init__(self, database: Database):
        self._database = database
        self._insert = database.insert(history).on_conflict_do_nothing()

    def record(self, exchanges: Sequence[Exchange]) -> None:
        with self._database.write() as connection:
            self.record_in(connection, exchanges)

    def record_in(self, connection: Connection, exchanges: Sequence[Exchange]) -> None:
        rows = [
            vars(one)
            | {
                "text": one.text and _storable(one.text[:LONGEST_TEXT]),
                "reply": _storable(one.reply[:LONGEST_TEXT]),
                "tag": one.tag and _storable(one.tag),
            }
            for one in exchanges
        ]
        if rows:
            connection.execute(self._insert, rows)

    def give_feedback(self, user: str, exchange: str, helpful: bool) -> None:
        rating = {"helpful": helpful, "time": time.time()}
        insert = self._database.insert(feedback).values(user=user, exchange=exchange, **rating)
        with self._database.write() as connection:
            connection.execute(
                insert.on_conflict_do_update(index_elements=["user", "exchange"], set_=rating)
            )

    def to_review(self, limit: int = 5000) -> list[ReviewItem]:
        """The newest typed questions that went badly and have not been reviewed."""
        asked, later, pick = history, history.alias(), history.alias()
        following = (
            select(func.min(later.c.id))
            .where(later.c.user == asked.c.user, later.c.id > asked.c.id)
            .correlate(asked)
            .scalar_subquery()
        )
        was_pick = (asked.c.kind == "clarify") & (pick.c.id == following) & pick.c.picked
        query = (
            select(
                asked,
                pick.c.tag.label("picked_tag"),
                pick.c.picked.label("was_picked"),
                (_unhelpful(asked) | _unhelpful(pick)).label("unhelpful"),
            )
            .outerjoin_from(asked, pick, was_pick)
            .where(asked.c.text != "", ~asked.c.reviewed, ~asked.c.picked)
            .where(asked.c.kind.in_(["fallback", "clarify"]) | _unhelpful(asked))
            .order_by(asked.c.id.desc())
            .limit(limit)
        )
        with self._database.read() as connection:
            return [_question(row) for row in connection.execute(query)]

    def mark_reviewed(self, ids: Sequence[str], reviewed: bool = True) -> None:
        with self._database.write() as connection:
            for start in range(0, len(ids), _IDS_AT_ONCE):
                chosen = history.c.id.in_(ids[start : start + _IDS_AT_ONCE])
                connection.execute(history.update().where(chosen).values(reviewed=reviewed))

    def overview(self, days: int = 30, top: int = 10) -> Overview:
        """Today and the `days - 1` days before it. Welcomes are not counted."""
        day = cast(history.c.time, BigInteger) // literal_column(str(DAY), BigInteger)
        groups = (day, history.c.kind, history.c.tag, history.c.language)
        since = (time.time() // DAY - days + 1) * DAY
        is_welcome = (history.c.kind == "intent") & history.c.tag.is_(None)
        query = (
            select(*groups, func.count())
            .where(history.c.time >= since, ~is_welcome)
            .group_by(*groups)
        )
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(day)).all()
        by_day: dict[str, Counter[str]] = {}
        intents, languages = Counter[str](), Counter[str]()
        for number, kind, tag, language, count in rows:
            date = datetime.fromtimestamp(number * DAY, UTC).date().isoformat()
            by_day.setdefault(date, Counter())[kind] += count
            if kind == "intent":
                intents[tag] += count
            if language:
                languages[language] += count
        return Overview(
            {date: dict(kinds) for date, kinds in by_day.items()},
            dict(intents.most_common(top)),
            dict(languages.most_common()),
        )


def _storable(text: str) -> str:
    # PostgreSQL refuses NUL, and neither database takes half of a surrogate pair.
    return text.replace("\0", " ").encode(errors="replace").decode()


def _unhelpful(exchanges: Any) -> ColumnElement[bool]:
    about = (feedback.c.user == exchanges.c.user) & (feedback.c.exchange == exchanges.c.id)
    return select(feedback.c.user).where(about, ~feedback.c.helpful).correlate(exchanges).exists()


def _question(row: Any) -> ReviewItem:
    reason: Reason
    if row.kind == "fallback":
        reason = "fallback"
    elif row.unhelpful:
        reason = "unhelpful"
    else:
        reason = "picked" if row.was_picked else "unanswered"
    tag = row.tag if row.kind == "intent" else row.picked_tag
    # Rows from earlier releases were masked less well, and stay as they were written.
    return ReviewItem(row.id, mask(row.text), row.language, row.time, reason, tag)
