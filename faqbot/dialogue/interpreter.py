"""Reads a message in its conversation: a tap, a picked number, its language and its question."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from faqbot.classify import Classifier, Query
from faqbot.content import Content, Intent
from faqbot.content.texts import BUILT_IN
from faqbot.conversation import Message, State
from faqbot.dialogue.policy import Decision
from faqbot.dialogue.segments import without_greeting
from faqbot.text import detect_language, pack_for


class Interpreter:
    def __init__(self, content: Content, classifier: Classifier | None):
        self._classifier = classifier
        self._taught = usual_first(content.intents)
        self._spoken = list(dict.fromkeys([*self._taught, *content.texts, "en", *BUILT_IN]))

    def resumed(self, state: State) -> State:
        """The state as a message finds it: its context may have lapsed."""
        context = state.context if time.time() < state.context_expires else ""
        language = state.language if state.language in self._spoken else self._spoken[0]
        return replace(state, context=context, language=language)

    def payload(self, message: Message, state: State) -> str | None:
        """Of the tapped button, or of the option whose number was typed, in whatever digits."""
        if message.payload or not state.offered or not message.text:
            return message.payload
        numbered = {str(number): payload for number, payload in enumerate(state.offered, start=1)}
        return numbered.get(" ".join(pack_for(state.language).tokens(message.text[:20])))

    def whole_query(self, text: str, state: State) -> Query:
        usual = state.language if state.language in self._taught else self._spoken[0]
        detected = detect_language(text, self._taught) if len(self._taught) > 1 else None
        return Query(text, detected or usual, state.context)

    def query(self, text: str, state: State) -> Query:
        """Without its greeting, unless the whole is a pattern."""
        whole = self.whole_query(text, state)
        if self._classifier is None:
            return whole
        for language in dict.fromkeys([whole.language, "en"]):  # "hi" opens any language
            text = without_greeting(text, self._classifier.parser.pack(language))
        return (
            whole
            if text == whole.text or self._classifier.exact(whole)
            else whole._replace(text=text)
        )

    def reply_language(self, text: str, decision: Decision, state: State) -> str:
        language = decision.language or detect_language(text, self._spoken)
        return language or decision.ranking.language or state.language


def usual_first(intents: Sequence[Intent]) -> list[str]:
    """The bot's languages by their number of intents. English wins a tie."""
    counts = Counter(intent.language for intent in intents)
    return sorted(counts, key=lambda language: (-counts[language], language != "en"))
