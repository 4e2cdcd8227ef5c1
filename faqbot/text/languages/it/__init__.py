"""Italian."""

from faqbot.text.characters import without_latin_accents
from faqbot.text.language import Language, Signs
from faqbot.text.languages.it.texts import CHAT_LABELS, TEXTS
from faqbot.text.snowball import snowball

LANGUAGE = Language(
    "it",
    names="italian ita italiano",
    locales="it_IT",
    texts=TEXTS,
    chat_labels=CHAT_LABELS,
    words_for_bot="bot automat virtual",
    signs=(
        Signs(
            "Latin",
            words="""
            a abbiamo accendi accesso account ad adesso agli ai aiutarmi aiuto al alla alle allo
            altra altro anche ancora anno annullare aperta aperti aperto app appuntamento apre
            arrivederci aula avere avete avvia bene biblioteca bisogno borsa buon buona buonanotte
            buonasera buongiorno cambiare campus cancella carta casa cerco certo che chi chiude ci
            ciao codice come con conto corsi corso cosa così costa costi costo cui da dal dalla
            dammi date degli dei del della delle dello deve devo di dimmi dire domanda domani dopo
            dove due e è ed ehi era esame esami essere fa faccio fai fammi fare fate fatto favore
            fine fissa fra funziona già giorni giorno gli grazie ha hai hanno ho i ieri il imposta
            in indirizzo informazioni invia io iscrivermi iscrizione la laurea lavoro le leggi lei
            lezioni lista lo login loro lui ma mai manda me meno mensa menu mese metti mi mia mie
            miei mille mio molto mostra ne negli nei nel nella nelle nessun niente no noi nome non
            nostro numero nuova nuovo o oggi ogni ora orari orario ordine ore pagamento pagare pago
            parlare per perche perchè perché però persona piacere piu più po poi possibile posso
            posta potete potrei prego prenotare presto prezzi prezzo prima prodotto prossima
            prossimo puo può puoi qual qualche qualcosa qualcuno quale quali quando quanta quante
            quanti quanto quel quella quello questa queste questi questo qui rate ricevuto rimborso
            sai salve sapere scadenza scusa scusi se segreteria sei sempre senza sera serve servono
            settimana si sì sia siamo siete sito soldi solo sono spedire spedizione spegni sta stai
            stasera stata stato sto studio su sua sui sul sulla sulle suo tasse te tempo ti tra tre
            troppo trova trovo tu tua tuo tutte tutti tutto un una uno va vai vi voglio voi vorrei
            vostra vostri vostro voti vuoi
            """,
            spelling=r"^(?:l|un|c|d|dov|cos|com|qual|quan[dt]|(?:d[ae]|a|ne|su)ll|quest)'|zion[ei]$|"
            r"gli[aeio]|cch[ei]|ggi[aou]|cci[aou]|zz[aeio]|[àòùì]$|..(?:mento|[aei]r[mtv]i|issim[aeio])$",
            tendency=r"^(?!.*(?:aa|ee|oo|uu|sh|th))[a-il-vz]{3,}(?:[aio]|[rtlsnch]e)$",
        ),
    ),
    prepare=without_latin_accents,
    rewrites=(
        (r"\b(dov|com)'", r"\1e "),
        (r"\b(cos|senz)'", r"\1a "),
        (r"\b(quant|quand)'", r"\1o "),
        # Both an elision and an accent typed as an apostrophe end the word.
        ("'", " "),
        (r"(?<=\d)\.(?=\d{3}\b)", ""),
        (r"(?<=\d),(?=\d)", "."),
    ),
    spellings={"nn": "non", "xche": "perché", "xke": "perché", "perke": "perché", "ke": "che"},
    greetings="""
        ciao, salve, ehi, buongiorno, buon giorno, buonasera, buona sera, ciao a
        tutti, scusa, scusi, mi scusi
        """,
    joiners="e ed inoltre",
    stop_words="il lo la i gli le l di d del dello della dei degli delle dell e ed",
    negations="non no né mai senza niente nulla nessun nessuno nessuna neanche nemmeno neppure più",
    affirmations="sì certo certamente",
    false_negations=r"\bpiu\b",
    asking_negations=r"\bnon (?:\w\w )?(?:riesc\w|poss\w|puo|so|trovo|capisco|ricordo)\b"
    r"|\bperche\b",
    opposite_prefixes="s dis de in",
    opposite_particles="prima/dopo entro/dopo sopra/sotto",
    question_words="""
        che chi cosa come dove quando perché qual quale quali quanto quanta quanti quante
        """,
    number_words="""
        zero uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici
        quindici sedici diciassette diciotto diciannove venti trenta quaranta cinquanta sessanta
        settanta ottanta novanta cento mille mila milione
        """,
    framing_words="""
        anno nome tipo modo fare fatto faccio trova viene avere erano altro oltre succede posso
        può devo deve serve bisogna voglio vorrei sapere dimmi favore possibile tempo mio mia ciao
        grazie
        """,
    linking_words="""
        a ad da in su con per tra fra al alla allo ai alle dal dalla nel nella nei sul sulla si mi
        ci è sono ho ha c l un uno una
        """,
    stemmer=lambda settings: snowball("it"),
    abbreviations="""
        sig sigg sig.ra dott dott.ssa dr prof prof.ssa ing avv art artt n nr es pag pagg p tel cfr
        cap vol ca
        """,
    keyboard=("qwertyuiopè", "asdfghjklòàù", "zxcvbnm"),
    misspellings=(
        (r"([b-df-hj-np-tv-z])\1", r"\1"),
        (r"(?<=[aeiou])([bgz])(?=i)", r"\1\1"),
        (r"(?<=[aeiou])([lrt])(?=[aeiou])", r"\1\1"),
        (r"\bh(?=o\b|a\b|ai\b|anno\b)", ""),
        (r"(?<=\w)['’](?=\w)", ""),
        ("[èé]", "e"),
        ("à", "a'"),
        ("ò", "o"),
        ("ù", "u"),
        ("ch", "k"),
        ("cq|q", "c"),
        (r"(?<=\w)gli", "li"),
        (r"(?<=[cg])ie", "e"),
        ("gn", "ni"),
        (r"m(?=[bp])", "n"),
        (r"\bper\b", "x"),
    ),
)
