"""The bot that most server tests talk to."""

HOURS = "We are open from 9 to 18."
FINES = "A late book costs 20 cents a day."
RULES = " ".join(f"Rule {n} is that you keep quiet 🤫 in room {n}." for n in range(120))
ORIGIN = "https://www.library.example"
CONTACT = "Call the desk on 555 0100."


def intent(tag, pattern, response, **more):
    return {"tag": tag, "patterns": [pattern], "responses": [response]} | more


INTENTS = [
    intent("hours", "When are you open?", HOURS, title="Opening hours"),
    intent("fines", "How much is the late fee?", FINES),
    intent("cafe", "Is the café open 24/7? ☕", "The café closes at 17."),
    intent("card", "How do I get a card?", "Do you live in town?", context_set="card"),
    intent("card_yes", "yes", "Then the card is free.", context_filter="card"),
    intent("room", "Can I book a room?", "Are you a group?", context_set="room"),
    intent("room_yes", "yes", "Then take room 4.", context_filter="room"),
    intent(
        "renew_book", "renew", "Books renew online.", title="Renewing what you borrowed: a book"
    ),
    intent(
        "renew_film", "renew", "Films do not renew.", title="Renewing what you borrowed: a film"
    ),
    intent("rules", "What are the rules?", RULES, buttons=[{"title": "Fines", "tag": "fines"}]),
    intent("staff", "I want to complain", "I am sorry to hear that.", handoff=True),
]
