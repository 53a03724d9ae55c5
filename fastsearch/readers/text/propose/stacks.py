"""The stacks of lines that could be a grid."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from fastsearch.puzzle.cells import Grid
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.evidence import Evidence
from fastsearch.readers.text.lines import Kind, Line, case_of, has_digit, is_ornament, letter_total, numbers_in
from fastsearch.readers.text.names import Name, label_of, name_of, wrap_of
from fastsearch.readers.text.propose import rows as readers
from fastsearch.readers.text.propose.refolded import bare_letters, refolded_table, shapes_filled_by, shapes_of
from fastsearch.readers.text.propose.separated import is_counting, read_table
from fastsearch.readers.text.propose.sizes import Size
from fastsearch.readers.text.propose.table import Table
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import InputError

# Of a packed grid: the bad rows that it may have, and the lines at an end that may rather be words.
_MOST_BAD_ROWS, _MOST_TRIMMED = 8, 3
# How many lines on each side of a stack are tried as its words.
_NEAR = 12
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(eq=False)
class Stack:
    """Lines `start` to `stop` of the window as a grid: perhaps a header, then `rows`."""

    start: int
    stop: int
    rows: list[Line]
    reading: Reading
    read: Callable[[list[Line], Reading], Table]
    is_packed: bool = True
    is_even: bool = True
    # Whether lines like its own touch it, so that it may be some words of one length in a list.
    is_crowded: bool = False
    # Whether a heading or an option says that it is a grid.
    is_named: bool = False
    # Whether it is a grid only if words lie in it.
    needs_evidence: bool = False
    size: Size | None = None
    # The lines that, as words, would speak for it against the first proposal.
    witnesses: Sequence[Line] = field(default=())

    @cached_property
    def table(self) -> Table | InputError:
        try:
            for line in self.rows:
                if line.kind is Kind.UNREADABLE:
                    raise self.reading.error(line.text, line.number)
            return self.read(self.rows, self.reading)
        except InputError as error:
            return error

    @cached_property
    def grid(self) -> Grid:
        """Without its bad rows, if it has any."""
        if isinstance(self.table, Table):
            return self.table.grids[0]
        return tuple(line.cells for line in self.rows if line.cells and len(line.cells) == self.width)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.grid, self.reading.rules)

    @cached_property
    def width(self) -> int:
        return Counter(line.width for line in self.rows[:5]).most_common(1)[0][0] if self.rows else 0

    @cached_property
    def case(self) -> str:
        return case_of(self.rows)

    @property
    def is_one_line(self) -> bool:
        """Perhaps with a line of dashes under it."""
        rows = self.rows
        if self.needs_evidence:
            return False
        return len(rows) == 1 or (len(rows) == 2 and rows[0].text.isalpha() and is_ornament(rows[1].text))

    @property
    def is_large(self) -> bool:
        return min(len(self.rows), self.width) >= 4


def stacks_at(window: Window, start: int) -> list[Stack]:
    """By shape alone, the likeliest first."""
    stacks = _as_they_stand(window, start)
    if not (others := list(_refolded(window, start, stacks))):
        return stacks
    near = window.between(start - _NEAR, start) + window.between(others[0].stop, others[0].stop + _NEAR)
    for stack in (*stacks, *others):
        stack.witnesses = stack.witnesses or near
    return others[:1] if others[0].is_named else stacks + others


def _as_they_stand(window: Window, start: int) -> list[Stack]:
    line = window.lines[start]
    if rows := _ruled_rows(window, start):
        stop = start + 2 * len(rows) - 1
        return [Stack(start, stop + _is_rule(window.at(stop)), rows, window.reading, read_table, is_packed=False)]
    if rows := _separated_rows(window, start):
        stop = start + len(rows) + (window.lines[start + len(rows) - 1] is not rows[-1])
        whole = Stack(start, stop, rows, window.reading, read_table, is_packed=False)
        # A line without spaces at either end is a row that has lost them, or a word.
        top, bottom = (
            int(len(rows) > 2 and line.width > 1 and line.kind is Kind.PACKED) for line in (rows[0], rows[-1])
        )
        if top and _touches_above(window, start):
            return []
        return [whole, _without(whole, top, bottom)] if top or bottom else [whole]
    if line.kind is Kind.TEXT:
        return list(_flanked(window, start))
    return list(_packed(window, start)) if not is_label(line) else []


def _refolded(window: Window, start: int, stacks: list[Stack]) -> Iterator[Stack]:
    """Lines that are not rows as they stand. They need the words, unless they are a Boggle board or a long column."""
    line, reading = window.lines[start], window.reading
    rows = stacks[0].rows if stacks else [line]
    if len(rows) == 1:
        shapes = shapes_of(line)
    elif len(line.text) == 1 == stacks[0].width:
        shapes = list(shapes_filled_by(len(rows)))
    else:
        shapes = [(len(rows), len(bare_letters(line.text)))] if len(rows) > 2 and _have_marks(rows) else []
    for height, width in shapes:
        if height * width != sum(len(bare_letters(row.text)) for row in rows):
            return
        is_one_run = len(rows) == 1 and line.width == height * width
        is_board = height == width and ((is_one_run and reading.rules.boggle) or len(rows) == height * width >= 25)
        is_guess = len(rows) != height and (line.kind is not Kind.TEXT and bool(line.cells) and line.text.isalpha())
        doubt = f"these letters are read as a grid of {height} x {width}; --reshape settles it" if is_guess else None
        read = partial(refolded_table, shape=(height, width), doubt=doubt)
        stack = Stack(start, start + len(rows), rows, reading, read, is_named=is_board, needs_evidence=not is_board)
        stack.width = width
        yield stack


def _have_marks(rows: list[Line]) -> bool:
    """Whether each has the same marks or gaps in the same places, other than a single separator."""
    if rows[0].text.isalpha() or (rows[0].kind is Kind.SEPARATED and "&" not in rows[0].text):
        return False
    return len({_LETTER.sub("", row.text) for row in rows}) == 1 == len({len(row.text) for row in rows})


def _is_rule(line: Line | None) -> bool:
    return line is not None and len(line.text) > 2 and not line.text.strip("-_ ")


def _ruled_rows(window: Window, start: int) -> list[Line]:
    """Separated rows with a rule between each two."""
    rows = [first := window.lines[start]]
    while _is_row(first) and not _is_rule(first) and _is_rule(rule := window.at(index := start + 2 * len(rows) - 1)):
        row = window.at(index + 1)
        if not rule or not row or not _is_row(row) or _is_rule(row) or first.width != row.width:
            break
        if (rule.kind, rule.width) == (row.kind, row.width):
            # A row of fillers.
            break
        rows.append(row)
    return rows if len(rows) > 2 else []


def is_label(line: Line) -> bool:
    if line.text[:1] == "[" and label_of(line.text) in ((Name.GRID, ""), (Name.WORDS, "")):
        return True
    return line.text.rstrip("*_").endswith(":") and line.text.count(":") == 1 and line.cells[1:2] != ":"


def following(window: Window, start: int) -> Iterator[Line]:
    """The lines after this one that touch it, or that each have the same blank space above, and some below."""
    second = window.at(start + 1)
    index, first = start + 1, window.lines[start]
    if second and second.gap and start and not first.gap and first.kind is window.lines[start - 1].kind:
        return
    while second and (line := window.at(index)) and line.gap == second.gap:
        if line.gap and (below := window.at(index + 1)) and not below.gap:
            return
        yield line
        index += 1


def _separated_rows(window: Window, start: int) -> list[Line]:
    first, second = window.at(start), window.at(start + 1)
    if not first:
        return []
    if is_counting(first.text.split()) and _is_rule(second) and (rows := _separated_rows(window, start + 2)):
        return [first, *rows]
    if not _is_row(first) and not (second and not second.gap and _is_row(second) and _is_tip(first, second)):
        return []
    rows = [first]
    for line in following(window, start):
        below = window.at(start + len(rows) + 1)
        if not _is_row(line):
            is_last = not below or below.gap > line.gap
            if not _is_odd_row(line, rows[-1], below is not None and not is_last and _is_row(below), is_last):
                break
        elif not line.cells and numbers_in(line) and not has_digit(rows[-1]):
            break
        rows.append(line)
    return rows


def _is_row(line: Line) -> bool:
    """A row with a heading beside it is still a row, but "Words: a, b, c" and a spaced rule are not."""
    if line.kind is not Kind.SEPARATED or line.cells:
        return line.kind is Kind.SEPARATED
    return ": " not in line.text.split("\t")[0][:40] or len(line.text.split()[0]) <= 3


def _is_tip(line: Line, below: Line) -> bool:
    """Whether a line above separated rows is one of them."""
    has_lost_spaces = len(line.cells) == len(below.cells) > 0 and line.case == below.case and not line.fields
    return has_lost_spaces or _is_odd_row(line, below, False, False)


def _is_odd_row(line: Line, neighbour: Line, is_inside: bool, is_last: bool) -> bool:
    """The tip of a shape, cells of several letters, or a damaged row."""
    if line.kind is Kind.UNREADABLE:
        return is_inside
    if line.fields and neighbour.fields:
        pairs = zip(line.fields, neighbour.fields, strict=False)
        shared = [ours for ours, theirs in pairs if ours and len(theirs) == 1 and not theirs.isdigit()]
        if shared and max(map(len, shared)) <= 2 and (is_inside or min(map(len, shared)) == 1):
            return True
    parts, expected = line.text.split(), neighbour.width
    singles = sum(len(part) == 1 and part.isalpha() for part in parts)
    if singles and (len(parts) == 1 or abs(len(parts) - expected) <= 1) and (is_inside or 2 * singles > len(parts)):
        return is_inside or not line.gap or line.number < neighbour.number
    if len(parts) == expected > 2 and max(map(len, parts)) <= 2 and "".join(parts).isalpha():
        return line.case in ("mixed", neighbour.case)
    slack = abs(letter_total(line) - letter_total(neighbour))
    is_bare = not line.fields and "".join(parts).isalpha()
    return line.case == neighbour.case and ((is_inside and slack <= 2) or (is_last and is_bare and not slack))


def _flanked(window: Window, start: int) -> Iterator[Stack]:
    """Packed rows with a number or words on one side."""
    for side in (0, -1):
        row = readers.row_among_words(window.lines[start], side)
        if len(row) < 3:
            continue
        rows = [window.lines[start]]
        for line in following(window, start):
            if len(readers.row_among_words(line, side)) != len(row):
                break
            rows.append(line)
        is_numbered = is_counting([line.text.split()[0].rstrip(".:)|") for line in rows])
        if min(len(rows), len(row)) >= (3 if is_numbered else 5):
            read = partial(readers.flanked_table, side=side, is_numbered=is_numbered)
            is_crowded = _touches(window, start + len(rows), rows[-1], rows[1].gap) or _touches_above(window, start)
            stack = Stack(start, start + len(rows), rows, window.reading, read, is_crowded=is_crowded)
            stack.width, stack.witnesses = len(row), rows
            yield stack


def _is_like(line: Line, row: Line) -> bool:
    """Whether a line of another length could as well be a bad row as a word."""
    if Kind.UNREADABLE in (line.kind, row.kind):
        return True
    if (line.kind is Kind.SEPARATED and line.cells) or line.case != row.case or has_digit(line) > has_digit(row):
        return False
    if line.kind is Kind.TEXT and line.text.count(" ") > 2 and len(line.text) > len(row.text) + 2:
        return False
    return not (is_label(line) or is_ornament(line.text) or wrap_of(line.text) or "\t" in line.text or _names(line))


def _names(line: Line) -> bool:
    return line.text.isalpha() and name_of(line.text) in (Name.GRID, Name.WORDS)


def _touches(window: Window, index: int, row: Line, gap: int) -> bool:
    line = window.at(index)
    return line is not None and line.gap <= gap and _is_like(line, row)


def _touches_above(window: Window, start: int) -> bool:
    first = window.lines[start]
    return start > 0 and not first.gap and _is_like(window.lines[start - 1], first)


def _rectangle(window: Window, start: int) -> Stack:
    rows = [first := window.lines[start]]
    for line in following(window, start):
        if (
            line.kind is not Kind.PACKED
            or len(line.cells) != len(first.cells)
            or (line.text[-1] == ":" and is_label(line))
        ):
            break
        rows.append(line)
    stack = Stack(start, start + len(rows), rows, window.reading, readers.packed_table)
    gap = rows[-1].gap if len(rows) > 1 else 0
    is_spaced_below = gap > 0 and start > 0 and first.gap == gap and _is_like(window.lines[start - 1], first)
    stack.is_crowded = _touches_above(window, start) or _touches(window, stack.stop, rows[-1], gap) or is_spaced_below
    return stack


def _packed(window: Window, start: int) -> Iterator[Stack]:
    whole = _rectangle(window, start)
    if len(whole.rows) == 1 and _touches_above(window, start):
        return
    after = window.at(whole.stop)
    if after and after.gap <= (whole.rows[-1].gap if len(whole.rows) > 1 else after.gap):
        yield from _uneven(window, start)
    if len(whole.rows) > 1:
        if not whole.is_crowded or min(len(whole.rows), whole.width) >= 3:
            yield from _trimmed(window, whole)
    elif whole.rows[0].kind is Kind.PACKED and not whole.is_crowded and not is_ornament(whole.rows[0].text):
        yield whole


def _uneven(window: Window, start: int) -> Iterator[Stack]:
    """Lines of nearly all one length as a grid with bad rows, and then their rectangle among words."""
    first = window.lines[start]
    widths = Counter(len(line.cells) for line in window.between(start, start + 5) if line.kind is Kind.PACKED)
    width = max(widths, key=widths.__getitem__, default=0)
    rows, odd, far = [first], [first] * (len(first.cells) != width), 0
    for line in following(window, start):
        if line.kind is not Kind.PACKED or len(line.cells) != width:
            is_gapped = line.kind in (Kind.TEXT, Kind.SEPARATED) and abs(len(line.text) - width) > 1
            if is_gapped or not _is_like(line, rows[-1]) or len(odd) == _MOST_BAD_ROWS:
                break
            odd.append(line)
        elif len(rows) == 1 and not _is_like(first, line):
            return
        far = far + 1 if abs(len(line.cells) - width) > width // 5 else 0
        rows.append(line)
        if far == 3:
            break
    is_crowded = far == 3 or _touches(window, start + len(rows), rows[-1], rows[-1].gap if len(rows) > 1 else 0)
    while is_crowded and odd and rows[-1] is odd[-1]:
        del rows[-1], odd[-1]
    bad = [line for line in odd if line.kind is not Kind.UNREADABLE]
    wild = sum(abs(len(line.text) - width) > width // 5 for line in bad)
    fewest = 2 if len(rows) > 1 and not rows[1].gap else 4
    if not odd or len(rows) < fewest or wild > max(1, len(rows) // 5) or 2 * len(bad) > len(rows):
        return
    is_crowded = is_crowded or _touches_above(window, start)
    yield Stack(start, start + len(rows), rows, window.reading, readers.packed_table, True, False, is_crowded)
    top = next((index for index, line in enumerate(rows) if len(line.cells) == width > 0), None)
    if top is not None and len((even := _rectangle(window, start + top)).rows) > 1:
        even.witnesses, even.is_crowded = odd, is_crowded
        yield even


def _without(whole: Stack, top: int, bottom: int) -> Stack:
    """So many lines at each end are words instead."""
    rows, stop = whole.rows, len(whole.rows) - bottom
    witnesses = rows[:top] + rows[stop:]
    return replace(whole, start=whole.start + top, stop=whole.stop - bottom, rows=rows[top:stop], witnesses=witnesses)


def _trimmed(window: Window, whole: Stack) -> Iterator[Stack]:
    """A title or a word that touches a grid may be as long as a row."""
    rows, start, stop = whole.rows, whole.start, whole.stop

    is_titled = len(rows) > 4 and rows[0].is_titled and all(line.text.isupper() for line in rows[1:])
    yield _without(whole, 1, 0) if is_titled else whole
    after = window.at(stop)
    is_open_above = start > 0 and not rows[0].gap and window.lines[start - 1].case == rows[0].case
    is_open_below = after is not None and after.gap <= rows[-1].gap and after.case == rows[-1].case
    for count in range(1, min(_MOST_TRIMMED, len(rows) - 2) + 1):
        if is_open_above:
            yield _without(whole, count, 0)
        if is_open_below:
            yield _without(whole, 0, count)
