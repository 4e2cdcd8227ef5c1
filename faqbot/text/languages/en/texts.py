"""What the bot says by itself in English, and the web chat's labels."""

TEXTS = {
    "fallback": "Sorry, I don't have an answer to that. Could you ask it another way?",
    "did_you_mean": "Did you mean…?",
    "text_only": "I can only read text. Please type your question.",
    "welcome": "Hello! I am a bot that answers common questions. What would you like to know?",
    "too_long": "That message is too long for me. Please ask in a sentence or two.",
    "no_response": "I understand the question, but I have no answer for it yet.",
    "source": "Source",
    "page": "page",
    "offer_person": "Would you like to talk to a person?",
    "person_button": "Talk to a person",
    "handoff": "I am a bot, so I will leave this to a person.",
    "error": "Sorry, something went wrong. Please try again.",
    "slow_down": "You are sending messages too quickly. Please wait a moment.",
}

CHAT_LABELS = {
    "title": "Ask a question",
    "subtitle": "Automatic assistant",
    "conversation": "Conversation",
    "question": "Type your question",
    "send": "Send",
    "restart": "New conversation",
    "close": "Close the chat",
    "you": "You:",
    "bot": "Assistant:",
    "unhelpful": "Not helpful",
    "noted": "Thank you for telling us",
    "unreachable": "That did not go through. Check your connection.",
    "failed": "Something went wrong on our side.",
    "slowDown": "Too many messages. Please wait a moment.",
    "tooLong": "That message is too long. Please shorten it.",
    "retry": "Try again",
}
