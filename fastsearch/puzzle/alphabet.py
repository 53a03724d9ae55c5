"""Folding: the one place that decides when two texts are the same letters."""

from __future__ import annotations

import re
import string
from functools import cache
from unicodedata import normalize

from fastsearch.puzzle.rules import Rules
from fastsearch.support.texts import Texts

_SPACES = " \t\n\r\v\f\x85\xa0\u1680\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
_HYPHENS = "-\xad\u05be\u2010\u2011\u2012\u2013\u2014\u2212"
_APOSTROPHES = "'`´‘’ʼ"

# Words lose these, so in a grid they are fillers.
FILLERS = _SPACES + _HYPHENS + _APOSTROPHES + "."

_WITHOUT_FILLERS = re.compile(f"[{re.escape(FILLERS)}]")
_ASCII_FILLERS = FILLERS.encode("ascii", "ignore")
_ASCII_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())

_SAME_LETTER = {
    **{"i\u0307": "i", "ı": "i", "\u200c": "", "\u200d": ""},
    **dict(zip("ךםןףץ", "כמנפצ", strict=True)),
}
# Unicode gives these no decomposition, so dropping marks leaves them alone.
_UNACCENTED = {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t", "ŀ": "l"}
_ACCENTS = re.compile("(?<=[a-z\xdf-\u024f\u0370-\u03ff])[\u0300-\u036f]+")


def _replace_all(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def _fold(text: str, rules: Rules) -> str:
    text = normalize("NFC", text)
    if rules.exact:
        return text
    text = _replace_all(text.casefold(), _SAME_LETTER)
    if rules.ignore_accents:
        text = _replace_all(_ACCENTS.sub("", normalize("NFD", text)), _UNACCENTED)
    # Case folding can decompose a letter in one case and not in the other.
    return normalize("NFC", text)


def fold_cell(cell: str, rules: Rules) -> str:
    """The letters that a cell gives to a word."""
    folded = _fold(cell, rules)
    if rules.boggle and folded in ("q", "Q"):
        return "qu" if folded == "q" else "QU"
    return folded


def fold_word(word: str, rules: Rules) -> str:
    return _fold(word if rules.exact else _WITHOUT_FILLERS.sub("", word), rules)


def fold_words(words: Texts, rules: Rules) -> Texts:
    """Fold a whole list in one pass: no step looks across a terminator."""
    if not words.zero_free:
        # A zero would read as a terminator, and no cell holds one: any other unmatchable letter will do.
        return Texts.of([fold_word(word, rules).replace("\0", "\uffff") for word in words.tolist()])
    if not words.data.isascii():
        return Texts.terminated(fold_word(words.data.decode(), rules).encode())
    if rules.exact:
        return words
    data = words.data.translate(_ASCII_LOWER, _ASCII_FILLERS)
    return Texts(data, words.offsets) if len(data) == len(words.data) else Texts.terminated(data)


@cache
def fold_ascii_cells(rules: Rules) -> tuple[str, ...]:
    """What each ASCII code folds to. Zero is a hole."""
    return ("", *(fold_cell(chr(code), rules) for code in range(1, 128)))


def is_filler(cell: str) -> bool:
    """Whether a cell is a hole or a filler."""
    return not cell.strip(FILLERS)


# Below U+0300, and among these common scripts, every code point is a letter of its own.
_MAY_COMBINE = re.compile("[^\0-\u02ff\u0370-\u0482\u05d0-\u05ea\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff]")


def may_combine(text: str) -> bool:
    return not text.isascii() and _MAY_COMBINE.search(text) is not None


def letters_of(text: str) -> str | tuple[str, ...]:
    """The letters as a reader sees them (graphemes): the text itself if each is one code point."""
    if not may_combine(text):
        return text
    import regex

    letters = tuple(regex.findall(r"\X", text))
    return text if len(letters) == len(text) else letters
