"""Languages without a pack, known just well enough not to be taken for one that has a pack."""

from faqbot.text.language import Signs

NEIGHBOURS = {
    "ti": Signs(
        "Ethiopic",
        """
        እዩ ኢዩ እያ እየ ዲዩ ድዩ እዮም ኣብ አብ ናይ ናብ ካብ ምስ እንታይ ከመይ ኣበይ አበይ መዓስ ክንደይ መን ስለምንታይ ንምንታይ ኣሎ አሎ ኣለኹም
        ኣለኻ ኣለኺ ኣለዎ የለን ኣይኮነን እዚ እቲ እታ ኣነ እወ ከም ድማ ግን ወይ ሰላም የቐንየለይ በጃኻ ይኽእል እኽእል እደሊ ደልየ
        """,
        r"[ቐ-ቝኹኺኻኼኽኾ]|ታት$|^ዝ[ተነግርክ]..|^ኣይ.+ን$",
    ),
    "fa": Signs(
        "Arabic",
        """
        است هست نیست را از به در با که این آن برای من ما شما چه چی چرا چطور چگونه کجا کجاست کی چند
        چقدر چیست آیا می کنم کنید دارم دارد دارید باید و یا سلام ممنون مرسی بله
        """,
        r"[پچژگ]|^ن?می..",
    ),
    "ur": Signs(
        "Arabic",
        """
        ہے ہیں ہوں کا کی کے کو میں سے پر اور یہ وہ کیا کیسے کہاں کب کیوں کتنی کتنا نہیں آپ مجھے میرا
        میری شکریہ سلام
        """,
        r"[ٹڈڑںھہے]",
    ),
    "ps": Signs("Arabic", "", r"[ټځڅډړږښګڼېۍ]"),
    "ru": Signs("Cyrillic", "как что где это и не я в на когда привет спасибо", r"[ыэё]"),
    "uk": Signs("Cyrillic", "як що де це і не я в на коли привіт дякую", r"[іїєґ]"),
    "es": Signs(
        "Latin",
        """
        ¿ ¡ a adiós al algo ayuda biblioteca buenas buenos cambiar cancelar carta casa como cómo con
        contraseña cual cuál cuando cuándo cuanto cuánto cuántos cuenta cuesta de del días dinero
        donde dónde el ella en era es esta está están este esto estoy favor fue gracias ha hablar
        hacer hasta hay he hola hora horario hoy la las le lista lo los más me mi mis mucho muy
        necesito no nos numero número o pagar pago para pedido pero persona por precio puede puedes
        puedo que qué quien quién quiero saber se ser si sí sin sobre solo son soy su sus tarjeta te
        tengo tiene tienen todo tu un una uno usted va y ya yo
        """,
        r"ñ|ci[oó]n$|ciones$|[áíóú]|..(?:dad|[aio]dos?|[ai]das?|mos|iento|os|ar)$",
    ),
    "pt": Signs(
        "Latin",
        """
        a agora ajuda ao as biblioteca boa bom cancelar cartão casa com como conta custa da das de
        dia do dos e é ela ele em esta está estou eu falar favor fazer foi isso mais me meu minha
        muito na nao não no nos o obrigada obrigado oi olá onde os ou pagamento pagar para pedido
        por posso preciso qual quais quando quanto que quem quero são se sem senha ser seu sim sua
        tem tenho um uma você vocês
        """,
        r"[ãõ]|ç[aãoõ]|[nl]h[aeo]|[áíóúêô]|..(?:dade|[aio]dos?|[ai]das?|mos|os|ar)$",
    ),
    "fr": Signs(
        "Latin",
        """
        a à ai aide au aujourd'hui aux avec avez avoir beaucoup bonjour bonsoir ça carte ce ces
        cette combien comment compte dans de des du elle en est et été être faire faut heure heures
        horaires il ils je la le les ma mais me merci mes moi mon mot ne non nous on ont ou où oui
        par pas passe payer peut peux plus pour pourquoi prix puis quand que quel quelle quelles
        quels qui quoi revoir sa salut sans se ses si son sont suis sur te tu un une va veux vos
        votre voudrais vous y
        """,
        r"^(?:j|qu|n|s|l|d|c|m)'|[êâîôûçœ]|é.|è.|té$|"
        r"..(?:eaux?|eux|aux|ez|eurs?|ique|oire?|ait|aire)$",
    ),
    "de": Signs(
        "Latin",
        """
        aber alle als am an auch auf aus bei bin bis bitte brauche da danke das dem den der des die
        du ein eine einen einer er es für geht gibt guten habe haben hallo hat hilfe ich ihr ihre im
        in ist ja kann karte kein keine konto können kostet man mein meine meinen mich mir mit
        möchte morgen muss nach nein nicht noch oder sich sie sind so tag tschüss um und uns viel
        viele vom von wann war warum was welche welcher wen wer werden wie will wir wird wo wurde zu
        zum zur
        """,
        r"[äöü]|sch(?![eio])|tz|..(?:ung|ungen|keit|heit|lich|isch|chen|ten|gen|eren)$",
    ),
    "nl": Signs(
        "Latin",
        """
        aan alstublieft bedankt bij dank dat de die dit een en er geen graag hallo heb hebben heeft
        het hoe hoeveel ik in is ja je jullie kan maar me met mijn moet naar nee niet of om op open
        te u uw van voor waar waarom wanneer was wat we welke wie wil zijn
        """,
        r"ij|..(?:heid|ingen)$",
    ),
    "ro": Signs(
        "Latin",
        """
        a al am ai are au bună ca care când cât ce cine costă cu cum da de din e era este eu fost în
        la mai mea meu mulțumesc nu o pe pentru pot salut să se si și sunt un unde unui vreau
        """,
        r"[ășțşţâî]|..(?:ului|ilor|elor|ul)$",
    ),
    "tr": Signs(
        "Latin",
        """
        ben bir bu da de değil evet hangi hayır için ile istiyorum kaç kadar kim lütfen merhaba mi
        mı mu nasıl ne neden nedir nerede saat teşekkürler var ve yok zaman
        """,
        r"[ğışçöü]|..(?:l[ae]r[ıi]|yor|yorum|d[ıi]r)$",
    ),
    "pl": Signs(
        "Latin",
        "a co cześć czy dla do dziękuję gdzie i ile jak jest kiedy mam mogę na nie się tak to w z",
        r"[ąćęłńśźż]|[crs]z",
    ),
    "sv": Signs(
        "Latin",
        "att är av det du en ett för har hej hur i inte jag kan med min när och på tack vad var",
        r"[åäö]",
    ),
    "id": Signs(
        "Latin",
        """
        ada anda apa apakah bagaimana berapa bisa buka cara dan dari dengan di halo ingin ini itu
        jam kapan kasih ke mana mau saya selamat terima tidak untuk yang
        """,
        r"^(?:meng|peng|ber)...|..(?:kan|nya)$",
    ),
    "vi": Signs("Latin", "tôi bạn là không có của và gì chào cho", r"[ơưđ\u1ea0-\u1ef9]"),
    "sw": Signs(
        "Latin",
        """
        ada asante gani habari hapana hii jambo je jinsi katika kuhusu kwa la lini mimi na naomba
        nataka naweza ndiyo ngapi ni ninaweza nini saa sana tafadhali vipi wa wapi ya yangu za
        """,
        r"^(?:nina|nime|mna|una|kuji|mw)...|[^aeiou]w[aei]$",
    ),
    "om": Signs(
        "Latin",
        """
        akka akkam akkamitti ana ani ati barbaada danda'a dha eessa eessatti eeyyee eenyu fi
        galatoomi hin irra irratti isa jira jirta kan kana keessa keessatti kiyya koo lakki maal
        maali maaliif maaloo meeqa miti naaf nagaa natti ni sun yoo yoom
        """,
        r"aa|uu|ii.|^dh|(?:ee|oo).*(?:ee|oo|tti|[af])$|[aeiou]'[aeiou]|q[aeio]",
    ),
    "so": Signs(
        "Latin",
        "ah ayaa baa fadlan goorma haa imisa iyo ka ku mahadsanid maxay maya oo sidee waa waxaan",
        r"^wax|^x[aeiou]|aa.*(?:ay|[dh]a)$",
    ),
}
