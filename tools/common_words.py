"""Writes fastsearch/puzzle/common_words.txt.gz, by which a word list's language is told.

Seven languages come from the dictionaries of pyspellchecker (MIT), which take seconds to load whole. It has none for
the others, so theirs are the model-written lists below, of words that puzzles often use.
"""

import gzip
import json
from importlib.resources import files

from fastsearch.puzzle.languages import _COMMON_WORDS
from fastsearch.puzzle.offensive import unaccented

MOST = {"en": 40_000, "de": 18_000, "es": 18_000, "fr": 18_000, "it": 18_000, "nl": 18_000, "pt": 18_000}
WRITTEN = {
    "cs": """pes kočka kůň kráva prase ovce koza slepice kachna myš králík liška vlk medvěd jelen veverka ježek žába had
        ryba pták sova lev tygr slon opice jablko hruška švestka jahoda třešeň mrkev brambora cibule okurka chleba mléko
        sýr maso voda červená modrá zelená žlutá bílá černá máma táta bratr sestra babička hlava ruka noha oko ucho nos
        škola kniha tužka učitel stůl židle okno dveře dům zahrada strom les tráva květina hora řeka moře slunce hvězda
        mrak déšť sníh vítr jaro léto podzim zima den noc auto vlak kolo letadlo loď jedna dva tři vánoce dárek""",
    "da": """hund kat hest ko gris får ged høne and mus kanin ræv ulv bjørn hjort egern pindsvin frø slange fisk fugl
        ugle løve tiger elefant abe æble pære blomme jordbær banan gulerod kartoffel løg agurk brød mælk ost kød vand
        rød blå grøn gul hvid sort mor far bror søster hoved hånd ben øje øre næse mund skole bog blyant lærer bord stol
        vindue dør hus have træ skov græs blomst bjerg hav strand sol måne stjerne sky regn sne vind forår sommer
        efterår vinter dag nat bil tog cykel fly skib jul gave nisse mandag tirsdag onsdag torsdag fredag""",
    "eo": """hundo kato ĉevalo bovino porko ŝafo kapro koko anaso muso kuniklo vulpo lupo urso cervo sciuro rano
        serpento fiŝo birdo strigo leono tigro elefanto simio pomo piro frago karoto terpomo cepo pano lakto fromaĝo
        akvo ruĝa blua verda flava blanka nigra patro patrino frato fratino kapo mano okulo orelo nazo lernejo libro
        tablo seĝo fenestro pordo domo arbo arbaro floro monto rivero maro suno luno stelo nubo pluvo neĝo vento somero
        vintro""",
    "fi": """koira kissa hevonen lehmä sika lammas vuohi kana ankka hiiri jänis kani kettu susi karhu hirvi poro orava
        siili sammakko käärme kala lintu pöllö leijona tiikeri norsu apina omena päärynä mansikka mustikka banaani
        porkkana peruna sipuli kurkku leipä maito juusto liha vesi punainen sininen vihreä keltainen valkoinen musta
        äiti isä veli sisko pää käsi jalka silmä korva nenä suu koulu kirja kynä opettaja pöytä tuoli ikkuna ovi talo
        puu metsä kukka vuori joki järvi meri aurinko kuu tähti pilvi sade lumi tuuli kevät kesä syksy talvi auto juna
        pyörä laiva yksi kaksi kolme joulu lahja tonttu sauna maanantai tiistai torstai perjantai""",
    "hu": """kutya macska cica ló tehén disznó malac bárány kecske tyúk kacsa egér nyúl róka farkas medve szarvas mókus
        sün béka kígyó hal madár bagoly oroszlán tigris elefánt majom alma körte szilva eper barack répa krumpli hagyma
        uborka kenyér tej sajt hús víz piros kék zöld sárga fehér fekete anya apa testvér fej kéz láb szem fül orr száj
        iskola könyv ceruza tanár asztal szék ablak ajtó ház kert erdő virág hegy folyó tenger nap hold csillag felhő
        eső hó szél tavasz nyár ősz tél autó vonat bicikli hajó egy kettő három karácsony ajándék kedd szerda péntek""",
    "no": """hund katt hest ku gris sau geit høne and mus kanin rev ulv bjørn elg ekorn pinnsvin frosk slange fisk fugl
        ugle løve tiger elefant ape eple pære plomme jordbær banan gulrot potet løk agurk brød melk ost kjøtt vann rød
        blå grønn gul hvit svart mor far bror søster hode hånd bein øye øre nese munn skole bok blyant lærer bord stol
        vindu dør hus hage tre skog gress blomst fjell elv hav strand sol måne stjerne sky regn snø vind vår sommer høst
        vinter dag natt bil tog sykkel fly båt jul gave nisse mandag tirsdag onsdag torsdag fredag""",
    "pl": """pies kot koń krowa świnia owca koza kura kaczka mysz królik lis wilk niedźwiedź jeleń wiewiórka jeż żaba
        wąż ryba ptak sowa lew tygrys słoń małpa jabłko gruszka śliwka truskawka banan marchewka ziemniak cebula ogórek
        chleb mleko ser mięso woda czerwony niebieski zielony żółty biały czarny mama tata brat siostra babcia dziadek
        głowa ręka noga oko ucho nos szkoła książka ołówek zeszyt nauczyciel stół krzesło okno drzwi dom ogród drzewo
        las trawa kwiat góra rzeka morze słońce gwiazda chmura deszcz śnieg wiatr wiosna lato jesień zima noc samochód
        rower samolot statek jeden dwa trzy choinka prezent wtorek czwartek sobota niedziela""",
    "sv": """hund katt häst ko gris får get höna anka mus kanin räv varg björn älg ekorre igelkott groda orm fisk fågel
        uggla lejon tiger elefant apa äpple päron plommon jordgubbe banan morot potatis lök gurka bröd mjölk ost kött
        vatten röd blå grön gul vit svart mamma pappa bror syster huvud hand ben öga öra näsa mun skola bok penna lärare
        bord stol fönster dörr hus träd skog gräs blomma berg sjö hav strand sol måne stjärna moln regn snö vind vår
        sommar höst vinter dag natt bil tåg cykel flygplan båt ett två tre jul tomte måndag tisdag onsdag torsdag
        fredag""",
    "tr": """köpek kedi at inek koyun keçi tavuk ördek fare tavşan tilki kurt ayı geyik sincap kirpi kurbağa yılan balık
        kuş baykuş aslan kaplan fil maymun elma armut erik çilek kiraz muz üzüm karpuz portakal havuç patates soğan
        domates ekmek süt peynir su kırmızı mavi yeşil sarı beyaz siyah anne baba kardeş abla dede baş ayak göz kulak
        burun ağız okul kitap kalem defter öğretmen masa sandalye pencere kapı ev bahçe ağaç orman çiçek dağ nehir deniz
        güneş yıldız bulut yağmur kar rüzgar ilkbahar yaz sonbahar kış gece araba tren bisiklet uçak gemi bir iki üç
        bayram cuma""",
}


def commonest(code: str) -> list[str]:
    uses = json.loads(gzip.decompress((files("spellchecker") / "resources" / f"{code}.json.gz").read_bytes()))
    words = sorted((word for word in uses if word.isalpha()), key=lambda word: (-uses[word], word))
    # The German dictionary has hardly any counts for nouns, so its short words are all taken.
    return words[: MOST[code]] + [word for word in words if code == "de" and len(word) <= 8]


if __name__ == "__main__":
    lists = {code: commonest(code) for code in MOST} | {code: text.split() for code, text in WRITTEN.items()}
    lines = (" ".join([code, *sorted(set(unaccented(words)))]) + "\n" for code, words in lists.items())
    _COMMON_WORDS.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
