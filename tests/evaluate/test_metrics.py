from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import precision_recall_fscore_support

from faqbot.evaluate import metrics
from faqbot.evaluate.outcomes import Outcome
from faqbot.evaluate.questions import LabelledQuestion


def outcome(tag, best, kind, confidence, language="en"):
    question = LabelledQuestion(f"asked at {confidence}", tag, language)
    return Outcome(question, kind, best, confidence, best if kind == "intent" else None)


OUTCOMES = [
    outcome("a", "a", "intent", 1.0),
    outcome("a", "a", "clarify", 0.45),
    outcome("a", "b", "intent", 0.9),
    outcome("a", "b", "fallback", 0.2),
    outcome("b", "b", "intent", 0.95, "it"),
    outcome("c", None, "fallback", 0.0, "it"),
    outcome(None, "a", "intent", 0.7),
    outcome(None, "a", "clarify", 0.45),
    outcome(None, None, "fallback", 0.0),
]


def test_figures():
    assert metrics.figures(OUTCOMES) == approx(
        {
            "accuracy": 3 / 6,
            "precision": (1 + 1 / 3 + 0) / 3,
            "recall": (1 / 2 + 1 + 0) / 3,
            "f1": (2 / 3 + 1 / 2 + 0) / 3,
            "right": 2 / 6,
            "wrong": 1 / 6,
            "declined": 3 / 6,
            "clarified": 1 / 6,
            "off_topic_declined": 2 / 3,
            "off_topic_fallback": 1 / 3,
            "calibration_error": (0.85 + 0.7 + 0.1 + 0.2) / 9,
        }
    )
    assert metrics.accuracy_by_language(OUTCOMES) == {"en": 0.5, "it": 0.5}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_macro_figures_are_scikit_learns(pairs):
    truths, guesses = zip(*pairs, strict=True)
    expected = precision_recall_fscore_support(
        truths, guesses, labels=sorted(set(truths)), average="macro", zero_division=0
    )
    found = metrics.figures([outcome(*pair, "intent", 1.0) for pair in pairs])
    assert [found["precision"], found["recall"], found["f1"]] == approx(expected[:3])


def test_what_was_not_asked_has_no_figure():
    assert metrics.figures(OUTCOMES[:6])["off_topic_declined"] is None
    assert metrics.figures(OUTCOMES[6:])["f1"] is None


def test_confusions_give_the_surest_mistake():
    assert metrics.confusions(OUTCOMES) == [metrics.Confusion("a", "b", 2, "asked at 0.9")]


def test_coverage_never_cuts_between_equal_confidences():
    cuts = metrics.coverage(OUTCOMES)
    assert [round(cut.coverage * 9) for cut in cuts] == [1, 2, 3, 4, 6, 7, 9]
    assert [cut.accuracy for cut in cuts] == approx([1, 1, 2 / 3, 2 / 4, 3 / 6, 3 / 7, 3 / 9])
