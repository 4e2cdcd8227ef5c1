"""The routes of the Try chat. It keeps history like any channel, so its misses get reviewed."""

import logging
from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel, Field

from faqbot.conversation import Message, State
from faqbot.errors import FaqbotError
from faqbot.store.history import Exchange
from faqbot.studio.workspace import Workspace
from faqbot.turn_record import finish_turn

log = logging.getLogger(__name__)

USER = "studio:author"


class Trial(BaseModel):
    text: str | None = None
    payload: str | None = None
    state: State = State()
    keep: bool = True


class Complaint(BaseModel):
    id: str = Field(pattern=r"^[0-9a-f]+$")


def try_routes(workspace: Workspace) -> Blueprint:
    routes = Blueprint("try", __name__)

    @routes.post("/try")
    def answer() -> dict[str, Any]:
        asked, bot = Trial.model_validate(request.json), workspace.bot()
        message = Message(asked.text, asked.payload)
        reply, state = bot.respond(message, asked.state)
        exchange = finish_turn(USER, message, asked.state, reply, bot.settings).exchange
        was_read = exchange.text and not exchange.picked
        return reply.to_json() | {
            "id": exchange.id if asked.keep and keep(exchange) else None,
            "state": state.to_json(),
            "explanation": bot.explain(asked.text or "", asked.state).to_json()
            if was_read
            else None,
        }

    def keep(exchange: Exchange) -> bool:
        try:
            workspace.history.record([exchange])
        except FaqbotError as error:
            log.warning("This question will not reach the Inbox. %s", error)
            return False
        return True

    @routes.post("/unhelpful")
    def complain() -> dict[str, Any]:
        workspace.history.give_feedback(USER, Complaint.model_validate(request.json).id, False)
        return {}

    return routes
