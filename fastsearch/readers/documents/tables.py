"""A table's rows. One that only lays out a page gives its cells' contents one after another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from fastsearch.readers.documents.tree import Element
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.readers.text.lines import letter_count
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
        """0 rows are all that are left of the group."""
        value = self.element.attributes.get(name, "").strip()[:6]
        return min(int(value), _WIDEST_SPAN) if value.isdecimal() else 1


_Row: TypeAlias = tuple[int, list[Cell]]


def table_rows(groups: Iterable[list[_Row]], is_from_right: bool, reading: Reading) -> Iterator[TextRow]:
    """Of each row's line and cells. A list in a cell beside a grid comes after the grid."""
    rows = list(_laid_out(groups, reading))
    if is_from_right:
        rows = list(zip([row for row, _ in rows], as_seen_from_left([texts for _, texts in rows]), strict=True))
    after: list[Cell] = []
    for (line, cells), texts in rows:
        blocks = [cell for cell in cells if cell.text is None]
        if blocks and sum(map(bool, texts)) < _FEWEST_CELLS:
            yield from _apart([*after, *cells])
            after = []
        else:
            # A lone cell is a line, which may be a whole row of a grid.
            yield TextRow(line, texts if len(texts) > 1 else texts[0])
            after += blocks
    yield from _apart(after)


def _laid_out(groups: Iterable[list[_Row]], reading: Reading) -> Iterator[tuple[_Row, list[str]]]:
    """Each row with the text in each of its columns."""
    width = height = 0
    for group in groups:
        # For each column, the first row that no cell from above reaches.
        free_from: dict[int, int] = {}
        for index, (line, cells) in enumerate(group):
            texts: list[str] = []
            height += 1
            for cell in cells:
                while free_from.get(len(texts), 0) > index:
                    texts.append("")
                columns = range(len(texts), len(texts) + (cell.span("colspan") or 1))
                free_from.update(dict.fromkeys(columns, index + (cell.span("rowspan") or len(group))))
                texts += [cell.text or "", *[""] * (len(columns) - 1)]
                width = max(width, len(texts))
                if height * width > limits.SHEET_CELLS:
                    raise reading.error(f"this table spans more than the limit of {limits.SHEET_CELLS:,} cells", line)
            yield (line, cells), texts


def as_seen_from_left(table: list[list[str]]) -> list[list[str]]:
    """Of a table that runs from right to left. A grid's columns count from the left, but words keep their order."""
    if not any(sum(len(text) < 9 and letter_count(text) == 1 for text in row) > 1 for row in table):
        return table
    width = max(map(len, table))
    return [[""] * (width - len(row)) + row[::-1] if len(row) > 1 else row for row in table]


def _apart(cells: list[Cell]) -> Iterator[TextRow]:
    for cell in cells:
        if cell.rows:
            yield from (TextRow(cell.rows[0].number, ""), *cell.rows, TextRow(cell.rows[-1].number, ""))
