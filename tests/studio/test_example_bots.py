import pytest

from faqbot import Bot
from faqbot.evaluate.checks import check, level
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def university():
    return Bot.load(ROOT)


def test_every_language_has_the_same_intents(university):
    tags = {}
    for intent in university.content.intents:
        tags.setdefault(intent.language, set()).add(intent.tag)
    assert tags.keys() == {"am", "ar", "en", "it"}
    assert all(own == tags["en"] for own in tags.values())
    assert len(tags["en"]) >= 25


@pytest.mark.parametrize("folder", [ROOT, ROOT / "faqbot" / "scaffold" / "starter"])
def test_check_finds_no_error(folder):
    assert [str(found) for found in check(Bot.load(folder)) if level(found) == "error"] == []


@pytest.mark.parametrize(
    ("language", "fees", "yes", "founded"),
    [
        ("en", "what does it cost to study", "yes", "When was the university founded?"),
        ("it", "quanto si paga all'anno", "sì", "Quando è stata fondata l'università?"),
        ("ar", "كم تكلفة الدراسة", "نعم", "متى تأسست جامعة بلو هيرون؟"),
        ("am", "ክፍያው ስንት ብር ነው", "አዎ", "ብሉ ሄሮን ዩኒቨርሲቲ የተመሠረተው መቼ ነው?"),
    ],
)
def test_a_conversation_with_a_follow_up_and_the_handbook(university, language, fees, yes, founded):
    replies = [university.reply(text, user=language) for text in (fees, yes, founded)]
    assert [reply.tag for reply in replies[:2]] == ["tuition", "tuition_yes"]
    assert {reply.language for reply in replies} == {language}
    assert replies[2].source == f"handbook-{language}.md"
    assert "1964" in replies[2].text
