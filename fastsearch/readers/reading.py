"""What a reader is told, and what it gives back."""

from __future__ import annotations

import codecs
import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fastsearch.packed.batch import Batch, batched
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules, require_choice
from fastsearch.support import limits
from fastsearch.support.errors import InputError, UsageError, excerpt
from fastsearch.support.notes import Message, tell

LAYOUTS = ("grids", "sized", "judge", "puzzle", "json", "sheet", "table", "document", "page")
ROLES = ("grid", "words", "id", "title")
_NOTES_OF_A_KIND = 5
_GIVEN = 200


@dataclass(frozen=True)
class Reading:
    """The options for reading, and the file in hand."""

    layout: str = "auto"
    split: str = "auto"
    encoding: str | None = None
    # The field or column that is named for a role.
    fields: tuple[tuple[str, str], ...] = ()
    reshape: tuple[int, int] | None = None
    exclude: tuple[str, ...] = ()
    # Whether a shared list replaces the puzzles' own. None if that is not known yet.
    words_given: bool | None = False
    # Some of those words, as evidence for how a grid is set out.
    given: tuple[str, ...] = ()
    # Of the search that follows: they say how words are folded, and whether they may bend or wrap.
    rules: Rules = DEFAULT_RULES
    # Whether the run audits answer keys, and so must tell of answers that are not read.
    checks_keys: bool = False
    # Whether a word list is for a grid that is yet to be made.
    makes_grid: bool = False
    name: str = ""
    quiet: bool = False
    _said: Counter[str] = field(default_factory=Counter, compare=False)

    def __post_init__(self) -> None:
        require_choice("--layout", self.layout, ("auto", *LAYOUTS))
        require_choice("--split", self.split, ("auto", "lines", "spaces"))
        for role, _ in self.fields:
            require_choice("--field", role, ROLES)
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(self.encoding).name)
                b"\0\0\0\0".decode(self.encoding, "replace")
            except (LookupError, ValueError):
                raise UsageError(f"--encoding: {excerpt(self.encoding)} is not a known text encoding") from None

    def of(self, name: str) -> Reading:
        return replace(self, name=name)

    def with_words(self, words: Sequence[str] | None) -> Reading:
        """For puzzles in which these words are to be searched."""
        return replace(self, given=tuple(words[:: len(words) // _GIVEN + 1] if words else ()))

    def location(self, line: int) -> str:
        return f"{self.name}:{line}"

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)

    def unforeseen(self, error: Exception, line: int | None = None) -> InputError:
        """For whatever else goes wrong with one file or page, which must not cost the others."""
        if isinstance(error, MemoryError):
            return self.error("there is not enough memory to read this file", line)
        return self.error(f"this cannot be read ({type(error).__name__}: {excerpt(str(error))})", line)

    def failure(self, cause: str, line: int | None = None) -> Puzzle:
        return failed_puzzle(self.error(cause, line))

    def note(self, line: int | None, message: str, quoted: str = "") -> None:
        """Tell of a guess. A large collection would repeat it without end, so each kind is capped."""
        if not self.quiet:
            text = f"{self.error(message, line)}{quoted and ': '}{quoted}"
            tell(Message(logging.WARNING, text, message, _NOTES_OF_A_KIND), self._said)

    def chose(self, layout: str) -> None:
        if not self.quiet:
            tell(Message(logging.INFO, f"layout: {layout} ({self.name})", layout, _NOTES_OF_A_KIND), self._said)


def in_batches(puzzles: Iterable[Puzzle], most: int = limits.BATCH_PUZZLES) -> Iterator[Batch]:
    """Of one file. An id stays None unless the puzzle has its own, and an InputError becomes the last puzzle."""
    ids: deque[Any] = deque()

    def until_error() -> Iterator[Puzzle]:
        try:
            for puzzle in puzzles:
                ids.append(puzzle.id)
                yield puzzle
        except InputError as error:
            ids.append(None)
            yield failed_puzzle(error)

    for batch in batched(until_error(), most):
        batch.ids = [ids.popleft() for _ in range(len(batch))]
        yield batch
