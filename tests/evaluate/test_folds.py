from hypothesis import given
from hypothesis import strategies as st

from faqbot.content import Intent
from faqbot.evaluate.folds import Fold, cross_validation, thinned, wording
from faqbot.settings import Settings

SETTINGS = Settings()
PATTERNS = st.builds(
    str.__add__, st.sampled_from(["fee", "FEE", "exam", "dorm", "a b", "c", "d", ""]), st.text("?!")
)


def typed(text):
    return wording(text, "en", SETTINGS)


@given(st.lists(st.lists(PATTERNS, max_size=8), max_size=5), st.integers(2, 6), st.integers())
def test_no_fold_is_asked_what_it_learnt_or_loses_an_intent(patterns, count, seed):
    intents = [
        Intent(str(n), "en", tuple(own), title="".join(own[:1])) for n, own in enumerate(patterns)
    ]
    folds = cross_validation(intents, SETTINGS, count, seed)
    assert folds == cross_validation(intents, SETTINGS, count, seed)
    for fold in folds:
        learnt = {typed(text) for i in fold.intents for text in (*i.patterns, i.title)}
        assert fold.questions and not learnt & {typed(q.text) for q in fold.questions}
        assert [bool(i.patterns) for i in fold.intents] == [bool(own) for own in patterns]
    asked = [(q.tag, typed(q.text)) for fold in folds for q in fold.questions]
    assert len(asked) == len(set(asked))


def test_every_pattern_is_asked_and_folds_are_even():
    intents = [Intent(tag, "en", tuple(f"{tag} {n}" for n in range(4))) for tag in "vwxyz"]
    folds = cross_validation(intents, SETTINGS, 5, 0)
    assert [len({q.tag for q in fold.questions}) for fold in folds] == [4] * 5
    assert {q.text for f in folds for q in f.questions} == {p for i in intents for p in i.patterns}


def test_follow_ups_get_their_context_and_fallback_patterns_are_off_topic():
    intents = [
        Intent("more", "en", ("yes", "sure"), context_filter=("dorm",)),
        Intent("other", "en", ("weather", "football"), fallback=True),
    ]
    folds = cross_validation(intents, SETTINGS, 2, 0)
    assert {(q.tag, q.context) for f in folds for q in f.questions} == {
        ("more", "dorm"),
        (None, ""),
    }


def test_smaller_shares_lie_within_larger_ones():
    fold = Fold((Intent("a", "en", tuple("0123456789")), Intent("b", "en", ("x",))), ())
    small, large = (thinned(fold, percent, 1).intents for percent in (20, 60))
    assert [len(i.patterns) for i in (*small, *large)] == [2, 1, 6, 1]
    assert set(small[0].patterns) < set(large[0].patterns)
