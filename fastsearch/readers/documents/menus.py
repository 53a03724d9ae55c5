"""Leaves out a page's menus and captions. Words may be links too, so those that lie in a grid stay."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from fastsearch.readers.documents.flow import rows_of
from fastsearch.readers.documents.tree import Element, Text, Tree
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow, read_rows
from fastsearch.readers.text.evidence import Evidence
from fastsearch.support.errors import InputError

# Each menu is tried on each grid, so a page with more puzzles keeps them all.
_MOST_PUZZLES = 50
_ENTRY = re.compile(r"\w[^,;:|]*")


def rows_without_menus(tree: Tree, reading: Reading) -> list[TextRow]:
    menus = dict(_menus(tree.root))
    if not menus:
        return rows_of(tree, reading)
    quiet, puzzles = replace(reading, quiet=True, layout="auto"), []
    with suppress(InputError):
        puzzles = [*islice(read_rows(rows_of(tree, quiet, menus), quiet), _MOST_PUZZLES + 1)]
    grids = [Evidence(puzzle.grid, reading.rules) for puzzle in puzzles if not puzzle.error]
    if not 0 < len(grids) <= _MOST_PUZZLES:
        return rows_of(tree, reading)
    return rows_of(tree, reading, [menu for menu, texts in menus.items() if not _are_words(texts, grids)])


def _are_words(texts: list[str], grids: list[Evidence]) -> bool:
    return any(2 * sum(map(grid.holds, texts)) >= len(texts) or grid.score(texts) for grid in grids)


def _menus(root: Element) -> list[tuple[Element, list[str]]]:
    """Each caption of a figure, and each innermost element with nothing but several links; with their texts."""
    found: list[tuple[Element, list[str]]] = []

    def links_in(element: Element) -> list[str] | None:
        """None if it has other text too."""
        if element.tag == "a" and "href" in element.attributes:
            return [text] if (text := " ".join("".join(_texts(element)).split())) else []
        if element.tag == "figcaption":
            found.append((element, _ENTRY.findall("".join(_texts(element)))))
            return None
        inner = [links_in(child) for child in element.children if isinstance(child, Element)]
        if None in inner or any(isinstance(each, Text) and _ENTRY.search(each.text) for each in element.children):
            return None
        links = [link for each in inner for link in each or ()]
        # Links of one letter are cells, and a table of words is not judged row by row.
        if element.tag != "tr" and len(links) > 1 and 2 * sum(len(link) > 2 for link in links) > len(links):
            found.append((element, links))
            return []
        return links

    links_in(root)
    return found


def _texts(element: Element) -> Iterator[str]:
    for child in element.children:
        yield from [child.text] if isinstance(child, Text) else _texts(child)
