"""What the bot says by itself. An author replaces any of it under "texts" in an intents file."""

from faqbot.content.languages import UNKNOWN
from faqbot.content.model import Content

BUILT_IN = {
    "en": {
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
    },
    "it": {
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
    },
    "ar": {
        "fallback": "عذرًا، ليست لديّ إجابة عن ذلك. هل يمكنك طرح السؤال بطريقة أخرى؟",
        "did_you_mean": "هل تقصد…؟",
        "text_only": "أستطيع قراءة النصوص فقط. من فضلك اكتب سؤالك.",
        "welcome": "مرحبًا! أنا روبوت محادثة أجيب عن الأسئلة الشائعة. ماذا تريد أن تعرف؟",
        "too_long": "هذه الرسالة طويلة جدًا. من فضلك اسأل في جملة أو جملتين.",
        "no_response": "فهمت السؤال، لكن ليست لديّ إجابة عنه بعد.",
        "source": "المصدر",
        "page": "صفحة",
        "offer_person": "هل تريد التحدث إلى موظف؟",
        "person_button": "التحدث إلى موظف",
        "handoff": "أنا روبوت محادثة، لذلك سأترك هذا الأمر لأحد الموظفين.",
        "error": "عذرًا، حدث خطأ. من فضلك حاول مرة أخرى.",
        "slow_down": "أنت ترسل الرسائل بسرعة كبيرة. من فضلك انتظر قليلًا.",
    },
    "am": {
        "fallback": "ይቅርታ፣ ለዚህ መልስ የለኝም። በሌላ መንገድ ሊጠይቁኝ ይችላሉ?",
        "did_you_mean": "ይህን ማለትዎ ነው?",
        "text_only": "ማንበብ የምችለው ጽሑፍ ብቻ ነው። እባክዎ ጥያቄዎን ይጻፉ።",
        "welcome": "ሰላም! እኔ ተደጋጋሚ ጥያቄዎችን የምመልስ ቦት ነኝ። ምን ማወቅ ይፈልጋሉ?",
        "too_long": "መልእክቱ በጣም ረጅም ነው። እባክዎ በአንድ ወይም በሁለት ዓረፍተ ነገር ይጠይቁ።",
        "no_response": "ጥያቄው ገብቶኛል፣ ግን እስካሁን መልስ የለኝም።",
        "source": "ምንጭ",
        "page": "ገጽ",
        "offer_person": "ከሰው ጋር መነጋገር ይፈልጋሉ?",
        "person_button": "ሰው ማነጋገር",
        "handoff": "እኔ ቦት ስለሆንኩ ይህን ጉዳይ ለሰው እተወዋለሁ።",
        "error": "ይቅርታ፣ ችግር ተፈጥሯል። እባክዎ እንደገና ይሞክሩ።",
        "slow_down": "መልእክቶችን በጣም በፍጥነት እየላኩ ነው። እባክዎ ትንሽ ይጠብቁ።",
    },
}
NAMES = tuple(BUILT_IN["en"])


def text_for(content: Content, name: str, language: str) -> str:
    """The author's text, else the built-in one. A language that has neither gets English."""
    for code in (language, UNKNOWN, "en"):
        if text := content.texts.get(code, {}).get(name) or BUILT_IN.get(code, {}).get(name):
            return text
    raise KeyError(name)
