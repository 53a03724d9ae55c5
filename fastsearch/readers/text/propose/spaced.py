"""Rows whose cells have spaces between them: shapes, lost spaces, and words on either side."""

from __future__ import annotations

import re
from itertools import accumulate, pairwise, takewhile

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Row, row_of, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import WIDE_GAP, Line, letter_count
from fastsearch.readers.text.propose.candidate import ParsedRows, checked_rows, refuse_words

_PART = re.compile(r"\S+")


def spaced_table(rows: list[list[str]], lines: list[Line], had_labels: bool, reading: Reading) -> ParsedRows:
    if not had_labels and all(line.raw for line in lines) and (shaped := _shape_of(lines, rows)):
        doubt = lines[0].number, "the gaps in this grid are read as holes"
        return ParsedRows([checked_rows(shaped, lines, reading)], [], [doubt])
    rows = [list(filter(None, row)) for row in rows]
    if mended := _with_spaces_restored(rows):
        doubt = lines[0].number, "some rows of this grid lack spaces, so each letter is read as a cell"
        return ParsedRows([checked_rows(mended, lines, reading)], [], [doubt])
    rows, left = _words_on_the_left(rows, lines)
    rows, right = _words_on_the_right(rows, lines)
    refuse_words(rows, lines, reading)
    beside = ["\t".join(side) for side in (left, right) if side]
    return ParsedRows([checked_rows(list(map(row_of, rows)), lines, reading)], beside)


def _with_spaces_restored(rows: list[list[str]]) -> list[Row] | None:
    """Text from a page loses spaces in many rows, and each keeps its letters. In one row it may be a slip."""
    letters = [letters_of("".join(row)) for row in rows]
    short = sum(len(row) < len(letters[0]) for row in rows)
    return letters if short > 1 and not uneven_row(letters) and len(set(map(len, rows))) > 1 else None


def _words_on_the_left(rows: list[list[str]], lines: list[Line]) -> tuple[list[list[str]], list[str]]:
    """They are what some rows have before as many single letters as the shortest row ends with."""
    width = min(len(list(takewhile(lambda part: letter_count(part) == 1, reversed(row)))) for row in rows)
    fronts = [row[: len(row) - width] for row in rows]
    longest = max((len(part) for front in fronts for part in front), default=0)
    if width < 3 or longest <= LONGEST_SEPARATED_CELL or any(len(front) == len("".join(front)) > 0 for front in fronts):
        return rows, []
    texts = [line.text.rsplit(maxsplit=width)[0] for line, front in zip(lines, fronts, strict=True) if front]
    return [row[-width:] for row in rows], [WIDE_GAP.sub("\t", text) for text in texts]


def _words_on_the_right(rows: list[list[str]], lines: list[Line]) -> tuple[list[list[str]], list[str]]:
    """Words stand to the right of a row, after a wide gap or as parts too long for cells."""
    cells, beside = [], []
    for row, line in zip(rows, lines, strict=True):
        parts = list(_PART.finditer(line.text))[-len(row) :]
        gaps = [after.start() - before.end() for before, after in pairwise(parts)]
        end = len(row)
        for index in range(2, len(row)):
            is_apart = gaps[index - 1] > max(gaps[: min(index - 1, 3)]) + 1 and max(map(len, row[index:])) > 1
            if is_apart or (letter_count(row[index]) > LONGEST_SEPARATED_CELL and not _letters_follow(row, index)):
                end = index
                break
        cells.append(row[:end])
        beside.append(WIDE_GAP.sub("\t", line.text[parts[end].start() :]) if end < len(row) else "")
    if any(beside):
        # With only one space before it, a short word looks like a cell until the other rows are seen.
        width = min(map(len, cells))
        for index, row in enumerate(cells):
            if len(row) > width and all(letter_count(part) > 1 for part in row[width:]):
                cells[index], beside[index] = row[:width], " ".join([*row[width:], beside[index]])
    return cells, [text for text in beside if text]


def _shape_of(lines: list[Line], rows: list[list[str]]) -> list[Row] | None:
    """The rows with holes, if the letters stand in columns and the gaps are too many to be slips."""
    if any(letter_count(cell) > 1 for row in rows for cell in row):
        return None
    places = [
        [found.start() - extra for found, extra in zip(_PART.finditer(line.raw), _extras(row), strict=False)]
        for line, row in zip(lines, rows, strict=True)
    ]
    left, right = min(row[0] for row in places), max(row[-1] for row in places)
    pitch = min((after - before for row in places for before, after in pairwise(row)), default=2)
    if any((place - left) % pitch for row in places for place in row):
        return None
    width = (right - left) // pitch + 1
    holed = [row for row in places if len(row) < width]
    gapped = sum(row[-1] - left >= len(row) * pitch for row in holed)
    if len({len(row) for row in places}) == 1:
        is_shape = len({tuple(row) for row in places}) > 2
    else:
        is_shape = gapped > 1 or all(row[-1] == right for row in places)
    if not is_shape or len(rows) * width > 50 * sum(map(len, rows)):
        return None
    by_place = [dict(zip(*row, strict=True)) for row in zip(places, rows, strict=True)]
    return [row_of([cells.get(place, "") for place in range(left, right + 1, pitch)]) for cells in by_place]


def _extras(row: list[str]) -> list[int]:
    """For each cell, the combining marks before it, which take no room."""
    return [0, *accumulate(len(cell) - 1 for cell in row)]


def _letters_follow(row: list[str], index: int) -> bool:
    return len(row) > index + 2 and all(letter_count(part) == 1 for part in row[index + 1 : index + 3])
