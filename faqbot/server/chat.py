"""The web chat's API. A conversation's state travels in its signed token, not in a cookie."""

import logging
import re
import secrets
import time
from typing import Any

from flask import Blueprint, Response, request
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug.exceptions import BadRequest, Forbidden, TooManyRequests

from faqbot.channels.json_fields import language_at, parse_json, text_at
from faqbot.conversation import WELCOME_PAYLOAD, Message, State, Turn
from faqbot.server.bodies import json_response, read_body
from faqbot.server.fair_queue import FairQueue
from faqbot.server.rate_limits import ChatLimits, subscriber_of
from faqbot.server.service import Service
from faqbot.store import StoreError
from faqbot.store.history import DAY
from faqbot.store.queue_records import Notice
from faqbot.turn_record import finish_turn

log = logging.getLogger(__name__)

CHANNEL = "web"
TOKEN_DAYS = 30
_BYTES_PER_LETTER = 12  # an emoji, as two \u escapes
_BYTES_BESIDE_TEXT = 8192


def chat_api(service: Service, limits: ChatLimits) -> Blueprint:
    chat = WebChat(service, limits)
    routes = Blueprint("api", __name__, url_prefix="/api")
    routes.add_url_rule("/chat", view_func=chat.answer, methods=["POST"])
    routes.add_url_rule("/feedback", view_func=chat.take_feedback, methods=["POST"])
    return routes


class WebChat:
    def __init__(self, service: Service, limits: ChatLimits):
        self._service, self._limits, settings = service, limits, service.settings
        self._tokens = URLSafeTimedSerializer(service.secret_key, salt="web chat")
        self._queue = FairQueue(service.bot.respond_all, limits.processor_time)
        self._body_limit = settings.max_message_length * _BYTES_PER_LETTER + _BYTES_BESIDE_TEXT

    def answer(self) -> Response:
        started, service = time.monotonic(), self._service
        asked = self._read_request()
        message = _message(asked)
        known = self._conversation(asked)
        user, before = known or _new_conversation(asked)
        self._limit(user, before)
        reply, after = self._respond(message, before, is_tokenless=not known)
        exchange, notice = finish_turn(user, message, before, reply, service.settings)
        service.recorder.keep(exchange)
        service.recorder.count_reply(CHANNEL, reply.kind, time.monotonic() - started)
        if notice:
            self._tell_staff(notice)
        token = self._tokens.dumps([user, after.to_json()])
        return json_response(vars(reply) | {"token": token, "id": exchange.id})

    def take_feedback(self) -> Response:
        given = self._read_request()
        exchange, helpful = text_at(given, "id") or "", given.get("helpful")
        if not re.fullmatch("[0-9a-f]{24}", exchange) or not isinstance(helpful, bool):
            raise BadRequest('Send the reply\'s "id", its "token", and "helpful": true or false.')
        conversation = self._conversation(given)
        if conversation is None:
            raise Forbidden('The "token" is missing, wrong or too old.')
        self._limit(*conversation)
        self._service.store.history.give_feedback(conversation[0], exchange, helpful)
        return json_response({"ok": True})

    def _read_request(self) -> dict[str, Any]:
        body = parse_json(read_body(self._body_limit))
        if not isinstance(body, dict):
            raise BadRequest('The body must be a JSON object, such as {"text": "Hello"}.')
        return body

    def _conversation(self, body: dict[str, Any]) -> tuple[str, State] | None:
        if not (token := text_at(body, "token")):
            return None
        try:
            # `max_age` would also refuse a token from a machine whose clock is a second ahead.
            (user, state), signed = self._tokens.loads(token, return_timestamp=True)
        except BadData:
            return None
        if time.time() - signed.timestamp() > TOKEN_DAYS * DAY:
            return None
        return user, State.from_json(state)

    def _limit(self, user: str, state: State) -> None:
        # A user's refused requests do not count against the others at that address.
        limits = self._limits
        if wait := limits.by_user.count_request(user) or limits.by_address.count_request(
            _address()
        ):
            raise self._slow_down(state, wait)

    def _respond(self, message: Message, state: State, is_tokenless: bool) -> Turn:
        address, tokenless_time = _address(), self._limits.tokenless_time
        # The page opens with the welcome, which gives it a token whatever others there have done.
        is_limited = is_tokenless and message != Message(None, WELCOME_PAYLOAD)
        if is_limited and (wait := tokenless_time.seconds_to_wait(address)):
            raise self._slow_down(state, wait)
        if not self._queue.has_room_for(address):
            raise self._slow_down(state, 1)
        outcome, seconds = self._queue.respond(address, (message, state))
        if is_limited:
            tokenless_time.spend(address, seconds)
        return outcome or self._service.bot.apology((message, state))

    def _slow_down(self, state: State, seconds: int) -> TooManyRequests:
        text = self._service.bot.text("slow_down", state.language)
        return TooManyRequests(text, retry_after=seconds)

    def _tell_staff(self, notice: Notice) -> None:
        if self._limits.notices.count_request(_address()):
            log.warning(
                "One address asks for a person too often; the staff are not told each time."
            )
            return
        try:
            self._service.store.queue.post(notice)
        except StoreError as error:
            log.error("The staff cannot be told that somebody wants a person. %s", error)


def _address() -> str:
    return subscriber_of(request.remote_addr or "")


def _message(body: dict[str, Any]) -> Message:
    text, payload = text_at(body, "text"), text_at(body, "payload")
    if not payload and not (text and text.strip()):
        raise BadRequest('Send "text" or "payload", as a string that is not empty.')
    return Message(text, payload or None)


def _new_conversation(body: dict[str, Any]) -> tuple[str, State]:
    return f"{CHANNEL}:{secrets.token_hex(12)}", State(language=language_at(body, "language"))
