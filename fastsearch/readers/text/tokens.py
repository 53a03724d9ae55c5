"""Judge input in which any whitespace separates the parts, set out as a line for each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL
from fastsearch.readers.text.lines import Kind, Line, classify
from fastsearch.support.startup import pattern

_OPENING = pattern(rb"\s*\d{1,9}\s+\d{1,9}\s+(\d{1,9})([ \t]+|\s+)([^\s\d]\S*(?:[ \t]+\S+)*)")


def needs_setting_out(head: bytes) -> bool:
    """Whether three numbers open the text, and the first row does not have a line to itself."""
    if not (found := _OPENING.match(head)):
        return False
    columns, space, line = found.groups()
    if head.lstrip().startswith((b"1 2 3", b"0 1 2")) and b"\n" in space:
        # The numbers of columns.
        return False
    parts = [len(letters_of(part)) for part in line.decode(errors="replace").split()]
    is_crowded = b"\n" not in space or len(parts) > int(columns) or parts[:2] == [int(columns)] * 2
    return parts[0] in (1, int(columns)) and (is_crowded or parts == [1] != [int(columns)])


def set_out(lines: Iterable[Line]) -> Iterator[Line]:
    tokens = (
        (token, line) for line in lines for token in ([""] if line.kind is Kind.UNREADABLE else line.text.split())
    )

    def joined(parts: list[tuple[str, Line]]) -> Line:
        line = parts[0][1]
        return classify(" ".join(token for token, _ in parts), line.number, line.offset) if parts[0][0] else line

    def number(part: tuple[str, Line]) -> int:
        return int(part[0]) if part[0].isdecimal() and len(part[0]) < 10 else 0

    yield from (joined([part]) for part in islice(tokens, 1))
    while size := list(islice(tokens, 2)):
        yield joined(size)
        for _, first in zip(range(number(size[0])), tokens, strict=False):
            columns, letters = number(size[-1]), len(letters_of(first[0]))
            is_cell = letters != columns and letters <= LONGEST_SEPARATED_CELL
            yield joined([first, *islice(tokens, max(columns - 1, 0) if is_cell else 0)])
        for count in islice(tokens, 1):
            yield joined([count])
            yield from (joined([word]) for word in islice(tokens, number(count)))
