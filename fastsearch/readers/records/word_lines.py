"""A board and its words as two values, one after the other."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Item, Mark
from fastsearch.readers.records.lists import words_of
from fastsearch.readers.records.records import RecordReader
from fastsearch.readers.records.roles import role_of
from fastsearch.readers.text.evidence import evidence_for
from fastsearch.support.errors import InputError


class WordLine(NamedTuple):
    """A value that may be the list of the grid before it."""

    value: Any
    line: int


def may_be_words(value: Any, reader: RecordReader) -> bool:
    if isinstance(value, dict):
        return len(value) == 1 and role_of(next(iter(value)), dict(reader.reading.fields)) == "words"
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def with_word_lines(items: Iterator[Item | WordLine], reader: RecordReader) -> Iterator[Item]:
    # A puzzle without words, or a batch that ends in one, and the marks after it.
    held: list[Item] = []
    try:
        for item in items:
            if held and isinstance(item, Mark):
                held.append(item)
                continue
            if isinstance(item, WordLine) and held and (joined := _joined(held[0], item, reader)):
                held = []
                yield from joined
                continue
            for one in reader.read(*item) if isinstance(item, WordLine) else [item]:
                yield from held
                held = [one] if _lacks_words(one) else []
                yield from [] if held else [one]
    except InputError:
        yield from held
        raise
    yield from held


def _lacks_words(item: Item) -> bool:
    if isinstance(item, Batch):
        return not item.words or item.words.starts[-1] == item.words.starts[-2]
    return isinstance(item, Puzzle) and not item.words and not item.error


def _joined(before: Item, after: WordLine, reader: RecordReader) -> list[Item]:
    """What came before, with its words; nothing if the value is another grid."""
    assert not isinstance(before, Mark)
    puzzle = before.puzzle(len(before) - 1) if isinstance(before, Batch) else before
    value = next(iter(after.value.values())) if isinstance(after.value, dict) else after.value
    with suppress(InputError):
        words = words_of(value, None, reader.reading, after.line, puzzle)
        if words and (value is not after.value or _are_words(words, puzzle, reader)):
            puzzle.words = words
            return (
                [before.slice(0, len(before) - 1), puzzle]
                if isinstance(before, Batch) and len(before) > 1
                else [puzzle]
            )
    return []


def _are_words(texts: list[str], puzzle: Puzzle, reader: RecordReader) -> bool:
    """Texts of nearly one length are the rows of a grid, unless the grid before them holds them."""
    lengths = list(map(len, texts))
    usual = max(set(lengths), key=lengths.count)
    if len(texts) == 1 or 4 * lengths.count(usual) < 3 * len(texts) - 1:
        return True
    is_like_it = (len(texts), usual) == (puzzle.rows, puzzle.columns)
    return not is_like_it and evidence_for(puzzle.grid, texts, reader.reading.rules) > len(texts)
