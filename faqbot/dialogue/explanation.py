"""Why a message got its reply, for `ask --explain` and the studio."""

from dataclasses import asdict, dataclass, field
from typing import Any

from faqbot.classify import Label
from faqbot.dialogue.policy import Decision
from faqbot.rank.candidates import Candidate
from faqbot.rank.ranker import CandidateRanker

_CANDIDATES_SHOWN = 5


@dataclass(frozen=True)
class Explanation:
    reason: str
    question: str = ""  # the part of the message that was ranked
    language: str = ""
    tokens: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    nearest: list[dict[str, Any]] = field(default_factory=list)  # patterns
    scores: list[dict[str, Any]] = field(default_factory=list)  # candidates, best first

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def explained(decision: Decision, ranker: CandidateRanker, caution: float) -> Explanation:
    query, classifier = decision.shortlist.query, ranker.classifier
    phrase = classifier.phrase(query) if classifier else ranker.parser.parse(*query[:2])
    scores = [
        {
            "kind": one.kind,
            "tag": one.target.tag if isinstance(one.target, Label) else None,
            "name": _name(one),
            "score": round(one.log_odds, 3),
            "confidence": round(one.confidence, 3),
            "objection": one.objection and f"It {one.objection}.",
        }
        for one in decision.shortlist.candidates[:_CANDIDATES_SHOWN]
    ]
    nearest = classifier.nearest_patterns(query) if classifier else []
    reason = _reason(decision, caution)
    return Explanation(
        reason, query.text, query.language, phrase.tokens, phrase.terms, nearest, scores
    )


def _name(candidate: Candidate) -> str:
    target = candidate.target
    return target.tag if isinstance(target, Label) else f"{target.source} › {target.heading}"


def _reason(decision: Decision, caution: float) -> str:
    candidates = decision.shortlist.candidates
    if decision.rule == "exact":
        kinds = ("an off-topic example", "a pattern", "a pattern of several intents")
        return f"This very question is {kinds[min(len(candidates), 2)]}."
    if decision.rule == "several":
        return "The message holds several questions, and each has a clear answer."
    if not candidates:
        return "The message has nothing in common with what the bot knows."
    best = candidates[0]
    name, chance = f'the {best.kind} "{_name(best)}"', f"{best.confidence:.0%}"
    needed = f"An answer needs {caution:.0%}."
    if decision.accepted:
        respelt = " once respelt from Latin letters" * (decision.rule == "respelt")
        words = ", ".join(f'"{word}"' for word in best.only_in_answer)
        found = f" Only its answer has {words}." if words else ""
        return f"The question fits {name} at {chance}{respelt}. {needed}{found}"
    outcome = "The nearest are offered." if decision.offered else "None is worth an offer."
    if best.objection:
        return f'The {best.kind} "{_name(best)}" is held back: it {best.objection}. {outcome}'
    if best.confidence >= caution:
        return f"At {chance}, {name} has no clear lead over the next. {outcome}"
    return f"The best is {name}, at {chance}. {needed} {outcome}"
