"""Finds where a question contradicts the questions that it resembles.

"Hasn't arrived" and "has arrived", "unlock" and "lock", bus 7 and bus 14 are near in any
similarity, so no score tells them apart.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise, permutations
from typing import NamedTuple

from faqbot.rank.bag import Bag, key_words
from faqbot.retrieve.words import Word, content_words
from faqbot.text import Pack
from faqbot.text.negation import Clause, clauses

_SHORTEST_BASE = 3
_SIMILAR_FRAME, _SAME_FRAME = 0.6, 0.8
_FAR, _CLOSE = 0.4, 0.78  # rescaled cosines of two questions


def contradiction(text: str, questions: tuple[str, ...], answer: str, pack: Pack) -> str:
    """What `text` says against `questions`, as the end of a sentence. Empty if nothing."""
    theirs, ours = _profile(questions, pack), _Statement(text, pack)
    return (
        _other_code(ours, theirs)
        or _opposite_word(ours, theirs, pack)
        or _opposite_particle(ours, theirs, answer, pack)
        or _reversed(ours, theirs, pack)
        or _negated(ours, theirs, answer, pack)
        or _affirmed(ours, theirs)
    )


def subject_of(questions: tuple[str, ...], pack: Pack) -> list[Word]:
    """The key words that most of several questions have."""
    return _profile(questions, pack).core if len(questions) > 1 else []


class Substitution(NamedTuple):
    objection: str
    frame: float  # the share of the other tokens that are the same

    def stands(self, cosine: float | None) -> bool:
        """The more alike the rest, the closer in meaning a rewording must be.

        Word for word no cosine is enough, since "cat" for "dog" keeps it as well as "puppy" does.
        """
        if cosine is None:
            return self.frame >= _SAME_FRAME
        return self.frame == 1 or cosine < (_CLOSE if self.frame >= _SAME_FRAME else _FAR)


def substitution(
    ours: list[str], only_ours: list[Word], theirs: list[str], only_theirs: list[Word]
) -> Substitution | None:
    """If two questions' tokens are the same but for a key word or two on each side."""
    said, meant = ([word.plain for word in words] for words in (only_ours, only_theirs))
    our_frame, their_frame = set(ours) - set(said), set(theirs) - set(meant)
    shared = 2 * len(our_frame & their_frame) / max(len(our_frame) + len(their_frame), 1)
    if shared < _SIMILAR_FRAME or not all(0 < len(words) <= 2 for words in (said, meant)):
        return None
    quoted = [" and ".join(f'"{word}"' for word in words) for words in (meant, said)]
    return Substitution("says {}, and the question {}".format(*quoted), shared)


class _Statement:
    def __init__(self, text: str, pack: Pack):
        self.clauses = clauses(text, pack)
        self.tokens = [token for clause in self.clauses for token in clause.tokens]
        self.codes = set(filter(None, map(_code, self.tokens)))
        self.words = _keys(self.tokens, pack)
        self.terms = {word.terms for word in self.words}
        self.is_negative = any(clause.scopes for clause in self.clauses)
        self.negated = [word for one in self.clauses for word in _negated_words(one, pack)]


class _Profile:
    """What an entry's questions say, and what most of them agree on."""

    def __init__(self, questions: tuple[str, ...], pack: Pack):
        each = [_Statement(question, pack) for question in questions]
        words = [word for one in each for word in one.words]
        self.bag, self.tokens = Bag(words), {word.plain for word in words}
        self.tokens_of_each = [one.tokens for one in each]
        self.pairs = {pair for one in each for pair in pairwise(one.tokens)}
        counts = Counter(term for one in each for term in one.terms)
        self.repeated = {term for term, count in counts.items() if count > 1 or len(each) < 3}
        self.core = [word for word in words if 2 * counts[word.terms] > len(each)]
        codes = Counter(code for one in each for code in one.codes)
        self.codes = set(codes)
        self.agreed_codes = {code for code, count in codes.items() if 2 * count > len(each)}
        self.is_ever_negative = any(one.is_negative for one in each)
        is_always_negative = all(one.negated for one in each)
        self.always_negated = [w for one in each for w in one.negated] if is_always_negative else []


_profile = lru_cache(maxsize=256)(_Profile)


def _code(token: str) -> str:
    """Up to its last digit, so that "W2s" is the W2."""
    found = re.match(r".*\d", token)
    return found[0] if found else ""


def _other_code(ours: _Statement, theirs: _Profile) -> str:
    if not theirs.agreed_codes or ours.codes & theirs.codes:
        return ""
    for at, token in enumerate(ours.tokens):
        # A bare number must stand where theirs does: "I'm 65" names no other virus than COVID-19.
        beside = theirs.tokens.intersection(ours.tokens[max(at - 2, 0) : at + 3])
        for agreed in sorted(theirs.agreed_codes) if _code(token) else ():
            if token[0].isalpha() == agreed[0].isalpha() and (beside or token[0].isalpha()):
                return f"is about {agreed}, and the question about {token}"
    return ""


def _opposite_word(ours: _Statement, theirs: _Profile, pack: Pack) -> str:
    """ "Unlabelled" agrees with "not labelled", so the other side must have no negation."""
    for word in () if theirs.is_ever_negative else ours.words:
        if word.terms not in theirs.bag.terms and (base := _base(word, theirs.bag.terms, pack)):
            return f'says "{base}", and the question "{word.plain}"'
    for word in ours.words:
        rests = _without_prefix(word.plain, pack) if word.terms not in theirs.bag.terms else set()
        for other in theirs.core:
            if other.terms not in ours.terms and rests & _without_prefix(other.plain, pack):
                return f'says "{other.plain}", and the question "{word.plain}"'
    for word in () if ours.is_negative else theirs.core:
        only_ours = ours.terms - theirs.bag.terms
        if word.terms not in ours.terms and (base := _base(word, only_ours, pack)):
            return f'says "{word.plain}", and the question "{base}"'
    return ""


def _opposite_particle(ours: _Statement, theirs: _Profile, answer: str, pack: Pack) -> str:
    for pair in pack.language.opposite_particles.split():
        for said, opposite in permutations(pair.split("/")):
            is_foreseen = opposite in ours.tokens or any(said in two for two in theirs.pairs)
            for verb, particle in () if is_foreseen else pairwise(ours.tokens):
                is_opposite = particle == said and (verb, opposite) in theirs.pairs
                if is_opposite and (verb, said) not in pairwise(pack.tokens(answer)):
                    return f'says "{verb} {opposite}", and the question "{verb} {said}"'
    return ""


def _reversed(ours: _Statement, theirs: _Profile, pack: Pack) -> str:
    """ "From savings to checking" is not "from checking to savings"."""
    joiners = set(pack.tokens(pack.language.joiners))
    for tokens in () if ours.tokens in theirs.tokens_of_each else theirs.tokens_of_each:
        if sorted(tokens) == sorted(ours.tokens):
            moved = [at for at, token in enumerate(tokens) if token != ours.tokens[at]]
            is_directed = all(at and not _keys([tokens[at - 1]], pack) for at in moved)
            if len(moved) == 2 and is_directed and not joiners & {*tokens[moved[0] : moved[1]]}:
                return f'has "{tokens[moved[0]]}" and "{tokens[moved[1]]}" the other way round'
    return ""


def _without_prefix(word: str, pack: Pack) -> set[str]:
    """ "crease", which "increase" and "decrease" share."""
    rests = (word.removeprefix(prefix) for prefix in pack.language.opposite_prefixes.split())
    return {rest for rest in rests if _SHORTEST_BASE < len(rest) < len(word)}


def _base(word: Word, among: set[tuple[str, ...]], pack: Pack) -> str:
    """ "lock" for "unlock", if that is among the terms."""
    for prefix in pack.language.opposite_prefixes.split():
        base = word.plain.removeprefix(prefix)
        if _SHORTEST_BASE <= len(base) < len(word.plain) and tuple(pack.terms([base])) in among:
            return base
    return ""


def _negated(ours: _Statement, theirs: _Profile, answer: str, pack: Pack) -> str:
    if theirs.is_ever_negative or not ours.is_negative:
        return ""
    denied = [
        word
        for clause in ours.clauses
        if not clause.asks
        for word in _negated_words(clause, pack)
        if theirs.bag.holds(word)
    ]
    # In "I don't need it, so cancel it" the negation only gives a reason.
    affirmed = (word for one in ours.clauses if not one.scopes for word in _keys(one.tokens, pack))
    if not denied or any(word.terms in theirs.repeated for word in affirmed):
        return ""
    is_foreseen = Bag(_Statement(answer, pack).negated).holds(denied[0])
    return "" if is_foreseen else f'affirms "{denied[0].plain}", which the question negates'


def _affirmed(ours: _Statement, theirs: _Profile) -> str:
    """The question is theirs without its negation, and names no trouble in other words."""
    if ours.is_negative or not all(map(theirs.bag.holds, ours.words)):
        return ""
    is_keyword = len(ours.tokens) == len(ours.words)
    word = next((word for word in theirs.always_negated if word.terms in ours.terms), None)
    return f'negates "{word.plain}", which the question affirms' if word and not is_keyword else ""


def _negated_words(clause: Clause, pack: Pack) -> list[Word]:
    """In "no thanks" there is no key word, and the courtesy itself is negated."""
    return [
        word
        for scope in clause.scopes
        for word in (_keys(scope, pack) or content_words(" ".join(scope), pack))[:1]
    ]


def _keys(tokens: list[str], pack: Pack) -> list[Word]:
    affirmative = (token for token in tokens if token not in pack.negations)
    return key_words(content_words(" ".join(affirmative), pack), pack)
