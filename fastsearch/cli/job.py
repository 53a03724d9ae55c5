"""From a command's options to solved batches, and on to its output."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cache

from fastsearch.cli.command import FAILED
from fastsearch.cli.options import InputOptions, WordOptions
from fastsearch.cli.progress import hide_progress, progress
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Detail
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.model import Puzzle
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules
from fastsearch.readers.collection import read
from fastsearch.readers.paired import PairedReading, is_pattern
from fastsearch.readers.reading import Reading
from fastsearch.readers.words import words_for
from fastsearch.run.advice import Adviser
from fastsearch.run.intake import batches_of
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError, excerpt, plural
from fastsearch.support.notes import note
from fastsearch.support.output import Output, open_output, refuse_overwrite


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
        self.pipeline = Pipeline(self.searcher, adviser=Adviser(self.searcher))
        self.totals = self.pipeline.totals

    def _pair_with(self, patterns: list[str]) -> None:
        """The puzzles then come with all their words."""
        if self._typed:
            raise UsageError(f"-w {patterns[0]} pairs a list with a file by its name, and --grid has none")
        self.collection.pair_with(patterns, self.words or ())
        self.words, paired = None, PairedReading(patterns=tuple(patterns))
        self._word_files += (listed for path in self.collection.paths for listed in paired.lists_of(path))

    @property
    def status(self) -> int:
        return FAILED if self.totals.failed else 0

    def output(self, path: str | None, also_read: Iterable[str] = ()) -> AbstractContextManager[Output]:
        self.collection.leave_out(output=path)
        return output_to(path, [*self.collection.paths, *self._word_files, *also_read])

    def progress(self) -> AbstractContextManager[None]:
        return progress(lambda: (self._so_far(), *self.collection.progress()))

    def _so_far(self) -> str:
        return plural(self.totals.puzzles, "puzzle") if self.totals.puzzles else "reading"

    def batches(self) -> Iterator[Batch]:
        return batches_of(self._typed or self.collection, self.searcher)

    def solved(self, detail: Detail) -> Iterator[SolvedBatch]:
        return self.pipeline.solve(self.batches(), detail)
