"""Lays out a book, and looks at its pages."""

import pytest

from fastsearch.packed.batch import batched
from fastsearch.printing.book import Book
from fastsearch.printing.drawing import Group, Letters, Text
from fastsearch.printing.style import Style
from fastsearch.puzzle.rules import Rules
from fastsearch.run.searcher import Searcher


def laid_out(*puzzles, words=None, paper="a4", ruler=None, title=None, style=None, complain=pytest.fail, **rules):
    book = Book(Style.of(ruler, paper=paper, title=title, **(style or {})), complain)
    for solved in Searcher(words, Rules.of(**rules), "naive").solve(batched(puzzles), "paths"):
        book.add_batch(solved)
    book.lay_out()
    return book


def every(kind, items):
    for item in items:
        if isinstance(item, kind):
            yield item
        elif isinstance(item, Group):
            yield from every(kind, item.items)


def listed(page):
    groups = (group for group in every(Group, page.items) if group.role in ("word", "missing"))
    return [next(every(Text, group.items)).text for group in groups]


def text_boxes(page, ruler):
    lines = [(t.x, t.y, t.text, t, t.anchor) for t in every(Text, page.items)]
    lines += [(*cell, style, "middle") for style in every(Letters, page.items) for cell in style.cells]
    for x, y, text, style, anchor in lines:
        width = ruler.width(text, style.bold) * style.size
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        yield left, y - 0.72 * style.size, left + width, y, text


def names(count):
    return [f"Word{number}" for number in range(count)]
