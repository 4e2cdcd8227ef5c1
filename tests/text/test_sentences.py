import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.text import pack_for


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "hi.| what is the fee?| thanks!"),
        ("en", "Ask Dr. Rao, e.g. on Monday.| It costs 3.5 euros."),
        ("en", "See https://a.example/x?y=1.| Or write to a.b@c.example."),
        ("en", 'She said "Go."| J. Smith left...| Why?!'),
        ("en", "1. Bring a photo|\n2. Pay|\r\n\r\nDone"),
        ("en", "When?|where?"),
        ("en", "It opened in 1999.| Use std::map."),
        ("it", "Il dott. Rossi, art. 5, costa 1.000,50 euro.| Bene…| Sì!"),
        ("ar", "أين المكتبة ؟| السعر 3.5، والدفع؛ نقدا.| اسأل د. سمير۔| شكرا"),
        ("am", "ሰላም።|ዶርም አለ፡፡|ክፍያ አለ::|መቼ ነው፧|እሺ"),
        ("am", "በ2015 ዓ.ም. በ8፡00 ሰዓት፣ ቤት፡ውስጥ ነበር.| ዶ.ር አበበ መጣ"),
        ("am", "ምዝገባ ተጀምሯል.|ክፍያ የለም ::| ደህና"),
        ("zh", "几点开门？|九点。|谢谢"),
        ("hi", "नमस्ते।| फीस कितनी है?"),
    ],
)
def test_sentences(language, marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in pack_for(language).sentences(text)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


@given(st.text('aB1 .?!:\n"ሀለ።፡؟'))
def test_sentences_cover_the_text_in_order(text):
    pieces = [text[start:end] for start, end in pack_for("en").sentences(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
