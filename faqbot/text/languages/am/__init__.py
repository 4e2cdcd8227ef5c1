"""Amharic."""

from faqbot.text.fidel import row_fold
from faqbot.text.language import Language, Signs
from faqbot.text.languages.am.stemmer import stem
from faqbot.text.languages.am.texts import CHAT_LABELS, TEXTS

# Rows that sound the same today.
_TWIN_ROWS = (("ሐ", "ሀ"), ("ኀ", "ሀ"), ("ሠ", "ሰ"), ("ዐ", "አ"), ("ፀ", "ጸ"))
_FOLDS = (
    {old: new for twins in _TWIN_ROWS for old, new in row_fold(*twins).items()}
    | dict.fromkeys("ሃሓኃ", "ሀ")
    | dict.fromkeys("ኣዓ", "አ")
    | dict(zip("ሧሗቈኰጐቍኵጕዉ", "ሷኋቆኮጎቁኩጉው", strict=True))
)
# A labialised letter, and the second order that spells it out before ዋ or አ.
_LABIALISED = dict(zip("ሏሟሯሷሿቋቧቷቿኋኗኟኳዟዧዷጇጓጧጯጿፏ", "ሉሙሩሱሹቁቡቱቹሁኑኙኩዙዡዱጁጉጡጩጹፉ", strict=True))

LANGUAGE = Language(
    "am",
    names="amharic amh አማርኛ",
    texts=TEXTS,
    chat_labels=CHAT_LABELS,
    words_for_bot="ቦት",
    signs=(
        Signs(
            "Ethiopic",
            words="""
            ነው ነዉ ናቸው ነኝ ነህ ነሽ ነበር ምን ምንድን ምንድነው ማን የት መቼ እንዴት ስንት የትኛው ለምን እና ወይም ግን ላይ ውስጥ
            ጋር ወደ ስለ እስከ አለ አሉ የለም አይደለም አዎ አይ እሺ ይህ እኔ እባክህ እባክዎ ሰላም አመሰግናለሁ እችላለሁ እፈልጋለሁ
            """,
            spelling=r"^(?:የ|እንደ|አል|አይ)..|(?:ለሁ|[ቶሮሎኖሞዶጆዎቦሶኮ]ች|ችን|ቸው|[ላራናሃሻጋዳ]ል)$",
        ),
        Signs(
            "Latin",
            words="""
            selam endet endet indet endemin neh nesh nachu new nw mindin mndn mindinew mndnw meche
            yet sint snt lemin lmn awo eshi ishi ameseginalehu amesegnalehu dehna yelem aydelem
            efeligalehu echilalehu yichalal ebakih ebakwo betam
            """,
            spelling=r"...alehu$",
        ),
    ),
    folds=_FOLDS,
    rewrites=(
        *((f"{second}[ዋአ]", letter) for letter, second in _LABIALISED.items()),
        (r"(?<=\d),(?=\d{3}\b)", ""),
    ),
    spellings={
        "ምንድ": "ምንድን",
        "ምንድነው": "ምንድን ነው",
        "ምንድንነው": "ምንድን ነው",
        "ስንትነው": "ስንት ነው",
        "የትነው": "የት ነው",
        "መች": "መቼ",
        "አደለም": "አይደለም",
    },
    greetings="""
        ሰላም, ሰላም ነው, ሰላም ነህ, ሰላም ነሽ, ሰላም ናችሁ, ሀሎ, ሄሎ, ሃይ, ጤና ይስጥልኝ, እንደምን አደሩ, እንደምን
        ዋሉ, ይቅርታ
        """,
    joiners="እና ደግሞ",
    stop_words="የ በ ለ ከ እና ና ነው ናቸው",
    negations="""
        አይ አይደለም አይደለሁም አይደሉም አይደለችም የለም የሉም የለኝም የለውም የላትም የለንም የላቸውም የሌለ የሌለው ያለ
        አይቻልም አልችልም አልፈልግም
        """,
    affirmations="አዎ አዎን",
    negated_verb=r"አ[ልይትን](\w{2,})ም",
    false_negations=r"\bያለ\b",
    asking_negations=r"አልቻል|አልችል|አይቻል|አላውቅ|አላወቅ|\bለምን\b",
    question_words="ምን ምንድን ማን የት መቼ እንዴት ስንት የትኛው የትኛዋ የትኞቹ የቱ ለምን",
    number_words="""
        ዜሮ አንድ ሁለት ሶስት አራት አምስት ስድስት ሰባት ስምንት ዘጠኝ አስር አስራ ሀያ ሰላሳ አርባ ሀምሳ አምሳ ስልሳ ስድሳ ሰባ
        ሰማንያ ዘጠና መቶ ሺ ሺህ ሚሊዮን
        """,
    framing_words="""
        ያህል ይባላል ይባላሉ ትባላለች ተብሎ በመባል በምን የምን ከምን በስንት ከስንት ለስንት የስንት ስንተኛ በየት የየት በየትኛው በማን ከማን
        የማን ማነው ማናት ማናቸው እነማን ከመቼ እችላለሁ ይቻላል አለብኝ እፈልጋለሁ ላድርግ እባክህ እባክዎ ሰላም
        ማድረግ ማወቅ ንገረኝ ንገሩኝ ፈልጌ ነበር
        """,
    linking_words="""
        ወደ ውስጥ ላይ ጋር ስለ
        """,
    stemmer=lambda settings: stem,
    misspellings=(
        *((new, old) for old, new in _FOLDS.items()),
        *_FOLDS.items(),
        *((letter, f"{second}ዋ") for letter, second in _LABIALISED.items()),
        (r"ለሁ\b", "ለው"),
        (r"\b([የበለከ])(?=\w{3})", r"\1 "),
        (r" (?=ነው\b)", ""),
        ("ኝ", "ኚ"),
        ("ች", "ቺ"),
        ("ሽ", "ሺ"),
        ("ይ", "ዪ"),
    ),
)
