"""Which letters fill the cells that no word covers, and how often."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from fastsearch.puzzle.alphabet import letters_of

# Folded, and the most frequent first. Letters that only some of a script's languages use are left out:
# they come into the filler from the words that have them.
_COMMON = {
    "LATIN": "eatinosrlhdcumpgfbywvkjxzq",
    "GREEK": "αοετισνηυρπκμλωδγχθφβξζψ",
    "CYRILLIC": "оаеинтрсвлкмдпузбгчхжшцф",
    "HEBREW": "יוהמלארתבנשעדכחקפסזגצט",
    "ARABIC": "المنوربتدعهسفقحجشصطخزضغذثظ",
    "DEVANAGARI": "करनसतपमलहयवदबजगअकाकीकेनेमेंसेकोरामानातालावारीनीतिविदिटचशआइउएखथधभ",
    "THAI": "านรอกเมงยลวดทสตะบปคแพขจไหชโใที่รีมีดีวันิรู",
    "HIRAGANA": "いんうかしのとたてなくにはきこるつすまもがらりれさっおあでけそちよわえみめせひふほやろ",
    "KATAKANA": "ンスルトイラリクッアタシドレカマロフコテプバメオサナキミニチウムグジパブエハモセソネワ",
    "HANGUL": "이다의는에을가하고지기사리로한서자도대어시수나아인정일부구상전주라보제장마소무미바오우조비",
    "CJK": "的一是不了人在有我他中大上子和你地出道也年得就那要下以生自去之家可天心小多山水日月木花白手文方",
    "DIGIT": "0123456789",
}


def script_of(letter: str) -> str:
    """The first word of a letter's Unicode name, such as LATIN. Punctuation and symbols have no script."""
    name = unicodedata.name(letter[0], "").replace("-", " ").partition(" ")[0]
    return name if letter[0].isalnum() else ""


def filler_among(uses: Mapping[str, int], is_english: bool) -> list[str]:
    """Those of the words' letters that may be filler, given how often each is used.

    Words without letters or digits are filled with their pictures, and failing those with anything.
    """
    scripts: Counter[str] = Counter()
    for letter, count in uses.items():
        scripts[script_of(letter)] += count
    del scripts[""]
    # A few digits, or a Greek letter among Latin ones, make no second alphabet.
    if 3 * scripts["DIGIT"] < 2 * scripts.total():
        del scripts["DIGIT"]
    if 10 * scripts["LATIN"] >= 9 * scripts.total() > 0:
        scripts = Counter(["LATIN"])
    letters = [letter for letter in uses if script_of(letter) in scripts]
    if is_english:
        letters = [letter for letter in letters if letter.isascii() or script_of(letter) != "LATIN"] or letters
    return letters or [letter for letter in uses if unicodedata.category(letter[0]) == "So"] or list(uses)


def common_letters(script: str, used: Iterable[str]) -> dict[str, float]:
    """Letters with their weights. For a script not listed here, they are the neighbours of those `used`."""
    if script in _COMMON:
        letters = letters_of(_COMMON[script])
        # Frequency falls off with rank much like this in every alphabet.
        return {letter: 0.04 ** (rank / len(letters)) for rank, letter in enumerate(letters)}
    blocks = {ord(letter[0]) & ~127 for letter in used}
    nearby = (chr(point) for block in sorted(blocks) for point in range(block, block + 128))
    plain = [
        letter
        for letter in nearby
        if unicodedata.category(letter) in (("Ll", "Lo") if script else ("So",))
        and script_of(letter) == script
        and not unicodedata.decomposition(letter)
        and letter.casefold() == letter
    ]
    # A block lists its basic letters before the rare and historic ones.
    return dict.fromkeys(plain[:40] or used, 1.0)
