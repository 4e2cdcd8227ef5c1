"""The bot: its parts, and the stages of a turn."""

from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy as np

from faqbot.classify import load_classifier
from faqbot.content import Content
from faqbot.conversation import Message, Reply, State, Turn
from faqbot.dialogue.explanation import Explanation, explained
from faqbot.dialogue.interpreter import Interpreter
from faqbot.dialogue.policy import Policy
from faqbot.dialogue.responder import Responder
from faqbot.optional_models import content_with_warnings, document_qa_of, generator_of
from faqbot.rank.entries import load_entry_index
from faqbot.rank.ranker import CandidateRanker
from faqbot.settings import Settings, load_settings
from faqbot.text.characters import is_longer

_USERS_REMEMBERED = 100_000
_NEW_USER = State()


class Bot:
    def __init__(
        self,
        content: Content,
        settings: Settings,
        *,
        use_cache: bool = True,
        train_in_child: bool = False,
    ):
        """Trains what the cache lacks.

        Without `use_cache` it is a trial: nothing is kept, and small talk gets its written
        responses. With `train_in_child`, no training library enters this process.
        """
        self.content, self.settings = content, settings
        self._classifier = load_classifier(
            content, settings, use_cache=use_cache, train_in_child=train_in_child
        )
        encoder = self._classifier.kernel.encoder if self._classifier else None
        qa = document_qa_of(content, settings, encoder)
        encoder = qa.encoder if qa else encoder
        entries = load_entry_index(
            content.intents,
            qa,
            encoder,
            settings,
            use_cache=use_cache,
            train_in_child=train_in_child,
        )
        self.ranker = CandidateRanker(
            content.intents, self._classifier, entries, qa, encoder, settings
        )
        self._interpreter = Interpreter(content, self.ranker)
        self._policy = Policy(self.ranker, settings.caution)
        generator = generator_of(content, settings) if use_cache else None
        self._responder = Responder(content, self.ranker, settings, generator)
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
        readings = {n: interpreter.queries(text, states[n]) for n, text in texts.items()}
        # Propose and score: intents, entries and passages, each with a calibrated probability.
        shortlists = self.ranker.rank([queries[0] for queries in readings.values()])
        for (n, queries), shortlist in zip(readings.items(), shortlists, strict=True):
            # Decide: answer, offer or decline.
            decision = self._policy.decide(shortlist, queries[1:])
            # Word: the reply, and the next state.
            language = interpreter.reply_language(texts[n], decision, states[n])
            turns[n] = responder.respond(texts[n], decision, language, states[n])
        return [turn for turn in turns if turn]

    def explain(self, text: str, state: State = _NEW_USER) -> Explanation:
        """The reason for the reply to `text`, with its tokens, nearest patterns and candidates."""
        if is_longer(text, self.settings.max_message_length):
            return Explanation("The message is over max_message_length, so none of it was read.")
        first, *others = self._interpreter.queries(text, self._interpreter.resumed(state))
        decision = self._policy.decide(self.ranker.rank([first])[0], others)
        return explained(decision, self.ranker, self.settings.caution)

    def warm_up(self) -> None:
        """Opens now what the first questions would."""
        self.explain("Any words. And more of them?")
        if (qa := self.ranker.qa) and qa.index.size:
            qa.answer(qa.index.passage(0).text)

    def confusions(self) -> list[tuple[str, str, str]]:
        """Each pattern that would go to another tag were it not taught: it, its tag, that tag."""
        return self._classifier.confusions() if self._classifier else []

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Rows of length 1, whose dot product is how alike two texts are."""
        from faqbot.classify.query_vectors import vectors_of

        queries = [self._interpreter.whole_query(text, _NEW_USER) for text in texts]
        return vectors_of(queries, self._classifier, self.settings)
