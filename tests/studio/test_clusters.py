import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot import Bot
from faqbot.studio.clusters import group_by_meaning
from tests.conftest import LIBRARY

PARKING = ["Where can I park my car?", "where do I park the car", "Can I park my car here?"]
PRINTING = ["How do I print a document?", "can I print a document"]


@pytest.fixture(scope="module", params=["hybrid", "svm"])
def bot(request, tmp_path_factory):
    file = tmp_path_factory.mktemp("grouping") / "bot.json"
    file.write_text(json.dumps({"intents": LIBRARY}))
    return Bot.load(file, backend=request.param)


def test_questions_about_one_subject_meet(bot):
    groups = group_by_meaning(bot, ["Who won the match?", *PRINTING, *PARKING])
    assert list(map(set, groups)) == [set(PARKING), set(PRINTING), {"Who won the match?"}]


def test_repeats_count_towards_the_order_and_choose_the_heading(bot):
    groups = group_by_meaning(bot, [*PARKING, *PRINTING, *[PRINTING[1]] * 3])
    assert groups[0] == PRINTING[::-1]


@given(
    st.lists(st.text(max_size=12) | st.sampled_from([*PARKING, "ሰላም", "مرحبا", "?"]), max_size=8)
)
def test_each_question_is_in_exactly_one_group(bot, questions):
    grouped = [text for group in group_by_meaning(bot, questions) for text in group]
    assert sorted(grouped) == sorted(set(questions))
