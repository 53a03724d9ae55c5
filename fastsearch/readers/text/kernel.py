"""The compiled reader: follows a form's steps over UTF-8, and stops at the first puzzle that departs from them."""

from __future__ import annotations

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, copy_16, copy_even_bytes, wide
from fastsearch.kernels.utf8 import point_at
from fastsearch.readers.text import steps as s
from fastsearch.readers.text.steps import Alphabet, Packed, Program
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, U8

_LF, _CR, _SPACE, _HYPHEN, _APOSTROPHE, _STOP, _ZERO = b"\n\r -'.0"
_SIDE, _CELLS, _LONGEST_WORD = limits.BATCH_SIDE, limits.BATCH_CELLS, 63
_LONGEST_TITLE, _IN_A_TITLE = 200, tuple(map(ord, " -'’&!?"))
# So many lines under packed rows could be bad rows, and the first few decide whether the rows stand out from them.
_MAY_BE_ROWS, _NEIGHBOURS = 9, 5


@helper
def _byte(text: U8, place: int) -> int:
    return wide(text[at(place)])


@helper
def _match(text: U8, place: int, end: int, patterns: U8, pattern: int, state: I64) -> int:
    """Where a pattern ends in the text, or -1. Its numbers go to `state`."""
    wanted = _byte(patterns, pattern)
    while wanted and 0 <= place < end:
        if wanted > s.SPACES:
            place = place + 1 if _byte(text, place) == wanted else -1
        elif wanted == s.SPACES:
            while _byte(text, place) == _SPACE:
                place += 1
        else:
            value, start = 0, place
            while place - start < 9 and np.uint8(_byte(text, place) - _ZERO) < 10:
                value, place = 10 * value + _byte(text, place) - _ZERO, place + 1
            state[at(wanted)] = value
            place = place if place > start else -1
        pattern += 1
        wanted = _byte(patterns, pattern)
    return -1 if wanted else place


@helper
def _copy_row(text: U8, place: int, width: int, pitch: int, gap: int, cells: U8, target: int) -> bool:
    """Copy ASCII cells in blocks, unseen. Returns whether `gap` is between each two."""
    wrong = 0
    if pitch == 1:
        for index in range(0, width, 16):
            copy_16(cells, target + index, text, place + index)
    elif pitch == 2:
        for index in range(0, width, 8):
            gaps = copy_even_bytes(cells, target + index, text, place + 2 * index, gap)
            wrong |= gaps & (1 << min(8, width - index - 1)) - 1
    return not wrong


@helper
def _are_letters(cells: U8, cases: int) -> bool:
    either = np.uint8(32 if cases & s.LOWER and cases & s.UPPER else 0)
    first, stop = (
        np.uint8(97 if cases & s.LOWER else 65),
        np.uint8(_STOP if cases & s.FILLER else 97 if cases & s.LOWER else 65),
    )
    wrong = np.uint8(0)
    for index in range(len(cells)):
        wrong |= np.uint8((np.uint8((cells[index] | either) - first) >= 26) & (cells[index] != stop))
    return not wrong


@helper
def _ascii_grid(text: U8, place: int, end: int, form: Program, step: int, out: Packed, filled: int) -> int:
    """The usual case: one byte for each cell, and the shape of the last grid. Returns where it ends, or -1."""
    patterns, cells, height, width = form.patterns, out.cells, out.state[s.HEIGHT], out.state[s.WIDTH]
    pitch, gap = wide(form.steps[step + s.PITCH]), _byte(patterns, form.steps[step + s.SEPARATOR])
    prefix, suffix = wide(form.steps[step + s.PREFIX]), wide(form.steps[step + s.SUFFIX])
    indent, margin, span = wide(form.steps[step + s.SEPARATOR]) - prefix - 1, 0, (width - 1) * pitch + 1
    while _byte(patterns, suffix + margin):
        margin += 1
    size, wrong = indent + span + margin, 0
    if not pitch or not height or place + height * size + 16 > end:
        return -1
    for row in range(height):
        for index in range(indent):
            wrong |= _byte(text, place + index) ^ _byte(patterns, prefix + index)
        wrong |= not _copy_row(text, place + indent, width, pitch, gap, cells, filled + row * width)
        place += size
        wrong |= _byte(text, place - 1) ^ _LF
        for index in range(margin - 1):
            wrong |= _byte(text, place - margin + index) ^ _byte(patterns, suffix + index)
    goes_on = _byte(text, place + indent) > 64 and place + size <= end and _byte(text, place + size - 1) == _LF
    if wrong or (goes_on and not form.steps[step + s.FLAGS] & s.IS_ONE_ROW):
        return -1
    return place if _are_letters(cells[filled : filled + height * width], form.steps[step + s.CASES]) else -1


@helper
def _grid(
    text: U8, place: int, end: int, form: Program, step: int, alphabet: Alphabet, out: Packed, filled: int
) -> int:
    """Rows of one width, cell by cell. Returns where they end, and leaves their shape in the state."""
    patterns, state, table, cells = form.patterns, out.state, alphabet.table, out.cells
    separator, cases, flags = (
        wide(form.steps[step + s.SEPARATOR]),
        form.steps[step + s.CASES],
        form.steps[step + s.FLAGS],
    )
    gap, is_spaced = _byte(patterns, separator), _byte(patterns, separator) > 0
    is_wide = is_spaced and _byte(patterns, separator + 1) > 0
    height = width = 0
    start, state[s.ROW_NUMBER] = place, -1
    while 0 <= start < end and height < (1 if flags & s.IS_ONE_ROW else _SIDE):
        cursor = after = _match(text, start, end, patterns, wide(form.steps[step + s.PREFIX]), state)
        if cursor >= 0 and state[s.ROW_NUMBER] not in (-1, height + (1 if flags & s.COUNTS_FROM_ONE else 0)):
            return -1
        target = filled
        while cursor >= 0:
            point, size = point_at(text, cursor)
            entry = wide(table[at(point)])
            if not entry & cases:
                state[s.UNCLASSIFIED] = state[s.UNCLASSIFIED] if entry else point
                break
            if entry < 256:
                if state[s.LETTERS] == len(alphabet.points):
                    break
                entry |= 128 + state[s.LETTERS] << 8
                table[at(point)], alphabet.points[at(state[s.LETTERS])] = entry, point
                state[s.LETTERS] += 1
            cells[at(target)] = entry >> 8 & 255
            if entry >> 16 and not flags & s.IS_SOLUTION:
                out.high_bytes[at(target)] = entry >> 16
            target, cursor = target + 1, cursor + size
            after = cursor
            if is_wide:
                cursor = _match(text, cursor, end, patterns, separator, state)
            elif is_spaced:
                cursor = cursor + 1 if _byte(text, cursor) == gap else -1
        after = _match(text, after, end, patterns, wide(form.steps[step + s.SUFFIX]), state)
        if after < 0 or not 2 <= target - filled <= _SIDE or (height and target - filled != width):
            for index in range(filled, target):
                out.high_bytes[at(index)] = 0
            break
        height, width, filled, place = height + 1, target - filled, target, after
        start = _match(text, place, end, patterns, wide(form.steps[step + s.BETWEEN]), state)
    state[s.HEIGHT], state[s.WIDTH] = height, width
    if (state[s.ROW_NUMBER] >= 0 and min(height, width) < 4) or (cases & s.DIGIT and width < s.NARROWEST_DIGITS):
        return -1
    return place if height > 1 or (height and flags & s.IS_ONE_ROW) else -1


@helper
def _name_hash(hashed: int, point: int) -> int:
    return 31 * hashed + point & s.NAME_HASHES - 1


@helper
def _is_name(form: Program, hashed: int) -> int:
    return _byte(form.names, hashed >> 3) >> (hashed & 7) & 1


@helper
def _phrase(
    text: U8, place: int, may_space: bool, form: Program, table: I32, state: I64, copy: U8, target: int
) -> tuple[int, int, int, int, int]:
    """Copy letters, perhaps joined by single marks. Returns the end, the letters, their cases, the spaces and names."""
    letters = cases = spaces = names = part = hashed = 0
    while True:
        point, size = point_at(text, place)
        kind = wide(table[at(point)]) & 255
        if kind & s.LETTER:
            letters, cases, part, hashed = letters + 1, cases | kind, part + 1, _name_hash(hashed, point)
        else:
            state[s.UNCLASSIFIED] = state[s.UNCLASSIFIED] if kind else point
            names |= _is_name(form, hashed)
            is_joiner = point in (_HYPHEN, _APOSTROPHE) or (point == _SPACE and may_space and part > 1)
            if not (is_joiner and part and _byte(text, place + 1) > 64):
                return (place if part > (1 if spaces or letters < 2 else 0) else -1), letters, cases & 3, spaces, names
            letters, spaces, part, hashed = letters + 1, spaces + (point == _SPACE), 0, 0
        copy[at(target)] = _byte(text, place)
        for index in range(1, size):
            copy[at(target + index)] = _byte(text, place + index)
        place, target = place + size, target + size


@helper
def _free_text(text: U8, place: int, form: Program, flags: int, table: I32, state: I64) -> int:
    """Where a title ends, or -1 if it could be a heading, a list, a size or a row."""
    cases = spaces = names = part = longest = hashed = 0
    start = stop = place
    while place - start < _LONGEST_TITLE:
        point, size = point_at(text, place)
        kind = wide(table[at(point)]) & 255
        if kind & s.LETTER:
            cases, part, hashed = cases | kind, part + 1, _name_hash(hashed, point)
        else:
            state[s.UNCLASSIFIED] = state[s.UNCLASSIFIED] if kind else point
            names, longest, part, hashed = names | _is_name(form, hashed), max(longest, part), 0, 0
            is_inner = point in _IN_A_TITLE and place > start and not (point == _SPACE and stop < place)
            if not (kind == s.DIGIT or is_inner):
                break
        place, spaces = place + size, spaces + (stop < place)
        stop = stop if point == _SPACE else place
    is_mixed = cases & 3 == s.UPPER | s.LOWER
    is_like_one = longest > 2 and spaces <= (3 if is_mixed else 1) and (is_mixed or not flags & s.IS_MIXED)
    return stop if stop > start and not names and (is_like_one or flags & s.IS_LABELLED) else -1


@helper
def _after_clue(text: U8, place: int) -> int:
    """The start of the next line, or -1 at damaged text."""
    while _byte(text, place) != _LF:
        point, size = point_at(text, place)
        if point < _SPACE and point != _CR:
            return -1
        place += size
    return place + 1


@helper
def _words(
    text: U8, place: int, end: int, form: Program, step: int, table: I32, out: Packed, first: int
) -> tuple[int, int]:
    """A list, if its shape leaves no doubt. Returns where it ends, or -1, and how many words there are by then."""
    patterns, state, flags = form.patterns, out.state, form.steps[step + s.FLAGS]
    separator, words = wide(form.steps[step + s.SEPARATOR]), first
    may_space = _byte(patterns, separator) != _SPACE or _byte(patterns, separator + 1) > 0
    first_case = last_case = phrases = longest = commonest = like_rows = doubt = 0
    width = state[s.WIDTH]
    out.lengths[:] = 0
    while place < end:
        cursor = after = _match(text, place, end, patterns, wide(form.steps[step + s.PREFIX]), state)
        taken, case = words, last_case
        while cursor >= 0:
            target = out.word_ends[at(taken)]
            stop, letters, cases, spaces, names = _phrase(
                text, cursor, may_space, form, table, state, out.words, target
            )
            if stop < 0 or letters > _LONGEST_WORD:
                break
            out.words[at(target + stop - cursor)] = 0
            out.word_ends[at(taken + 1)] = target + stop - cursor + 1
            out.lengths[at(letters)] += 1
            if taken == first:
                first_case = cases
            doubt |= spaces > 2 or (names and taken < first + 3 and not flags & s.IS_VOUCHED_FOR)
            like_rows += (letters >= width - 1) * (taken < first + _NEIGHBOURS)
            like_rows += 2 * (letters == width) * (taken < first + _MAY_BE_ROWS)
            taken, after, case, phrases = taken + 1, stop, cases, phrases + (spaces > 0)
            longest, commonest = max(longest, letters), max(commonest, wide(out.lengths[at(letters)]))
            cursor = _match(text, stop, end, patterns, separator, state) if _byte(patterns, separator) else -1
        after = _match(text, after, end, patterns, wide(form.steps[step + s.SUFFIX]), state)
        if after >= 0 and flags & s.HAS_CLUES:
            after = _after_clue(text, after)
        if after < 0 or taken == words:
            break
        place, words, last_case = after, taken, case
    count = words - first
    doubt |= count < (1 if flags & s.IS_VOUCHED_FOR else 3) or 2 * phrases >= count
    doubt |= first_case != last_case and state[s.COUNT] < 0
    if flags & s.TOUCHES_GRID and 5 * longest >= 4 * width:
        doubt |= like_rows > 1 or count <= _MAY_BE_ROWS or not flags & s.IS_BELOW or width < _MAY_BE_ROWS
    doubt |= flags & s.IF_EVEN and commonest >= count - (max(1, count // 5) if flags & s.IF_NEARLY_EVEN else 0)
    return (-1 if doubt else place), words


@helper
def _after_blanks(text: U8, place: int, end: int) -> int:
    cursor = place
    while cursor < end and _byte(text, cursor) in (_SPACE, _CR, _LF):
        cursor += 1
        place = cursor if _byte(text, cursor - 1) == _LF else place
    return place


@helper
def _lines_in(text: U8) -> int:
    lines = np.int32(0)
    for index in range(len(text)):
        lines = np.int32(lines + np.int32(text[index] == _LF))
    return wide(lines)


@kernel
def read_forms(
    text: U8, ends: I64, is_whole: bool, most_in_text: int, stop: int, form: Program, alphabet: Alphabet, out: Packed
) -> tuple[int, int, int, int]:
    """Returns the puzzles taken, with their bytes, the lines of the last text, and their cells.

    Each text ends with a line break, at one of `ends`. A whole text is taken or left as one. Otherwise a puzzle
    is taken only if another follows, since what comes after it may be its own, and only if it starts before `stop`.
    """
    state = out.state
    count = place = line = filled = words = titles = which = in_text = opened = 0
    taken = (0, 0, 0, 0)
    while count < len(out.rows) and which < len(ends):
        opening, end, step = (count, place, line, filled), ends[at(which)], 0
        state[s.ROWS] = state[s.COLUMNS] = state[s.COUNT] = state[s.SOLVED_HEIGHT] = -1
        height, width, first_word = 0, 0, words
        while step < len(form.steps) and place >= 0:
            kind, start, lines = form.steps[at(step)], place, -1
            if kind == s.LOCATE:
                out.lines[at(count)], lines = line, 0
            elif kind == s.BLANKS:
                place = _after_blanks(text, place, end)
                place, lines = (place if place > start or place == end else -1), 1 if place == start + 1 else -1
            elif kind == s.LITERAL:
                place = _match(text, place, end, form.patterns, wide(form.steps[step + s.PREFIX]), state)
            elif place >= end:
                place = -1
            elif kind == s.GRID:
                place = _ascii_grid(text, start, end, form, step, out, filled)
                if place >= 0:
                    lines = state[s.HEIGHT]
                else:
                    place = _grid(text, start, end, form, step, alphabet, out, filled)
                height, width = state[s.HEIGHT], state[s.WIDTH]
                if form.steps[step + s.FLAGS] & s.IS_SOLUTION:
                    state[s.SOLVED_HEIGHT], state[s.SOLVED_WIDTH] = height, width
            elif kind == s.WORDS:
                place, words = _words(text, place, end, form, step, alphabet.table, out, words)
            elif kind == s.FREE_TEXT:
                place = _free_text(text, place, form, wide(form.steps[step + s.FLAGS]), alphabet.table, state)
            elif kind == s.OPEN_TITLE:
                opened = place
            else:
                for index in range(opened, place):
                    out.titles[at(titles + index - opened)] = text[at(index)]
                titles += place - opened + 1
                out.titles[at(titles - 1)] = 0
            line += lines if lines >= 0 or place < 0 else _lines_in(text[start:place])
            step += s.STEP_SIZE
        columns = state[s.ROWS] if state[s.COLUMNS] < 0 else state[s.COLUMNS]
        if place < 0 or (columns >= 0 and (height != state[s.ROWS] or width != columns)):
            break
        if state[s.COUNT] >= 0 and state[s.COUNT] != words - first_word:
            break
        if state[s.SOLVED_HEIGHT] >= 0 and (state[s.SOLVED_HEIGHT] != height or state[s.SOLVED_WIDTH] != width):
            break
        # Two grids that could be the halves of one get a note.
        above = wide(out.rows[at(count - 1)]) if in_text and not words and out.columns[at(count - 1)] == width else 0
        if above > 1 and above + height <= width and (above != height or is_whole):
            break
        if not is_whole:
            taken = opening
        if opening[1] >= stop or filled + height * width > _CELLS:
            break
        out.rows[at(count)], out.columns[at(count)], out.texts[at(count)] = height, width, which
        count, filled, in_text = count + 1, filled + height * width, in_text + 1
        out.list_ends[at(count)], out.title_ends[at(count)] = words, titles
        if is_whole and _after_blanks(text, place, end) == end:
            place, which, line, in_text = end, which + 1, 0, 0
            taken = (count, place, 0, filled)
        elif in_text == most_in_text:
            break
    return taken
