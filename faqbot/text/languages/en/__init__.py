"""English."""

from faqbot.text.characters import without_latin_accents
from faqbot.text.language import Language, Signs
from faqbot.text.languages.en.texts import CHAT_LABELS, TEXTS
from faqbot.text.snowball import snowball

_NEGATED = "do does did is are was were has have had could should would must need"

LANGUAGE = Language(
    "en",
    names="english eng",
    locales="en_GB en_US",
    texts=TEXTS,
    chat_labels=CHAT_LABELS,
    words_for_bot="bot automat virtual",
    signs=(
        Signs(
            "Latin",
            words="""
            a about account address admission after again agent all already also always am an and
            another answer any anyone anything app apply are around as ask at available back bad
            balance bank be because been before being best between bill book both but buy by bye
            call came campus can cancel cannot cant card cash change charge charged check cheers
            class close closed come contact cool cost costs could course courses credit customer
            date day days deadline delivery did didnt do does doesnt done dont down due each early
            else evening every exam exams failed far fee fees find fine first for forgot free from
            get give go good goodbye got grade grades great had has have he hello help her here hey
            hi him his home hostel hour hours how human i id if im in into is issue it its job joke
            just know last late later leave less let library like list live loan located location
            login long look lost lot made make many may me mean menu money month more morning most
            much must my name near need never new next nice night no nope not now number of off
            offer office on once one only open or order other our out over pay payment people person
            phone place plan play please pls price problem product products put question rate really
            refund register reset results return room said same say schedule scholarship see send
            service set she should show so some someone something soon sorry speak start status
            still stop student students support sure take talk tell than thank thanks that the their
            them then there these they this those thx time to today tomorrow too top track
            transcript transfer try tuition turn two u under until up update us use very want was
            way we week welcome well were what whats when where which who why will with without work
            would wrong yeah year yep yes yet you your
            """,
            spelling=r"n't$|'(?:s|m|re|ve|ll|d)$|^wh|^th|ght|ough|..(?:ing|ed|ly|ness|ship|ful|"
            r"less|ity|ous|tions?|ments?|ck|th|sh|ies|ers|ks|ds)$|[b-df-hj-np-tv-z]y$|ow|ay$|ee[dkpt]",
        ),
    ),
    prepare=without_latin_accents,
    rewrites=(
        (r"\bcan't\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\bshan't\b", "shall not"),
        (r"\bain't\b", "is not"),
        (r"n't\b", " not"),
        (r"\b(what|where|when|who|how|why|it|that|there|here|he|she)'s\b", r"\1 is"),
        (r"\b'm\b", " am"),
        (r"\b're\b", " are"),
        (r"\b've\b", " have"),
        (r"\b'll\b", " will"),
        (r"\b'd\b", " would"),
        (r"\b's\b", "s"),
        (r"(?<=\d),(?=\d{3}\b)", ""),
    ),
    spellings={f"{verb}nt": f"{verb} not" for verb in _NEGATED.split()}
    | {
        "cannot": "can not",
        "cant": "can not",
        "wont": "will not",
        "im": "i am",
        "ive": "i have",
        "whats": "what is",
        "wheres": "where is",
        "pls": "please",
        "plz": "please",
        "thx": "thanks",
    },
    greetings="""
        hi, hii, hello, hey, heya, greetings, hi there, hello there, hey there, hello
        sir, hi sir, good morning, good afternoon, good evening, good day, excuse me
        """,
    joiners="and also plus",
    stop_words="""
        a an the am is are was were be been being do does did of to and or that this these those it
        its please just
        """,
    negations="no non not never nor neither none nothing nobody without nope",
    affirmations="yes yeah sure absolutely",
    false_negations=r"\bor not\b",
    asking_negations=r"\b(?:can|could|why)\b.* not\b|\bnot (?:able|sure|know|understand|remember)\b"
    r"|^(?:do|does|did|is|are|was|were|will|would|has|have) not (?:you|i|we|it|there|they|the)\b",
    opposite_prefixes="un dis de non in im",
    opposite_particles="on/off in/out up/down to/from before/after within/after over/under",
    question_words="what when where which who whom whose why how",
    number_words="""
        zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety hundred thousand million billion first second third half once twice
        """,
    framing_words="""
        many much long often far old large big kind type name called mean happen get go come take
        have do make need want know tell explain please possible able allowed can could should
        must i me my we our us you your about out up any some there hello hi thanks
        """,
    linking_words="""
        ever longer yet even really still
        in on at for from with by into as if may will would shall has had s d ll m ve t
        """,
    stemmer=lambda settings: snowball("en"),
    abbreviations="""
        mr mrs ms dr prof st jr sr vs cf approx dept fig vol inc ltd tel ext p pp jan feb aug sept
        oct nov dec
        """,
    misspellings=(
        ("ie", "ei"),
        ("ei", "ie"),
        (r"([b-df-hj-np-tv-z])\1", r"\1"),
        (r"(?<=[aeiou])([lrst])(?=[aeiou])", r"\1\1"),
        (r"(?<=\w)['’](?=\w)", ""),
        (r"(?<=\w\w)an(?=(?:t|ce)s?\b)", "en"),
        (r"(?<=\w\w)en(?=(?:t|ce)s?\b)", "an"),
        (r"(?<=\w\w)able\b", "ible"),
        (r"(?<=\w)tion", "sion"),
        (r"(?<=\w\w)ing\b", "in"),
        (r"(?<=\w\w)er\b", "ar"),
        (r"(?<=\w{4})e\b", ""),
        (r"(?<=\w)c(?=[ei])", "s"),
        ("ea", "ee"),
        ("ph", "f"),
        (r"\bwh", "w"),
        (r"\bthe\b", "teh"),
        (r"\byou\b", "u"),
    ),
)
