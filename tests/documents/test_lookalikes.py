import pytest

from tests.documents.handbook import document_qa_of

FAQ = {
    "en.md": """# Questions
## How do I reset my password?
Visit the help desk with your card.
## Can I bring my dog to the campus?
Only assistance animals are let in.
## How do I return a jacket?
To return a jacket, post it within 30 days. To exchange a jacket, visit the shop.
""",
    "it.md": """# Domande
## A che ora apre la biblioteca?
Alle 8 nei giorni feriali e alle 10 il sabato.
""",
    "ar.md": """# أسئلة
## كيف ألغي اشتراك المطعم؟
اكتب إلى المحاسب قبل نهاية الشهر.
""",
    "am.md": """# ጥያቄዎች
## ውሻዬን ወደ ግቢ ማምጣት እችላለሁ?
የሚፈቀደው ለረዳት እንስሳት ብቻ ነው።
""",
}


@pytest.fixture(scope="module", params=["default", "none"])
def qa(request, tmp_path_factory):
    return document_qa_of(tmp_path_factory.mktemp("bot"), FAQ, reader=request.param)


@pytest.fixture(scope="module")
def reading_qa(tmp_path_factory):
    return document_qa_of(tmp_path_factory.mktemp("bot"), FAQ)


def said(qa, question):
    quote = qa.answer(question)
    return quote.sentence if quote and quote.confidence >= 0.5 else ""


@pytest.mark.parametrize(
    "question",
    [
        "How do I reset my router?",
        "how can i reset the printer",
        "How do I share my password?",
        "Can I bring my car to the campus?",
        "Can I bring my cat to the campus?",
        "Can I bring my dog to the hotel?",
        "How do I wash a jacket?",
        "How do I return a rental car?",
        "A che ora apre la palestra?",
        "كيف ألغي اشتراك الإنترنت؟",
        "መኪናዬን ወደ ግቢ ማምጣት እችላለሁ?",
    ],
)
def test_another_key_word_in_a_headings_frame_gets_no_quote(qa, question):
    assert said(qa, question) == ""


@pytest.mark.parametrize("thing", ["phone", "alarm clock", "voicemail", "watch", "smart TV"])
def test_nothing_else_is_reset_like_a_password(qa, thing):
    assert said(qa, f"How do I reset my {thing}?") == ""


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("How do I reset my password?", "help desk"),
        ("how do i reset my pasword", "help desk"),
        ("I need to reset a forgotten password", "help desk"),
        ("can i take my dog on campus", "assistance animals"),
        ("Are dogs allowed on campus?", "assistance animals"),
        ("quando apre la biblioteca", "Alle 8"),
        ("كيف يمكنني أن ألغي اشتراك المطعم", "المحاسب"),
        ("ውሻዬን ግቢ ውስጥ ማምጣት ይቻላል?", "እንስሳት"),
    ],
)
def test_a_rewording_gets_the_section(qa, question, quoted):
    assert quoted in said(qa, question)


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("I forgot my password, how can I change it?", "help desk"),
        ("How can I recover my password?", "help desk"),
        ("May I bring my puppy to the campus?", "assistance animals"),
        ("كيف يمكنني أن أوقف اشتراك المطعم", "المحاسب"),
    ],
)
def test_with_vectors_a_synonym_gets_the_section(reading_qa, question, quoted):
    assert quoted in said(reading_qa, question)


def test_a_section_whose_text_has_the_other_key_word_is_still_read(qa):
    assert "visit the shop" in said(qa, "How do I exchange a jacket?")
