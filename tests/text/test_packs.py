import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.settings import Settings
from faqbot.text import fingerprint, memo, pack_for
from faqbot.text.languages import LANGUAGES

CODES = [*LANGUAGES, "und", "ti", "om", "zh", "de"]
MIXED = st.text("abeno AI'’.,:+-/019 ሀሐሙዋየበም፡።፲፻ الةىأَـ٣ 图书ก่ é\u0301\u200b👍🏽\n")


def terms(language, text, **settings):
    pack = pack_for(language, Settings(**settings))
    return pack.terms(pack.tokens(text))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("am", "ሐኪም ኀይሉ ሠራተኛ ዐይን ፀጉር", "ሀኪም ሀይሉ ሰራተኛ አይን ጸጉር"),
        ("am", "ሃሳብ ሓምሌ ዓመት ኣባት", "ሀሳብ ሀምሌ አመት አባት"),
        ("am", "ጉዋደኛ ሙአች ሗላ ኵራት", "ጓደኛ ሟች ኋላ ኩራት"),
        ("am", "ዶርም፡ስንት፡ነው፧", "ዶርም ስንት ነው"),
        ("am", "ለ4ሰው በ9፡30 25ኛው", "ለ 4 ሰው በ 9:30 25 ኛው"),
        ("am", "፲፱፻፹፯ ፻ ፼ ፪፼፫፻፭ ፻፼", "1987 100 10000 20305 1000000"),
        ("am", "የት/ቤት ዓ.ም ዓ/ም ተማሪ/መምህር", "የት/ቤት አ/ም አ/ም ተማሪ መምህር"),
        ("am", "ምንድነው ምንድ ነዉ", "ምንድን ነው ምንድን ነው"),
        ("am", "የGPA ውጤቴ B+ ወይስ C-?", "የ gpa ውጤቴ b+ ወይስ c-"),
        ("ar", "أُرِيدُ إيصالاً آخر", "اريد ايصالا اخر"),
        ("ar", "هٰذه جامعـــة كبرى", "هذه جامعه كبري"),
        ("ar", "شؤون شئون", "شءون شءون"),
        ("ar", "ﻻ ﺷﻜﺮﺍ کتابی", "لا شكرا كتابي"),
        ("ar", "١٬٥٠٠٫٧٥ ۴۲", "1500.75 42"),
        ("ar", "مرحباااا، الPIN 3'alat؟", "مرحبا ال pin 3'alat"),
        ("it", "Dov’è l' aula dell'esame?", "dove e l aula dell esame"),
        ("it", "qual'è un po' l'universita'", "qual e un po l universita"),
        ("it", "1.250,50 €", "1250.50 €"),
        ("it", "ciaooo nonno nono", "ciao nonno nono"),
        ("en", "I don´t, won't, cant, cannot", "i do not will not can not can not"),
        ("en", "What's the café’s Wi-Fi?", "what is the cafes wi fi"),
        ("en", "heyyy goooood pleeease too", "hey good please too"),
        ("en", "Part III, 1,000 or 10² C++ e-mail", "part iii 1000 or 10 2 c++ e mail"),
        ("en", "Acme™ pass\u00adword ❤️ 👎🏿 🇪🇹", "acme password ❤ 👎 🇪🇹"),
        ("en", "my حِساب ٣", "my حساب 3"),
        ("ti", "ሓደ ዓመት", "ሓደ ዓመት"),
        ("om", "Har'a haaraa hara", "har'a haaraa hara"),
        ("hi", "फीस कितनी है?", "फीस कितनी है"),
        ("de", "STRASSE Straße", "strasse strasse"),
        ("tr", "İzmir", "izmir"),
        ("zh", "图书馆，ＡＴＭ在哪？", "图书馆 atm 在哪"),
        ("und", "?! … --", ""),
    ],
)
def test_tokens(language, text, expected):
    assert pack_for(language).tokens(text) == expected.split()


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("am", "ቤት ቤቱ ቤቶች የቤት በቤታችን ቤቱን ቤቶቹን ለቤቴ"),
        ("am", "ተማሪ ተማሪው ተማሪዎች ለተማሪዎች ተማሪዎችን የተማሪዎቹ ተማሪና"),
        ("am", "ከተማ በከተማ የከተማው ከከተማ"),
        ("am", "አማርኛ ባማርኛ በአማርኛ"),
        ("am", "ካርድ በካርድ ካርዴን ካርዶች"),
        ("am", "የት ከየት ወደየት"),
        ("ar", "بطاقة البطاقة والبطاقة بطاقتي بالبطاقة للبطاقات بطاقتها"),
        ("ar", "حساب الحساب حسابي حسابات حسابك"),
        ("it", "ordine ordini l’ordine dell'ordine"),
        ("en", "CARDS card card’s"),
        ("es", "tarjeta tarjetas"),
        ("pt-BR", "pedido pedidos"),
    ],
)
def test_forms_of_a_word_meet(language, forms):
    assert len({tuple(terms(language, form)) for form in forms.split()}) == 1


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("am", "ተመዘገብኩ|አልተመዘገብኩም"),
        ("am", "ይሰራል|አይሰራም"),
        ("am", "የሚሰራ|የማይሰራ"),
        ("am", "የተመዘገበ|ያልተመዘገበ"),
        ("am", "ከመጣሁ|ካልመጣሁ"),
        ("am", "እንዲመጣ|እንዳይመጣ"),
        ("am", "ዶርም አለው|ዶርም የለውም"),
        ("am", "ምን|ለምን|ማን|የት|መቼ|ስንት"),
        ("am", "በሰባት|በሰባ"),
        ("am", "በር|ባር"),
        ("am", "A|A+|A-"),
        ("ar", "دفعت|مادفعتش|ما دفعت|ولم دفعت"),
        ("ar", "خمسة|خمسين"),
        ("ar", "والخمسة|والخمسين"),
        ("it", "sei corsi|corsi|venti corsi|vento corsi"),
        ("it", "cosa|così"),
        ("it", "com'è|quant'è|dov'è"),
        ("it", "sì|no"),
        ("en", "log in|log out|log"),
        ("en", "before noon|after noon"),
        ("en", "it works|it doesnt work"),
        ("en", "👍|👎"),
        ("ti", "ኣይመጽእን|ይመጽእ|ኣይመጽእ"),
    ],
)
def test_meanings_stay_apart(language, texts):
    assert len({tuple(terms(language, text)) for text in texts.split("|")}) == texts.count("|") + 1


@pytest.mark.parametrize("stemmer", ["light", "snowball", "isri"])
def test_every_arabic_stemmer_stems_but_keeps_negations_and_numbers(stemmer):
    found = terms("ar", "الحسابات ماوصلتش لماذا أربعين", arabic_stemmer=stemmer)
    assert found[0] in ("حساب", "حسب")
    assert found[1:] == ["ماوصلتش", "لماذا", "اربعين"]


@pytest.mark.parametrize("code", LANGUAGES)
def test_protected_words_survive(code):
    pack = pack_for(code)
    assert pack.negations and pack.question_words and pack.number_words
    for word in pack.protected:
        assert pack.terms(pack.tokens(f"{word} 7")) == [word, "7"]


def test_stop_words_stay_when_they_are_all_there_is():
    assert terms("en", "is the fee") == ["fee"]
    assert terms("en", "is it") == ["is", "it"]


def test_steps_can_be_switched_off():
    assert terms("en", "the fees", drop_stop_words=False) == ["the", "fee"]
    assert terms("en", "the fees", stemming=False) == ["fees"]
    assert fingerprint(Settings(stemming=False)) != fingerprint(Settings()) == fingerprint()


def test_scripts_without_spaces_share_terms():
    assert {"图书", "书馆"} <= set(terms("zh", "图书馆几点开门")) & set(
        terms("zh", "请问图书馆在哪")
    )
    assert set(terms("th", "ห้องสมุด")) <= set(terms("th", "ห้องสมุดเปิดกี่โมง"))


def test_any_way_to_write_a_code_works():
    assert pack_for("EN_gb") is pack_for("en", Settings())
    assert terms("ትግርኛ", "ሰላም") == ["ሰላም"]


@given(st.sampled_from(CODES), MIXED | st.text())
def test_any_text_gives_clean_tokens_and_terms(code, text):
    pack = pack_for(code)
    tokens = pack.tokens(text)
    assert all(word.split() == [word] for word in tokens + pack.terms(tokens))
    assert bool(pack.terms(tokens)) == bool(tokens)


@given(st.sampled_from(CODES), MIXED, st.integers(0, 20), st.sampled_from("\u200b\u200f\ufeff"))
def test_invisible_marks_change_nothing(code, text, at, mark):
    pack = pack_for(code)
    assert pack.tokens(text[:at] + mark + text[at:]) == pack.tokens(text)


def test_threads_agree_while_the_memo_overflows(monkeypatch):
    monkeypatch.setattr(memo, "MAX_BYTES", 2000)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda n: terms("en", f"x{n}books"), range(400)))
    assert found == [[f"x{n}book"] for n in range(400)]


def test_memos_share_one_bound_in_bytes(monkeypatch):
    monkeypatch.setattr(memo, "MAX_BYTES", 2_000_000)
    memos = [memo.Memo(lambda word: tuple(word * n for n in range(9))) for _ in range(3)]
    tracemalloc.start()
    for number in range(5000):
        word = "ሀ" * (number % 50) + str(number)
        assert memos[number % 3][word][2] == word * 2
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.2 * memo.MAX_BYTES
    assert max(len(word) for one in memos for word in one) <= memo.MAX_WORD_LENGTH


def test_default_packs_import_nothing_heavy():
    script = (
        "import sys; from faqbot.text import pack_for\n"
        "for code in 'am ar en it'.split(): pack_for(code).terms(pack_for(code).tokens('كتاب'))\n"
        "print(sorted({'nltk', 'numpy', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("شو السعر، وقدّيش بدي أدفع؟", "ماذا السعر، وكم أريد أدفع؟"),
        ("إزاي أغيّر PIN دلوقتي", "كيف أغيّر PIN الآن"),
        ("هل الشحن جوا متاح يا هادي؟", "هل الشحن جوا متاح يا هادي؟"),
    ],
)
def test_dialect_words_become_standard_and_the_rest_stays(typed, standard):
    assert pack_for("ar").standardised(typed) == standard
    assert pack_for("fa").standardised(typed) == typed
