"""The answering policy: an intent, else a document, else a question back, else the fallback."""

import time
from collections import Counter, OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy as np

from faqbot.classify import Explanation, Interpreter, Question, Verdict, load_classifier
from faqbot.content import Content, Intent
from faqbot.content.texts import BUILT_IN
from faqbot.conversation import PERSON_PAYLOAD, WELCOME_PAYLOAD, Message, Ranked, Reply, State
from faqbot.parts import content_with_warnings, library_of, talker_of
from faqbot.replies import Replies
from faqbot.settings import Settings, load_settings
from faqbot.text import detect_language, pack_for

Turn = tuple[Reply, State]

_WEAK_INTENT, _STRONG_QUOTE = 0.7, 0.8  # only such a pair puts the document first
_MISSES_BEFORE_A_PERSON = 2
_USERS_REMEMBERED = 100_000
_NEW_USER = State()


class Bot:
    def __init__(
        self, content: Content, settings: Settings, *, keep: bool = True, apart: bool = False
    ):
        """Trains what the cache lacks. Without `keep`, it is a trial: nothing is kept, and
        small talk gets its written responses. With `apart`, no training library enters this
        process.
        """
        self.content, self.settings = content, settings
        self._classifier = load_classifier(content, settings, keep=keep, apart=apart)
        self._interpreter = self._classifier and Interpreter(self._classifier, settings.caution)
        self._library = library_of(content, settings)
        self._talker = talker_of(content, settings) if keep else None
        self._replies = Replies(content, settings)
        self._languages = _usual_first(content.intents)
        self._spoken = list(dict.fromkeys([*self._languages, *content.texts, "en", *BUILT_IN]))
        self._states: OrderedDict[str, State] = OrderedDict()
        self._states_lock = Lock()

    @classmethod
    def load(cls, path: Path | str = ".", **settings: Any) -> Self:
        """The bot in a folder or an intents file. Keywords override its settings."""
        return cls(content_with_warnings(Path(path)), load_settings(Path(path), **settings))

    def reply(self, text: str | None = None, user: str = "", payload: str | None = None) -> Reply:
        """Answer `user`, whose conversation this object keeps in memory."""
        reply, state = self.respond(Message(text, payload), self._states.get(user, _NEW_USER))
        with self._states_lock:
            self._states[user] = state
            self._states.move_to_end(user)
            if len(self._states) > _USERS_REMEMBERED:
                self._states.popitem(last=False)
        return reply

    def respond(self, message: Message, state: State) -> Turn:
        """The reply and the conversation's next state, which the caller keeps."""
        return self.respond_all([(message, state)])[0]

    def respond_all(self, messages: Sequence[tuple[Message, State]]) -> list[Turn]:
        """`respond` for several conversations at once, which is faster."""
        states = [self._resumed(state) for _, state in messages]
        turns = [self._without_reading(m, s) for (m, _), s in zip(messages, states, strict=True)]
        questions = {
            n: self._question(messages[n][0].text or "", states[n])
            for n, turn in enumerate(turns)
            if turn is None
        }
        verdicts = dict(zip(questions, self._decide(list(questions.values())), strict=True))
        return [
            turn or self._after_reading(messages[n][0].text or "", verdicts[n], states[n])
            for n, turn in enumerate(turns)
        ]

    def _without_reading(self, message: Message, state: State) -> Turn | None:
        language, payload = state.language, message.payload or _picked(message.text, state)
        if payload == WELCOME_PAYLOAD:
            return self._replies.welcome(language), State(language=language)
        if payload == PERSON_PAYLOAD:
            return self._replies.person(state), State(language=language)
        if payload and (intent := self._replies.intent_tapped(payload, state.context)):
            reply, state = self._answer([intent], replace(state, language=intent.language))
            return replace(reply, confidence=1.0, ranked=(Ranked(intent.tag, 1.0),)), state
        if message.text is None:
            refusal = self._replies.refusal("text_only", language)
            return self._replies.fallback(state) if payload else refusal, state
        if len(message.text) > self.settings.max_message_length:
            return self._replies.refusal("too_long", language), state
        return None

    def _after_reading(self, text: str, verdict: Verdict, state: State) -> Turn:
        language = verdict.language or detect_language(text, self._spoken)
        language = language or verdict.ranking.language or state.language
        state = replace(state, language=language, offered=())
        sure, torn = (
            [self._replies.intent_for(guess.label, language) for guess in guesses]
            for guesses in (verdict.sure, verdict.torn)
        )
        confidence = verdict.ranking.confidence
        if quotation := self._quotation(verdict, language):
            reply, state, confidence = quotation, replace(state, misses=0), quotation.confidence
        elif sure:
            reply, state = self._answer([i for i in sure if not i.small_talk] or sure[:1], state)
            if all(intent.small_talk for intent in sure):
                reply = self._in_own_words(text, reply)
        elif torn:
            reply = self._replies.clarification(torn, language)
            state = replace(state, offered=tuple(option.payload for option in reply.options))
        else:
            state = replace(state, misses=state.misses + 1)
            reply = self._replies.fallback(state, state.misses >= _MISSES_BEFORE_A_PERSON)
            state = self._in_context_of(self._replies.fallback_intent(state), state)
        return replace(reply, confidence=round(confidence, 4), ranked=verdict.ranked()), state

    def _answer(self, intents: Sequence[Intent], state: State) -> Turn:
        state = replace(state, offered=(), misses=0)
        for intent in intents:
            state = self._in_context_of(intent, state)
        return self._replies.answer(intents), state

    def _in_context_of(self, intent: Intent | None, state: State) -> State:
        if intent is None or intent.context_set is None:
            return state
        expires = time.time() + 60 * self.settings.context_minutes
        return replace(state, context=intent.context_set, context_expires=expires)

    def _in_own_words(self, text: str, written: Reply) -> Reply:
        generated = self._talker and self._talker.reply(text, written.language)
        return replace(written, kind="generated", text=generated) if generated else written

    def _quotation(self, verdict: Verdict, language: str) -> Reply | None:
        if self._library is None or verdict.ranking.is_exact:
            return None
        if verdict.sure and verdict.ranking.confidence >= _WEAK_INTENT:
            return None
        quote = self._library.answer(verdict.text)
        needed = max(self.settings.caution, _STRONG_QUOTE if verdict.sure else 0)
        if quote is None or quote.confidence < needed:
            return None
        return self._replies.quotation(quote, language)

    def _resumed(self, state: State) -> State:
        """The state as a message finds it: its context may have lapsed."""
        context = state.context if time.time() < state.context_expires else ""
        language = state.language if state.language in self._spoken else self._spoken[0]
        return replace(state, context=context, language=language)

    def _question(self, text: str, state: State) -> Question:
        usual = state.language if state.language in self._languages else self._spoken[0]
        detected = detect_language(text, self._languages) if len(self._languages) > 1 else None
        return Question(text, detected or usual, state.context)

    def _decide(self, questions: Sequence[Question]) -> list[Verdict]:
        if self._interpreter:
            return self._interpreter.decide(questions)
        return [Verdict(text=question.text) for question in questions]

    def explain(self, text: str, state: State = _NEW_USER) -> Explanation:
        """The tokens, the nearest patterns and the scores behind the reply to `text`."""
        text = text[: self.settings.max_message_length]
        question = self._question(text, self._resumed(state))
        if self._classifier and self._interpreter:
            return self._classifier.explain(self._interpreter.question_in(question))
        pack = pack_for(question.language, self.settings)
        tokens = pack.tokens(text)
        return Explanation(question.language, tokens, pack.terms(tokens), [], [])

    def warm_up(self) -> None:
        """Opens now what the first questions would."""
        self.explain("any words")
        if self._library and self._library.index.size:
            self._library.answer(self._library.index.passage(0).text)

    def confusions(self) -> list[tuple[str, str, str]]:
        """Each pattern that would go to another tag were it not taught: it, its tag, that tag."""
        return self._classifier.confusions() if self._classifier else []

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Rows of length 1, whose dot product is how alike two texts are."""
        from faqbot.classify.comparing import vectors_of

        questions = [self._question(text, _NEW_USER) for text in texts]
        return vectors_of(questions, self._classifier, self.settings)


def _usual_first(intents: Sequence[Intent]) -> list[str]:
    """The bot's languages by their number of intents. English wins a tie."""
    counts = Counter(intent.language for intent in intents)
    return sorted(counts, key=lambda language: (-counts[language], language != "en"))


def _picked(text: str | None, state: State) -> str | None:
    """The payload of the option whose number was typed, in whatever digits."""
    if not state.offered or not text:
        return None
    numbered = {str(number): payload for number, payload in enumerate(state.offered, start=1)}
    return numbered.get(" ".join(pack_for(state.language).tokens(text[:20])))
