import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.text import detect_language, script_of

OURS = ("am", "ar", "en", "it")
SAID = {
    "en": "thanks|Hi!|hellooo|how come?|opening hours|I can't log in|tuition fees|refund|a room",
    "it": "ciao|Grazie!|sì|come pago?|orari biblioteca|dov'è l'aula?|ho perso la password|"
    "come arrivo al campus|prenotazione|non funziona il wifi",
    "am": "ሰላም|ዶርም የት ነው|GPA calculator የት አለ|ምዝገባ|selam endet neh|https://a.example/a/b ምንድነው",
    "ar": "مرحبا|سلام|وين المكتبة|نسيت ال password|کیف ادفع الرسوم|ﺷﻜﺮﺍ|mar7aba kifak",
    "ti": "ቤት ንባብ ኣበይ ኣሎ|ከመይ ኣለኹም|ክፍሊት ክንደይ እዩ",
    "fa": "کتابخانه کجاست|شهریه چقدر است|من رمز را فراموش کردم",
    "ur": "لائبریری کہاں ہے|فیس کتنی ہے",
    "es": "hola|¿Dónde está la biblioteca?|cuanto cuesta la matricula|no puedo entrar",
    "fr": "bonjour|Où est la bibliothèque ?|je ne peux pas payer",
    "de": "danke|Wo ist die Bibliothek?|was kostet das Studium",
    "pt": "onde fica a biblioteca|não consigo pagar",
    "om": "akkam jirta|Manni kitaabaa eessa jira?|kaffaltiin meeqa",
    "ru": "где библиотека",
    "zh": "图书馆在哪",
    "ja": "図書館はどこですか",
    "th": "ห้องสมุด",
}


@pytest.mark.parametrize(
    ("code", "text"), [(code, text) for code, texts in SAID.items() for text in texts.split("|")]
)
def test_languages_are_told_apart(code, text):
    assert detect_language(text) == code
    assert detect_language(text, OURS) == (code if code in OURS else None)


@pytest.mark.parametrize("text", ["", "123", "👍", "?", "ok", "no", "GPA", "Ergo", "www.the.it"])
def test_no_evidence(text):
    assert detect_language(text) is None
    assert detect_language(text, OURS) is None


def test_the_expected_languages_settle_a_tie():
    assert detect_language("ሰላም", ["ti", "en"]) == "ti"
    assert detect_language("سلام", ["en", "fa"]) == "fa"
    assert detect_language("si", ["en", "it"]) == "it"
    assert detect_language("thanks", ["it", "en-GB"]) == "en-GB"


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("fee", "Latin"),
        ("perché", "Latin"),
        ("student ID የት", "Ethiopic"),
        ("what does the word ሰላም mean here", "Latin"),
        ("الPIN", "Arabic"),
        ("ATM在哪", "Han"),
        ("12 ٣ 👍", None),
    ],
)
def test_main_script(text, script):
    assert script_of(text) == script


@given(st.text(), st.lists(st.sampled_from([*SAID, "xx"]), min_size=1))
def test_only_an_expected_language_comes_back(text, among):
    assert detect_language(text, among) in [*among, None]
