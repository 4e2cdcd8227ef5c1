"""Prepares a Page for the bot: its subscription, Get Started, ice breakers and menu."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from faqbot.channels.client import setting_up
from faqbot.channels.json_fields import list_at, text_at
from faqbot.channels.messenger.events import ICE_BREAKER
from faqbot.channels.messenger.graph import Graph
from faqbot.channels.protocol import Failure, Json, SendError
from faqbot.channels.render import shortened
from faqbot.content import load_content
from faqbot.content.schema import Content, Intent
from faqbot.content.texts import text_for
from faqbot.conversation import PERSON_PAYLOAD, WELCOME_PAYLOAD
from faqbot.dialogue.titles import title_of
from faqbot.errors import FaqbotError, suggestion
from faqbot.settings import Settings, load_settings
from faqbot.text.languages import LANGUAGES

FIELDS = ("messages", "messaging_postbacks", "message_echoes")
MOST_ICE_BREAKERS = 4
QUESTION_LIMIT = 80
USUAL_MENU_ITEMS = 4
MOST_MENU_ITEMS = 19  # and one for a person
MENU_TITLE_LIMIT = 30
# A language that has no locale can only be the default.
LOCALES = {locale: code for code, one in LANGUAGES.items() for locale in one.locales.split()}


def set_up(bot: Path) -> Iterator[str]:
    with setting_up("Facebook", "PAGE_ACCESS_TOKEN", "APP_SECRET"):
        settings = load_settings(bot)
        graph = Graph(os.environ, settings.send_timeout_seconds)
        yield from set_up_page(graph, load_content(bot), settings)


def set_up_page(graph: Graph, content: Content, settings: Settings) -> Iterator[str]:
    """Yields a line for each step that is done."""
    profile = _profile(content, settings)
    page = _page(graph)
    yield f"The token is valid, for {text_at(page, 'name') or 'a Page'}."
    graph.call(f"/{page.get('id', 'me')}/subscribed_apps", {"subscribed_fields": ",".join(FIELDS)})
    yield f"Subscribed the Page to {', '.join(FIELDS)}."
    graph.call("/me/messenger_profile", profile)
    # Meta has been seen to report success and drop a field.
    kept = list_at(graph.call("/me/messenger_profile", fields=",".join(profile)), "data")
    if lost := [field for field in profile if not any(field in part for part in kept)]:
        raise FaqbotError(
            f"Facebook accepted the profile but did not keep {', '.join(lost)}. "
            "Run this command again in ten minutes."
        )
    yield f"Set {', '.join(profile)}."
    if "ice_breakers" in profile and not settings.bot_notice:
        yield "Whoever types before tapping gets no welcome, unless you set bot_notice = true."


def _page(graph: Graph) -> Json:
    try:
        return graph.call("/me", fields="id,name")
    except SendError as error:
        # Reading a Page's name takes pages_read_engagement, which a bot does not need.
        if error.failure in {Failure.REFUSED, Failure.PERMISSION}:
            return {}
        raise


def _profile(content: Content, settings: Settings) -> Json:
    profile: Json = {"get_started": {"payload": WELCOME_PAYLOAD}}
    featured = _featured(content, settings.menu)
    default = min(featured, key=lambda language: language in LOCALES.values(), default=None)
    locales = {"default": default} if default else {}
    locales |= {name: code for name, code in LOCALES.items() if code in featured.keys() - {default}}
    for locale, language in locales.items():
        questions = [
            {"question": _title(one, QUESTION_LIMIT), "payload": ICE_BREAKER + one.payload}
            for one in featured[language][:MOST_ICE_BREAKERS]
        ]
        items = [(_title(one, MENU_TITLE_LIMIT), one.payload) for one in featured[language]]
        if settings.handoff_contact:
            title = shortened(text_for(content, "person_button", language), MENU_TITLE_LIMIT)
            items.append((title, PERSON_PAYLOAD))
        menu = [{"type": "postback", "title": title, "payload": tap} for title, tap in items]
        for field, actions in (("ice_breakers", questions), ("persistent_menu", menu)):
            profile.setdefault(field, []).append({"locale": locale, "call_to_actions": actions})
    return profile


def _featured(content: Content, tags: Sequence[str]) -> dict[str, list[Intent]]:
    """By language: the intents named in `menu`, or else the first ones, those with titles first."""
    known = {intent.tag for intent in content.intents}
    if unknown := [tag for tag in tags if tag not in known]:
        hint = suggestion(unknown[0], known) or " Name one of the bot's tags."
        raise FaqbotError(f'the setting menu names "{unknown[0]}", which is no intent.{hint}')
    if tags:
        chosen = [intent for tag in tags for intent in content.intents if intent.tag == tag]
    else:
        chosen = sorted(filter(_opens_a_talk, content.intents), key=lambda one: not one.title)
    most = MOST_MENU_ITEMS if tags else USUAL_MENU_ITEMS
    languages = dict.fromkeys(intent.language for intent in chosen)
    return {code: [one for one in chosen if one.language == code][:most] for code in languages}


def _opens_a_talk(intent: Intent) -> bool:
    special = intent.fallback or intent.small_talk or intent.handoff or intent.context_filter
    return bool(intent.patterns and intent.responses and not special)


def _title(intent: Intent, limit: int) -> str:
    return shortened(title_of(intent), limit)
