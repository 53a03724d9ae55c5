"""Puzzles as text for people, and as JSON Lines with their keys."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import msgspec
import numpy as np

from fastsearch.generator.book import Book
from fastsearch.generator.generated import DOWN, RIGHT, GeneratedBatch
from fastsearch.puzzle.cells import Grid, to_grid
from fastsearch.readers.keys import UsualEntry
from fastsearch.readers.text.labelled import entry_line, field_lines, title_line
from fastsearch.support.arrays import ranges
from fastsearch.support.errors import InputError
from fastsearch.support.output import Output
from fastsearch.support.terminal import padded, width


def write_book(book: Book, format: str, output: Output) -> Iterator[int]:
    """Writes the book share by share, and gives the number of puzzles in each."""
    form = _text if format == "text" else _jsonl
    for count, written in book.make(lambda generated: (len(generated), form(generated))):
        if isinstance(written, bytes):
            output.write(written)
        else:
            output.text(str(written))
        yield count


def _entries(generated: GeneratedBatch) -> list[UsualEntry]:
    words, rows, columns, directions, end_rows, end_columns = generated.key_fields()
    return list(map(UsualEntry, words, rows, columns, end_rows, end_columns, directions))


def _jsonl(generated: GeneratedBatch) -> bytes:
    plan, entries = generated.plan, _entries(generated)
    words = [entry.word for entry in entries]
    grids = generated.grids() if plan.letters.packs and not plan.request.mask else map(_json_rows, generated.grids())
    title, fields = {} if plan.title is None else {"title": plan.title}, plan.request.fields()
    records = [
        {
            "id": id,
            **title,
            "grid": grid,
            "words": words[low : low + plan.pick],
            "key": entries[low : low + plan.placed],
            **fields,
        }
        for id, grid, low in zip(generated.ids, grids, range(0, len(words), plan.placed), strict=True)
    ]
    return msgspec.json.Encoder().encode_lines(records)


def _json_rows(grid: Grid) -> Grid:
    """Rows as strings, unless they would be read back as other cells: holes vanish, and neighbours can fuse."""
    rows = tuple(map("".join, grid))
    with suppress(InputError):
        if to_grid(rows) == grid:
            return rows
    return tuple(map(tuple, grid))


def _text(generated: GeneratedBatch) -> str:
    """A blank line comes before every puzzle but the book's first. A hole is a full stop, which matches nothing."""
    plan = generated.plan
    letters = plan.letters
    widths = {width(cell) for cell in letters.capital if cell}
    # Spaces separate the cells only where packed rows would be misread or out of line.
    gap, widest = ("", 1) if letters.packs and widths == {1} else (" ", max(widths))
    small = [padded(cell or ".", widest) for cell in letters.small]
    capital = [padded(cell or ".", widest) for cell in letters.capital]
    solutions = _drawn(generated, _solutions(generated), small, gap)
    puzzles = _drawn(generated, generated.letters.tolist(), capital, gap)
    entries = _entries(generated)
    listed = [entry_line(entry.word) + "\n" for entry in entries]
    # A word in one cell has no direction.
    key = [msgspec.structs.astuple(entry)[: None if entry.direction else 3] for entry in entries]
    title = title_line(plan.title, "TITLE").replace("\n", "\n\n")
    fields = field_lines({"title": plan.title, **plan.request.fields()})
    numbers, lows = generated.numbers.tolist(), range(0, len(entries), plan.placed)
    return "".join(
        "\n" * (number > 1)
        + f"{title}SOLUTION:\n{solution}\nPUZZLE:\n{puzzle}\nWORDS:\n"
        + "".join(listed[low : low + plan.pick])
        + f"{field_lines({'id': id})}{fields}{field_lines({'key': key[low : low + plan.placed]})}"
        for number, id, solution, puzzle, low in zip(numbers, generated.ids, solutions, puzzles, lows, strict=True)
    )


def _solutions(generated: GeneratedBatch) -> list[int]:
    """The letters that words cover, and 0 elsewhere."""
    puzzle, places = generated.key.puzzle, generated.places.ravel()
    sizes = generated.plan.lengths[generated.picks.ravel()]
    strides = DOWN[places & 7] * generated.columns[puzzle] + RIGHT[places & 7]
    steps = ranges(np.zeros_like(sizes), sizes)
    cells = np.repeat(generated.starts[puzzle] + (places >> 3), sizes) + np.repeat(strides, sizes) * steps
    solutions = np.zeros_like(generated.letters)
    solutions[cells] = generated.letters[cells]
    shown: list[int] = solutions.tolist()
    return shown


def _drawn(generated: GeneratedBatch, letters: list[int], texts: list[str], gap: str) -> Iterator[str]:
    cells, edges = list(map(texts.__getitem__, letters)), generated.starts.tolist()
    for start, stop, columns in zip(edges, edges[1:], generated.columns.tolist(), strict=False):
        yield "".join(gap.join(cells[low : low + columns]).rstrip() + "\n" for low in range(start, stop, columns))
