"""The second step of recognising text: lines gather into blocks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from fastsearch.readers.reading import Reading
from fastsearch.readers.text.headings import Heading, heading_of
from fastsearch.readers.text.lines import Kind, Line
from fastsearch.support import limits
from fastsearch.support.errors import InputError


@dataclass(slots=True)
class Block:
    lines: list[Line]
    gap: int
    is_double_spaced: bool = False


class Weight:
    """Counts what is held of one puzzle, so that a file without breaks cannot fill the memory."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._first: Line | None = None

    def reset(self) -> None:
        self._first = None

    def add(self, line: Line) -> None:
        first = self._first = self._first or line
        if line.offset - first.offset > limits.PUZZLE_BYTES or line.number - first.number > limits.PUZZLE_LINES:
            raise self._too_large(first)

    def _too_large(self, first: Line) -> InputError:
        return self._reading.error(
            f"the puzzle that starts here is past the limit of {limits.PUZZLE_BYTES >> 20} MB or "
            f"{limits.PUZZLE_LINES:,} lines; a blank line must separate one grid from the next",
            first.number,
        )


def blocks_of(lines: Iterable[Line], reading: Reading) -> Iterator[Block]:
    """Runs of lines between blank lines. A numbered title also starts one."""
    block, weight = Block([], 0), Weight(reading)
    for line in lines:
        is_blank = line.kind is Kind.BLANK or (line.text[:3] == "---" and _is_rule(line, block.lines))
        if block.lines and (is_blank or (line.kind is not Kind.SEPARATED and is_title(line))):
            yield block
            block = Block([], 0)
            weight.reset()
        if is_blank:
            block.gap += 1
        elif line.kind is not Kind.FRAME:
            block.lines.append(line)
            weight.add(line)
    if block.lines:
        yield block


def _is_rule(line: Line, above: list[Line]) -> bool:
    """Dashes about as long as the row above are a row of fillers."""
    is_apart = bool(above) and above[-1].text.isalpha() and abs(len(line.text) - above[-1].width) > 2
    return is_apart and not line.text.strip("-")


def is_title(line: Line) -> bool:
    heading = heading_of(line.text)
    return heading is not None and heading[0] is Heading.TITLE


def single_spaced(blocks: Iterable[Block], fewest_rows: int, reading: Reading) -> Iterator[Block]:
    """Join the lines of a grid that has a blank line after every row."""
    run: list[Block] = []
    weight = Weight(reading)
    for block in blocks:
        # A wider gap than the last two separates one such grid from the next.
        if run and (len(block.lines) > 1 or (len(run) > 1 and block.gap > run[-1].gap) or is_title(block.lines[0])):
            yield from _joined(run, fewest_rows)
            run = []
            weight.reset()
        if len(block.lines) > 1:
            yield block
        else:
            run.append(block)
            weight.add(block.lines[0])
    yield from _joined(run, fewest_rows)


def _joined(run: list[Block], fewest_rows: int) -> list[Block]:
    lines = [block.lines[0] for block in run]
    rows = [line for line in lines if line.kind in (Kind.PACKED, Kind.SEPARATED)]
    alike = max((len(list(same)) for _, same in groupby(rows, lambda line: (line.kind, line.width))), default=0)
    if alike >= fewest_rows or (fewest_rows == 2 and len(rows) > 2 and rows[1].kind is Kind.SEPARATED):
        return [Block(lines, run[0].gap, is_double_spaced=True)]
    return run
