"""The names under which real files keep each part of an intent."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

Aliases = Mapping[str, Sequence[str]]

# Where an intent has two names for one part, the earlier one wins.
INTENT_KEYS: Aliases = {
    "tag": ("tag", "intent", "intent_name", "etiqueta"),
    "patterns": (
        *("patterns", "questions", "examples", "utterances", "training_phrases", "user_input"),
        *("input", "text", "q", "patrones", "preguntas", "palabras_clave", "domanda", "domande"),
        *("frage", "fragen", "سؤال", "السؤال", "الأسئلة", "ጥያቄ", "ጥያቄዎች"),
    ),
    "responses": (
        *("responses", "answers", "bot_response", "reply", "replies", "output", "a"),
        *("respuestas", "risposta", "risposte", "réponses", "antwort", "antworten"),
        *("جواب", "الجواب", "إجابة", "الإجابة", "الاجابة", "መልስ", "መልሶች"),
    ),
    "language": ("language", "lang", "locale", "lingua", "اللغة", "ቋንቋ"),
    "title": ("title",),
    "buttons": ("buttons",),
    "context_set": ("context_set",),
    "context_filter": ("context_filter",),
    "context": ("context",),
    "fallback": ("fallback",),
    "handoff": ("handoff",),
    "small_talk": ("small_talk",),
    "taught": ("taught",),
}
BUTTON_KEYS: Aliases = {
    "title": ("title", "text", "label"),
    "url": ("url", "link", "href"),
    "tag": ("tag", "intent", "payload"),
}
_OTHER_PROGRAMS_KEYS = ("extension", "entitie", "entitytype", "function", "id", "note", "comment")


@lru_cache(maxsize=4096)
def fold(key: str) -> str:
    """`key` without its letter case, separators and plural."""
    return re.sub(r"[\W_]", "", key.casefold().replace("(s)", "")).removesuffix("s")


def is_remark(key: str) -> bool:
    """Whether a key is knowingly not for faqbot."""
    return key.startswith(("_", "$", "//")) or fold(key) in _OTHER_PROGRAMS_KEYS


class Spellings:
    def __init__(self, aliases: Aliases):
        spelled = [(fold(alias), name) for name in aliases for alias in aliases[name]]
        self._ranked = {alias: (rank, name) for rank, (alias, name) in enumerate(spelled)}

    def match(self, keys: Sequence[str]) -> dict[str, list[int]]:
        """For each known name, the positions in `keys` of its best spelling."""
        hits = sorted((hit, at) for at, k in enumerate(keys) if (hit := self._ranked.get(fold(k))))
        best: dict[str, int] = {}
        found: dict[str, list[int]] = {}
        for (rank, name), at in hits:
            if best.setdefault(name, rank) == rank:
                found.setdefault(name, []).append(at)
        return found


INTENT_SPELLINGS = Spellings(INTENT_KEYS)
BUTTON_SPELLINGS = Spellings(BUTTON_KEYS)
