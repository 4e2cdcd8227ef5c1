"""Reads a message in its conversation: a tap, a picked number, its language and its question."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from faqbot.classify import Query
from faqbot.content import Content, Intent
from faqbot.content.texts import BUILT_IN
from faqbot.conversation import Message, State
from faqbot.dialogue.picks import picked_payload
from faqbot.dialogue.policy import Decision
from faqbot.dialogue.segments import without_greeting
from faqbot.dialogue.sentence_selection import readings
from faqbot.rank.ranker import CandidateRanker
from faqbot.text import detect_language


class Interpreter:
    def __init__(self, content: Content, ranker: CandidateRanker):
        self._ranker = ranker
        self._taught = usual_first(content.intents) or ranker.document_languages
        self._spoken = list(dict.fromkeys([*self._taught, *content.texts, "en", *BUILT_IN]))

    def resumed(self, state: State) -> State:
        """The state as a message finds it: its context may have lapsed."""
        context = state.context if time.time() < state.context_expires else ""
        language = state.language if state.language in self._spoken else self._spoken[0]
        return replace(state, context=context, language=language)

    def payload(self, message: Message, state: State) -> str | None:
        """Of the tapped button, or of the option that was picked by typing."""
        return message.payload or picked_payload(message.text, state)

    def whole_query(self, text: str, state: State) -> Query:
        usual = state.language if state.language in self._taught else self._spoken[0]
        detected = detect_language(text, self._taught) if len(self._taught) > 1 else None
        return Query(text, detected or usual, state.context)

    def queries(self, text: str, state: State) -> list[Query]:
        """The readings of a message, the likeliest first. A pattern is read as it stands."""
        whole, ranker = self.whole_query(text, state), self._ranker
        for language in dict.fromkeys([whole.language, "en"]):  # "hi" opens any language
            text = without_greeting(text, ranker.parser.pack(language))
        pack = ranker.parser.pack(whole.language)
        is_cut = text != whole.text or len(pack.sentences(text)) > 1
        if is_cut and ranker.classifier and ranker.classifier.exact(whole):
            return [whole]
        return [whole._replace(text=one) for one in readings(text, pack, ranker.encoder)]

    def reply_language(self, text: str, decision: Decision, state: State) -> str:
        language = decision.language or detect_language(text, self._spoken)
        return language or decision.shortlist.language or state.language


def usual_first(intents: Sequence[Intent]) -> list[str]:
    """The bot's languages by their number of intents. English wins a tie."""
    counts = Counter(intent.language for intent in intents)
    return sorted(counts, key=lambda language: (-counts[language], language != "en"))
