"""Tells a text's language from its script, its common words and its spelling."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import regex

from faqbot.text.characters import plain
from faqbot.text.language import Signs, base_code
from faqbot.text.languages import LANGUAGES
from faqbot.text.languages.neighbours import NEIGHBOURS
from faqbot.text.memo import Memo
from faqbot.text.scripts import LANGUAGES_OF_SCRIPT, script_of

_SPELLING_VOTE = 0.5  # a common word has 1, shared between the languages that use it
_MIN_VOTES_PER_WORD = 0.12  # any language has a few words that look like another's
_CLOSE = 0.6  # of the winner's votes: near enough for a language that the caller expects
_WORD = regex.compile(r"[¿¡]|[\p{L}0-9][\p{L}\p{M}0-9]*(?:'\p{L}+)*")
_ADDRESS = regex.compile(r"://|^www\.|.@.")


def detect_language(text: str, among: Sequence[str] = ()) -> str | None:
    """An ISO 639 code, or None where the text gives no evidence. With `among`, one of those."""
    script = script_of(text)
    if script is None:
        return None
    votes = _ballot(script).count(text)
    usual = LANGUAGES_OF_SCRIPT.get(script, ())
    if not among:
        return _winner(votes, usual)
    expected = {base_code(code): code for code in reversed(among)}
    enough = _CLOSE * max(votes.values(), default=0)
    close = {code: n for code, n in votes.items() if code in expected and n >= enough}
    if votes and not close:
        return None
    return expected.get(_winner(close, [code for code in usual if code in expected]) or "")


def _winner(votes: dict[str, float], usual: Sequence[str]) -> str | None:
    most = max(votes.values(), default=0)
    leaders = [code for code, n in votes.items() if n > most - 1e-9]
    if len(leaders) == 1:
        return leaders[0]
    return next((code for code in usual if code in leaders or not leaders), None)


class _Ballot:
    """The words of a text vote for the languages of one script."""

    def __init__(self, candidates: list[tuple[str, Signs]]):
        self._users: dict[str, set[str]] = defaultdict(set)
        for code, signs in candidates:
            for word in plain(signs.words).split():
                self._users[word].add(code)
        self._spellings = [(c, regex.compile(s.spelling)) for c, s in candidates if s.spelling]
        self._votes_of = Memo(self._word_votes)

    def count(self, text: str) -> dict[str, float]:
        votes: dict[str, float] = {}
        words = text.split()
        for word in words:
            for code, vote in self._votes_of[word]:
                votes[code] = votes.get(code, 0) + vote
        return votes if max(votes.values(), default=0) >= _MIN_VOTES_PER_WORD * len(words) else {}

    def _word_votes(self, typed: str) -> tuple[tuple[str, float], ...]:
        votes: list[tuple[str, float]] = []
        for word in () if _ADDRESS.search(typed) else _WORD.findall(plain(typed[:100])):
            users = self._users.get(word) or self._users.get(regex.sub(r"(.)\1\1+", r"\1", word))
            if users:
                votes += [(code, 1 / len(users)) for code in users]
            else:
                alike = [code for code, spelling in self._spellings if spelling.search(word)]
                votes += [(code, _SPELLING_VOTE / len(alike)) for code in alike]
        return tuple(votes)


@cache
def _ballot(script: str) -> _Ballot:
    own = [(code, signs) for code, language in LANGUAGES.items() for signs in language.signs]
    return _Ballot([(c, s) for c, s in [*own, *NEIGHBOURS.items()] if s.script == script])
