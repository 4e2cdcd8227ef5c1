"""Any other language: no letter is folded and no word is dropped."""

from faqbot.text.language import Language
from faqbot.text.snowball import snowball

# Kept from the stemmer, and known as negations to the rest of faqbot.
_NEGATIONS = {
    "de": "nicht nein kein keine keinen keinem keiner nie nichts ohne",
    "es": "no nunca nada nadie ni sin ningún ninguna tampoco",
    "fa": "نه نیست بدون هیچ",
    "fr": "non ne pas jamais rien sans aucun aucune",
    "nl": "niet nee geen nooit niets zonder",
    "om": "hin miti lakki",
    "pt": "não nao nunca nada nem sem nenhum nenhuma",
    "ru": "не нет ни без никогда нельзя",
    "ti": "ኣይኮነን የለን የብለይን ኣይፋል",
    "tr": "değil hayır yok",
}


def generic(code: str) -> Language:
    return Language(
        code, negations=_NEGATIONS.get(code, ""), stemmer=lambda settings: snowball(code)
    )
