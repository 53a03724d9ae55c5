"""Folding: the one place that decides when two texts are the same letters."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING
from unicodedata import category, normalize

import numpy as np

from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I64
from fastsearch.support.texts import Texts, code_points

if TYPE_CHECKING:
    from regex import Pattern

_SPACES = " \t\n\r\v\f\x85\xa0\u1680\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
_HYPHENS = "-\xad\u05be\u2010\u2011\u2012\u2013\u2014\u2212"
_APOSTROPHES = "'`´‘’ʼ"

# Words lose these, so in a grid they are fillers.
FILLERS = _SPACES + _HYPHENS + _APOSTROPHES + "."

_ASCII_FILLERS = FILLERS.encode("ascii", "ignore")
_ASCII_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())

_SAME_LETTER = {"i\u0307": "i", "ı": "i", "ĳ": "ij", **dict(zip("ךםןףץ", "כמנפצ", strict=True))}
# Unicode gives these no decomposition, so dropping marks leaves them alone.
_UNACCENTED = {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t", "ŀ": "l"}
_HEBREW_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
# Without the hamza and the madda, which make other letters.
_ARABIC_POINTS = "\u064b-\u0652\u0656-\u065e\u0670"
_ACCENTS = f"(?<=[a-z\xdf-\u024f\u0370-\u03ff])[\u0300-\u036f]+|[{_HEBREW_POINTS}{_ARABIC_POINTS}]"
# Joiners and variation selectors shape the letter before them, so a reader leaves them with it.
_LOOSE_IGNORABLES = r"(?V1)[\p{DI}--[\p{GCB=Extend}\u200d]]\p{DI}*|(?<![^\x00-\x7f\s])\p{DI}+"
# From this many bytes on, a table of a list's different letters is quicker than folding it whole.
TABLE_BYTES = 1 << 14


def without_ignorables(text: str) -> str:
    """The text without the invisible characters that would pass for cells, such as direction marks."""
    return _unicode_pattern(_LOOSE_IGNORABLES).sub("", text) if may_combine(text) else text


@cache
def _unicode_pattern(pattern: str) -> Pattern[str]:
    import regex

    return regex.compile(pattern)


def _replace_all(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def _caseless(text: str) -> str:
    # Case folding can decompose a letter in one case and not in the other.
    return normalize("NFC", _replace_all(text.casefold(), _SAME_LETTER))


@cache
def _respeller(same: tuple[tuple[str, str], ...], exact: bool) -> Callable[[str], str]:
    """All the spellings are replaced in one pass, the longest first, so that none feeds another."""
    cases = (str.lower, str.upper, str) if exact else (_caseless,)
    new_of = {case(normalize("NFC", old)): case(normalize("NFC", new)) for old, new in same for case in cases}
    olds = re.compile("|".join(map(re.escape, sorted(new_of, key=len, reverse=True))))
    return lambda text: olds.sub(lambda found: new_of[found.group()], text)


def _fold(text: str, rules: Rules) -> str:
    if may_combine(text):
        # Sorting a run of marks takes the square of its length, so long runs are parted, as in stream-safe text.
        text = _unicode_pattern(r"\p{M}{30}").sub("\\g<0>\u034f", _unicode_pattern(r"\p{DI}").sub("", text))
    text = normalize("NFC", text)
    if not rules.exact:
        text = _caseless(text)
    if rules.same:
        text = _respeller(rules.same, rules.exact)(text)
    if rules.ignore_accents and not text.isascii():
        text = normalize("NFC", _replace_all(re.sub(_ACCENTS, "", normalize("NFD", text)), _UNACCENTED))
    return text


def fold_cell(cell: str, rules: Rules) -> str:
    """The letters that a cell gives to a word."""
    folded = _fold(cell, rules)
    if rules.boggle and folded in ("q", "Q"):
        return "qu" if folded == "q" else "QU"
    return folded


def fold_word(word: str, rules: Rules) -> str:
    return _fold(word if rules.exact else _filler_pattern(rules.wildcard).sub("", word), rules)


@cache
def _filler_pattern(wildcard: str | None) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(FILLERS.replace(wildcard or '', ''))}]")


def fold_words(words: Texts, rules: Rules) -> Texts:
    """Fold a whole list in one pass: no step looks across a terminator."""
    if not words.zero_free:
        # A zero would read as a terminator, and no cell holds one: any other unmatchable letter will do.
        return Texts.of([fold_word(word, rules).replace("\0", "\uffff") for word in words.tolist()])
    if words.data.isascii() and not rules.same:
        lost = _ASCII_FILLERS.replace((rules.wildcard or "").encode(), b"")
        data = words.data if rules.exact else words.data.translate(_ASCII_LOWER, lost)
        return Texts(data, words.offsets) if len(data) == len(words.data) else Texts.terminated(data)
    text = words.data.decode()
    folded = _fold_by_table(text, rules) if len(words.data) >= TABLE_BYTES else None
    return Texts.terminated((fold_word(text, rules) if folded is None else folded).encode())


def fold_each(points: I64, rules: Rules) -> dict[str, str]:
    """What each different character folds to. Empty if one may combine with its neighbour, or be respelled with it."""
    letters = list(map(chr, np.flatnonzero(np.bincount(points)).tolist()))
    if rules.same or any(category(letter)[0] == "M" or "\u1100" <= letter <= "\u11ff" for letter in letters):
        return {}
    return {letter: fold_word(letter, rules) for letter in letters}


def _fold_by_table(text: str, rules: Rules) -> str | None:
    points = code_points(text)
    if not (folded := fold_each(points, rules)):
        return None
    table = np.zeros(ord(max(folded)) + 1, "<u4")
    uneven = {letter: new for letter, new in folded.items() if len(new) != 1}
    table[list(map(ord, folded))] = [ord(letter if letter in uneven else new) for letter, new in folded.items()]
    return _replace_all(table.take(points).tobytes().decode("utf-32-le"), uneven)


@cache
def fold_ascii_cells(rules: Rules) -> tuple[str, ...]:
    """What each ASCII code folds to. Zero is a hole."""
    return ("", *(fold_cell(chr(code), rules) for code in range(1, 128)))


def is_filler(cell: str) -> bool:
    """Whether a cell is a hole or a filler."""
    return not cell.strip(FILLERS)


# Below U+0300 but for the soft hyphen, and among these common scripts, every code point is a letter of its own.
_ON_THEIR_OWN = "[\0-\xac\xae-\u02ff\u0370-\u0482\u05d0-\u05ea\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff]*+"


def may_combine(text: str) -> bool:
    """Whether some code point may not be a letter of its own: a mark, say, or an invisible character."""
    return not text.isascii() and not _plain_pattern().fullmatch(text)


@cache
def _plain_pattern() -> re.Pattern[str]:
    """Compiling it takes milliseconds, which plain text is spared."""
    return re.compile(_ON_THEIR_OWN)


# Unicode joins only some scripts' conjuncts into graphemes. These viramas are Gurmukhi, Kannada, Myanmar and Khmer.
# Flags come first, since \X looks back over the whole of a run of them.
_LETTER = r"\p{GCB=RI}{1,2}[\p{GCB=Extend}\u200d]*|(?:\X(?<=[\u0a4d\u0ccd\u1039\u17d2])(?=\p{L}))*\X"


def letters_of(text: str) -> str | tuple[str, ...]:
    """The letters as a reader sees them (graphemes): one string if each is one code point."""
    if not may_combine(text):
        return text
    text = without_ignorables(text)
    letters = tuple(_unicode_pattern(_LETTER).findall(text))
    return text if len(letters) == len(text) else letters
