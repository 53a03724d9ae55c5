"""The stacks that start at a line, by shape alone."""

from __future__ import annotations

from fastsearch.readers.text.lines import Kind
from fastsearch.readers.text.propose.apart import stacks_apart
from fastsearch.readers.text.propose.packed import flanked_stacks, packed_stacks
from fastsearch.readers.text.propose.refolded import refolded_stacks
from fastsearch.readers.text.propose.stack import (
    Stack,
    is_label,
)
from fastsearch.readers.text.window import Window

# How many lines on each side of a stack are tried as its words.
_NEAR = 12


def stacks_at(window: Window, start: int) -> list[Stack]:
    """The likeliest first."""
    stacks = _as_they_stand(window, start)
    if not (others := list(refolded_stacks(window, start, stacks))):
        return stacks
    near = window.between(start - _NEAR, start) + window.between(others[0].stop, others[0].stop + _NEAR)
    for stack in (*stacks, *others):
        stack.witnesses = stack.witnesses or near
    return others[:1] if others[0].is_named else stacks + others


def _as_they_stand(window: Window, start: int) -> list[Stack]:
    line = window.lines[start]
    if (stacks := stacks_apart(window, start)) is not None:
        return stacks
    if line.kind is Kind.TEXT:
        return list(flanked_stacks(window, start))
    return [] if is_label(line) else list(packed_stacks(window, start))
