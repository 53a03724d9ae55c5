"""A table's rows. One that only lays out a page gives its cells' contents one after another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastsearch.readers.documents.tree import Element
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.support import limits

_WIDEST_SPAN = 1000
# A row with fewer cells of one line, beside a cell of several, is no row of a grid.
_FEWEST_CELLS = 3


class Cell(NamedTuple):
    element: Element
    rows: list[TextRow]

    @property
    def text(self) -> str | None:
        """None if it holds more than a line."""
        content = self.rows[0].content if self.rows else ""
        return content.strip() if len(self.rows) < 2 and isinstance(content, str) else None

    def span(self, name: str) -> int:
        value = self.element.attributes.get(name, "").strip()[:6]
        return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1


def table_rows(rows: Iterable[tuple[int, list[Cell]]], reading: Reading) -> Iterator[TextRow]:
    """Of each row's line and cells. A list in a cell beside a grid comes after the grid."""
    after: list[Cell] = []
    # For each column, the first row that no cell from above reaches.
    free_from: dict[int, int] = {}
    width = 0
    for index, (line, cells) in enumerate(rows):
        texts: list[str] = []
        for cell in cells:
            while free_from.get(len(texts), 0) > index:
                texts.append("")
            columns = range(len(texts), len(texts) + cell.span("colspan"))
            free_from.update(dict.fromkeys(columns, index + cell.span("rowspan")))
            texts += [cell.text or "", *[""] * (len(columns) - 1)]
            width = max(width, len(texts))
            if (index + 1) * width > limits.SHEET_CELLS:
                raise reading.error(f"this table spans more than the limit of {limits.SHEET_CELLS:,} cells", line)
        blocks = [cell for cell in cells if cell.text is None]
        if blocks and sum(map(bool, texts)) < _FEWEST_CELLS:
            yield from _apart([*after, *cells])
            after = []
        elif cells:
            # A lone cell is a line, which may be a whole row of a grid.
            yield TextRow(line, texts if len(texts) > 1 else texts[0])
            after += blocks
    yield from _apart(after)


def _apart(cells: list[Cell]) -> Iterator[TextRow]:
    for cell in cells:
        if cell.rows:
            yield from (TextRow(cell.rows[0].number, ""), *cell.rows, TextRow(cell.rows[-1].number, ""))
