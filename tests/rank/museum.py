"""A museum's FAQ, with one question for each answer, as a sheet and as a page."""

import csv
import io

FAQ = [
    ("When are you open?", "From 10:00 to 18:00, Tuesday to Sunday. We close on Mondays."),
    ("How much is a ticket?", "Adults pay 14 euros. Students and pensioners pay 8."),
    ("Is there a charge for the lockers?", "No, they are free. Suitcases go to the porter."),
    ("What can I bring inside?", "Small bags and guide dogs. Umbrellas and tripods stay outside."),
    ("How do I get there?", "Tram 4 stops at the door. Bicycles can be left in the courtyard."),
    ("Can I take photographs?", "Yes, without a flash, and for private use only."),
    ("How do I book a guided tour?", "Write to the education office two weeks ahead."),
    ("How do I book a room for a party?", "The events team rents out the roof terrace."),
    ("Is the building accessible?", "Lifts reach every floor, and wheelchairs are lent for free."),
    ("Where can I eat?", "The cafe on the second floor has vegetarian and gluten-free dishes."),
    ("How do I lock my member account?", "Choose Lock under Security in the members' area."),
    ("What is in gallery 12?", "Dutch landscapes of the seventeenth century."),
    ("My annual pass has arrived", "Sign it on the back, and show it at the members' door."),
]
ANSWERS = dict(FAQ)


def as_sheet():
    text = io.StringIO()
    csv.writer(text).writerows([("question", "answer"), *FAQ])
    return {"intents/faq.csv": text.getvalue()}


def as_page():
    sections = (f"## {question}\n\n{answer}" for question, answer in FAQ)
    return {"documents/faq.md": "\n\n".join(["# Visiting", *sections])}
