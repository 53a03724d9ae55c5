"""The sizes that lines of numbers could give."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fastsearch.readers.text.lines import Line, numbers_in
from fastsearch.readers.text.window import Window

_MOST_NUMBERS = 4


class Size(NamedTuple):
    rows: int
    columns: int
    # The line of the size, and the first line of numbers above it.
    line: Line
    header: Line
    # Whether it is one number, which could as well count words or cases.
    is_square: bool = False
    cases: int | None = None
    words: int | None = None
    # Whether the header gives the columns first.
    is_swapped: bool = False


def number_lines(window: Window, start: int) -> list[Line]:
    """The lines of numbers from here on, as many as one header could have."""
    lines: list[Line] = []
    room = _MOST_NUMBERS
    while (line := window.at(start + len(lines))) and 0 < len(numbers := numbers_in(line)) <= room:
        lines.append(line)
        room -= len(numbers)
    return lines


def sizes_in(lines: list[Line]) -> Iterator[Size]:
    """A count of cases may come before a size, and one of words after it. The likeliest is first."""
    numbers = [(number, line) for line in lines for number in numbers_in(line)]
    values = [number for number, _ in numbers]
    spans = [(start, start + length) for length in (2, 1) for start in range(len(numbers) - length + 1)]
    for start, stop in sorted(
        spans, key=lambda span: numbers[span[0]][1] is not numbers[span[1] - 1][1] or span[1] - span[0] == 1
    ):
        line, on_lines = numbers[start][1], {len(numbers_in(line)) for _, line in numbers[start:stop]}
        is_square = stop - start == 1
        is_whole = on_lines == {1} or (not is_square and line is numbers[stop - 1][1])
        if is_whole and len(numbers) - stop <= 1:
            cases, words = (
                values[0] if start == 1 and not line.fields else None,
                values[stop] if stop < len(values) else None,
            )
            yield Size(values[start], values[stop - 1], line, lines[0], is_square, cases, words)
