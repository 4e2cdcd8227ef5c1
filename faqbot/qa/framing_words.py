"""Words that frame a question. Its answer seldom repeats them, so they count for little."""

from functools import cache

from faqbot.text import Pack

_WEIGHT = 0.25
_FRAMING = """
    many much long often far old large big kind type name called mean happen get go come take
    have do make need want know tell explain please possible able allowed can could should must
    i me my we our us you your about out up any some there hello hi thanks
    anno nome tipo modo fare fatto faccio trova viene avere erano altro oltre succede posso può
    devo deve serve bisogna voglio vorrei sapere dimmi favore possibile tempo mio mia ciao grazie
    ما ماهي ماهو بماذا عدد اسم نوع يوجد توجد يحدث يمكن يمكنني أستطيع أقدر بقدر لازم يجب أريد بدي
    أبغى عايز أعرف أفعل أعمل ممكن لو سمحت فضلك عندي لي مرحبا شكرا
    ያህል ይባላል ይባላሉ ትባላለች ተብሎ በመባል በምን የምን ከምን በስንት ከስንት ለስንት የስንት ስንተኛ በየት የየት በየትኛው
    በማን ከማን የማን ማነው ማናት ማናቸው እነማን ከመቼ እችላለሁ ይቻላል አለብኝ እፈልጋለሁ ላድርግ እባክህ እባክዎ ሰላም
"""
# Rewordings change these freely. The search weighs them by their rarity alone.
_LINKING = """
    in on at for from with by into as if may will would shall has had s d ll m ve t
    a ad da in su con per tra fra al alla allo ai alle dal dalla nel nella nei sul sulla si mi ci
    è sono ho ha c l un uno una
    في من إلى على عن مع أن
    ወደ ውስጥ ላይ ጋር ስለ
"""


def is_key_word(token: str, pack: Pack) -> bool:
    return token not in _tokens(_FRAMING, pack) and token not in _tokens(_LINKING, pack)


def weight_of(token: str, pack: Pack) -> float:
    return _WEIGHT if token in _tokens(_FRAMING, pack) else 1.0


@cache
def _tokens(words: str, pack: Pack) -> frozenset[str]:
    return frozenset(pack.tokens(words))
