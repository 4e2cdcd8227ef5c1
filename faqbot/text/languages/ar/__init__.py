"""Arabic."""

from faqbot.text.language import Language, Signs
from faqbot.text.languages.ar.dialects import STANDARD_WORDS
from faqbot.text.languages.ar.stemmers import chosen_stemmer
from faqbot.text.languages.ar.texts import CHAT_LABELS, TEXTS


def _with_pyarabic(text: str) -> str:
    # Its other folds are wrong for matching: they turn ى into ا, and أ into ء.
    from pyarabic import araby

    return araby.normalize_teh(araby.strip_diacritics(text))


def _also_with(prefixes: str, words: str) -> str:
    return " ".join(prefix + word for prefix in ["", *prefixes.split()] for word in words.split())


LANGUAGE = Language(
    "ar",
    names="arabic ara العربية عربي",
    locales="ar_AR",
    right_to_left=True,
    texts=TEXTS,
    chat_labels=CHAT_LABELS,
    words_for_bot="روبوت بوت آلي",
    signs=(
        Signs(
            "Arabic",
            words="""
            في فی من على علی إلى الى عن مع هل ما ماذا لماذا متى أين اين كيف کیف كم لا لم لن ليس هذا
            هذه ذلك التي الذي أن ان أنا انا هو هي أريد اريد يمكن يمكنني عند أو او و نعم شكرا مرحبا
            سلام السلام عليكم شو ايش ليش وين قديش بدي مش فين ازاي امتى وش شلون مو عايز ابغى
            """,
            spelling=r"^[وبف]?ال..|^لل|[ةىإأيك]",
        ),
        Signs(
            "Latin",
            words="""
            marhaba mar7aba ahlan salam alaykum shukran shokran kif keef kifak kaifa shu shou leish
            lesh wein wen fein ezay izay emta mata ayna kam addesh ana enta inta enti bidi baddi
            badi biddi ayez ureed mish mesh msh mumkin momken fi fe el ya wala yalla tamam aywa
            """,
            spelling=r"^[a-z]+[23579][a-z]{2,}$|^[37](?!rd|th)[a-z]{2,}$",
        ),
    ),
    prepare=_with_pyarabic,
    folds=dict.fromkeys("أإآٱ", "ا") | dict.fromkeys("ىی", "ي") | {"ؤ": "ء", "ئ": "ء", "ک": "ك"},
    rewrites=((r"(?<=\d),(?=\d{3}\b)", ""),),
    standard_words=STANDARD_WORDS,
    greetings="""
        مرحبا, أهلا, أهلا وسهلا, هلا, هاي, سلام, سلام عليكم, السلام عليكم, السلام
        عليكم ورحمة الله, السلام عليكم ورحمة الله وبركاته, صباح الخير, مساء الخير,
        عفوا, لو سمحت
        """,
    joiners="و و-",
    # على is missing on purpose: once folded, it is also the name علي.
    stop_words="في إلى عن و أو أن هو هي هذا هذه ذلك تلك التي الذي اللي قد لقد يا ب ل ال",
    negations=_also_with("و ف", "لا لم لن ليس ليست لست ما غير بدون دون بلا عدم مش مو مب مافي مفيش"),
    affirmations="نعم أجل بالتأكيد طبعا",
    negated_verb=r"و?ما?(\w{3,})ش",
    # ما is also "what", except before a verb, and غير is also "change".
    false_negations=r"\b[وف]?ما\b(?! (?:[يب]\w{3,}|(?!ال)\w+(?:ني|نا|تش)|\w{3,4}ت|وصل|في|عندي)\b)"
    r"|\bما (?:زال|زلت|يزال)\w*|\b[وف]?غير\b",
    asking_negations=r"\b(?:استطيع|استطع|اقدر|بقدر|يمكنني|قادر|قدرت|اعرف|عارف|اتمكن|اجد|اتذكر|لماذا|ليش|ليه)",
    opposite_particles="قبل/بعد فوق/تحت",
    question_words=_also_with(
        "و ف",
        """
        متى أين كيف كم بكم لماذا ماذا من هل أي شو ايش ليش وين قديش فين ازاي امتى ايمتى وش شلون ليه
        ايه شنو
        """,
    ),
    number_words=_also_with(
        "و ب ال وال",
        """
        صفر واحد واحدة اثنان اثنين ثلاث ثلاثة أربع أربعة خمس خمسة ست ستة سبع سبعة ثمان ثماني ثمانية
        تسع تسعة عشر عشرة عشرون عشرين ثلاثون ثلاثين أربعون أربعين خمسون خمسين ستون ستين سبعون سبعين
        ثمانون ثمانين تسعون تسعين مئة مائة مئتين مائتين ألف ألفين آلاف مليون مليونين
        """,
    ),
    framing_words="""
        ما ماهي ماهو بماذا عدد اسم نوع يوجد توجد يحدث يمكن يمكنني أستطيع أقدر بقدر لازم يجب أريد
        بدي أبغى عايز أعرف أفعل أعمل ممكن لو سمحت فضلك عندي لي مرحبا شكرا
        """,
    linking_words="""
        في من إلى على عن مع أن
        """,
    stemmer=chosen_stemmer,
    keyboard=("ضصثقفغعهخحجد", "شسيبلاتنمكط", "ئءؤر ىةوزظ"),
    misspellings=(
        ("[أإآ]", "ا"),
        (r"\bا(?!ل)", "أ"),
        (r"ة\b", "ه"),
        (r"ة\b", "ت"),
        (r"ه\b", "ة"),
        (r"ى\b", "ا"),
        (r"ي\b", "ى"),
        (r"وا\b", "و"),
        (r"اء\b", "ا"),
        ("ئ", "ي"),
        ("ؤ", "و"),
        ("ض", "ظ"),
        ("ظ", "ض"),
        ("ذ", "ز"),
        ("ث", "ت"),
        ("ص", "س"),
    ),
)
