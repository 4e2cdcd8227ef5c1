"""Carries out a tap or a decision: gives the reply and the conversation's next state."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from faqbot.classify import Label
from faqbot.content import Content, Intent
from faqbot.conversation import PERSON_PAYLOAD, WELCOME_PAYLOAD, Ranked, Reply, State, Turn
from faqbot.dialogue.policy import Decision
from faqbot.dialogue.replies import Replies
from faqbot.rank.candidates import Candidate
from faqbot.rank.ranker import CandidateRanker
from faqbot.settings import Settings
from faqbot.text.characters import is_longer

if TYPE_CHECKING:
    from faqbot.documents import Quote
    from faqbot.smalltalk import Generator

_MISSES_BEFORE_A_PERSON = 2


class Responder:
    def __init__(
        self,
        content: Content,
        ranker: CandidateRanker,
        settings: Settings,
        generator: "Generator | None",
    ):
        self._replies = Replies(content, settings)
        self._ranker, self._settings, self._generator = ranker, settings, generator

    def without_ranking(self, text: str | None, payload: str | None, state: State) -> Turn | None:
        """The turn for a button, a sticker or an overlong text. None for a question."""
        language = state.language
        if payload == WELCOME_PAYLOAD:
            return self._replies.welcome(language), State(language=language)
        if payload == PERSON_PAYLOAD:
            return self._replies.person(state), State(language=language)
        if payload and (intent := self._replies.intent_tapped(payload, state.context)):
            reply, state = self._answer([intent], replace(state, language=intent.language))
            return replace(reply, confidence=1.0, ranked=(Ranked(intent.tag, 1.0),)), state
        if payload and (quote := self._ranker.quote_for(payload)):
            reply, state = self._quotation(quote, state)
            return replace(reply, confidence=1.0), state
        if text is None:
            refusal = self._replies.refusal("text_only", language)
            return self._replies.fallback(state) if payload else refusal, state
        if is_longer(text, self._settings.max_message_length):
            return self._replies.refusal("too_long", language), state
        return None

    def respond(self, text: str, decision: Decision, language: str, state: State) -> Turn:
        state = replace(state, language=language, offered=())
        accepted, offered = (
            [self._written(one, language) for one in candidates]
            for candidates in (decision.accepted, decision.offered)
        )
        intents = [one for one in accepted if isinstance(one, Intent)]
        quotes = [one for one in accepted if not isinstance(one, Intent)]
        if intents:
            factual = [intent for intent in intents if not intent.small_talk]
            reply, state = self._answer(factual or intents[:1], state, decision.rule != "exact")
            reply = reply if factual else self._generated(text, reply)
        elif quotes:
            reply, state = self._quotation(quotes.pop(0), state)
        elif offered:
            reply = self._replies.clarification(offered, language)
            state = replace(state, offered=tuple(option.payload for option in reply.options))
        else:
            state = replace(state, misses=state.misses + 1)
            reply = self._replies.fallback(state, state.misses >= _MISSES_BEFORE_A_PERSON)
            state = self._in_context_of(self._replies.fallback_intent(state), state)
        further = (self._replies.quotation(quote, language).text for quote in quotes)
        reply = replace(reply, text="\n\n".join([reply.text, *further]))
        confidence = round(decision.shortlist.confidence, 4)
        return replace(reply, confidence=confidence, ranked=decision.ranked()), state

    def _written(self, candidate: Candidate, language: str) -> "Intent | Quote":
        target = candidate.target
        return self._replies.intent_for(target, language) if isinstance(target, Label) else target

    def _quotation(self, quote: "Quote", state: State) -> Turn:
        return self._replies.quotation(quote, state.language), replace(state, offered=(), misses=0)

    def _answer(self, intents: Sequence[Intent], state: State, is_reworded: bool = False) -> Turn:
        state = replace(state, offered=(), misses=0)
        for intent in intents:
            state = self._in_context_of(intent, state)
        return self._replies.answer(intents, is_reworded), state

    def _in_context_of(self, intent: Intent | None, state: State) -> State:
        if intent is None or intent.context_set is None:
            return state
        expires = time.time() + 60 * self._settings.context_minutes
        return replace(state, context=intent.context_set, context_expires=expires)

    def _generated(self, text: str, written: Reply) -> Reply:
        generated = self._generator and self._generator.reply(text, written.language)
        return replace(written, kind="generated", text=generated) if generated else written
