"""The fast path for text: a kernel that turns clean ASCII grids into a batch.

It takes only what the careful readers would read the same way, and only a grid that another clean grid
follows, since what comes after a grid may be its words. Whatever it leaves goes back to them.
"""

from __future__ import annotations

import re

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, copy_16, copy_even_bytes, wide
from fastsearch.packed.batch import Batch
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.text.headings import Heading, heading_of
from fastsearch.support import limits
from fastsearch.support.arrays import U8, OutI32, OutI64, OutU8
from fastsearch.support.texts import Numbered

_CHUNK = 1 << 20
_BYTE_SECONDS = 6e-7
_LF, _CR, _SPACE, _TAB = b"\n\r \t"
_COMMA, _SEMICOLON, _ZERO, _TIMES = b",;0x"
_SIDE = limits.BATCH_SIDE
_NUMBERED_TITLE = re.compile(rb"([ -/:-~]+)[1-9]\d*(:?)\r?\n")
# What `header` may be.
NO_HEADER, ONE_NUMBER, TWO_NUMBERS = range(3)


def pays(stream: TextStream) -> bool:
    ahead = len(stream.peek(_CHUNK))
    return ahead > 1 << 13 and _scan.pays(ahead * _BYTE_SECONDS)


def scan_batch(stream: TextStream, name: str, header: int, titled: bool) -> Batch | None:
    """The clean grids at the stream's position, which is the start of a puzzle."""
    view = stream.peek(_CHUNK)
    title = _NUMBERED_TITLE.match(bytes(view[:80])) if titled else None
    heading = heading_of(title.group().decode().strip()) if title else None
    prefix, suffix = title.groups() if title and heading and heading[0] is Heading.TITLE else (b"", b"")
    most = limits.BATCH_PUZZLES
    cells, sizes, places = (
        np.empty(len(view) + 16, np.uint8),
        np.empty(2 * most, np.int32),
        np.empty(2 * most, np.int64),
    )
    count, size, lines, filled = _scan(
        np.frombuffer(view, np.uint8),
        min(len(view), stream.cut_at - stream.offset),
        header,
        np.frombuffer(prefix, np.uint8),
        len(suffix),
        cells,
        sizes,
        places,
    )
    if not count:
        return None
    batch = Batch(
        cells[:filled],
        sizes[:count],
        sizes[most : most + count],
        (),
        Numbered(f"{name}:", places[:count] + stream.line),
    )
    if prefix:
        batch.titles = Numbered(prefix.decode(), places[most : most + count].copy())
    stream.advance(size, lines)
    return batch


@helper
def _byte(text: U8, place: int) -> int:
    """Signed, since numba makes a float of a signed number joined with an unsigned one."""
    return wide(text[at(place)])


@helper
def _is_cell(byte: int) -> bool:
    return np.uint8((byte | 32) - 97) < 26 or byte == 46  # type: ignore[return-value]


@helper
def _after_line(text: U8, place: int) -> int:
    """The start of the next line if this one has nothing more, or -1."""
    while place < len(text) and (_byte(text, place) == _SPACE or _byte(text, place) == _CR):
        place += 1
    return place + 1 if place < len(text) and _byte(text, place) == _LF else -1


@helper
def _number(text: U8, place: int) -> tuple[int, int]:
    """A number without a leading zero (0 if there is none), and where it ends."""
    value, start = 0, place
    while place < len(text) and place - start < 15 and np.uint8(_byte(text, place) - _ZERO) < 10:
        value = 10 * value + _byte(text, place) - _ZERO
        place += 1
    return (value if place > start and _byte(text, start) != _ZERO else 0), place


@helper
def _first_row(text: U8, place: int) -> tuple[int, int, int, int]:
    """A row's indent, its pitch, its cells (0 if it is not clean) and its bytes."""
    start = place
    while place < len(text) and _byte(text, place) == _SPACE:
        place += 1
    indent, pitch, width = place - start, 1, 0
    if place + 3 >= len(text):
        return 0, 0, 0, 0
    gap = _byte(text, place + 1)
    if gap in (_SPACE, _TAB, _COMMA, _SEMICOLON):
        pitch = 2 if _is_cell(_byte(text, place + 2)) else 3 if _byte(text, place + 2) == _SPACE else 0
    while pitch and place + pitch < len(text) and _is_cell(_byte(text, place)):
        width += 1
        if pitch > 1 and not (_byte(text, place + 1) == gap and (pitch == 2 or _byte(text, place + 2) == _SPACE)):
            break
        place += pitch
    if not 2 <= width <= _SIDE:
        return 0, 0, 0, 0
    place = start + indent + (width - 1) * pitch + 1
    while pitch > 1 and place < len(text) and _byte(text, place) == gap:
        place += 1
    end = _after_line(text, place)
    return indent, pitch, (width if end > 0 else 0), end - start


@helper
def _copy_rows(text: U8, start: int, indent: int, pitch: int, width: int, size: int, cells: OutU8) -> int:
    """Copy the rows with the first one's margins and separators. Returns how many, or -1 at the end."""
    rows, place, margin = 0, start, indent + (width - 1) * pitch + 1
    gap = _byte(text, start + indent + 1)
    while place + size + 16 < len(text):
        differs = 0 if _is_cell(_byte(text, place + indent)) else 1
        index = margin
        while index < size and not differs:
            differs = _byte(text, place + index) ^ _byte(text, start + index)
            index += 1
        index = 0
        while index < indent and not differs:
            differs = _byte(text, place + index) ^ _SPACE
            index += 1
        if differs:
            return rows
        source, target = place + indent, rows * width
        if pitch == 1:
            for index in range(0, width, 16):
                copy_16(cells, target + index, text, source + index)
        elif pitch == 2:
            for index in range(0, width, 8):
                differs |= _copy_alternate(cells, target + index, text, source + 2 * index, gap, width - index)
        else:
            for index in range(width - 1):
                cells[at(target + index)] = _byte(text, source + 3 * index)
                differs |= _byte(text, source + 3 * index + 1) ^ gap | _byte(text, source + 3 * index + 2) ^ _SPACE
            cells[at(target + width - 1)] = _byte(text, source + 3 * (width - 1))
        if differs:
            return rows
        rows, place = rows + 1, place + size
    return -1


@helper
def _copy_alternate(cells: OutU8, target: int, text: U8, source: int, gap: int, left: int) -> int:
    """Copy eight cells. Returns a bit for each of the row's separators that is not `gap`."""
    wrong: int = copy_even_bytes(cells, target, text, source, gap)
    return wrong & (1 << min(8, left - 1)) - 1


@helper
def _are_cells(cells: U8) -> bool:
    wrong = np.uint8(0)
    for index in range(len(cells)):
        wrong |= np.uint8((np.uint8((cells[index] | 32) - 97) >= 26) & (cells[index] != 46))
    return not wrong


@kernel
def _scan(
    text: U8, stop: int, header: int, prefix: U8, colon: int, cells: OutU8, sizes: OutI32, places: OutI64
) -> tuple[int, int, int, int]:
    """Returns the grids taken, with their bytes, lines and cells.

    `sizes` holds rows, then columns; `places` holds lines, then the titles' numbers.
    """
    most = len(sizes) // 2
    count = place = line = filled = 0
    taken = (0, 0, 0, 0)
    while count < most:
        opening = (count, place, line, filled)
        if len(prefix):
            if place + len(prefix) >= len(text):
                break
            differs = 0
            for index in range(len(prefix)):
                differs |= _byte(text, place + index) ^ _byte(prefix, index)
            places[at(most + count)], place = _number(text, place + len(prefix))
            if differs or not places[at(most + count)] or place >= len(text) or (colon and _byte(text, place) != 58):
                break
            place, line = _after_line(text, place + colon), line + 1
            while place >= 0 and _after_line(text, place) >= 0:
                place, line = _after_line(text, place), line + 1
        places[at(count)] = line
        promised_rows = promised_columns = 0
        if header and place >= 0:
            promised_rows, place = _number(text, place)
            promised_columns = promised_rows
            if header == TWO_NUMBERS:
                if place >= len(text) or _byte(text, place) not in (_SPACE, _TIMES, _COMMA):
                    break
                promised_columns, place = _number(text, place + 1)
            place, line = _after_line(text, place), line + 1
        if place < 0:
            break
        indent, pitch, width, size = _first_row(text, place)
        rows = _copy_rows(text, place, indent, pitch, width, size, cells[filled:]) if width else 0
        if not 2 <= rows <= _SIDE or not _are_cells(cells[filled : filled + rows * width]):
            break
        place, line = place + rows * size, line + rows
        if header and (rows != promised_rows or width != promised_columns):
            break
        is_parted = header != NO_HEADER or (len(prefix) > 0 and _byte(text, place) == prefix[0])
        while _after_line(text, place) >= 0:
            place, line, is_parted = _after_line(text, place), line + 1, True
        if not is_parted:
            break
        taken = opening
        if opening[1] >= stop:
            break
        sizes[at(count)], sizes[at(most + count)] = rows, width
        count, filled = count + 1, filled + rows * width
    return taken
