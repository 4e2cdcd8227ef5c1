"""What the bot says by itself in Italian, and the web chat's labels."""

TEXTS = {
    "fallback": "Mi dispiace, non ho una risposta. Puoi chiederlo in un altro modo?",
    "did_you_mean": "Intendevi…?",
    "text_only": "Posso leggere solo testo. Scrivi la tua domanda, per favore.",
    "welcome": "Ciao! Sono un bot che risponde alle domande frequenti. Cosa vuoi sapere?",
    "too_long": "Il messaggio è troppo lungo. Fai la domanda in una o due frasi.",
    "no_response": "Ho capito la domanda, ma non ho ancora una risposta.",
    "source": "Fonte",
    "page": "pagina",
    "offer_person": "Vuoi parlare con una persona?",
    "person_button": "Parla con qualcuno",
    "handoff": "Sono un bot, quindi lascio la richiesta a una persona.",
    "error": "Mi dispiace, qualcosa è andato storto. Riprova.",
    "slow_down": "Stai inviando troppi messaggi. Attendi un momento.",
}

CHAT_LABELS = {
    "title": "Fai una domanda",
    "subtitle": "Assistente automatico",
    "conversation": "Conversazione",
    "question": "Scrivi la tua domanda",
    "send": "Invia",
    "restart": "Nuova conversazione",
    "close": "Chiudi la chat",
    "you": "Tu:",
    "bot": "Assistente:",
    "unhelpful": "Non è utile",
    "noted": "Grazie per la segnalazione",
    "unreachable": "Invio non riuscito. Controlla la connessione.",
    "failed": "Si è verificato un problema da parte nostra.",
    "slowDown": "Troppi messaggi. Attendi un momento.",
    "tooLong": "Il messaggio è troppo lungo. Prova ad accorciarlo.",
    "retry": "Riprova",
}
