"""Figures from outcomes. A share runs from 0 to 1, and is None where nothing was counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from faqbot.evaluate.outcomes import Outcome

BINS = 10
CURVE_POINTS = 100

# The figures, in the order and words in which they are shown.
LABELS = {
    "accuracy": "Accuracy",
    "precision": "Macro precision",
    "recall": "Macro recall",
    "f1": "Macro F1",
    "right": "Answered rightly",
    "wrong": "Answered wrongly",
    "declined": "Declined",
    "clarified": "Declined with “Did you mean…?”",
    "off_topic_declined": "Off topic, declined",
    "off_topic_fallback": "Off topic, given the fallback",
    "calibration_error": "Calibration error",
}


@dataclass(frozen=True)
class IntentScore:
    tag: str
    questions: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    tag: str
    taken_for: str
    count: int
    example: str


@dataclass(frozen=True)
class Bin:
    confidence: float
    accuracy: float
    questions: int


@dataclass(frozen=True)
class Cut:
    """What answering only from this confidence upwards would give."""

    confidence: float
    coverage: float
    accuracy: float


def share(values: Iterable[float]) -> float | None:
    counted = list(values)
    return fmean(counted) if counted else None


def accuracy(outcomes: Iterable[Outcome]) -> float | None:
    return share(o.ranked_rightly for o in outcomes if o.question.tag)


def accuracy_by_language(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    languages = sorted({o.question.language for o in outcomes if o.question.tag})
    return {
        code: accuracy(o for o in outcomes if o.question.language == code) for code in languages
    }


def figures(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    on_topic = [o for o in outcomes if o.question.tag]
    off_topic = [o for o in outcomes if not o.question.tag]
    scores = intent_scores(outcomes)
    gaps = (abs(b.confidence - b.accuracy) * b.questions for b in reliability(outcomes))
    return {
        "accuracy": accuracy(outcomes),
        "precision": share(score.precision for score in scores),
        "recall": share(score.recall for score in scores),
        "f1": share(score.f1 for score in scores),
        "right": share(o.answered_rightly for o in on_topic),
        "wrong": share(bool(o.answered) and not o.answered_rightly for o in on_topic),
        "declined": share(not o.answered for o in on_topic),
        "clarified": share(o.kind == "clarify" for o in on_topic),
        "off_topic_declined": share(not o.answered for o in off_topic),
        "off_topic_fallback": share(o.kind == "fallback" for o in off_topic),
        "calibration_error": sum(gaps) / len(outcomes),
    }


def intent_scores(outcomes: Sequence[Outcome]) -> list[IntentScore]:
    """For each intent that was asked about, weakest first."""
    asked = Counter(o.question.tag for o in outcomes if o.question.tag)
    guessed = Counter(o.best for o in outcomes if o.question.tag)
    right = Counter(o.best for o in outcomes if o.ranked_rightly)
    scores = [
        IntentScore(
            tag,
            count,
            precision=right[tag] / (guessed[tag] or 1),
            recall=right[tag] / count,
            f1=2 * right[tag] / (guessed[tag] + count),
        )
        for tag, count in sorted(asked.items())
    ]
    return sorted(scores, key=lambda score: score.f1)


def confusions(outcomes: Sequence[Outcome]) -> list[Confusion]:
    """Commonest first. The example is the question that the bot was surest of."""
    mistakes = [
        ((o.question.tag, o.best), o.question.text)
        for o in sorted(outcomes, key=lambda o: o.confidence)
        if o.question.tag and o.best and not o.ranked_rightly
    ]
    examples, counts = dict(mistakes), Counter(pair for pair, _ in reversed(mistakes))
    return [Confusion(*pair, count, examples[pair]) for pair, count in counts.most_common()]


def reliability(outcomes: Sequence[Outcome]) -> list[Bin]:
    """How often the best intent is right at each confidence. Off topic, it never is."""
    bins: dict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        bins[min(int(outcome.confidence * BINS), BINS - 1)].append(outcome)
    return [
        Bin(fmean(o.confidence for o in each), fmean(o.ranked_rightly for o in each), len(each))
        for _, each in sorted(bins.items())
    ]


def coverage(outcomes: Sequence[Outcome]) -> list[Cut]:
    cuts: dict[int, Cut] = {}
    answered = right = 0
    surest_first = sorted(outcomes, key=lambda o: -o.confidence)
    for confidence, tied in groupby(surest_first, key=lambda o: o.confidence):
        for outcome in tied:
            answered, right = answered + 1, right + outcome.ranked_rightly
        covered = answered / len(outcomes)
        cuts[int(covered * CURVE_POINTS)] = Cut(confidence, covered, right / answered)
    return list(cuts.values())
