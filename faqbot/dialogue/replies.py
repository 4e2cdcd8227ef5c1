"""Composes a reply's text and buttons from what the author wrote, in the asker's language."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from faqbot.classify import Label
from faqbot.content import Content, Intent
from faqbot.content.texts import text_for
from faqbot.conversation import PERSON_PAYLOAD, Link, Option, Reply, State
from faqbot.dialogue.titles import title_of
from faqbot.settings import Settings
from faqbot.text import pack_for
from faqbot.text.characters import QUESTION_MARKS

if TYPE_CHECKING:
    from faqbot.documents import Quote


class Replies:
    def __init__(self, content: Content, settings: Settings):
        self._content, self._contact = content, settings.handoff_contact
        self._by_label: dict[Label, list[Intent]] = defaultdict(list)
        self._by_tag: dict[str, list[Intent]] = defaultdict(list)
        for intent in content.intents:
            self._by_label[Label.of(intent)].append(intent)
            self._by_tag[intent.tag].append(intent)
        self._fallbacks = [i for i in content.intents if i.fallback and i.responses]

    def intent_for(self, label: Label, language: str) -> Intent:
        return _in_language(self._by_label[label], language)

    def intent_tapped(self, payload: str, context: str) -> Intent | None:
        """A button works whatever the context: the bot itself offered it."""
        intents = self._by_payload.get(payload, [])
        return max(
            intents, key=lambda i: (context in i.context_filter, i.is_open(context)), default=None
        )

    def answer(self, intents: Sequence[Intent], is_reworded: bool = False) -> Reply:
        buttons = [(button, intent.language) for intent in intents for button in intent.buttons]
        options = [
            Option(button.title, _in_language(self._by_tag[button.tag], language).payload)
            for button, language in buttons
            if button.tag in self._by_tag
        ]
        links = [Link(button.title, button.url) for button, _ in buttons if button.url]
        texts = [self._response(intent) for intent in intents]
        if is_reworded:
            texts = list(map(_under_its_question, texts, intents))
        handoff = bool(self._contact) and any(intent.handoff for intent in intents)
        return Reply(
            "intent",
            "\n\n".join([*texts, self._contact] if handoff else texts),
            intents[0].tag,
            options=tuple(dict.fromkeys(options)),
            links=tuple(dict.fromkeys(links)),
            language=intents[0].language,
            handoff=handoff,
        )

    def clarification(self, choices: "Sequence[Intent | Quote]", language: str) -> Reply:
        intents = [one for one in choices if isinstance(one, Intent)]
        named = [
            (title_of(one, intents), one.tag)
            if isinstance(one, Intent)
            else (one.heading, one.source)
            for one in choices
        ]
        counts = Counter(title for title, _ in named)
        titles = [f"{title} ({name})" if counts[title] > 1 else title for title, name in named]
        lines = [f"{number}. {title}" for number, title in enumerate(titles, start=1)]
        return Reply(
            "clarify",
            "\n".join([self._text("did_you_mean", language), *lines]),
            options=tuple(map(Option, titles, [one.payload for one in choices])),
            language=language,
        )

    def quotation(self, quote: "Quote", language: str) -> Reply:
        page = f"{self._text('page', language)} {quote.page}" if quote.page else ""
        place = dict.fromkeys(filter(None, [quote.title or quote.source, quote.section, page]))
        return Reply(
            "document",
            f"{quote.sentence}\n\n{self._text('source', language)}: {' › '.join(place)}",
            answer=quote.answer,
            source=quote.source,
            language=language,
        )

    def fallback(self, state: State, offer_person: bool = False) -> Reply:
        if intent := self.fallback_intent(state):
            # The asker's language, whatever the text's: the missed question is filed under it.
            written = self.answer([intent])
            reply = replace(
                written, kind="fallback", tag=None, language=state.language, handoff=False
            )
        else:
            reply = self.refusal("fallback", state.language)
        if not (offer_person and self._contact):
            return reply
        offer = self._text("offer_person", state.language)
        button = Option(self._text("person_button", state.language), PERSON_PAYLOAD)
        return replace(reply, text=f"{reply.text}\n\n{offer}", options=(*reply.options, button))

    def welcome(self, language: str) -> Reply:
        return Reply("intent", self._text("welcome", language), language=language)

    def person(self, state: State) -> Reply:
        language = state.language
        if not self._contact:
            return self.fallback(state)
        text = f"{self._text('handoff', language)}\n\n{self._contact}"
        return Reply("intent", text, language=language, handoff=True)

    def refusal(self, name: str, language: str) -> Reply:
        return Reply("fallback", self._text(name, language), language=language)

    @cached_property
    def _by_payload(self) -> dict[str, list[Intent]]:
        intents = defaultdict(list)
        for intent in self._content.intents:
            intents[intent.payload].append(intent)
        return intents

    def fallback_intent(self, state: State) -> Intent | None:
        """The author's own words, in any language, unless "texts" has some in the asker's."""
        intents = [intent for intent in self._fallbacks if intent.is_open(state.context)]
        if "fallback" in self._content.texts.get(state.language, {}):
            intents = [intent for intent in intents if intent.language == state.language]
        intents.sort(key=lambda intent: not intent.context_filter)
        return _in_language(intents, state.language) if intents else None

    def _response(self, intent: Intent) -> str:
        written = intent.responses or next(
            (other.responses for other in self._by_label[Label.of(intent)] if other.responses), ()
        )
        return random.choice(written) if written else self._text("no_response", intent.language)

    def _text(self, name: str, language: str) -> str:
        return text_for(self._content, name, language)


def _in_language(intents: Sequence[Intent], language: str) -> Intent:
    """In the asker's language, else in English, which most will read sooner than a third one."""
    return max(intents, key=lambda intent: (intent.language == language, intent.language == "en"))


def _under_its_question(response: str, intent: Intent) -> str:
    """ "Yes" to "Is parking free?" would mislead one who asked "Must I pay for parking?"."""
    pack = pack_for(intent.language)
    is_yes_or_no = (pack.affirmations | pack.negations) & {*pack.tokens(response[:40])[:1]}
    written = [pattern for pattern in intent.patterns if pattern not in intent.taught]
    if is_yes_or_no and len(written) == 1 and written[0].endswith(QUESTION_MARKS):
        return f"{written[0]}\n{response}"
    return response
