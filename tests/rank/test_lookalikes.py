import pytest

from faqbot.rank.lookalikes import contradiction
from faqbot.retrieve.words import grams_of
from faqbot.text import pack_for

PAID = ("I have paid the invoice", "The invoice is paid, what next?")
ROUTE = ("Where does tram 12 stop?", "tram 12 stops", "the route of line 12")


@pytest.mark.parametrize(
    ("language", "text", "questions"),
    [
        ("en", "I haven't paid the invoice", PAID),
        ("en", "the invoice isn’t paid yet", PAID),
        ("en", "my printer is working", ("My printer is not working",)),
        ("en", "where does tram 3 stop", ROUTE),
        ("en", "manual for the AB35", ("Where is the AB350 manual?",)),
        ("en", "how do I deactivate roaming", ("How do I activate roaming?",)),
        ("en", "how do I install the app", ("How do I uninstall the app?",)),
        ("en", "switch off the alerts", ("How do I switch on the alerts?",)),
        ("en", "Do you ship from Peru?", ("Do you ship to Peru?",)),
        ("en", "a refund after 30 days", ("Is there a refund within 30 days?",)),
        ("en", "the bus from town to campus", ("The bus from campus to town",)),
        ("en", "decrease my limit", ("How do I increase my limit?",)),
        ("en", "no thanks", ("thanks", "thank you")),
        ("it", "non ho pagato la fattura", ("Ho pagato la fattura",)),
        ("it", "come disattivo il roaming", ("Come attivo il roaming?",)),
        ("ar", "لم أدفع الفاتورة", ("دفعت الفاتورة", "أدفع الفاتورة اليوم")),
        ("ar", "ما دفعت الفاتورة", ("دفعت الفاتورة",)),
        ("ar", "أين تقف الحافلة ٣", ("أين تقف الحافلة 12؟",)),
        ("am", "ሂሳቡን አልከፈልኩም", ("ሂሳቡን ከፈልኩ",)),
        ("de", "ich habe die Rechnung nicht bezahlt", ("Ich habe die Rechnung bezahlt",)),
        ("es", "cómo desactivar el roaming", ("¿Cómo activar el roaming?",)),
        ("sw", "basi 3 linaondoka lini", ("Basi 12 linaondoka lini?",)),
    ],
)
def test_a_contradiction_is_found(language, text, questions):
    assert contradiction(text, questions, "", pack_for(language))


@pytest.mark.parametrize(
    ("language", "text", "questions"),
    [
        ("en", "I can't pay the invoice", ("How do I pay the invoice?",)),
        ("en", "don't you take cheques?", ("Do you take cheques?",)),
        ("en", "I don't use roaming, so turn it off", ("Turn off roaming",)),
        ("en", "the printer isn't printing", ("My printer does not work", "printing fails")),
        ("en", "printer problem", ("My printer is not working",)),
        ("en", "we are 3, where does tram 12 stop", ROUTE),
        ("en", "track parcel 555", ("Track my parcel", "where is parcel 123", "parcel status")),
        ("en", "I am 70 years old, can I have the jab?", ("Who gets the COVID-19 jab?",)),
        ("en", "block my card", ("lock my card",)),
        ("en", "prices for children and for adults", ("Prices for adults and for children",)),
        ("en", "find unpaid bills", ("Which bills are not paid?",)),
        ("en", "are the bills paid or not", ("Are my bills paid?",)),
        ("en", "where are the P60s", ("Where is my P60?",)),
        ("it", "vorrei più informazioni sui corsi", ("Informazioni sui corsi",)),
        ("ar", "ما رسوم التسجيل", ("كم رسوم التسجيل؟",)),
        ("am", "ሂሳቡን መክፈል አልቻልኩም", ("ሂሳቡን እንዴት መክፈል እችላለሁ?",)),
    ],
)
def test_a_negation_or_a_number_that_changes_nothing_is_none(language, text, questions):
    assert contradiction(text, questions, "", pack_for(language)) == ""


def test_an_answer_that_foresees_the_negation_stands():
    answer = "In a week. If it has not arrived by then, call us."
    assert not contradiction("it hasn't arrived", ("When will it arrive?",), answer, pack_for("en"))


def test_two_forms_of_an_amharic_verb_share_their_consonants():
    assert set(grams_of("መመዝገብ")) & set(grams_of("ምዝገባ")) >= {"ምዝግ", "ዝግብ"}
