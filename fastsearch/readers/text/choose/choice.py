"""What was chosen for one puzzle, and the text that stands beside its grid."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from fastsearch.readers.text.lines import Line, line_of_fields
from fastsearch.readers.text.lists import Splitting
from fastsearch.readers.text.propose.blocks import Block, Sort, blocks_of
from fastsearch.readers.text.propose.candidate import Candidate, ParsedRows


@dataclass(eq=False)
class Choice:
    """The first `end` lines of the window: a grid, the blocks around it, and those of them that are its words."""

    grid: Candidate
    end: int
    lead: list[Block]
    beside: list[Block]
    tail: list[Block]
    following: Candidate | None
    # The lines of the size that touches the grid.
    header: list[Line]
    lists: dict[Block, Splitting] = field(default_factory=dict)
    fields: list[Line] = field(default_factory=list)


def blocks_beside(grid: Candidate, lead: list[Block]) -> list[Block]:
    """The columns of text beside a grid. They take from `lead` the cells just above them."""
    if not isinstance(grid.table, ParsedRows) or not grid.table.beside:
        return []
    columns = [text.split("\t") for text in grid.table.beside]
    places = {index for row in grid.rows for index, text in enumerate(row.fields) if len(text) > 2}
    above: list[str] = []
    touches = not grid.rows[0].gap
    for block in reversed(lead.copy()):
        if not touches or not all(line.fields for line in block.lines):
            break
        touches, kept = block.touches, []
        taken: list[str] = []
        for line in block.lines:
            taken += [text for index, text in enumerate(line.fields) if index in places]
            rest = ["" if index in places else text for index, text in enumerate(line.fields)]
            kept += [replace(line_of_fields(rest, line.number, line.offset, True), gap=line.gap)] * any(rest)
        above[:0], block.lines = taken, kept
        if not kept:
            lead.remove(block)
    columns[0][:0] = above
    first = grid.rows[0]
    lines = [
        [line_of_fields([text, ""], first.number, first.offset, True) for text in column if text] for column in columns
    ]
    return [block for column in lines for block in blocks_of(column) if block.sort is not Sort.NUMBERS]
