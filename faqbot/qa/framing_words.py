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


def weight_of(token: str, pack: Pack) -> float:
    return _WEIGHT if token in _framing(pack) else 1.0


@cache
def _framing(pack: Pack) -> frozenset[str]:
    return frozenset(pack.tokens(_FRAMING))
