"""Which language each intent is in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from faqbot.content.schema import Intent
from faqbot.errors import FaqbotError
from faqbot.text import detect_language, script_of
from faqbot.text.languages import LANGUAGES, language_for
from faqbot.text.languages.generic import NAMES

UNKNOWN = "und"
_SAMPLE = 8
_ENOUGH_WORDS = 8
_CODES = {name: code for code in [*LANGUAGES, *NAMES] for name in language_for(code).names.split()}


def language_code(written: object, file: Path | None, line: int | None) -> str:
    """The code for "en", "EN-us" or "English"; empty where none is written."""
    name = "" if written is None else str(written).strip().casefold()
    if not name or name in _CODES:
        return _CODES.get(name, "")
    if code := re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9]+)*", name):
        return code[1]
    raise FaqbotError(
        f'"{name[:40]}" is not a language code. Write one such as "en", "am" or "ar".', file, line
    )


def with_languages(intents: Sequence[Intent]) -> list[Intent]:
    """Fills in the missing languages.

    A few short patterns say little, so the intents of one file and script are judged together.
    Where they give no evidence either, they follow the rest of the bot.
    """
    if all(intent.language for intent in intents):
        return list(intents)
    groups: dict[tuple[Path | None, str], list[int]] = defaultdict(list)
    for at, intent in enumerate(intents):
        groups[intent.file, _script_of_intent(intent)].append(at)
    languages = [intent.language for intent in intents]
    by_script: dict[str, list[str]] = defaultdict(list)
    for (_, script), members in groups.items():
        for at, language in zip(members, _judge([intents[at] for at in members]), strict=True):
            languages[at] = language
            by_script[script] += [language]
            by_script[""] += [language]
    for (_, script), members in groups.items():
        usual = _commonest(by_script[script]) or UNKNOWN
        for at in members:
            languages[at] = languages[at] or usual
    return [replace(intent, language=code) for intent, code in zip(intents, languages, strict=True)]


def _judge(group: Sequence[Intent]) -> list[str]:
    guesses = [i.language or detect_language("\n".join(_sample(i))) or "" for i in group]
    usual = _commonest(guesses)
    if not usual:
        wording = [text for i in group[:50] for text in (*_sample(i), *i.responses[:1])]
        usual = detect_language("\n".join(wording)) or ""
    translated = {i.tag for i, guess in zip(group, guesses, strict=True) if guess == usual}

    def stands_out(intent: Intent, guess: str) -> bool:
        if not guess or guess == usual:
            return False
        words = sum(len(text.split()) for text in (*_sample(intent), *intent.responses[:2]))
        if intent.tag in translated:  # a tag that comes again is likely to be a translation
            return _is_clear(intent, guess, lead=1)
        return words >= _ENOUGH_WORDS and _is_clear(intent, guess, lead=3)

    return [
        guess if intent.language or stands_out(intent, guess) else usual
        for intent, guess in zip(group, guesses, strict=True)
    ]


def _is_clear(intent: Intent, language: str, lead: int) -> bool:
    """Whether most of the intent's texts, each by itself, are in `language`."""
    texts = {*_sample(intent), *intent.responses[:2]}
    votes = Counter(filter(None, map(detect_language, texts)))
    agreeing = votes.pop(language, 0)
    return agreeing >= min(len(texts), max(2, len(texts) / 2)) and agreeing > lead * votes.total()


def _sample(intent: Intent) -> Sequence[str]:
    texts = intent.patterns or intent.responses
    return [text[:200] for text in texts[:: len(texts) // _SAMPLE + 1]]


def _script_of_intent(intent: Intent) -> str:
    asked = [script_of(text) or "" for text in _sample(intent)]
    answered = script_of("".join(intent.responses[:1])[:200]) or ""
    # Authors add romanised spellings, which can outnumber those in the language's own script.
    if answered not in ("", "Latin") and answered in asked:
        return answered
    return _commonest([*asked, answered])


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")
