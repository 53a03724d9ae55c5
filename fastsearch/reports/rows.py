"""The columns of a table, and its rows when there is one for each puzzle."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from fastsearch.packed.missing import missing_entries
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import ReportOptions
from fastsearch.reports.kept import Fields
from fastsearch.reports.word_rows import WORD_COLUMNS


def columns_of(rules: Rules, options: ReportOptions) -> tuple[str, ...]:
    """Without the kept fields, which come last."""
    if options.per == "word":
        return WORD_COLUMNS
    if options.per == "puzzle":
        asked = ("score",) * rules.boggle + ("leftover",) * options.leftover
        return ("puzzle", "rows", "columns", "count", "missing", "error", *asked)
    letters = ("letters",) * (rules.wildcard is not None)
    return ("puzzle", "word", "row", "column", "end_row", "end_column", "direction", "path", *letters)


def puzzle_rows(solved: SolvedBatch, options: ReportOptions) -> Iterator[tuple[list[int], Fields]]:
    """Some of the reported puzzles at a time, and their columns. One that failed has only its id and its error."""
    batch, reported = solved.batch, set(solved.reported())
    answers: Fields = {"rows": batch.rows.tolist(), "columns": batch.columns.tolist(), "count": solved.counts.tolist()}
    answers["missing"] = [None] * len(solved)
    if solved.rules.boggle:
        answers["score"] = solved.scores.tolist()
    if options.leftover:
        answers["leftover"] = solved.leftovers()
    ids = list(batch.ids)
    for some, missing in _missing(solved) if options.lists_missing(solved) else [(range(len(solved)), None)]:
        if missing is not None:
            answers["missing"] = [None] * some.start + missing
        puzzles = [puzzle for puzzle in some if puzzle in reported]
        rows: Fields = {"puzzle": [ids[puzzle] for puzzle in puzzles], "error": list(map(solved.errors.get, puzzles))}
        for name, values in answers.items():
            rows[name] = [None if puzzle in solved.errors else values[puzzle] for puzzle in puzzles]
        yield puzzles, {name: rows[name] for name in columns_of(solved.rules, options)}


def _missing(solved: SolvedBatch) -> Iterator[tuple[range, list[Any]]]:
    for some, entries, edges in missing_entries(solved):
        words = solved.lexicon.typed.take(entries).tolist()
        yield some, [words[low:high] for low, high in pairwise(edges.tolist())]
