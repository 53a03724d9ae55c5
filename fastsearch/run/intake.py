"""Whatever a caller gives as puzzles, turned into batches."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import IOBase
from itertools import count, groupby
from typing import IO, Any, Protocol, TypeAlias, cast

import numpy as np

from fastsearch.packed.batch import Batch, WordLists, array_batches, batched
from fastsearch.puzzle.cells import WHOLE_ROWS, GridLike, check_size, is_slashed, may_hold_whole_rows
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.collection import Collection, read
from fastsearch.readers.files.sources import Source
from fastsearch.readers.reader import Reader, reader_of
from fastsearch.readers.reading import Reading
from fastsearch.run.searcher import Searcher
from fastsearch.support.arrays import U8
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.notes import note
from fastsearch.support.threads import map_shares


class Frame(Protocol):
    """A table of pandas, polars or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


PuzzleLike: TypeAlias = GridLike | Puzzle | Mapping[str, Any]
Puzzles: TypeAlias = Iterable[PuzzleLike] | Frame


def batches_of(puzzles: Puzzles, searcher: Searcher) -> Iterator[Batch]:
    if isinstance(puzzles, IOBase):
        puzzles = read(cast(IO[Any], puzzles))
    if isinstance(puzzles, Collection):
        return puzzles.read_by(reader_for(searcher, puzzles.reading, puzzles.files.sources, puzzles.files.sizes))
    if isinstance(puzzles, str | os.PathLike):
        raise UsageError("expected many puzzles, not one string; fastsearch.read(path) reads a file")
    if hasattr(puzzles, "collect_schema") and not _is_frame(puzzles):
        raise UsageError("expected a frame, not a lazy one; call its collect() first")
    if _is_frame(puzzles):
        from fastsearch.readers.records.frames import batches_in

        return batches_in(puzzles, Reading(words_given=searcher.words_given, rules=searcher.rules))
    many: Any = [puzzles] if isinstance(puzzles, Mapping | Puzzle) else puzzles
    return _batches_of_values(many, Reading(words_given=searcher.words_given, rules=searcher.rules))


def _batches_of_values(values: Iterable[Any], reading: Reading) -> Iterator[Batch]:
    done = 0
    for are_records, run in groupby(values, _is_record):
        if are_records:
            from fastsearch.readers.records.frames import batches_of_dicts

            batches = batches_of_dicts(run, done + 1, reading)
        else:
            # Small batches keep a slow or endless source lazy.
            batches = batched(map(_puzzle_or_failure, run, count(done + 1)), 256, done)
        for batch in batches:
            done += len(batch)
            yield batch


def _is_record(value: Any) -> bool:
    """A row of a pandas frame is a mapping in all but name."""
    return hasattr(value, "keys") and (isinstance(value, Mapping) or all(isinstance(n, str) for n in value.keys()))  # noqa: SIM118


def reader_for(
    searcher: Searcher, reading: Reading, sources: Sequence[Source], sizes: Sequence[int], root: str = ""
) -> Reader:
    """Tells the reader what is searched for, and the searcher how much there is to read."""
    searcher.expect(sum(sizes))
    reading = replace(reading, words_given=searcher.words_given, rules=searcher.rules)
    return reader_of(reading.with_words(searcher.words), sources, sizes, root)


def batch_of(puzzle: PuzzleLike | Frame, searcher: Searcher) -> Batch:
    """A batch of just this puzzle."""
    if not _is_frame(puzzle) and not isinstance(puzzle, IOBase):
        return next(batched([_puzzle_of(puzzle)]))
    batches = list(batches_of(puzzle, searcher))  # type: ignore[arg-type]
    if sum(map(len, batches)) != 1:
        raise UsageError("expected one puzzle, but this file or frame has more; solve_many takes any number")
    return batches[0]


def _is_frame(value: Any) -> bool:
    if not hasattr(value, "__arrow_c_stream__"):
        return False
    from fastsearch.readers.records.frames import is_frame

    return is_frame(value)


def _puzzle_of(value: Any) -> Puzzle:
    if isinstance(value, Puzzle):
        return value
    if _is_record(value):
        from fastsearch.readers.records.frames import puzzle_of_dict

        return puzzle_of_dict(dict(value))
    is_file = isinstance(value, str) and not value.isalpha() and os.path.isfile(value)  # noqa: PTH113
    if is_file or isinstance(value, os.PathLike | Collection):
        raise UsageError("expected a grid, not a file; Solver(words).solve_many(fastsearch.read(path)) solves a file")
    puzzle = Puzzle(value.split("/") if isinstance(value, str) and is_slashed(value) else value)
    if may_hold_whole_rows(puzzle.grid):
        note(f"{WHOLE_ROWS}; solve_many takes a list of grids")
    return puzzle


def _puzzle_or_failure(value: PuzzleLike, number: int) -> Puzzle:
    try:
        return _puzzle_of(value)
    except InputError as error:
        failed = failed_puzzle(InputError(error.cause, f"#{number}"))
        failed._location = None
        return failed


def checked_array(grids: Any) -> U8:
    if not isinstance(grids, np.ndarray) or grids.dtype != np.uint8 or grids.ndim != 3:
        raise UsageError("search takes a uint8 array of shape (grids, rows, columns)")
    check_size(*grids.shape[1:])
    return grids


def checked_batches(grids: U8, lists: list[list[str]] | None, jobs: int) -> Iterator[Batch]:
    start = 0
    for batch in array_batches(grids):
        if max(map_shares(partial(np.max, initial=0), batch.cells, jobs)) > 127:
            raise UsageError("search takes ASCII letters only; use solve or solve_many for other alphabets")
        if lists is not None:
            try:
                batch.words = WordLists.of(lists[start : start + len(batch)])
            except TypeError:
                raise UsageError("every word must be a string") from None
        start += len(batch)
        yield batch
