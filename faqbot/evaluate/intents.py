"""Measures how well a bot understands: by cross-validation, or on test questions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_args

from faqbot.artifacts.extras import require_extra
from faqbot.bot import Bot
from faqbot.classify.backends import backend_named
from faqbot.content import Content, load_content
from faqbot.errors import FaqbotError
from faqbot.evaluate import metrics
from faqbot.evaluate.folds import Fold, cross_validation, shortened_questions, thinned, wording
from faqbot.evaluate.outcomes import Outcome, ask, mistyped
from faqbot.evaluate.questions import read_questions
from faqbot.settings import Settings, load_settings
from faqbot.text.noise import KINDS

CURVE_PERCENTS = (20, 40, 60, 80)
ACTIVATIONS = get_args(Settings.model_fields["dnn_activation"].annotation)


@dataclass(frozen=True)
class Plan:
    backends: Sequence[str] = ()  # none: the bot's own
    tests: Sequence[Path] = ()  # none: cross-validation
    folds: int = 5
    seed: int = 0
    noise: bool = True
    curve: bool = False
    activations: bool = False


@dataclass(frozen=True)
class Result:
    """One backend's outcomes."""

    name: str
    outcomes: list[Outcome]
    noised: dict[str, list[Outcome]]  # by the kind of noise
    curve: dict[int, float | None]  # accuracy by the percent of the patterns trained on

    def to_json(self) -> dict[str, Any]:
        return {
            "backend": self.name,
            **metrics.figures(self.outcomes),
            "languages": metrics.accuracy_by_language(self.outcomes),
            "noise": {
                kind: {
                    "accuracy": metrics.accuracy(outcomes),
                    "languages": metrics.accuracy_by_language(outcomes),
                }
                for kind, outcomes in self.noised.items()
            },
            "learning_curve": [{"percent": p, "accuracy": a} for p, a in self.curve.items()],
            "confusions": [*map(asdict, metrics.confusions(self.outcomes))],
            "intents": [*map(asdict, metrics.intent_scores(self.outcomes))],
            "reliability": [*map(asdict, metrics.reliability(self.outcomes))],
            "coverage": [*map(asdict, metrics.coverage(self.outcomes))],
        }


@dataclass(frozen=True)
class Evaluation:
    bot: str
    method: str
    notes: list[str]
    results: list[Result]

    def to_json(self) -> dict[str, Any]:
        outcomes = self.results[0].outcomes
        return {
            "bot": self.bot,
            "method": self.method,
            "questions": len(outcomes),
            "off_topic": sum(not outcome.question.tag for outcome in outcomes),
            "notes": self.notes,
            "results": [result.to_json() for result in self.results],
        }


def evaluate(
    path: Path, plan: Plan, on_step: Callable[[str], None] = lambda step: None
) -> Evaluation:
    # Documents would answer what the intents decline, and they have a measurement of their own.
    content = replace(load_content(path), documents=())
    if not any(intent.patterns and not intent.fallback for intent in content.intents):
        raise FaqbotError("no intent has patterns, so there is nothing to measure. Add some.", path)
    settings = load_settings(path)
    compared = contenders(path, plan)
    method, notes, folds = (_on_tests if plan.tests else _on_patterns)(content, settings, plan)
    results = [
        _measure(name, content, chosen, folds, own_plan, on_step)
        for name, chosen, own_plan in compared
    ]
    return Evaluation(path.resolve().name, method, notes, results)


def contenders(path: Path, plan: Plan) -> list[tuple[str, Settings, Plan]]:
    """The name, settings and plan of each column of the results."""
    own = load_settings(path)
    names = list(dict.fromkeys(plan.backends)) or ([] if plan.activations else [own.backend])
    found = [
        (name, load_settings(path, backend=name), plan)
        for name in names
        if not (plan.activations and name == "dnn")
    ]
    for activation in ACTIVATIONS if plan.activations else ():
        settings = load_settings(path, backend="dnn", dnn_activation=activation)
        curve = plan.curve and activation == own.dnn_activation
        found.append((f"dnn {activation}", settings, replace(plan, curve=curve)))
    # Refused now, not after the backends before it have been measured.
    for _, settings, _ in found:
        extra = backend_named(settings.backend).extra
        if extra and (plan.curve or plan.activations or not plan.tests):
            require_extra(*extra, f"Training the {settings.backend} backend")
    return found


def _on_tests(
    content: Content, settings: Settings, plan: Plan
) -> tuple[str, list[str], list[Fold]]:
    questions = [question for file in plan.tests for question in read_questions(file, content)]
    known = {wording(p, i.language, settings) for i in content.intents for p in i.patterns}
    seen = sum(wording(q.text, q.language, settings) in known for q in questions)
    notes = [f"Test questions that are also patterns, and so flatter the bot: {seen}."]
    method = ", ".join(file.name for file in plan.tests)
    return method, notes if seen else [], [Fold(content.intents, tuple(questions))]


def _on_patterns(
    content: Content, settings: Settings, plan: Plan
) -> tuple[str, list[str], list[Fold]]:
    folds = cross_validation(content.intents, settings, plan.folds, plan.seed)
    asked = {(q.tag, q.language) for fold in folds for q in fold.questions if q.tag}
    if not asked:
        note = (
            "No intent has a second wording to hold out. Askers use other words than these, so "
            "expect lower figures: give their questions with --test."
        )
        fold = shortened_questions(content.intents, plan.seed)
        return "each pattern with a third of its words left out", [note], [fold]
    taught = {(i.tag, i.language) for i in content.intents if i.patterns and not i.fallback}
    notes = [f"Intents with too few patterns to hold one out: {len(taught - asked)}."]
    return f"{len(folds)}-fold cross-validation", notes if taught - asked else [], folds


def _measure(
    name: str,
    content: Content,
    settings: Settings,
    folds: Sequence[Fold],
    plan: Plan,
    on_step: Callable[[str], None],
) -> Result:
    def trained(fold: Fold) -> Bot:
        # Only the whole bot's model is of any use afterwards.
        whole = fold.intents == content.intents and not plan.activations
        return Bot(replace(content, intents=fold.intents), settings, use_cache=whole)

    outcomes: list[Outcome] = []
    noised: dict[str, list[Outcome]] = defaultdict(list)
    partial: dict[int, list[Outcome]] = defaultdict(list)
    for number, fold in enumerate(folds, 1):
        step = f"{name}, fold {number} of {len(folds)}" if len(folds) > 1 else name
        on_step(step)
        bot = trained(fold)
        outcomes += ask(bot, fold.questions)
        for kind in KINDS if plan.noise else ():
            noised[kind] += ask(bot, mistyped(fold.questions, kind, plan.seed))
        for percent in CURVE_PERCENTS if plan.curve else ():
            on_step(f"{step}, {percent}% of the patterns")
            on_topic = [question for question in fold.questions if question.tag]
            partial[percent] += ask(trained(thinned(fold, percent, plan.seed)), on_topic)
    if plan.curve:
        partial[100] = outcomes
    curve = {percent: metrics.accuracy(asked) for percent, asked in partial.items()}
    return Result(name, outcomes, dict(noised), curve)
