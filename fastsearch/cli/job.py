"""From a command's options to solved batches, and on to its output."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar, cast

from fastsearch.cli.command import FAILED
from fastsearch.cli.options import InputOptions, WordOptions
from fastsearch.cli.progress import hide_progress, progress
from fastsearch.kernels import Kernel, ahead
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Detail
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.model import Puzzle
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules
from fastsearch.readers.collection import read
from fastsearch.readers.paired import PairedReading, is_pattern
from fastsearch.readers.reading import Reading
from fastsearch.readers.words import words_for
from fastsearch.reports.base import Writer
from fastsearch.run.advice import Adviser
from fastsearch.run.intake import batches_of
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.running import Writing
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError, excerpt, plural
from fastsearch.support.notes import note
from fastsearch.support.output import Display, Output, open_output, refuse_overwrite

W = TypeVar("W", bound=Writer)


def given_words(
    options: WordOptions, rules: Rules = DEFAULT_RULES, grids: Callable[[], list[Puzzle]] | None = list
) -> list[str] | None:
    """The words of `--words` and then of `--word`, or None if neither was given.

    `grids` tell how to split a list, and are None where the grid is yet to be made.
    """
    if not options.word_files and not options.word:
        return None
    for word in options.word or ():
        if not word.strip():
            raise UsageError(f"--word: {excerpt(word)} has no letters")
        if "," in word:
            note(f"--word: {excerpt(word)} is one word, comma and all; give --word once for each")
    reading = Reading(split=options.split, encoding=options.encoding, rules=rules, makes_grid=grids is None)
    lists = (words_for(path, reading, grids or list) for path in options.word_files or ())
    return [*(word for words in lists for word in words), *(options.word or ())]


def refuse_stdin_twice(*paths: list[str] | None) -> None:
    if sum(listed.count("-") for listed in paths if listed) > 1:
        raise UsageError("standard input can be read only once, but - is given twice")


@contextmanager
def output_to(path: str | None, inputs: Iterable[str]) -> Iterator[Output]:
    refuse_overwrite(path, inputs)
    with open_output(path) as output:
        if output.is_terminal:
            output.before_write = hide_progress
        yield output


class Job:
    """A command's puzzles, words and rules, as the library takes them."""

    def __init__(
        self,
        inputs: list[str],
        source: InputOptions,
        words: WordOptions,
        rules: Rules,
        engine: str = "auto",
        jobs: int | None = None,
        dictionary: str | None = None,
    ) -> None:
        if bool(inputs) == (source.grid is not None):
            raise UsageError(
                "give an INPUT or --grid, not both" if inputs else "give an INPUT, or type one with --grid"
            )
        refuse_stdin_twice(inputs, words.word_files)
        self.collection = read(inputs, **source.keywords(), split=words.split, encoding=words.encoding)
        self._typed = None
        if source.grid is not None:
            from fastsearch.run.typed_grid import typed_puzzle

            self._typed = [typed_puzzle(source.grid, self.collection.reading.reshape, rules.boggle)]
        patterns = list(filter(is_pattern, words.word_files or ()))
        self._word_files = [path for path in words.word_files or () if path not in patterns]
        self.collection.leave_out(self._word_files)
        grids = cache(lambda: self._typed or self.collection.opening(rules))
        self.words = given_words(replace(words, word_files=self._word_files), rules, grids)
        if patterns:
            self._pair_with(patterns)
        self.searcher = Searcher(self.words, rules, engine, jobs, dictionary)
        self.totals = Totals()

    def _pair_with(self, patterns: list[str]) -> None:
        """The puzzles then come with all their words."""
        if self._typed:
            raise UsageError(f"-w {patterns[0]} pairs a list with a file by its name, and --grid has none")
        self.collection.pair_with(patterns, self.words or ())
        self.words = None

    @property
    def status(self) -> int:
        return FAILED if self.totals.failed else 0

    def output(self, path: str | None, also_read: Iterable[str] = ()) -> AbstractContextManager[Output]:
        self.collection.leave_out(output=path)
        files, reading = self.collection.files, self.collection.reading
        read = [*self._word_files, *also_read, *{"-"}.intersection(files.sources)]
        if path and (files.places_of(path) or (isinstance(reading, PairedReading) and reading.is_list(path))):
            read.append(path)
        return output_to(path, read)

    def expect(self, kernels: Iterable[Kernel[..., Any]]) -> None:
        """Lets other processes compile these too, if any kernel has to be."""
        likely = self.searcher.likely_kernels
        ahead.expect(lambda: [kernel.function for kernel in (*likely(), *kernels)], self.searcher.jobs - 1)

    def write(
        self, make_writer: Callable[[Pipeline, Display], W], path: str | None, also_read: Iterable[str] = ()
    ) -> W:
        """Runs the job. Returns the writer that has gathered all of it."""
        with self.output(path, also_read) as output:
            puzzles = self.batches() if self._typed else self.collection
            writing = Writing(puzzles, self.searcher, make_writer, output, is_command=True)
            totals = self.totals = writing.totals
            self.expect(writing.writer.kernels)
            with progress(
                lambda: (plural(totals.puzzles, "puzzle") if totals.puzzles else "reading", *writing.progress())
            ):
                writing.do()
        return cast(W, writing.writer)

    def batches(self) -> Iterator[Batch]:
        return batches_of(self._typed or self.collection, self.searcher)

    def solved(self, detail: Detail) -> Iterator[SolvedBatch]:
        """For printing, which searches again where a record says `ignore_accents`, and so needs no advice there."""
        pipeline, adviser = Pipeline(self.searcher), Adviser(self.searcher)
        self.totals = pipeline.totals
        for solved in pipeline.solve(self.batches(), detail):
            if not (solved.batch.meta and any(solved.batch.meta.column("ignore_accents"))):
                adviser.consider(solved)
            yield solved
