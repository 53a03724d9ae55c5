"""The one parser of text: it follows a form's steps over UTF-8, line by line, and packs the puzzles that fit.

It knows no letters and next to no punctuation. It looks them up in a table, and halts to be told of what is new.
"""

from __future__ import annotations

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, copy_16, copy_even_bytes, is_within, wide
from fastsearch.kernels.utf8 import point_at
from fastsearch.readers.text import steps as s
from fastsearch.readers.text.steps import Cells, Entries, Program
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8, OutI64, OutU8

_LF, _CR, _SPACE, _ZERO, _COLON, _AT = b"\n\r 0:@"
_SIDE, _CELLS, _CODES = limits.BATCH_SIDE, limits.BATCH_CELLS, limits.DISTINCT_CELLS
_BETWEEN, _UNSEEN = s.SPACE | s.DELIMITER | s.BREAK, s.SPACE | s.BREAK
_LONGEST_CELL, _SAMPLED_ENTRIES = 3, 8


@helper
def _byte(text: U8, place: int) -> int:
    return wide(text[at(place)])


@helper
def _after_spaces(text: U8, place: int) -> int:
    while _byte(text, place) == _SPACE:
        place += 1
    return place


@helper
def _character(text: U8, place: int, table: OutI64) -> tuple[int, int, int]:
    """Its code point, its end and its classes."""
    point, size = point_at(text, place)
    kind = table[at(point)]
    if not kind:
        table[s.NEW_POINT] = point
    return point, place + size, kind


@helper
def slot_of(key: int, table: OutI64) -> int:
    """The slot that has the key, or is free for it."""
    slot = key >> 8 ^ key >> 21 ^ key >> 34
    while True:
        place = s.MEANINGS + 2 * (slot & s.SLOTS - 1)
        if table[at(place)] == key or not table[at(place)]:
            return place
        slot += 1


@helper
def _meaning(key: int, start: int, end: int, table: OutI64) -> int:
    slot = slot_of(key, table)
    if not table[at(slot)]:
        table[s.NEW_KEY], table[s.NEW_START], table[s.NEW_END] = key, start, end
    return wide(table[at(slot + 1)])


@helper
def _span_meaning(text: U8, start: int, end: int, kind: int, table: OutI64) -> int:
    """All digits are alike."""
    key, place = 0, start
    while place < end:
        byte, place = _byte(text, place), place + 1
        key = key * s.KEY_FACTOR + (_ZERO if is_within(byte - _ZERO, 10) else byte) & s.KEY_MASK
    return _meaning(key << 8 | kind, start, end, table)


@helper
def _copy(target: OutU8, size: int, text: U8, start: int, end: int, closing: int) -> int:
    """Returns the size after the closing byte."""
    after = size + end - start
    while start < end:
        copy_16(target, size, text, start)
        size, start = size + 16, start + 16
    target[at(after)] = closing
    return after + 1


@helper
def line_at(text: U8, place: int, table: OutI64) -> tuple[int, int, int, int, int]:
    """Where the line's text starts and ends, where the next line starts, its traits, and its letters."""
    first = last = place = _after_spaces(text, place)
    traits = spaces = words = singles = letters = run = name = kind = 0
    while not kind & s.BREAK:
        point, place, kind = _character(text, place, table)
        if kind & s.LETTER:
            name = name if name < 0 else name * s.KEY_FACTOR + point & s.KEY_MASK
            letters, run, traits, last = letters + 1, run + 1, traits | spaces | kind, place
            continue
        name = -abs(name)
        if kind & _BETWEEN:
            words, singles, run = words + (run > 0), singles + (run == 1), 0
        elif not kind & s.MARK:
            run += 2
        if kind & _UNSEEN:
            spaces |= kind
        else:
            traits, last = traits | spaces | kind, place
    traits = (
        traits & s.CLASSES | table[slot_of(-name << 8 | s.NAMES, table) + 1] | s.ROW * (2 * singles > max(words, 2))
    )
    if traits & s.COLON:
        traits |= s.LABEL * (_byte(text, last - 1) == _COLON) | s.FIELD * (_byte(text, first) == _AT)
    return first, last, place, _meaning((traits << 3 | min(words, 5)) << 8 | s.TRAITS, 0, 0, table), letters


@helper
def _match(text: U8, place: int, end: int, patterns: U8, pattern: int, state: OutI64) -> int:
    """Where the pattern's fixed part ends, or -1. The numbers that it meets go to the state."""
    number = s.NUMBERS
    while pattern and _byte(patterns, pattern) != s.REST:
        wanted, start, pattern = _byte(patterns, pattern), place, pattern + 1
        if not wanted or place >= end:
            return place if not wanted and place == end else -1
        if wanted == _ZERO:
            value = 0
            while is_within(_byte(text, place) - _ZERO, 10):
                value, place = min(10 * value + _byte(text, place) - _ZERO, 1 << 30), place + 1
            state[number], number = value + 1, min(number + 1, s.NUMBERS + 3)
        elif wanted == _byte(text, place):
            place = _after_spaces(text, place) if wanted == _SPACE else place + 1
        if place == start:
            return -1
    return place if pattern else -1


@helper
def _add_piece(pieces: OutI64, state: OutI64, start: int, end: int, traits: int) -> None:
    piece = 3 * state[s.PIECES]
    pieces[at(piece)], pieces[at(piece + 1)], pieces[at(piece + 2)] = start, end, traits
    state[s.PIECES] += 1
    state[s.SIZE] += end - start + 8


@helper
def _cells_at(text: U8, place: int, step: I64, gap: int, table: OutI64, row: OutI64) -> tuple[int, int, int]:
    """Put the code points of a row's cells in `row`, which is zeroed. Returns their end, their count and classes."""
    allowed, filler, widest, holes = step[s.NEEDED], step[s.FILLS], step[s.WIDEST_GAP], step[s.GAP_HOLES]
    goes_on = s.MARK | s.LETTER * (gap > 0)
    count = seen = joins = letters = longer = cell = 0
    gaps = fewest = wide(gap > 0)
    while count < _SIDE:
        point, after, kind = _character(text, place, table)
        if kind & joins:
            letters = max(letters, 1) + (not kind & s.MARK and not joins & s.LINKER)
            joins, place = goes_on | (s.LETTER | s.LINKER) * (kind & s.LINKER > 0), after
            continue
        if letters:
            if letters <= _LONGEST_CELL:
                row[count - 1] = _span_meaning(text, cell, place, s.PACKED_CELL + fewest, table)
            if letters > _LONGEST_CELL or not row[count - 1]:
                return place, -count, 0
            longer, letters = longer + (letters > 1), 0
        if point == gap:
            gaps, joins = gaps + 1, 0
        elif (kind & allowed or point == filler) and (fewest <= gaps <= widest or not count):
            count = min(count + ((gaps - 1) * holes >> 1), _SIDE) + 1
            row[at(count - 1)], cell, seen, gaps, joins = point, place, seen | kind, 0, goes_on
        elif kind & (s.SPACE | s.DELIMITER):
            # Only spaces around another separator may lie between cells.
            gaps, joins = gaps + _SIDE * (count > 0 and (gap <= _SPACE or not kind & s.SPACE) and not holes), 0
        else:
            count = min(count + gaps * (holes >> 1), _SIDE)
            return place, (max(count, step[s.PADDING]) if seen and 2 * longer <= count else -count), seen
        place = after
    return place, -count, 0


@helper
def _encode(cells: Cells, count: int, target: int, hole: int, codes: int) -> int:
    """Move the row to the cells, as codes. Returns how many codes there are by then."""
    row, points, code_of = cells.row, cells.points, cells.codes
    for index in range(count):
        point = code = row[index]
        if point > 127:
            code = code_of[at(point)]
            if code >= codes or points[at(code)] != point:
                code, codes = min(codes, _CODES), codes + 1
                code_of[at(point)], points[at(code)] = code, point
        row[index], code = 0, code * (point != hole)
        cells.low_bytes[at(target + index)], cells.high_bytes[at(target + index)] = code & 255, code >> 8
    return codes


@helper
def _after_row(text: U8, place: int) -> int:
    """The start of the next line, or 0 if this one goes on."""
    place = _after_spaces(text, place)
    place += _byte(text, place) == _CR
    return place + 1 if _byte(text, place) == _LF else 0


@helper
def _copy_row(text: U8, place: int, width: int, gap: int, cells: OutU8, target: int) -> bool:
    """Copy a byte for each cell, in blocks and unseen. Returns whether the gap is between each two."""
    wrong = index = 0
    while gap > 0 and index < width:
        differing = copy_even_bytes(cells, target + index, text, place + 2 * index, gap)
        wrong, index = wrong | differing & (1 << min(8, width - index - 1)) - 1, index + 8
    while index < width:
        copy_16(cells, target + index, text, place + index)
        index += 16
    return not wrong


@helper
def _are_letters(cells: U8, cases: int, filler: int) -> bool:
    """Whether each is an ASCII letter of these cases, or the filler."""
    either, first = np.uint8(32 * (cases == s.CASES)), np.uint8(97 if cases & s.LOWER else 65)
    last, other, wrong = np.uint8(first + 25), np.uint8(filler), np.uint8(0)
    for index in range(len(cells)):
        letter = np.uint8(cells[index] | either)
        wrong = np.uint8(wrong | ((letter < first) | (letter > last)) & (cells[index] != other))
    return not wrong


@helper
def _known_row(text: U8, place: int, kinds: int, table: OutI64, state: OutI64, cells: Cells, target: int) -> int:
    """Pack cells that are each one letter of these kinds, and have a code. Returns their end, or 0."""
    gap, codes, stop = state[s.SEPARATOR], state[s.CODES], target + state[s.WIDTH]
    while True:
        point, size = point_at(text, place)
        code = point if point < 128 else cells.codes[at(point)]
        if not table[at(point)] & kinds or code >= codes or cells.points[at(code)] != point:
            return 0
        cells.low_bytes[at(target)], target, place = code, target + 1, place + size
        if target == stop:
            return place
        if gap > 0:
            if _byte(text, place) != gap:
                return 0
            place += 1


@helper
def _plain_rows(
    text: U8, end: int, most: int, step: I64, table: OutI64, state: OutI64, cells: Cells
) -> tuple[int, int]:
    """A short cut for `_row`: rows of single letters, as wide as the last one. Returns their end and their number."""
    width, gap = state[s.WIDTH], state[s.SEPARATOR]
    cases = s.CASES & (step[s.NEEDED] if step[s.SEPARATES] else state[s.SEEN])
    first, span = state[s.CELLS] + state[s.HEIGHT] * width, 2 * width - 1 if gap > 0 else width
    most, is_ascii = min(most, _SIDE, _CELLS // width) - state[s.HEIGHT], cases > 0
    while True:
        place, rows = state[s.PLACE], 0
        while rows < most and place < end and _byte(text, place) != _LF:
            start, stop = _after_spaces(text, place), 0
            if not is_ascii:
                stop = _known_row(
                    text, start, cases | step[s.NEEDED] & s.CASELESS, table, state, cells, first + rows * width
                )
            elif start + span < end and _copy_row(text, start, width, gap, cells.low_bytes, first + rows * width):
                stop = start + span
            after = stop and _after_row(text, stop)
            if not after or start - place != state[s.INDENT]:
                break
            place, rows = after, rows + 1
        if not is_ascii or (
            rows and _are_letters(cells.low_bytes[first : first + rows * width], cases, step[s.PLAIN_FILLER])
        ):
            state[s.HEIGHT] += rows
            return place, rows
        is_ascii = False


@helper
def _row_start(text: U8, step: I64, table: OutI64, state: OutI64) -> tuple[int, int]:
    """Where a row's margin ends, and where its cells start. The first row settles the separator."""
    place, margin = state[s.PLACE], step[s.MARGIN]
    while margin and _byte(text, place) != _LF:
        margin, place = margin - 1, _character(text, place, table)[1]
    start = cursor = _after_spaces(text, place)
    if not state[s.HEIGHT]:
        gap = _byte(text, _character(text, start, table)[1])
        is_gap = gap < 128 and gap != _CR and table[gap] & (s.SPACE | s.DELIMITER) > 0
        state[s.SEPARATOR], state[s.INDENT] = step[s.SEPARATES] or (gap if is_gap else s.PACKED), start - place
    # Digits, and the marks that follow them.
    while (
        step[s.FLAGS] & s.IS_NUMBERED
        and _byte(text, cursor) != state[s.SEPARATOR]
        and is_within(_byte(text, cursor) - 41, 18)
    ):
        cursor += 1
    is_aligned = abs(start - place - state[s.INDENT]) < 2 or cursor > start
    return place, place if step[s.GAP_HOLES] else cursor if is_aligned else -1


@helper
def _row(
    text: U8, step: I64, patterns: U8, is_touching: bool, table: OutI64, state: OutI64, cells: Cells, pieces: OutI64
) -> int:
    """Pack one more row, and note the words beside it. Returns where the next line starts, or 0."""
    margin, start = _row_start(text, step, table, state)
    height, gap = state[s.HEIGHT], state[s.SEPARATOR]
    if start < 0 or height == _SIDE:
        return 0
    start, width, seen = _cells_at(text, start, step, gap, table, cells.row)
    codes = _encode(cells, abs(width), state[s.CELLS] + height * state[s.WIDTH], step[s.HOLE], state[s.CODES])
    state[s.IS_WIDE] |= codes > 256
    stop = after = start
    while _byte(text, after) != _LF:
        stop = after = after + 1
    if start == stop:
        start, stop = _after_spaces(text, state[s.PLACE]), margin
    # A title that touches packed rows of about its length may be one of them.
    is_like = (
        width == state[s.WIDTH] if height else gap > 0 or not is_touching or 5 * abs(state[s.LENGTH] - width) > width
    )
    if width < 2 or not is_like or (height + 1) * width > _CELLS or (start < stop and not step[s.FLAGS] & s.HAS_WORDS):
        return 0
    if codes > _CODES:
        state[s.HALT] = s.FULL
    if start < stop and (height or _match(text, start, stop, patterns, step[s.PATTERN], state) < 0):
        _add_piece(pieces, state, start, stop, s.SIGN)
    state[s.HEIGHT], state[s.WIDTH], state[s.CODES], state[s.SEEN] = height + 1, width, codes, state[s.SEEN] | seen
    return after + 1


@helper
def _is_grid(step: I64, state: OutI64) -> bool:
    """Whether the rows, which have ended, make the step's grid."""
    height, width, flags = state[s.HEIGHT], state[s.WIDTH], step[s.FLAGS]
    # An entry as long as a packed row would pass for one, so only the usual shape shows where those end.
    is_usual = height == (width if step[s.HIGH] == step[s.WIDE] else step[s.HIGH])
    state[s.MAY_TOUCH] = is_usual | (state[s.SEPARATOR] > 0) | (state[s.ROWS] > 0)
    if flags & s.IS_FLAT:
        state[s.HEIGHT], state[s.WIDTH] = step[s.HIGH], step[s.WIDE]
        return bool(width == step[s.HIGH] * step[s.WIDE])
    return bool((width >= step[s.NARROWEST]) & ((state[s.SEEN] & s.CASES != s.CASES) | (flags & s.MIXES_CASES > 0)))


@helper
def _list_line(pieces: OutI64, state: OutI64, start: int, end: int, traits: int, length: int) -> None:
    """Rows may pass for entries: many of one length, or a bad one under its grid."""
    run = (state[s.RUN] + 1) * ((length == state[s.LENGTH]) & (length > 0))
    is_suspect = run > 2 and not state[s.COUNT] and (run > 6 or (state[s.HEIGHT] > 0 and length >= state[s.WIDTH]))
    if state[s.LINE] == state[s.BELOW] and not state[s.PIECES]:
        is_suspect = length >= state[s.WIDTH] - 1
        state[s.SIZE] += s.TEXT_BYTES * (not state[s.MAY_TOUCH])
    state[s.RUN], state[s.LENGTH], state[s.REPEATS] = run, length, state[s.REPEATS] + (run > 0)
    _add_piece(pieces, state, start, end, traits | s.SUSPECT * is_suspect)


@helper
def _plain_lines(text: U8, end: int, most: int, table: OutI64, state: OutI64, pieces: OutI64) -> tuple[int, int]:
    """A short cut for the middle of a list: lines of letters alone. Returns their end and their number."""
    place, lines = state[s.PLACE], 0
    while lines < most and state[s.SIZE] < s.TEXT_BYTES:
        stop, traits, length = place, 0, 0
        while True:
            point, size = point_at(text, stop)
            if not table[at(point)] & s.LETTER:
                break
            stop, traits, length = stop + size, traits | table[at(point)], length + 1
        after = _after_row(text, stop)
        if not length or not 0 < after < end or _byte(text, after) <= _SPACE:
            break
        _list_line(pieces, state, place, stop, traits & s.CLASSES, length * (traits & s.CASES != s.CASES))
        place, lines = after, lines + 1
    return place, lines


@helper
def _other_line(text: U8, start: int, end: int, step: I64, taken: int, state: OutI64, kept: OutU8) -> None:
    state[step[s.TARGET]], role = step[s.VALUE] + taken, step[s.ROLE]
    state[s.SIZE] += end - start + 8
    for index in range(3):
        state[step[s.NUMBERS_TO + index]] = state[s.NUMBERS + index]
    if role and state[s.SIZE] < s.TEXT_BYTES:
        if not state[role]:
            state[role + 1], state[role + 2] = state[s.LINE], state[s.KEPT]
        state[role] += 1
        state[role + 3] = state[s.KEPT] = _copy(kept, state[s.KEPT], text, start, end, _LF)


@helper
def _entry_start(
    text: U8, first: int, last: int, traits: int, step: I64, taken: int, patterns: U8, state: OutI64
) -> int:
    """Where the text that is the step's starts in this line, or -1 if the line does not fit."""
    pattern = step[s.UNTIL] if taken else step[s.PATTERN]
    matched, is_list = _match(text, first, last, patterns, pattern, state), step[s.KIND] == s.LIST
    if matched >= 0:
        return -1 if taken or traits & s.DAMAGED else matched if is_list else first
    if not traits & step[s.NEEDED] or traits & step[s.FORBIDDEN] or (is_list and pattern and not taken):
        return -1
    state[s.DOUBTS] |= s.GUESSED * (traits & step[s.DOUBTED] > 0)
    return first


@helper
def _follow(
    text: U8,
    end: int,
    is_whole: bool,
    program: Program,
    index: int,
    table: OutI64,
    state: OutI64,
    cells: Cells,
    pieces: OutI64,
    kept: OutU8,
) -> tuple[bool, int]:
    """Follow a form from this step on. Returns whether it passed a grid before any list, and its end, or -1."""
    opens, blanks, taken, scanned = False, 0, 0, -1
    first = last = after = traits = letters = 0
    step, is_first = program.steps[index:], True
    while state[s.SIZE] < s.TEXT_BYTES:
        place, kind, count = state[s.PLACE], step[s.KIND], 0
        while place < end and _byte(text, place) == _LF:
            place, blanks = place + 1, blanks + 1
        state[s.PLACE], state[s.LINE] = place, state[s.LINE] + place - state[s.PLACE]
        if place >= end and not is_whole:
            state[s.HALT] = s.STARVED
            break
        promised = state[s.ROWS] if kind == s.GRID else state[s.COUNT] * (kind == s.LIST)
        most, following = promised - 1 if promised else step[s.MOST], place
        is_placed = blanks == step[s.BLANKS] if taken else is_first | (step[s.GAP] >> (blanks > 0) & 1 > 0)
        is_open = (place < end) & (taken < most) & is_placed
        if is_open and kind == s.GRID:
            if not taken:
                state[s.SEPARATOR], state[s.INDENT] = step[s.SEPARATES], 0
            may_cut = taken > 0 or (state[s.SEPARATOR] != 0 and (blanks > 0 or not state[s.LENGTH]))
            if may_cut and step[s.PLAIN_FILLER] and state[s.WIDTH] and not state[s.IS_WIDE]:
                following, count = _plain_rows(text, end, most, step, table, state, cells)
            if not count:
                following = _row(text, step, program.patterns, not blanks, table, state, cells, pieces)
                count = wide(following > 0)
        elif is_open and kind == s.LIST and taken and _byte(program.patterns, step[s.UNTIL]) <= _AT:
            following, count = _plain_lines(text, end, most - taken, table, state, pieces)
        # Even where no line can fit, one of spaces or a rule is passed over.
        if (
            not count
            and place < end
            and (is_open * (kind != s.GRID) or not _character(text, place, table)[2] & s.LETTER)
        ):
            if scanned != place:
                first, last, after, traits, letters = line_at(text, place, table)
                scanned = place
            if traits & s.IS_EMPTY:
                state[s.PLACE], state[s.LINE], blanks = after, state[s.LINE] + 1, blanks + (not traits & s.CORNER)
                continue
            start = (
                _entry_start(text, first, last, traits, step, taken, program.patterns, state)
                if is_open * (kind != s.GRID)
                else -1
            )
            if start >= 0:
                following, count, length = after, 1, letters if traits & s.BARE else 0
                if kind == s.LIST:
                    _list_line(pieces, state, start, last, traits if start == first else traits & ~s.NAME, length)
                else:
                    _other_line(text, first, last, step, taken, state, kept)
                    state[s.LENGTH] = length
        if count:
            state[s.LOCATION] = state[s.LOCATION] or state[s.LINE] * (step[s.FLAGS] & s.LOCATES)
            state[s.PLACE], state[s.LINE] = following, state[s.LINE] + count
            taken, blanks, is_first = taken + count, 0, False
            if taken < most:
                continue
        if kind == s.END:
            return opens, index if is_placed or place >= end else -1
        if taken < step[s.LEAST] or (kind == s.GRID and not _is_grid(step, state)):
            break
        if kind == s.GRID:
            state[s.BELOW], opens = state[s.LINE] - blanks, not state[s.PIECES] or step[s.FLAGS] & s.HAS_WORDS > 0
        index, taken = index + s.STEP_SIZE, 0
        step = program.steps[index:]
    return opens, -1


@helper
def _split(text: U8, splitter: int, letters: int, table: OutI64, state: OutI64, out: Entries) -> tuple[int, int]:
    """Copy the entries of the list's lines. Returns how many there are, or 0, and the doubts about them."""
    pieces, ends = out.pieces, out.ends[state[s.ENTRIES] :]
    count = phrases = terse = clues = suspects = 0
    for piece in range(state[s.PIECES]):
        place, end, traits = pieces[at(3 * piece)], pieces[at(3 * piece + 1)], pieces[at(3 * piece + 2)]
        entry, run, where, meanings, meaning, suspects = -1, place, s.AT_START, 0, 0, suspects | traits
        if not traits & s.CLASSES & ~letters and splitter != s.NUMBERED:
            ends[at(count + 1)] = _copy(out.words, ends[at(count)], text, place, end, 0)
            out.suspects[at(count)], count = traits & s.SUSPECT > 0, count + 1
            continue
        while where < s.AT_END and not meaning & s.STARTS_CLUE:
            _, after, kind = _character(text, place, table)
            where |= s.AT_END * (place == end)
            if place == end or (kind & letters and (where or run < place)):
                meaning = s.ALLOWED | s.PARTS
                if run < place or splitter == s.NUMBERED:
                    meaning = _span_meaning(text, run, place, s.RUNS + 4 * splitter + where, table)
                if not meaning:
                    return 0, 0
                meanings, where = meanings | meaning, where & s.AT_END
                if meaning & s.PARTS and entry >= 0:
                    ends[at(count + 1)] = _copy(out.words, ends[at(count)], text, entry, run + (meaning >> 8 & 255), 0)
                    out.suspects[at(count)] = traits & s.SUSPECT > 0
                    count, phrases, meanings = count + 1, phrases + (meanings & s.IN_PHRASE > 0), 0
                entry = place - (meaning >> 16) if meaning & s.PARTS else entry
            place, run = after, after if kind & letters else run
        if meaning & s.MAY_PART:
            while _byte(text, entry) > _AT:
                entry += 1
            clues, terse = clues + 1, terse + (_byte(text, entry) != _SPACE or _byte(text, entry + 1) <= _AT)
    doubts = s.PHRASES * (2 * phrases >= count) | s.SUSPECTS * (suspects & s.SUSPECT > 0)
    return count, doubts | s.TERSE * ((clues > 0) & ((count < 3) | (2 * terse > clues)))


@helper
def _lies_in(folded: OutI64, length: int, pitch: int, size: int) -> bool:
    """Whether the word at the start of `folded` lies straight in the grid after it."""
    for cell in range(s.LONGEST_WORD + pitch + 1, size):
        for way in range(9 * (folded[at(cell)] == folded[0])):
            stride, index = (way // 3 - 1) * pitch + way % 3 - 1, 1
            while stride and index < length and folded[at(cell + index * stride)] == folded[at(index)]:
                index += 1
            if index == length > 1:
                return True
    return False


@helper
def _unsettled(count: int, table: OutI64, state: OutI64, cells: Cells, out: Entries) -> int:
    """The doubts that the words leave: none if most of the first lie in the grid, and every suspect does."""
    folded, pitch, cell = out.folded, state[s.WIDTH] + 1, state[s.CELLS]
    top = s.LONGEST_WORD + pitch + 1
    size = top + state[s.HEIGHT] * pitch
    for index in range(size + pitch):
        folded[index] = 0
    for index in range(state[s.HEIGHT]):
        for column in range(pitch - 1):
            code, cell = _byte(cells.low_bytes, cell) | _byte(cells.high_bytes, cell) << 8, cell + 1
            folded[at(top + index * pitch + column)] = table[at(cells.points[at(code)])] >> 16
    # Words that lie in the grid do not show that what was dropped as their clues is no entry.
    needed, doubts = min(count, _SAMPLED_ENTRIES) // 2 + 1, s.TERSE
    for entry in range(count):
        if (out.suspects[entry] and not doubts & s.SUSPECTS) or (needed > 0 and entry < _SAMPLED_ENTRIES):
            place, length = out.ends[state[s.ENTRIES] + entry], 0
            while _byte(out.words, place) and length < s.LONGEST_WORD:
                _, place, kind = _character(out.words, place, table)
                folded[length], length = kind >> 16, length + (kind > s.CLASSES)
            lies = length < s.LONGEST_WORD and _lies_in(folded, length, pitch, size)
            needed, doubts = needed - lies, doubts | s.SUSPECTS * (out.suspects[entry] > lies)
    return doubts | ~s.SUSPECTS * (needed > 0)


@helper
def _entries(text: U8, step: I64, patterns: U8, table: OutI64, state: OutI64, cells: Cells, out: Entries) -> int:
    """Split the list by the first splitter that leaves no doubt. Returns the number of entries, or 0."""
    pieces, promised, tried, lines = state[s.PIECES], state[s.COUNT], step[s.PATTERN], out.pieces
    is_vouched_for = (step[s.FLAGS] & s.IS_VOUCHED_FOR | promised) > 0
    # A line at either end that is unlike the middle may be a heading or a remark.
    for side in range(wide(is_vouched_for), 2 * (not promised)):
        edge, middle = 3 * side * (pieces - 1) + 2, lines[3 * ((pieces - side) // 2) + 2]
        lines[edge] |= s.SUSPECT * (lines[edge] & (s.NAME | ~middle & (s.CASES | s.DIGIT)) > 0)
    doubts, is_even = state[s.DOUBTS], 5 * state[s.REPEATS] >= max(3 * (pieces - 1), 1)
    while _byte(patterns, tried):
        splitter, tried = _byte(patterns, tried), tried + 1
        count, left = _split(text, splitter & s.OWN - 1, step[s.NEEDED], table, state, out)
        # A few phrases among single words are no reason to split them.
        is_sparse = (splitter == s.BY_GAPS or splitter & s.OWN - 1 == s.BY_SPACES) and count < 2 * pieces - 1
        if count and not is_sparse and (not promised or count == promised - 1):
            left |= doubts | s.SHAPELESS * ((is_even | (count < 3)) > is_vouched_for)
            left = left & ~step[s.DOUBTED] if splitter & s.OWN else left | s.GUESSED
            state[s.DOUBTS] = left = left and left & _unsettled(count, table, state, cells, out)
            if not left & ~s.SUSPECTS:
                return 0 if left else count
    return 0


@helper
def _keeps_its_promises(step: I64, state: OutI64) -> bool:
    """Of a puzzle whose lines all fit. One number is the size of a square."""
    height, rows, is_listless = state[s.HEIGHT], state[s.ROWS], step[s.FLAGS] & s.IS_LISTLESS > 0
    has_its_size = not rows or (rows == height + 1 and (state[s.COLUMNS] or rows) == state[s.WIDTH] + 1)
    has_its_list = (state[s.PIECES] == 0) == is_listless and not (is_listless and state[s.DOUBTS])
    return bool(has_its_size and has_its_list and (state[s.SOLVED] or height) == height)


@helper
def _are_halves(upper: OutI64, above: OutI64, state: OutI64, usual: int) -> bool:
    """Whether two bare grids could be one of the usual height, or a square, that a stray blank line has cut."""
    width, height = upper[s.WIDTH], upper[s.HEIGHT] + state[s.HEIGHT]
    is_bare = (above[s.ENTRIES] == upper[s.ENTRIES]) & (state[s.LOCATION] == upper[s.LINE]) & (width == state[s.WIDTH])
    return bool(is_bare & (usual > 0) & (upper[s.HEIGHT] != usual) & ((height == usual) | (height == width)))


@kernel
def parse(
    text: U8,
    ends: I64,
    is_whole: bool,
    stop: int,
    most: int,
    readers: int,
    usual: int,
    program: Program,
    table: OutI64,
    state: OutI64,
    records: OutI64,
    cells: Cells,
    entries: Entries,
    kept: OutU8,
) -> None:
    """Add a record for each puzzle that starts before `stop`, until there are `most`. The state says why it halts.

    A puzzle is read by the first of the first `readers` forms that it fits, and after which some form opens another
    puzzle. Otherwise what follows might be its own. Each text ends in a line break, at one of `ends`.
    """
    # The puzzle after record `count` is not taken until the next has opened.
    count = slot = state[s.PUZZLES]
    form = state[s.HALT] = table[s.NEW_POINT] = table[s.NEW_KEY] = 0
    while not state[s.HALT]:
        before, end = records[slot * s.RECORD_SIZE :], ends[state[s.TEXT]]
        if slot == count and (count == most or before[s.PLACE] >= stop or form >= readers):
            state[s.HALT] = s.FULL if count == most else s.STOPPED if before[s.PLACE] >= stop else s.MISFIT
            break
        if form == len(program.forms) - 1:
            slot, form = count, before[s.FORM] + 1
            continue
        for index in range(s.NUMBERS):
            state[index] = 0
        for index in range(s.FORM):
            state[index] = before[index]
        state[s.FORM], form = form, form + 1
        opens, index = _follow(
            text, end, is_whole, program, program.forms[form - 1], table, state, cells, entries.pieces, kept
        )
        step, listed = program.steps[index:], 0
        fits = index >= 0 and _keeps_its_promises(step, state)
        if fits and state[s.PIECES]:
            listed = _entries(text, step, program.patterns, table, state, cells, entries)
            fits = listed > 0
        if table[s.NEW_POINT] or table[s.NEW_KEY] or state[s.HALT]:
            break
        if opens or fits:
            if slot > count and _are_halves(before, records[count * s.RECORD_SIZE :], state, usual):
                state[s.HALT] = s.MISFIT
                break
            count = slot
        if not fits or form > readers or count == most or before[s.PLACE] >= stop:
            continue
        state[s.CELLS] += state[s.HEIGHT] * state[s.WIDTH]
        state[s.ENTRIES] += listed
        if state[s.CELLS] > _CELLS or max(entries.ends[state[s.ENTRIES]], state[s.KEPT]) > 2 * s.TEXT_BYTES:
            state[s.HALT] = s.FULL
            break
        slot, form = slot + 1, 0
        if state[s.PLACE] >= end and state[s.TEXT] < len(ends) - 1:
            state[s.TEXT], state[s.LINE] = state[s.TEXT] + 1, 1
        count = slot if state[s.PLACE] >= end or step[s.FLAGS] & s.CLOSES else count
        for index in range(s.RECORD_SIZE):
            before[s.RECORD_SIZE + index] = state[index]
    state[s.PUZZLES] = count
