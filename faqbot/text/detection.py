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

# A word's vote is shared between the languages that it speaks for.
_WORD_VOTE, _SPELLING_VOTE, _TENDENCY_VOTE = 1, 0.5, 0.13
_MIN_VOTES_PER_WORD = 0.12  # any language has a few words that look like another's
_MIN_VOTES = 0.2
_CLOSE = 0.9  # of the winner's votes: near enough for a language that the caller expects
_WORD = regex.compile(r"[¿¡]|[\p{L}0-9][\p{L}\p{M}0-9]*(?:'\p{L}+)*")
_STRETCH = regex.compile(r"(.)\1\1+")
_LONGEST_WORD = 100
_ADDRESS = regex.compile(r"://|^www\.|.@.")


def detect_language(text: str, among: Sequence[str] = ()) -> str | None:
    """An ISO 639 code, or None where the text gives no evidence. With `among`, one of those."""
    script = script_of(text)
    if script is None:
        return None
    votes = _detector(script).count(text)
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


class _Detector:
    """The words of a text vote for the languages of one script."""

    def __init__(self, candidates: list[tuple[str, Signs]]):
        self._users: dict[str, set[str]] = defaultdict(set)
        for code, signs in candidates:
            for word in plain(signs.words).split():
                self._users[word].add(code)
        self._patterns = {
            _SPELLING_VOTE: [(c, regex.compile(s.spelling)) for c, s in candidates if s.spelling],
            _TENDENCY_VOTE: [(c, regex.compile(s.tendency)) for c, s in candidates if s.tendency],
        }
        self._votes_of = Memo(self._word_votes)

    def count(self, text: str) -> dict[str, float]:
        votes: dict[str, float] = {}
        words = text.split()
        for word in words:
            for code, vote in self._votes_of[word]:
                votes[code] = votes.get(code, 0) + vote
        needed = max(_MIN_VOTES, _MIN_VOTES_PER_WORD * len(words))
        return votes if max(votes.values(), default=0) >= needed else {}

    def _word_votes(self, typed: str) -> tuple[tuple[str, float], ...]:
        words = () if _ADDRESS.search(typed) else _WORD.findall(plain(typed[:_LONGEST_WORD]))
        return tuple(vote for word in words for vote in self._shares(word))

    def _shares(self, word: str) -> list[tuple[str, float]]:
        if users := self._users.get(word) or self._users.get(_STRETCH.sub(r"\1", word)):
            return [(code, _WORD_VOTE / len(users)) for code in users]
        for vote, patterns in self._patterns.items():
            if alike := [code for code, pattern in patterns if pattern.search(word)]:
                return [(code, vote / len(alike)) for code in alike]
        return []


@cache
def _detector(script: str) -> _Detector:
    own = [(code, signs) for code, language in LANGUAGES.items() for signs in language.signs]
    others = [(code, signs) for code, signs in NEIGHBOURS.items() if code not in LANGUAGES]
    return _Detector([(c, s) for c, s in [*own, *others] if s.script == script])
