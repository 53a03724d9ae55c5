"""What was chosen for one puzzle."""

from __future__ import annotations

from dataclasses import dataclass, field

from fastsearch.readers.text.lines import Line
from fastsearch.readers.text.lists import Splitting
from fastsearch.readers.text.propose.blocks import Block
from fastsearch.readers.text.propose.stack import Stack


@dataclass(eq=False)
class Choice:
    """The first `end` lines of the window: a grid, the blocks around it, and those of them that are its words."""

    grid: Stack
    end: int
    lead: list[Block]
    beside: list[Block]
    tail: list[Block]
    following: Stack | None
    # The lines of the size that touches the grid.
    header: list[Line]
    lists: dict[Block, Splitting] = field(default_factory=dict)
    fields: list[Line] = field(default_factory=list)
