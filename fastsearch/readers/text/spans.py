"""What characters, cells and punctuation mean to the parser. Each is judged once, when it is first met."""

from __future__ import annotations

import mmap
import re
from functools import cache, reduce
from unicodedata import category, combining, normalize

import numpy as np

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.readers.text import steps as s
from fastsearch.readers.text.lines import DELIMITERS, classify, tidy
from fastsearch.readers.text.names import END_MARKS, NAMES, WRAP_LINES, Name
from fastsearch.readers.text.parser import slot_of
from fastsearch.readers.text.propose import splits
from fastsearch.support.arrays import U8, Array
from fastsearch.support.startup import pattern

_BLOCK = 128
_SIGNS = {"\n": s.BREAK, "\t": s.SPACE | s.DELIMITER, "|": s.DELIMITER | s.CORNER, "+": s.CORNER, ":": s.COLON}
_SIGNS |= dict.fromkeys(" \r", s.SPACE) | dict.fromkeys(",;", s.DELIMITER) | dict.fromkeys("=`—─━═", s.RULE)
_SIGNS |= {"-": s.DASH} | dict.fromkeys(".*_?#", s.FILLER) | dict.fromkeys("0123456789", s.DIGIT)

# Where a clue starts, for each splitter from CLUES on. Figures are counted, so that "Apollo 11" keeps its own.
CLUE_MARKS = (
    r"\s[-–—=]\s|\s?[→–—]|->|=",
    r"\s?:",
    r"\s\($",
    r"\s?(?:[._] ?){3}|\s?…",
    r"\t",
    r"[,;|]",
    r"  ",
    *(rf"^\W+(?:\d+(?:\W+|$)){{{count}}}$" for count in range(1, 5)),
)
_SPLITS = {s.BY_GAPS: splits.by_gaps, s.BY_SPACES: splits.by_spaces, s.BY_MARKS: splits.by_marks}
# Stand-ins for the letters on each side of a run.
_BEFORE, _AFTER = "Wxyz", "Vuts"
_NOT_IN_AN_ENTRY = pattern(r'  |\s[-–—=/•|]\s|[:=()"“”«»\[\]{}_*<>\t→–—…]|\.\.')
_NOT_BETWEEN_WORDS = pattern(rf"[{DELIMITERS}:=(]|\s[-–—]\s")
_OPENS_AN_ENTRY = pattern(r"(?:\d+[-. ]?)?")
_BARE_NUMBER = pattern(rf"\d+[ {DELIMITERS}]+")
_SETS_A_PHRASE = pattern(r"[ \d]")


@cache
def class_of(character: str) -> int:
    """With the folded letter above the classes. That only weighs a reading, so it may be loose."""
    plain, kind = tidy(f"é{character}")[1:], category(character)
    if plain in _SIGNS or character == "\f":
        classes = _SIGNS.get(plain, s.SPACE)
    elif kind in ("Cc", "Cs"):
        classes = s.DAMAGED
    elif "\u2500" <= character <= "\u257f":
        classes = s.CORNER
    elif kind[0] == "M" and plain == character and len(letters_of(f"a{character}")) == 1:
        consonant = chr(ord(character) & -_BLOCK | 0x15)
        classes = s.MARK | s.LINKER * (
            combining(character) == 9 and len(letters_of(character.join(2 * consonant))) == 1
        )
    elif not character.isalpha() or plain != character or len(letters_of(character * 2)) != 2:
        classes = s.SIGN
    else:
        classes = (
            s.UPPER if character.isupper() else s.LOWER if character.islower() and character != "ß" else s.CASELESS
        )
    folded = ord(normalize("NFD", character)[0].casefold()[0]) % 0x7FFF + 1 if classes & (s.LETTER | s.DIGIT) else 0
    return classes | folded << 16


class Table:
    """What the parser knows. It only remembers, so what was met before never changes a reading."""

    def __init__(self) -> None:
        self.array = sparse_zeros(s.TABLE_SIZE, np.int64)
        self._cells: list[str] = []
        self._count = 0
        self._learn_block(0)
        options = {text.partition(":")[0] for text in (*WRAP_LINES, *END_MARKS)}
        for word in (*options, *(word for word, name in NAMES.items() if name is not Name.GRID)):
            meaning = s.NAME | s.ANSWERS * (NAMES.get(word) is Name.ANSWERS and word != "key")
            for spelling in {word.lower(), word.upper(), word.title()} if word.isalpha() else ():
                self._store(_key_of_name(spelling), meaning)
        self._store(_key_of_name("NO"), s.NAME)

    @property
    def is_full(self) -> bool:
        return self._count >= s.SLOTS // 2

    def cell_text(self, number: int) -> str:
        return chr(number) if number < s.LONG_CELLS else self._cells[number - s.LONG_CELLS]

    def learn(self, text: U8 | bytes) -> bool:
        """Judge what the parser has met in this text and did not know. False if there is nothing, or no room."""
        point, key, start, end = self.array[s.NEW_POINT :].tolist()
        if point:
            self._learn_block(point)
        elif key and not self.is_full:
            self._store(key, self._meaning_of(key, bytes(text[start:end]).decode(errors="surrogateescape")))
        else:
            return False
        self.array[s.NEW_POINT :] = 0
        return True

    def _learn_block(self, point: int) -> None:
        first = point & -_BLOCK
        self.array[first : first + _BLOCK] = [class_of(chr(one)) for one in range(first, first + _BLOCK)]

    def _meaning_of(self, key: int, text: str) -> int:
        kind = key & 255
        if kind == s.TRAITS:
            return _all_traits(key >> 11, key >> 8 & 7)
        if kind >= s.RUNS:
            return _meaning_of_run(re.sub("[0-9]", "1", text), *divmod(kind - s.RUNS, 4))
        if tidy(text) != text or (kind == s.PACKED_CELL and len(letters_of(text)) > 1):
            return 0
        self.array[number := s.LONG_CELLS + len(self._cells)] = class_of(text[0])
        self._cells.append(text)
        return number

    def _store(self, key: int, meaning: int) -> None:
        slot = slot_of(key, self.array)
        self.array[slot : slot + 2], self._count = (key, meaning), self._count + 1


def sparse_zeros(size: int, kind: type) -> Array:
    """Its memory costs nothing until it is written. numpy would ask for huge pages."""
    memory = mmap.mmap(-1, size * np.dtype(kind).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, kind)


def _key_of_name(word: str) -> int:
    return reduce(lambda key, letter: key * s.KEY_FACTOR + ord(letter) & s.KEY_MASK, word, 0) << 8 | s.NAMES


def _all_traits(traits: int, words: int) -> int:
    """From those that the parser sees in a line, and its words up to five."""
    is_mixed = traits & s.CASES == s.CASES
    if traits & s.NAME and traits & s.COLON:
        traits |= s.NAMES_REST * (not traits & s.LABEL)
    elif words > 2:
        traits &= ~s.NAME
    is_bare = words == 1 and traits & s.LETTER and not (is_mixed or traits & (s.DIGIT | s.COLON | s.SIGN))
    is_listlike = traits & s.DELIMITER or words > (4 if is_mixed else 2)
    in_frame = s.RULE | s.CORNER | s.DASH | s.COLON if traits & (s.RULE | s.CORNER) else 0
    is_empty = not traits & s.CLASSES & ~(s.SPACE | s.DELIMITER | in_frame)
    found = {s.BARE: is_bare, s.LISTLIKE: is_listlike, s.MIXED: is_mixed, s.WORDY: is_mixed and words > 1}
    return traits | s.IS_EMPTY * is_empty | sum(trait for trait, has in found.items() if has)


def _meaning_of_run(run: str, splitter: int, where: int) -> int:
    """What the recogniser's splitter does with these characters between letters, or at an end of a line; or 0."""
    starts, ends = bool(where & s.AT_START), bool(where & s.AT_END)
    if (starts and ends) or any(class_of(character) & s.DAMAGED for character in run):
        return 0
    if splitter == s.AS_WRITTEN:
        is_kept = not (starts and run.startswith('"')) and run.isprintable()
        return _parting(run * ends, run * starts) * is_kept if starts or ends else s.ALLOWED * is_kept
    if splitter == s.NUMBERED and starts:
        number = _BARE_NUMBER.match(run)
        return _meaning_of_run(run[number.end() :], s.BY_DELIMITERS, where) if number else 0
    if splitter >= s.CLUES and not starts and (mark := re.search(CLUE_MARKS[splitter - s.CLUES], run.rstrip("\r"))):
        if ends and run.strip() == ":":
            # A heading, which has no clue.
            return 0
        meaning = _meaning_of_run(run[: mark.start()], s.BY_DELIMITERS, s.AT_END)
        may_part = not ends and not re.search(r"\d", mark.group())
        return meaning and meaning | s.STARTS_CLUE | s.MAY_PART * may_part
    if splitter == s.BY_SPACES and not starts and _NOT_BETWEEN_WORDS.search(run):
        return 0
    before, after = _BEFORE * (not starts), _AFTER * (not ends)
    # Only a line that starts with a bullet is split at further ones.
    entries = _SPLITS.get(splitter, splits.by_delimiters)(classify(f"{'• ' * (not starts)}{before}{run}{after}", 0, 0))
    if before and after and entries == [before + run + after]:
        return 0 if _NOT_IN_AN_ENTRY.search(run) else s.ALLOWED | s.IN_PHRASE * bool(_SETS_A_PHRASE.search(run))
    if len(entries) != bool(before) + bool(after) or not (
        entries[0].startswith(before) and entries[-1].endswith(after)
    ):
        return 0
    front, back = entries[0].removeprefix(before) * bool(before), entries[-1].removesuffix(after) * bool(after)
    is_kept = run.startswith(front) and run.endswith(back) and bool(_OPENS_AN_ENTRY.fullmatch(back))
    return _parting(front, back) if is_kept and not _NOT_IN_AN_ENTRY.search(front) else 0


def _parting(front: str, back: str) -> int:
    """The entry before keeps `front`, and the one after `back`."""
    sizes = len(front.encode()), len(back.encode())
    action = s.ALLOWED | s.PARTS | s.IN_PHRASE * bool(_SETS_A_PHRASE.search(front + back))
    return action | sizes[0] << 8 | sizes[1] << 16 if max(sizes) < 256 else 0
