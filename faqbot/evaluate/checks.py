"""Reviews a bot, and says what its author should do about each thing it finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from faqbot.channels import PLATFORMS
from faqbot.channels.render import units
from faqbot.content.cross_references import about
from faqbot.content.languages import UNKNOWN
from faqbot.content.loader import in_file_order
from faqbot.content.schema import Content, Finding, Intent
from faqbot.content.texts import BUILT_IN
from faqbot.rank.entries import with_real_answers
from faqbot.text.languages import LANGUAGES

if TYPE_CHECKING:
    from faqbot.bot import Bot

FEWEST_PATTERNS = 3

# These make the bot miss something that its author wrote. The others are advice.
ERRORS = frozenset(
    {
        *("conflict", "unset-context", "no-response", "unreachable", "bad-button"),
        *("repeated-key", "incomplete-row", "not-text", "unread-file"),
    }
)


def level(finding: Finding) -> str:
    return "error" if finding.kind in ERRORS else "warning"


def check(bot: "Bot") -> list[Finding]:
    content = bot.content
    findings = list(content.findings)
    findings += _unread_documents(bot) if content.documents else ()
    findings += _confused(content.intents, bot.confusions())
    findings += _thin(content.intents)
    findings += _titled_by_askers(content.intents)
    findings += _rival_fallbacks(content.intents)
    findings += _untranslated(content)
    findings += [finding for intent in content.intents for finding in _too_long(intent)]
    findings += _undisclosed(content)
    return in_file_order(findings)


def _unread_documents(bot: "Bot") -> Iterator[Finding]:
    from faqbot.documents.parse_cache import parse_key, parsed_file
    from faqbot.documents.parsers import without_assets

    for file in without_assets(bot.content.documents):
        parsed = parsed_file(file.parent, file.name, parse_key(file, bot.settings), bot.settings)
        for warning in parsed.warnings:
            kind = "partly-read" if parsed.has_text else "unread-file"
            yield Finding(kind, warning, file)


def _confused(
    intents: Sequence[Intent], confusions: Sequence[tuple[str, str, str]]
) -> Iterator[Finding]:
    owners = {(pattern, intent.tag): intent for intent in intents for pattern in intent.patterns}
    mistaken: dict[tuple[Intent, str], list[str]] = defaultdict(list)
    for pattern, tag, picked in confusions:
        if (pattern, tag) in owners and (pattern, picked) not in owners:
            mistaken[owners[pattern, tag], picked].append(pattern)
    pairs = Counter((tag, picked) for _, tag, picked in confusions)
    for (intent, picked), patterns in mistaken.items():
        # A stray pattern or two is normal: each is there because the others do not cover it.
        fewest = 2 if pairs[picked, intent.tag] >= 2 else 3
        if len(patterns) >= max(fewest, len(intent.patterns) / 10) and not intent.fallback:
            examples = ", ".join(f'"{pattern}"' for pattern in patterns[:3])
            problem = (
                f'is confused with "{picked}" in {len(patterns)} of its {len(intent.patterns)} '
                f"patterns, such as {examples}. Add patterns that tell them apart, or join the two."
            )
            yield about(intent, "confusion", problem)


def _thin(intents: Sequence[Intent]) -> Iterator[Finding]:
    offered = {button.tag for intent in intents for button in intent.buttons}
    asked = {intent.tag for intent in intents if intent.patterns}
    searched = {intent.tag for intent in with_real_answers(intents)}
    for intent in intents:
        count = len(intent.patterns)
        if intent.fallback or (not count and intent.tag in offered | asked):
            continue
        if not count:
            problem = "never answers: it has no patterns, and no button leads to it. Add patterns."
            yield about(intent, "unreachable", problem)
        elif count < FEWEST_PATTERNS and not intent.context_filter and intent.tag not in searched:
            problem = (
                f"has only {count} pattern{'s' * (count > 1)} and next to no answer to search, so "
                f"other wordings may be missed. Write at least {FEWEST_PATTERNS}, in other words."
            )
            yield about(intent, "thin", problem)


def _titled_by_askers(intents: Sequence[Intent]) -> Iterator[Finding]:
    for intent in intents:
        if intent.is_titled_by_an_asker and not intent.fallback:
            problem = "has only askers' wordings, so one of them is shown to others as its title."
            yield about(intent, "no-title", f'{problem} Give it a "title".')


def _rival_fallbacks(intents: Sequence[Intent]) -> Iterator[Finding]:
    firsts: dict[str, Intent] = {}
    for intent in intents:
        if intent.fallback and intent.responses and not intent.context_filter:
            first = firsts.setdefault(intent.language, intent)
            if first is not intent:
                problem = f'is a fallback, and so is "{first.tag}". Keep the responses of one.'
                yield about(intent, "several-fallbacks", problem)


def _untranslated(content: Content) -> Iterator[Finding]:
    versions: dict[str, dict[str, Intent]] = defaultdict(dict)
    for intent in content.intents:
        if not intent.fallback and intent.language != UNKNOWN:
            versions[intent.tag].setdefault(intent.language, intent)
    # Languages that share no tag with another are bots of their own, not translations.
    translated = {language for tag in versions.values() if len(tag) > 1 for language in tag}
    for by_language in versions.values():
        missing = sorted(translated - by_language.keys())
        if missing and not translated.isdisjoint(by_language):
            problem = f"has no version in {', '.join(missing)}. Add one with the same tag."
            yield about(next(iter(by_language.values())), "missing-translation", problem)
    firsts = {intent.language: intent for tag in versions.values() for intent in tag.values()}
    for language, intent in firsts.items():
        if len(firsts) > 1 and language not in translated:
            message = (
                f'no intent in "{language}" has a version in another language. '
                "To have one answered in the asker's language, give its versions one tag."
            )
            yield Finding("missing-translation", message, intent.file, intent.line)
        if language not in BUILT_IN and language not in content.texts:
            message = (
                f'the bot\'s own texts, such as "Did you mean…?", are in English for "{language}". '
                'Translate them under "texts" in this file.'
            )
            yield Finding("missing-translation", message, intent.file, intent.line)


def _too_long(intent: Intent) -> Iterator[Finding]:
    longest = max(map(units, intent.responses), default=0)
    if over := [
        f"{p.name.title()}'s {p.limits.text}" for p in PLATFORMS if longest > p.limits.text
    ]:
        problem = f"has a response of {longest} characters, over {' and '.join(over)}"
        yield about(intent, "too-long", f"{problem}: it is sent in parts. Shorten it.")
    strictest = min(PLATFORMS, key=lambda platform: platform.limits.buttons)
    if len(intent.buttons) > (most := strictest.limits.buttons):
        problem = f"has {len(intent.buttons)} buttons, but {strictest.name.title()} shows {most}."
        yield about(intent, "too-long", f"{problem} Remove some.")
    strictest = min(PLATFORMS, key=lambda platform: platform.limits.button_title)
    for button in intent.buttons:
        if button.tag and units(button.title) > (most := strictest.limits.button_title):
            problem = (
                f'has the button "{button.title}", which {strictest.name.title()} cuts to '
                f'{most} characters. Give it a shorter "title".'
            )
            yield about(intent, "too-long", problem)


def _undisclosed(content: Content) -> Iterator[Finding]:
    words = [word for one in LANGUAGES.values() for word in one.words_for_bot.split()]
    for language, texts in content.texts.items():
        welcome = texts.get("welcome", "").casefold()
        if welcome and language in BUILT_IN and not any(word in welcome for word in words):
            file = next((i.file for i in content.intents if i.language == language), content.path)
            message = f'the "welcome" text in "{language}" does not say that this is a bot. Say so.'
            yield Finding("undisclosed-bot", message, file)
