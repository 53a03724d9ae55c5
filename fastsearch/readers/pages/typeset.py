"""The grids and phrases in the characters of a PDF page. A grid is a lattice, or lines typed as text."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
import regex

from fastsearch.readers.pages.columns import columns_of, is_from_right
from fastsearch.readers.pages.content import Box, Page, PageGrid, Text
from fastsearch.readers.pages.growth import LIKE_SIZE, in_steps
from fastsearch.readers.pages.lattice import Lattice, find_lattices, inside_labels, title_letters
from fastsearch.readers.pages.pdf import UNKNOWN, PdfPage
from fastsearch.support.arrays import Array

# In heights of a character's box: its capitals, and the widest gaps inside a word and inside a phrase.
_CAPITAL, _WORD_GAP, _PHRASE_GAP = 0.6, 0.12, 0.7
# In those heights too: how exactly, and how near, the lines of a column begin under one another.
_FLUSH, _NEAR_LINES = 0.02, 5
_MOST_ENTRY_WORDS = 8
_GRAPHEME = regex.compile(r"\X")
# In letters. A longer cell is read too, but does not help to find the lattice.
_LONGEST_CELL = 2
# At least this share of a grid's cells hold one letter.
_SINGLES = 0.7
_LETTER = regex.compile(r"(?=\p{L})\X")
# Between the letters are spaces, bars, commas or the quotes of a program's list.
_SPACED = regex.compile(r"[|\[' ]*+(?:(?=\p{L})\X(?:[|,;'\] ]++|$))++")
# The fewest rows and columns. Packed rows need more, or they could be a list of words of one length.
_LEAST_SPACED, _LEAST_PACKED = 4, 8


def read_typeset(page: PdfPage) -> Page:
    words = list(_runs(page.characters))
    lines = list(_lines(map(_joined, words)))
    short = [word for line in lines if not _is_running_text(line) for word in line if _length(word) <= _LONGEST_CELL]
    centres = np.array([each.box.centre for each in short], complex)
    sizes = np.array([each.box.height * _CAPITAL for each in short])
    grids, fitted = [], 0
    for lattice in find_lattices(centres, sizes, is_exact=True):
        if _are_letters([short[member] for member in lattice.members]):
            cells, words = _take_cells(lattice, words)
            outside = sum(short[each].text.isalpha() for each in lattice.outside)
            grids.append(_without_margins(np.array(cells, object), lattice.centres, outside))
            fitted += 0 if _has_separators(cells) else len(lattice.members)
    typed, phrases = typed_grids(list(map(_phrase, lines)))
    if typed and sum(middles.size for _, middles in typed) > fitted:
        grids = [(cells, middles, 0) for cells, middles in typed]
    else:
        phrases = list(map(_phrase, _at_tab_stops(list(_lines(map(_joined, words))))))
    return Page([_grid(*grid, page.turn) for grid in grids], phrases)


def _without_margins(cells: Array, centres: Array, outside: int) -> tuple[list[list[str]], Array, int]:
    inside = inside_labels(cells)
    above = title_letters(cells[inside])
    return cells[inside][bool(above) :].tolist(), centres[inside][bool(above) :], outside + above


def _has_separators(cells: list[list[str]]) -> bool:
    """Whether every other column is a bar or a comma between the true cells."""
    marks = sum(len(set(column)) == 1 and not column[0].isalnum() for column in zip(*cells, strict=True))
    return marks >= len(cells[0]) // 2


def _length(word: Text) -> int:
    return len(_GRAPHEME.findall(word.text))


def _is_running_text(line: list[Text]) -> bool:
    lengths = list(map(_length, line))
    return max(lengths) > _LONGEST_CELL and lengths.count(1) < _SINGLES * len(lengths)


def _grid(cells: list[list[str]], centres: Array, outside: int, turn: complex) -> PageGrid:
    unknown = [(row, column) for row, each in enumerate(cells) for column, cell in enumerate(each) if UNKNOWN in cell]
    return PageGrid(cells, Box.of_cells(centres), centres / turn, True, unknown, outside)


def _are_letters(cells: list[Text]) -> bool:
    """Not a table of short words or of numbers, nor garbled text."""
    singles = [cell.text for cell in cells if _length(cell) == 1 and cell.text != UNKNOWN]
    return len(singles) > _SINGLES * len(cells) and any(map(str.isalnum, "".join(singles)))


def _take_cells(lattice: Lattice, words: list[list[Text]]) -> tuple[list[list[str]], list[list[Text]]]:
    """The text of each cell, and the words that lie elsewhere. Wide letters that touch make one word of two cells."""
    rows, columns = lattice.letters.shape
    first = lattice.centres[0, 0]
    across, down = (lattice.centres[0, -1] - first) / (columns - 1), (lattice.centres[-1, 0] - first) / (rows - 1)
    inside: list[list[list[Text]]] = [[[] for _ in range(columns)] for _ in range(rows)]
    rest = []
    for word in words:
        steps = in_steps(np.array([each.box.centre for each in word]) - first, across, down).tolist()
        cells = [(round(each.imag), round(each.real)) for each in steps]
        is_like = 1 / LIKE_SIZE / 1.5 < word[0].box.height * _CAPITAL / lattice.size < LIKE_SIZE
        if is_like and all(0 <= row < rows and 0 <= column < columns for row, column in cells):
            for character, (row, column) in zip(word, cells, strict=True):
                if not any(_is_overprint(character, other) for other in inside[row][column]):
                    inside[row][column].append(character)
        else:
            rest.append(word)
    return [[_joined(cell).text if cell else "" for cell in row] for row in inside], rest


def _is_overprint(one: Text, other: Text) -> bool:
    return one.text == other.text and abs(one.box.centre - other.box.centre) < 0.15 * one.box.height


def _adjoins(last: Box, next: Box, gap: float) -> bool:
    across, down = last.gaps(next)
    height = min(last.height, next.height)
    return across < gap * height and down < -0.5 * height


def _runs(characters: Iterable[Text]) -> Iterator[list[Text]]:
    """The characters of each word."""
    word: list[Text] = []
    for each in characters:
        is_mark = unicodedata.category(each.text[0]) in ("Mn", "Mc", "Cs")
        if word and (each.text.isspace() or not (is_mark or _adjoins(word[-1].box, each.box, _WORD_GAP))):
            yield word
            word = []
        if not each.text.isspace():
            word.append(each)
    if word:
        yield word


def _joined(parts: Sequence[Text], separator: str = "") -> Text:
    text = separator.join(part.text for part in parts)
    # PDFium gives a character beyond 16 bits as two.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Text(unicodedata.normalize("NFC", text), Box.around(part.box for part in parts), parts[-1].style)


def _lines(words: Iterable[Text]) -> Iterator[list[Text]]:
    """The words of each phrase, from the left. The file may hold them in any order."""
    lines: list[list[Text]] = []
    for word in sorted(words, key=lambda word: word.box.centre.imag):
        if lines and word.box.centre.imag - lines[-1][-1].box.centre.imag < 0.2 * word.box.height:
            lines[-1].append(word)
        else:
            lines.append([word])
    for line in lines:
        phrases: list[list[Text]] = []
        for word in sorted(line, key=lambda word: word.box.left):
            if not phrases or not _adjoins(phrases[-1][-1].box, word.box, _PHRASE_GAP):
                phrases.append([word])
            elif not _is_overprint(word, phrases[-1][-1]):
                phrases[-1].append(word)
        yield from phrases


def _at_tab_stops(phrases: list[list[Text]]) -> Iterator[list[Text]]:
    """A long entry may come within a space of the next column, which begins where the lines near it do."""
    starts = np.array([complex(first.box.left, first.box.top) for first, *_ in phrases])

    def begins_column(word: Text) -> bool:
        offsets = (starts - complex(word.box.left, word.box.top)) / word.box.height
        return int(np.count_nonzero((abs(offsets.real) < _FLUSH) & (abs(offsets.imag) < _NEAR_LINES))) > 2

    for words in phrases:
        is_short = len(words) <= _MOST_ENTRY_WORDS
        stops = [index for index in range(1, len(words)) if is_short and begins_column(words[index])]
        yield from (words[start:stop] for start, stop in pairwise([0, *stops, len(words)]))


def _phrase(words: list[Text]) -> Text:
    return _joined(words[::-1] if is_from_right(words) else words, " ")


def typed_grids(phrases: list[Text]) -> tuple[list[tuple[list[list[str]], Array]], list[Text]]:
    """The cells and their middles for each grid, and the phrases that are left."""
    grids, used = [], set()
    for column in columns_of(phrase for phrase in phrases if any(map(str.isalnum, phrase.text))):
        for (width, least), group in groupby(column, _form):
            rows = list(group)
            if min(width, len(rows)) >= least:
                steps = (np.arange(width) + 0.5) / width - 0.5
                centres = np.array([row.box.centre + steps * (row.box.right - row.box.left) for row in rows])
                grids.append(([_LETTER.findall(row.text) for row in rows], centres))
                used.update(rows)
    return grids, [phrase for phrase in phrases if phrase not in used]


def _form(row: Text) -> tuple[int, int]:
    letters = _LETTER.findall(row.text)
    if _SPACED.fullmatch(row.text):
        return len(letters), _LEAST_SPACED
    return len(letters) * (row.text == "".join(letters)), _LEAST_PACKED
