"""A form: how one recognised puzzle is set out, as steps for the parser. It is loose only where no word can be lost."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import groupby, pairwise
from operator import or_

from fastsearch.packed.batch import OWN_WRAPS
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.text import steps as s
from fastsearch.readers.text.account import Account
from fastsearch.readers.text.careful import Excerpt
from fastsearch.readers.text.choose.choice import Choice
from fastsearch.readers.text.lines import Line, numbers_in
from fastsearch.readers.text.names import WRAP_LINES
from fastsearch.readers.text.packing import Form, traits_of, try_form
from fastsearch.readers.text.propose.blocks import Sort
from fastsearch.readers.text.spans import CLUE_MARKS, class_of
from fastsearch.readers.text.steps import Step

_MANY = 1 << 20
_IN_A_WORD = s.LETTER | s.MARK
_NEVER_FREE = s.ROW | s.FIELD | s.DAMAGED | s.NAMES_REST
_LIST = Step(s.LIST, most=_MANY, needed=s.LETTER, forbidden=_NEVER_FREE | s.LABEL)
_FIELDS = Step(s.LINES, most=_MANY, needed=s.FIELD, forbidden=s.DAMAGED, role=s.FIELDS)
_HEADING = Step(s.LINES, needed=s.LABEL, forbidden=_NEVER_FREE | s.ANSWERS)
_ANSWERS = Step(s.LINES, most=_MANY, needed=0xFFFF, forbidden=s.FIELD | s.DAMAGED | s.LABEL)
_SPLITTERS = (
    s.BY_DELIMITERS,
    s.BY_GAPS,
    s.BY_SPACES,
    *range(s.CLUES, s.CLUES + len(CLUE_MARKS)),
    s.BY_MARKS,
    s.NUMBERED,
)
# Packed rows could be words of one length, unless the grid is this wide and high: with a list to follow, and without.
_SIDE_WITH_LIST, _SIDE_ALONE = 5, 8
# Narrower rows of digits could be sizes.
_NARROWEST_DIGITS = 6


def form_of(
    account: Account, lines: Sequence[Line], after: Line | None, text: Excerpt, reading: Reading
) -> Form | None:
    """The text stands at the puzzle's start. None unless the form reads that puzzle just as the recogniser did."""
    choice, puzzle = account.choice, account.puzzles[0]
    if not choice or account.cases or puzzle.error or len(account.puzzles) > 1:
        return None
    size = after.offset - text.offset if after else len(text.data)
    raw = dict(enumerate(bytes(text.peek(size)).decode(errors="replace").split("\n"), text.line))
    for form in _Builder(account, choice, lines, raw, reading).forms(after):
        for splitter in (s.AS_WRITTEN,) if any(block.is_exact for block in choice.lists) else _SPLITTERS:
            end = form[-1]._replace(pattern=bytes([splitter | s.OWN]))
            rest = replace(text)
            found, doubts = try_form(rest, (*form[:-1], end))
            if doubts:
                # What the words do not settle in the sample, they need not settle in the puzzles like it.
                end = end._replace(doubted=end.doubted | doubts)
                found, _ = try_form(rest, (*form[:-1], end))
            if found and _said(found) == _said(puzzle) and rest.offset - text.offset == size:
                return (*form[:-1], end._replace(pattern=_splitters(splitter, reading)))
            if not puzzle.words:
                break
    return None


def _said(puzzle: Puzzle) -> object:
    return puzzle.grid, puzzle.words, puzzle.title, puzzle.wrap, puzzle.key, puzzle.id, puzzle.meta


def _splitters(own: int, reading: Reading) -> bytes:
    """In the order in which they are tried. Spaces come late, since the parts of a phrase lie in the grid too."""
    if own == s.AS_WRITTEN or reading.split == "spaces":
        return bytes([own | s.OWN if own else s.BY_SPACES])
    guesses = [
        s.BY_DELIMITERS,
        s.CLUES,
        s.CLUES + 1,
        s.CLUES + 2,
        *(s.BY_GAPS, s.BY_SPACES) * (reading.split == "auto"),
    ]
    order = [s.BY_DELIMITERS] * (own == s.BY_SPACES) + [own] * bool(own) + guesses
    return bytes(splitter | s.OWN * (splitter == own) for splitter in dict.fromkeys(order))


def _pattern(text: str, is_prefix: bool = False) -> bytes:
    fixed = re.sub(" +", " ", re.sub("[0-9]+", "0", text))
    return b"" if min(fixed, default=" ") < "\t" else fixed.encode() + bytes([s.REST] * is_prefix)


def _wraps(gap: int) -> list[Step]:
    return [
        Step(s.LINES, gap, least=0, pattern=_pattern(text), target=s.WRAP, value=OWN_WRAPS.index(wrap))
        for text, wrap in WRAP_LINES.items()
    ]


def _gap_above(line: Line) -> int:
    return s.APART if line.gap else s.TOUCHING


class _Builder:
    def __init__(
        self, account: Account, choice: Choice, lines: Sequence[Line], raw: dict[int, str], reading: Reading
    ) -> None:
        self._account, self._choice, self._lines, self._raw, self._reading = account, choice, lines, raw, reading
        self._puzzle = puzzle = account.puzzles[0]
        # Without the numbers of the columns.
        self._rows = choice.grid.rows[-puzzle.rows :]
        self._unread = {line.number for line in account.unread}
        self._is_numeric = all(map(str.isdigit, puzzle.words or "-"))
        self._is_exact = any(block.is_exact for block in choice.lists)
        self._sizes = {s.ROWS: puzzle.rows, s.COLUMNS: puzzle.columns} if account.size else {}
        self._first = {line.number: line for block in reversed(choice.lists) for line in block.lines[:1]}

    def forms(self, after: Line | None) -> Iterator[Form]:
        """One for each way in which the rows may be set out."""
        kinds = self._kinds()
        groups = [(kind, list(lines)) for kind, lines in groupby(self._lines, lambda line: kinds.get(line.number))]
        for grid in self._grids():
            steps: list[Step] = []
            for kind, lines in groups:
                steps += (
                    [grid._replace(gap=_gap_above(lines[0]))] if kind == "grid" else self._steps(kind, lines, kinds)
                )
            gap = s.TOUCHING if after and not after.gap else s.APART
            if sum(step.kind == s.GRID for step in steps) == 1:
                yield self._closed([*steps, self._end(steps, gap)])

    def _kinds(self) -> dict[int, str]:
        """Of the lines that are read in runs, by their numbers."""
        choice, first_word = self._choice, (self._puzzle.words or [""])[0]
        blocks = [block for block in (*choice.lead, *choice.tail) if block.sort is Sort.ANSWERS]
        kinds = {line.number: "answers" for block in blocks for line in block.lines}
        listed = [line for block in choice.lists if block not in choice.beside for line in block.lines]
        # A line of names may stand above columns of words and clues.
        has_header = bool(listed) and not choice.beside and first_word not in listed[0].written + listed[0].text
        kinds |= {line.number: "list" for line in listed[has_header:]}
        kinds |= {line.number: "fields" for line in choice.fields}
        return kinds | {line.number: "grid" for line in self._rows}

    def _steps(self, kind: str | None, lines: list[Line], kinds: dict[int, str]) -> Iterator[Step]:
        starts = [line for line in lines if line.gap or line is lines[0]]
        if kind == "fields":
            yield from (_FIELDS._replace(gap=_gap_above(line)) for line in starts)
        elif kind == "list":
            yield from map(self._list, starts)
        elif kind == "answers":
            yield from self._answers(lines)
        else:
            for line in lines:
                yield from _wraps(_gap_above(line)) if line.text in WRAP_LINES else [self._line(line, kinds)]

    def _label_of(self, line: Line) -> str:
        """Of a line such as "Words: cat, dog"."""
        is_cut = self._first.get(line.number, line).text != line.text
        found = re.match("[^:=]*[:=]", self._raw[line.number].strip())
        return found.group() if found and is_cut else ""

    def _list(self, line: Line) -> Step:
        step = _LIST._replace(gap=_gap_above(line), needed=s.LETTER | s.DIGIT * (self._is_numeric or self._is_exact))
        if self._is_exact:
            return step._replace(forbidden=s.FIELD | s.DAMAGED)
        return step._replace(pattern=_pattern(label, is_prefix=True)) if (label := self._label_of(line)) else step

    def _fixed(self, line: Line) -> Step:
        """Its numbers may differ, and so may what follows its label."""
        text = self._raw[line.number].strip()
        label = re.match(r"[^:]*:(?=.*[^\W\d])|#+ ", text)
        is_title, is_unread = (
            self._account.title and line.number == self._account.title.number,
            line.number in self._unread,
        )
        pattern = _pattern(label.group(), is_prefix=True) if label else _pattern(text)
        return Step(s.LINES, _gap_above(line), pattern=pattern, role=s.TITLE if is_title else s.UNREAD * is_unread)

    def _line(self, line: Line, kinds: dict[int, str]) -> Step:
        step, text = self._fixed(line), self._raw[line.number].strip()
        traits, index = traits_of(text), self._lines.index(line)
        below = self._lines[index + 1] if index + 1 < len(self._lines) else None
        heads = kinds.get(below.number) if below else None
        if numbers_in(line):
            return self._with_numbers(step, line, heads == "list")
        if not traits & s.LETTER:
            return step._replace(needed=traits & (s.DASH | s.FILLER | s.SIGN), forbidden=s.LETTER | s.DIGIT | s.DAMAGED)
        if heads == "answers" or (
            heads == "grid" and traits & s.LABEL and not traits & s.DIGIT and step.role != s.TITLE
        ):
            # It says what the rows below it are.
            return step
        if below and heads == "list" and not below.gap:
            # Only what is plainly no entry may touch a list.
            words = text.split(" ")
            if len(words) > 2 and traits & s.MIXED and not (traits & s.COLON or text.istitle() or self._puzzle._unread):
                step = step._replace(pattern=_pattern(" ".join(words[:2]) + " ", is_prefix=True))
            return step._replace(needed=_HEADING.needed, forbidden=_HEADING.forbidden)
        if index and not line.gap and kinds.get(self._lines[index - 1].number) == "list":
            return step
        leads = line.number < min(kinds)
        unlike = ~traits & (s.BARE * (step.role != s.TITLE) | s.LISTLIKE)
        forbidden = _NEVER_FREE | s.ANSWERS | s.NAME * (heads != "list") | unlike & ~(s.LISTLIKE * leads)
        return step._replace(needed=s.LETTER, forbidden=forbidden, doubted=unlike * (not self._reading.words_given))

    def _with_numbers(self, step: Step, line: Line, heads_list: bool) -> Step:
        """Each is the size or the count that it equals, so that a puzzle which belies its own does not fit."""
        size, items = self._account.size, []
        for number in numbers_in(line):
            item = next((item for item, value in self._sizes.items() if value == number), None)
            if size and item and line.number >= size.line.number:
                self._sizes = {} if size.is_square else {one: self._sizes[one] for one in self._sizes if one != item}
            elif (size or heads_list) and number == len(self._puzzle.words or ()) > 0:
                item = s.COUNT
            else:
                item = s.NOWHERE
            items.append(item)
        first, second, third, *_ = *items, s.NOWHERE, s.NOWHERE
        flags = s.LOCATES * bool(size and line.number == size.line.number)
        return step._replace(flags=flags, first_number=first, second_number=second, third_number=third)

    def _answers(self, lines: list[Line]) -> Iterator[Step]:
        """Rows among them must be as many as the grid's, so that no other grid hides there."""
        role = s.KEY if self._puzzle.key and not self._choice.fields else 0
        starts = [index for index, line in enumerate(lines) if line.gap or not index]
        for start, stop in pairwise([*starts, len(lines)]):
            run = lines[start:stop]
            if traits_of(run[0].text) & (s.ANSWERS | s.NAME):
                step = self._fixed(run.pop(0))
                yield step._replace(needed=s.ANSWERS, forbidden=s.FIELD | s.DAMAGED, role=step.role or role)
            if not run:
                continue
            step = _ANSWERS._replace(gap=_gap_above(run[0]), role=role or s.UNREAD * (run[0].number in self._unread))
            if any(traits_of(one.text) & (s.ROW | s.BARE) for one in run):
                yield step._replace(target=s.SOLVED, value=1 + self._puzzle.rows - len(run))
            else:
                yield step._replace(forbidden=step.forbidden | s.ROW | s.BARE)

    def _grids(self) -> Iterator[Step]:
        choice, puzzle, rows = self._choice, self._puzzle, self._rows
        raws = [self._raw[line.number] for line in rows]
        fullest = max(range(len(rows)), key=lambda index: len("".join(puzzle.grid[index])))
        shown = [cell for cell in puzzle.grid[fullest][:16] if cell]
        found = re.search(r"([\W_]*?)".join(map(re.escape, shown)), raws[fullest])
        if not found or len(shown) < 2:
            return
        between = min(found.groups(), key=len)
        separator = (between.strip(" ") or between)[:1]
        cells = Counter(cell for row in puzzle.grid for cell in row)
        classes = reduce(or_, (class_of(cell[0]) for cell in cells if cell)) & 0xFFFF
        signs = (cell for cell, _ in cells.most_common() if cell.isascii() and cell and not cell.isalpha())
        has_gaps = "" in cells and not self._account.hole
        if has_gaps and not separator:
            # The parser counts holes by the separators.
            return
        is_flat = len(rows) < puzzle.rows
        side = 2 if separator or self._account.size or (self._reading.words_given and not puzzle.words) else 0
        side = side or min(_SIDE_WITH_LIST if puzzle.words else _SIDE_ALONE, puzzle.rows, puzzle.columns)
        is_numbered = bool(re.fullmatch(r" *\d+\W+", raws[fullest][: found.start()]))
        flags = s.LOCATES | s.IS_FLAT * is_flat | s.IS_NUMBERED * is_numbered
        flags |= s.HAS_WORDS * bool(choice.beside) | s.MIXES_CASES * bool(separator or classes & s.CASES == s.CASES)
        heading = next((block.lines[0].text for block in choice.beside[:1] if block not in choice.lists), "")
        step = Step(
            s.GRID,
            least=1 if is_flat else max(side, 2),
            most=1 if is_flat else _MANY,
            pattern=_pattern(heading, is_prefix=True) if heading else b"",
            needed=classes | (s.LETTER if separator else s.CASELESS) * bool(classes & s.LETTER),
            flags=flags,
            separator=ord(separator) if separator else s.PACKED,
            widest_gap=max(map(len, found.groups())) + (not choice.beside) if separator == " " else len(separator),
            filler=ord(self._account.hole or next(signs, ".")[0]),
            hole=ord(self._account.hole) if self._account.hole else -1,
            margin=min(len(raw) - len(raw.lstrip(separator)) for raw in raws) * has_gaps,
            blanks=rows[-1].gap if len(rows) > 1 and separator else 0,
            narrowest=_NARROWEST_DIGITS if classes & s.DIGIT and not self._account.size else side,
            height=puzzle.rows,
            width=puzzle.columns,
        )
        if has_gaps and separator == " ":
            # Nothing shows where a row ends, so only the sample's shape fits.
            step = step._replace(widest_gap=_MANY, gap_holes=1, padding=puzzle.columns, least=len(rows), most=len(rows))
        elif has_gaps:
            step = step._replace(widest_gap=_MANY, gap_holes=2)
        elif not (is_numbered or choice.beside or step.blanks or step.separator > 127):
            step = step._replace(plain_filler=ord("A" if classes & s.UPPER else "a") if step.hole > 0 else step.filler)
        if not choice.beside or not any(raw[: found.start()].strip(" \t,;|0123456789.:)") for raw in raws):
            yield step
        else:
            yield step._replace(margin=found.start(), flags=flags & ~s.IS_NUMBERED)

    def _end(self, steps: list[Step], gap: int) -> Step:
        headed = (above for above, step in zip([None, *steps], steps, strict=False) if step.kind == s.LIST)
        above = next(headed, None)
        is_vouched_for = any(step.kind == s.LIST and step.pattern for step in steps)
        is_vouched_for = is_vouched_for or bool(above and above.kind == s.LINES and above.needed == s.LABEL)
        is_vouched_for = is_vouched_for or any(block.is_named for block in self._choice.lists)
        flags = s.IS_VOUCHED_FOR * is_vouched_for | s.IS_LISTLESS * (not self._puzzle.words)
        return Step(
            s.END,
            s.ANYWHERE if gap == s.TOUCHING or self._choice.fields else gap,
            least=0,
            most=0,
            needed=_IN_A_WORD | s.DIGIT * (self._is_numeric or self._is_exact),
            doubted=-1 if self._is_exact else 0,
            flags=flags | s.CLOSES * bool(self._choice.fields),
        )

    def _closed(self, steps: list[Step]) -> Form:
        """A run of lines ends at the one that touches it, and a list beside the grid may be longer than that."""
        form = []
        for step, below in zip(steps, [*steps[1:], steps[0]], strict=True):
            below = steps[0]._replace(gap=below.gap) if below.kind == s.END else below
            is_run = step.kind != s.GRID and step.most > 1 and below.gap != s.APART and below.kind == s.LINES
            form.append(step._replace(until=below.pattern) if is_run else step)
            if step.flags & s.HAS_WORDS and below.gap == s.APART:
                form.append(_LIST._replace(gap=s.TOUCHING, least=0))
        return tuple(form)


@cache
def common_forms(layout: str, split: str, words_given: bool) -> tuple[tuple[Form, ...], int]:
    """Forms that need no sample, since a puzzle fits one only if its words lie in its grid; and how many can read.

    They serve what the opening did not show. Being fixed, they are the same wherever reading starts.
    """
    grid = Step(s.GRID, least=5, most=_MANY, needed=s.LETTER, flags=s.LOCATES, separator=s.ANY_SEPARATOR, narrowest=5)
    grid = grid._replace(widest_gap=2, plain_filler=ord("."))
    end = Step(s.END, s.APART, 0, 0, _splitters(0, Reading(split=split)), needed=_IN_A_WORD)
    bare = end._replace(flags=s.IS_LISTLESS)
    if layout not in ("auto", "puzzle"):
        return ((grid, bare),) * (layout == "grids"), int(layout == "grids")
    forbidden = _NEVER_FREE | s.NAME | s.ANSWERS | s.LABEL | s.DELIMITER
    title = Step(s.LINES, least=0, needed=s.MIXED, forbidden=forbidden, role=s.TITLE)
    lead = title, title._replace(most=2, needed=s.COLON | s.WORDY, role=s.UNREAD)
    size = Step(s.LINES, least=0, pattern=b"0 0", flags=s.LOCATES, first_number=s.ROWS, second_number=s.COLUMNS)
    count = Step(s.LINES, least=0, pattern=b"0", first_number=s.COUNT)
    optional_heading = _HEADING._replace(least=0)
    beside = (
        grid._replace(flags=s.LOCATES | s.HAS_WORDS, widest_gap=1, plain_filler=0),
        _LIST._replace(gap=s.TOUCHING, least=0),
    )
    forms = (
        (*lead, size, grid, *_wraps(s.ANYWHERE), count, optional_heading, _LIST, end),
        (*lead, _HEADING, _LIST, grid._replace(gap=s.APART), end),
        (*lead, _LIST._replace(gap=s.APART), grid._replace(gap=s.APART), end),
        (*lead, *beside, end),
        (*lead, size, grid, bare),
    )
    return forms, len(forms) - (not words_given)
