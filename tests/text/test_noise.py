import random
from difflib import SequenceMatcher

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.text.latin import latin_key
from faqbot.text.noise import KINDS, add_noise

QUESTIONS = {
    "am": "የ2 ሰዓት ፈተና መቼ ነው?",
    "ar": "أين أدفع 250 للجامعة؟",
    "en": "Where do I receive my 2 letters?",
    "it": "Perché l'aula 12 è chiusa?",
    "es": "¿Dónde está el aula 7?",
    "ru": "Где аудитория 5?",
    "zh": "3号教室在哪",
}


def outcomes(text, kind, language):
    return {add_noise(text, kind, language, random.Random(seed)) for seed in range(200)}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("language", "text"), QUESTIONS.items())
def test_one_small_error_that_spares_numbers(kind, language, text):
    for noised in outcomes(text, kind, language):
        assert noised != text
        assert sum(b.size for b in SequenceMatcher(None, text, noised).get_matching_blocks()) >= (
            len(text) - 3
        )
        assert [*filter(str.isdigit, noised)] == [*filter(str.isdigit, text)]


def test_neighbouring_keys_and_orders():
    assert outcomes("G", "keyboard", "en") == set("FHTYVB")
    assert outcomes("س", "keyboard", "ar") == set("شيصثئء")
    assert outcomes("ለ", "keyboard", "am") == set("ሉሊላሌልሎ")


def test_common_misspellings_and_lost_spaces():
    assert "recieve" in outcomes("receive", "misspelling", "en")
    assert "o pagato" in outcomes("ho pagato", "misspelling", "it")
    assert "جامعه" in outcomes("جامعة", "misspelling", "ar")
    assert "ሠላም" in outcomes("ሰላም", "misspelling", "am")
    assert "myfee" in outcomes("my fee", "edit", "en")


@given(st.text(), st.sampled_from(KINDS), st.sampled_from(list(QUESTIONS)), st.integers())
def test_any_text_can_be_noised_repeatably(text, kind, language, seed):
    noised = add_noise(text, kind, language, random.Random(seed))
    assert noised == add_noise(text, kind, language, random.Random(seed))
    assert (noised != text) == any(map(str.isalpha, text))


@pytest.mark.parametrize(
    "spellings",
    [
        "ሰላም selam salaam سلام",
        "እንዴት endet indet",
        "ምንድን mindin mndn",
        "አመሰግናለሁ amesegnalehu ameseginalehu",
        "ትምህርት timhirt tmhrt",
        "መቼ meche",
        "ቀን ken qen",
        "ሁለተኛ huletegna huletenya",
        "ዩኒቨርሲቲ ዩኒቨርስቲ university",
        "مرحبا mar7aba marhaba",
        "شكرا shukra chokra",
        "بطاقه bitaqa bi6a8a bitakah",
        "خدمه 5edme khidma",
        "عربي 3arabi arabi",
    ],
)
def test_scripts_meet_on_the_latin_key(spellings):
    assert len(set(map(latin_key, spellings.split()))) == 1


def test_the_latin_key_keeps_other_things_apart():
    assert len(set(map(latin_key, ["ሰላም", "ፈተና", "ውጤት", "ክፍያ", "حساب"]))) == 5
    assert [*map(latin_key, ["25", "a+", "👍", "где"])] == ["25", "a+", "👍", "где"]
