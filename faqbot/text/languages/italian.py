from faqbot.text.characters import without_latin_accents
from faqbot.text.language import Language, Signs
from faqbot.text.snowball import snowball

ITALIAN = Language(
    "it",
    signs=(
        Signs(
            "Latin",
            words="""
            a abbiamo accendi ad adesso agli ai aiutarmi aiuto al alla alle allo altra altro anche
            ancora anno annullare aperta aperti aperto apre arrivederci avere avete bene biblioteca
            bisogno borsa buon buona buonanotte buonasera buongiorno cambiare carta casa cerco certo
            che chi chiude ci ciao come con conto corsi corso cosa così costa costi costo cui da dal
            dalla dammi degli dei del della delle dello deve devo di dimmi dire domanda domani dopo
            dove due e è ed era esame esami essere fa faccio fai fammi fare fate fatto favore fra
            funziona già giorni giorno gli grazie ha hai hanno ho i ieri il in indirizzo
            informazioni io iscrivermi iscrizione la laurea lavoro le lei lezioni lista lo loro lui
            ma mai me meno mensa mese metti mi mia mie miei mille mio molto mostra ne negli nei nel
            nella nelle niente no noi nome non nostro numero nuova nuovo o oggi ogni ora orari
            orario ordine ore pagamento pagare pago parlare per perché perche perchè però persona
            piacere più piu po poi possibile posso potete potrei prego presto prezzi prezzo prima
            prossima prossimo può puo puoi qual qualche qualcosa qualcuno quale quali quando quanta
            quante quanti quanto quella quello questa queste questi questo qui rimborso sai salve
            sapere scadenza scusa scusi se segreteria sei sempre senza sera serve servono settimana
            si sì sia siamo siete sito soldi solo sono spedizione spegni sta stai stasera stato sto
            studio su sua sui sul sulla sulle suo tasse te tempo ti tra tre troppo trova trovo tu
            tua tuo tutte tutti tutto un una uno va vai vi voglio voi vorrei vostra vostri vostro
            vuoi
            """,
            spelling=r"^(?:l|un|c|d|dov|cos|com|qual|quant|(?:d[ae]|a|ne|su)ll|quest)'|zion[ei]$|"
            r"gli|cch|ggi|cci|zz|[àòùì]$|^(?=[a-il-vz]{4,}$)(?!.*(?:aa|ee|oo|uu|sh|th))"
            r".*(?:[oi]|[^aeiou]a|[aei]re|(?:tt|ll|ss|nt|ch)e)$",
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
    stop_words="""
        il lo la i gli le l un una di d del dello della dei degli delle dell a ad al allo alla ai
        agli alle all da dal dallo dalla dai dagli dalle dall in nel nello nella nei negli nelle
        nell su sul sullo sulla sui sugli sulle sull per e ed o mi ti ci c vi favore
        """,
    negations="non no né mai senza niente nulla nessun nessuno nessuna neanche nemmeno neppure più",
    question_words="""
        che chi cosa come dove quando perché qual quale quali quanto quanta quanti quante
        """,
    number_words="""
        zero uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici
        quindici sedici diciassette diciotto diciannove venti trenta quaranta cinquanta sessanta
        settanta ottanta novanta cento mille mila milione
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
