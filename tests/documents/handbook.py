"""A small handbook, and a library made of any files."""

from faqbot.content import load_content
from faqbot.documents import load_document_qa
from faqbot.settings import load_settings

ENGLISH = """# Heron College

## Fees

Tuition is 2,400 euros a year. It is due on 5 October. A late payment costs 35 euros.

## Enrolment

New students must bring:

- a passport
- a school diploma
- two photographs

## Workshops

| Workshop | Teacher | Room |
|---|---|---|
| Pottery | Ms Vale | 14 |
| Welding | Mr Stone | 27 |

## The college

The college was founded in 1931 by a shipbuilder. Its observatory has a telescope of 80 centimetres.

## Questions

### Can I bring my dog to the campus?

Only assistance animals are let in. Ask at the gate for a pass.

### How do I reset my password?

Visit the help desk with your card.
"""
ITALIAN = """# Collegio Heron

## Tasse

La retta è di 2.400 euro all'anno. Il pagamento scade il 5 ottobre.

## Il collegio

Il collegio è stato fondato nel 1931 da un armatore.
L'osservatorio ha un telescopio di 80 centimetri.
"""
ARABIC = """# كلية هيرون

## الكلية

تأسست الكلية عام 1931 على يد تاجر سفن. تضم المكتبة عشرين ألف كتاب.
"""
AMHARIC = """# ሄሮን ኮሌጅ

## ኮሌጁ

ኮሌጁ የተመሠረተው በ1931 ነው። ቤተ መጻሕፍቱ ሃያ ሺህ መጻሕፍት አሉት።
"""
HANDBOOK = {"en.md": ENGLISH, "it.md": ITALIAN, "ar.md": ARABIC, "am.md": AMHARIC}


def document_qa_of(bot, files, **settings):
    for name, content in files.items():
        file = bot / "documents" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_document_qa(load_content(bot), load_settings(bot, **settings))
