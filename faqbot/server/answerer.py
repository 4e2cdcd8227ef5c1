"""Answers the queued messages of claimed conversations, unless paused, expired or flooding."""

import logging
import math
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from faqbot.channels.protocol import WINDOW_SECONDS, Channel, Event, Failure, Json
from faqbot.conversation import WELCOME_PAYLOAD, Message, Reply, State
from faqbot.server.live_bot import LiveBot, Outcome, Prompt
from faqbot.server.recorder import Recorder
from faqbot.settings import Settings
from faqbot.store import Store
from faqbot.store.queue_records import Answers, Claim, Incoming, Unanswered
from faqbot.turn_record import finish_turn

log = logging.getLogger(__name__)

FLOODING, ERROR = "flooding", "error"
MOST_CRASHES = 2  # beside the first, which is not known to be its doing
RECENT_MESSAGES = 5


@dataclass
class ConversationRecord:
    """What is kept of a conversation between claims. Times are the platform's."""

    state: Json = field(default_factory=dict)
    recent: list[float] = field(default_factory=list)  # when the last few messages were sent
    minute_start: float = 0
    minute_count: int = 0
    lone_echo: float = 0  # when the pause began, while it rests on one echo


class Conversation:
    def __init__(
        self, claim: Claim, channel: Channel, bot: LiveBot, settings: Settings, now: float
    ):
        self._claim, self._channel, self._bot, self._settings = claim, channel, bot, settings
        self._memory = ConversationRecord(**claim.memory)
        self._inbox = deque(claim.inbox)
        self._greet, self._is_expired = False, now > claim.window_closes
        self.answers = Answers(claim, vars(self._memory))

    def next_prompt(self) -> tuple[Incoming, Prompt] | None:
        """The next message for the bot, once the events before it have been dealt with."""
        while self._inbox:
            incoming = self._inbox.popleft()
            event = Event(**incoming.event)
            state = State.from_json(self._memory.state)
            state = replace(state, language=state.language or event.language)
            if event.receipt:
                self.answers.bodies.append(event.receipt)
            if event.kind == "echo":
                self._hear_echo(event.sent_at)
            elif self._admits(event, state.language):
                return incoming, (Message(event.text, event.payload), state)
        return None

    def answer(self, prompt: Prompt, outcome: Outcome) -> Reply:
        message, before = prompt
        if outcome is None:
            self._leave(ERROR, "the bot failed on this message, and apologised")
        reply, after = outcome or self._bot.apology(prompt)
        exchange, notice = finish_turn(self._claim.user, message, before, reply, self._settings)
        greet = self._greet and message.payload != WELCOME_PAYLOAD
        self.answers.bodies += self._channel.render(self._with_welcome(reply) if greet else reply)
        self.answers.exchanges.append(exchange)
        if notice:
            self.answers.notices.append(notice)
        self._memory.state = after.to_json()
        return reply

    def _with_welcome(self, reply: Reply) -> Reply:
        """In the same message, so that one question still gets one reply."""
        return replace(reply, text=f"{self._bot.text('welcome', reply.language)}\n\n{reply.text}")

    def _admits(self, event: Event, language: str) -> bool:
        last = max(self._memory.recent, default=0)
        self._hear_message(event.sent_at)
        excess = self._memory.minute_count - self._settings.rate_limit
        if event.kind == "standby" or event.sent_at < self._claim.paused_until:
            self._leave(Failure.TAKEN_OVER)
        elif self._is_expired:
            self._leave(Failure.EXPIRED)
        elif self._settings.rate_limit and excess > 0:
            self._leave(FLOODING)
            if excess == 1:
                warning = Reply(
                    "fallback", self._bot.text("slow_down", language), language=language
                )
                self.answers.bodies += self._channel.render(warning)
        else:
            is_fresh = event.sent_at - last > WINDOW_SECONDS or last < self._claim.paused_until
            self._greet = event.skipped_welcome or (self._settings.bot_notice and is_fresh)
            return True
        return False

    def _hear_message(self, sent_at: float) -> None:
        memory = self._memory
        if self._is_instant(sent_at, memory.lone_echo) and sent_at != memory.lone_echo:
            # The automatic reply's echo overtook the message that set it off.
            memory.lone_echo = 0
            self._pause_until(0)
        memory.recent = [*memory.recent, sent_at][-RECENT_MESSAGES:]
        # By the time of sending, so that a backlog after an outage is not taken for a flood.
        if abs(sent_at - memory.minute_start) >= 60:
            memory.minute_start, memory.minute_count = sent_at, 0
        memory.minute_count += 1

    def _hear_echo(self, sent_at: float) -> None:
        if any(self._is_instant(message, sent_at) for message in self._memory.recent):
            return
        paused_until = self._claim.paused_until
        self._memory.lone_echo = sent_at if sent_at >= paused_until else 0
        self._pause_until(max(paused_until, sent_at + self._settings.handoff_minutes * 60))

    def _is_instant(self, message_at: float, echo_at: float) -> bool:
        """Only its speed tells a Page's automatic reply from a person's."""
        return 0 <= echo_at - message_at < self._settings.auto_reply_seconds

    def _pause_until(self, end: float) -> None:
        self._claim.paused_until = self.answers.paused_until = end

    def _leave(self, reason: str, detail: str = "") -> None:
        self.answers.unanswered.append(Unanswered(self._claim.user, str(reason), detail))


class Answerer:
    def __init__(
        self, channel: Channel, bot: LiveBot, store: Store, recorder: Recorder, settings: Settings
    ):
        self._channel, self._bot, self._settings = channel, bot, settings
        self._queue, self._clock, self._recorder = store.queue, store.clock, recorder
        self._asked_at = math.inf

    @property
    def is_outdated(self) -> bool:
        return self._bot.is_outdated

    @property
    def thinking_seconds(self) -> float:
        """How long the bot has been at its present messages."""
        return max(0, time.monotonic() - self._asked_at)

    def __call__(self, claims: Sequence[Claim]) -> list[Answers]:
        """The bot takes all the first messages at once, then all the second ones, and so on."""
        now = self._clock.now()
        everyone = [Conversation(c, self._channel, self._bot, self._settings, now) for c in claims]
        asking = everyone
        while waiting := [(one, *found) for one in asking if (found := one.next_prompt())]:
            asking = [one for one, _, _ in waiting]
            if any(claim.is_suspect for claim in claims):
                outcomes = [
                    self._respond_warily(incoming, prompt) for _, incoming, prompt in waiting
                ]
            else:
                outcomes = self._respond([prompt for _, _, prompt in waiting])
            for (one, incoming, prompt), outcome in zip(waiting, outcomes, strict=True):
                try:
                    kind = one.answer(prompt, outcome).kind
                except Exception:
                    log.exception("A reply cannot be put in the channel's terms.")
                    kind = one.answer(prompt, None).kind
                self._recorder.count_reply(self._channel.name, kind, time.time() - incoming.time)
        return [one.answers for one in everyone]

    def _respond(self, prompts: Sequence[Prompt]) -> list[Outcome]:
        self._asked_at = time.monotonic()
        try:
            return self._bot.respond_all(prompts)
        finally:
            self._asked_at = math.inf

    def _respond_warily(self, incoming: Incoming, prompt: Prompt) -> Outcome:
        """Alone, and with the crash counted beforehand: a process cannot count its own death."""
        if incoming.crashes >= MOST_CRASHES:
            log.error("A message keeps killing the process, so it gets an apology.")
            return None
        self._queue.set_crashes(incoming, incoming.crashes + 1)
        outcome = self._respond([prompt])[0]
        self._queue.set_crashes(incoming, 0)
        return outcome
