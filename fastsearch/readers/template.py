"""What the run asks of a format's reader, so that any worker can read any share of a file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from fastsearch.packed.batch import Batch
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Reading


@dataclass
class Tally:
    """What is told once for a whole file, and so is added up over its shares."""

    puzzles: int = 0
    unread_lines: int = 0
    # The number and the text of the first of them.
    first_unread: tuple[int, str] | None = None
    # How many puzzles the file promises, and on which line.
    promised: tuple[int, int] | None = None

    def add(self, later: Tally) -> None:
        self.puzzles += later.puzzles
        self.unread_lines += later.unread_lines
        self.first_unread = self.first_unread or later.first_unread
        self.promised = self.promised or later.promised


class Template(Protocol):
    """How a file sets out its puzzles, decided once from its opening. It can be pickled.

    What is read at a place depends only on the template and on the text from that place on.
    """

    @property
    def can_be_entered(self) -> bool:
        """Whether `read` can begin at any puzzle's start, and not only at the file's."""

    def guess_start(self, text: bytes) -> int | None:
        """Where a puzzle probably starts in this text, which begins with a whole line. The run proves the guess."""

    def read(self, stream: TextStream, reading: Reading, tally: Tally, stop: int | None = None) -> Iterator[Batch]:
        """Every puzzle that starts before the offset `stop`. The stream is left where the next starts, or at its end.

        The stream stands at the file's start or at a puzzle's. An id is None unless the puzzle has its own.
        """

    def read_files(self, files: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        """Of a folder's small files, each a name and its UTF-8: how many come next, and their puzzles with ids.

        A file that does not fit gives (1, None), and is then read by a template of its own.
        """

    def close(self, tally: Tally, reading: Reading) -> None:
        """Give the notes, or raise the InputError, that only the whole file can show."""
