"""What every writer of puzzles is."""

from __future__ import annotations

from abc import ABC, abstractmethod

from fastsearch.packed.batch import Batch
from fastsearch.support.arrays import I64
from fastsearch.support.output import Output


class Writer(ABC):
    def __init__(self, output: Output) -> None:
        self.output = output

    @abstractmethod
    def add(self, batch: Batch, puzzles: I64) -> dict[int, str]:
        """Write these puzzles. Returns an error for each that the format cannot hold."""

    def finish(self) -> None:  # noqa: B027
        """Write what follows the last puzzle."""
