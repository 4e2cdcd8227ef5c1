"""A small handbook, and a library made of any files."""

from dataclasses import replace

from faqbot import Bot
from faqbot.classify import Query
from faqbot.content import load_content
from faqbot.settings import load_settings
from faqbot.text import detect_language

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


class Documents:
    """A bot of documents alone."""

    def __init__(self, bot):
        self.bot, self.index = bot, bot.ranker.qa.index

    def answer(self, question):
        """The likeliest section or passage, however unlikely."""
        ranker = self.bot.ranker
        (shortlist,) = ranker.rank([Query(question, detect_language(question) or "en")])
        found = ranker.with_passages(shortlist).candidates
        return replace(found[0].target, confidence=found[0].confidence) if found else None


def document_qa_of(folder, files, **settings):
    for name, content in files.items():
        file = folder / "documents" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    bot = Bot(load_content(folder), load_settings(folder, **settings), train_in_child=True)
    return Documents(bot) if bot.ranker.qa else None
