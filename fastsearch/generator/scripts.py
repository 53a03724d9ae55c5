"""The common letters of each script, with rough frequencies, for filler."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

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


def filler_among(used: list[str]) -> list[str]:
    """The letters and digits. Words that have none are filled with their pictures, and failing those with anything."""
    pictures = [letter for letter in used if unicodedata.category(letter[0]) == "So"]
    return list(filter(script_of, used)) or pictures or used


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
