"""Gathers the phrases of a page into columns, and parts a pictured line that runs across close ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise, product
from statistics import mean, median
from typing import TypeAlias

import regex

from fastsearch.readers.pages.content import MOST_READINGS, WIDE_SPACE, Box, Text

Column: TypeAlias = list[Text]

# In heights of a line.
_WIDEST_LEADING, _MISALIGNED = 2.2, 1.0
_LIKE_HEIGHT = 1.4
# A step between lines that is this many times the usual one ends a column.
_BREAK = 1.45
_FROM_RIGHT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
# In heights of a line: how exactly, and how near, the lines of a column lie under one another.
_FLUSH, _NEAR_LINES = 0.25, 4


def columns_of(phrases: Iterable[Text]) -> list[Column]:
    columns: list[Column] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.centre.imag):
        above = [column for column in columns if _continues(column[-1].box, phrase.box)]
        if above:
            max(above, key=lambda column: column[-1].box.bottom).append(phrase)
        else:
            columns.append([phrase])
    return [piece for column in columns for piece in _at_breaks(column)]


def _continues(above: Box, below: Box) -> bool:
    height = min(above.height, below.height)
    if not -0.5 * height < below.top - above.bottom < _WIDEST_LEADING * height:
        return False
    shifts = above.left - below.left, above.right - below.right, (above.centre - below.centre).real
    return are_alike(above.height, below.height) and min(map(abs, shifts)) < _MISALIGNED * height


def _at_breaks(column: Column) -> Iterator[Column]:
    steps = [(below.box.centre - above.box.centre).imag for above, below in pairwise(column)]
    breaks = [index + 1 for index, step in enumerate(steps) if step > _BREAK * median(steps)]
    return (column[start:stop] for start, stop in pairwise([0, *breaks, len(column)]))


def are_alike(height: float, other: float) -> bool:
    return max(height, other) < _LIKE_HEIGHT * min(height, other)


def line_height(column: Column) -> float:
    return median(line.box.height for line in column)


def box_of(column: Column) -> Box:
    return Box.around(line.box for line in column)


def is_from_right(texts: Sequence[Text]) -> bool:
    return 2 * sum(bool(_FROM_RIGHT.search(each.text)) for each in texts) > len(texts)


def in_reading_order(columns: Iterable[Column]) -> list[Text]:
    """Down each column of a band, and then the next band."""
    bands: list[list[Column]] = []
    for column in sorted(columns, key=lambda column: column[0].box.top):
        if bands and any(box_of(column).gaps(box_of(other))[1] < 0 for other in bands[-1]):
            bands[-1].append(column)
        else:
            bands.append([column])
    lines = []
    for band in bands:
        sign = -1 if is_from_right(band[0]) else 1
        for column in sorted(band, key=lambda column: sign * box_of(column).centre.real):
            lines += column
    return lines


def parted(phrases: Sequence[Text], holds: Callable[[str], bool]) -> Iterator[Text]:
    """A wide space, or what a grid `holds`, proposes a cut. It is made where the lines near it show a column."""
    proposed = [_pieces(phrase, holds) for phrase in phrases]
    boxes = [[Box.around(word.box for word in piece) for piece in pieces] for pieces in proposed]
    for phrase, pieces, own in zip(phrases, proposed, boxes, strict=True):
        entries = pieces[:1]
        for piece, box in zip(pieces[1:], own[1:], strict=True):
            if _is_in_column(box, boxes):
                entries.append(piece)
            else:
                entries[-1] = entries[-1] + piece
        yield from map(_joined, entries) if len(entries) > 1 else [phrase]


def _pieces(phrase: Text, holds: Callable[[str], bool]) -> list[tuple[Text, ...]]:
    words = phrase.words or (phrase,)
    if len(words) == 1:
        return [words]
    if entries := _as_entries(words, holds):
        return entries
    pitch = sum(word.box.right - word.box.left for word in words) / sum(len(word.text) for word in words)
    cuts = [index for index, (a, b) in enumerate(pairwise(words), 1) if b.box.left - a.box.right > WIDE_SPACE * pitch]
    return [words[start:stop] for start, stop in pairwise([0, *cuts, len(words)])]


def _as_entries(words: tuple[Text, ...], holds: Callable[[str], bool]) -> list[tuple[Text, ...]]:
    """The longest runs of words that lie in a grid, or none if a word is left over."""
    entries = []
    while words:
        runs = (words[:stop] for stop in range(len(words), 0, -1))
        if not (run := next((run for run in runs if holds(" ".join(word.text for word in run))), ())):
            return []
        entries.append(run)
        words = words[len(run) :]
    return entries


def _is_in_column(box: Box, lines: list[list[Box]]) -> bool:
    """Whether it lines up with a phrase near it, or else with pieces of most of the lines that cross it."""
    flush, crossing, slack = 0, 0, _FLUSH * box.height
    for pieces in lines:
        whole = Box.around(pieces)
        is_near = 0.5 < abs((whole.centre - box.centre).imag) / box.height < _NEAR_LINES
        if is_near and whole.gaps(box)[0] < 0 and are_alike(whole.height, box.height):
            is_centred = len(pieces) == 1 and abs((whole.centre - box.centre).real) < slack
            if is_centred or abs(whole.left - box.left) < slack:
                return True
            crossing += 1
            flush += any(abs(piece.left - box.left) < slack for piece in pieces)
    return flush > max(1, crossing / 2)


def _joined(words: Sequence[Text]) -> Text:
    text, *others = map(" ".join, islice(product(*((word.text, *word.others) for word in words)), MOST_READINGS))
    return Text(
        text,
        Box.around(word.box for word in words),
        is_doubtful=any(word.is_doubtful for word in words),
        others=tuple(others),
        size=max(word.size for word in words),
        stroke=mean(word.stroke for word in words),
    )
