"""The bot: its parts, and the stages of a turn."""

from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy as np

from faqbot.classify import Explanation, Query, Ranking, load_classifier
from faqbot.components import content_with_warnings, document_qa_of, generator_of
from faqbot.content import Content
from faqbot.conversation import Message, Reply, State, Turn
from faqbot.dialogue.interpreter import Interpreter
from faqbot.dialogue.policy import Policy
from faqbot.dialogue.responder import Responder
from faqbot.settings import Settings, load_settings
from faqbot.text import pack_for
from faqbot.text.characters import is_longer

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
        self._qa = document_qa_of(content, settings)
        self._interpreter = Interpreter(content, self._classifier)
        self._policy = Policy(self._classifier, self._qa, settings.caution)
        generator = generator_of(content, settings) if keep else None
        self._responder = Responder(content, settings, generator)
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
        interpreter, responder = self._interpreter, self._responder
        # Read: the context, a tap or a picked number, the language, the question.
        states = [interpreter.resumed(state) for _, state in messages]
        turns = [
            responder.without_ranking(message.text, interpreter.payload(message, state), state)
            for (message, _), state in zip(messages, states, strict=True)
        ]
        texts = {n: messages[n][0].text or "" for n, turn in enumerate(turns) if turn is None}
        queries = [interpreter.query(text, states[n]) for n, text in texts.items()]
        # Propose and score: intents, each with a calibrated probability.
        rankings = self._rank(queries)
        for (n, text), query, ranking in zip(texts.items(), queries, rankings, strict=True):
            # Decide: answer, quote, offer or decline.
            decision = self._policy.decide(query, ranking)
            # Word: the reply, and the next state.
            language = interpreter.reply_language(text, decision, states[n])
            turns[n] = responder.respond(text, decision, language, states[n])
        return [turn for turn in turns if turn]

    def _rank(self, queries: Sequence[Query]) -> list[Ranking]:
        return self._classifier.rank(queries) if self._classifier else [Ranking([])] * len(queries)

    def explain(self, text: str, state: State = _NEW_USER) -> Explanation:
        """The tokens, the nearest patterns and the scores behind the reply to `text`."""
        if is_longer(text, self.settings.max_message_length):
            text = ""  # as in a reply, none of it is read
        query = self._interpreter.query(text, self._interpreter.resumed(state))
        if self._classifier:
            return self._classifier.explain(query)
        pack = pack_for(query.language, self.settings)
        tokens = pack.tokens(text)
        return Explanation(query.language, tokens, pack.terms(tokens), [], [])

    def warm_up(self) -> None:
        """Opens now what the first questions would."""
        self.explain("any words")
        if self._qa and self._qa.index.size:
            self._qa.answer(self._qa.index.passage(0).text)

    def confusions(self) -> list[tuple[str, str, str]]:
        """Each pattern that would go to another tag were it not taught: it, its tag, that tag."""
        return self._classifier.confusions() if self._classifier else []

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Rows of length 1, whose dot product is how alike two texts are."""
        from faqbot.classify.query_vectors import vectors_of

        queries = [self._interpreter.whole_query(text, _NEW_USER) for text in texts]
        return vectors_of(queries, self._classifier, self.settings)
