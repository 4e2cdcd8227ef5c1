"""Any other language: no letter is folded and no word is dropped."""

from faqbot.text.language import Language
from faqbot.text.snowball import snowball

NAMES = {"de": "german deutsch", "es": "spanish español", "fr": "french français"}
# Kept from the stemmer, and known as negations to the rest of faqbot.
_NEGATIONS = {
    "de": "nicht nein kein keine keinen keinem keiner nie nichts ohne",
    "es": "no nunca nada nadie ni sin ningún ninguna tampoco",
    "fa": "نه نیست بدون هیچ",
    "fr": "non ne pas jamais rien sans aucun aucune",
    "hi": "नहीं नही न मत बिना",
    "nl": "niet nee geen nooit niets zonder",
    "om": "hin miti lakki",
    "pt": "não nao nunca nada nem sem nenhum nenhuma",
    "ru": "не нет ни без никогда нельзя",
    "ti": "ኣይኮነን የለን የብለይን ኣይፋል",
    "tr": "değil hayır yok",
}
_GREETINGS = {
    "de": "hallo, guten morgen, guten tag, guten abend, entschuldigung",
    "es": "hola, buenas, buenos días, buenos dias, buenas tardes, buenas noches, disculpe",
    "fa": "سلام, درود",
    "fr": "bonjour, bonsoir, salut, excusez-moi",
    "hi": "नमस्ते, नमस्कार, हैलो",
    "ja": "こんにちは, こんばんは, おはようございます, すみません",
    "nl": "hallo, hoi, goedemorgen, goedemiddag, goedenavond",
    "pt": "olá, ola, oi, bom dia, boa tarde, boa noite",
    "ru": "привет, здравствуйте, доброе утро, добрый день, добрый вечер",
    "ti": "ሰላም",
    "tr": "merhaba, selam, günaydın, iyi günler",
    "zh": "你好, 您好, 早上好, 晚上好, 请问",
}
_OPPOSITE_PREFIXES = "un dis de des dé dés ent in im non on не раз"
_JOINERS = {
    "de": "und",
    "es": "y",
    "fa": "و",
    "fr": "et",
    "hi": "और",
    "nl": "en",
    "pt": "e",
    "ru": "и а",
    "tr": "ve",
}


def generic(code: str) -> Language:
    return Language(
        code,
        names=NAMES.get(code, ""),
        negations=_NEGATIONS.get(code, ""),
        opposite_prefixes=_OPPOSITE_PREFIXES,
        greetings=_GREETINGS.get(code, ""),
        joiners=_JOINERS.get(code, ""),
        stemmer=lambda settings: snowball(code),
    )
