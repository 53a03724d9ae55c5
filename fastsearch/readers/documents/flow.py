"""A tree as the rows that a reader sees, with an empty row between blocks."""

from __future__ import annotations

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from fastsearch.readers.documents.lines import Lines, LooseCells, are_cells
from fastsearch.readers.documents.styles import Styles, columns_in
from fastsearch.readers.documents.tables import Cell, table_rows
from fastsearch.readers.documents.tree import Element, Text, Tree
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow

_UNSEEN = {"script", "style", "title", "template", "noscript", "iframe", "object", "svg", "canvas", "audio", "video"}
_UNSEEN |= {"nav", "select", "datalist", "dialog", "rt", "rp"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
# Blocks with space around them.
_SPACED = {"p", "table", "pre", "textarea", "ul", "ol", "dl", "hr", "blockquote", *_HEADINGS}
# A paragraph of a docx file is a "line".
_BLOCKS = {"div", "li", "dt", "dd", "tr", "td", "th", "caption", "center", "form", "fieldset", "line", *_SPACED}
_BLOCKS |= {"section", "article", "main", "aside", "header", "footer", "figure", "figcaption", "details", "summary"}
_MAY_BE_CELLS = {"span", "a", "button", "label", "input", "img", "kbd", "code"}
_MARKS = {"li": "-", **dict.fromkeys(_HEADINGS, "##"), "h1": "#"}
# Links to other pages have a bullet of their own, so that they do not look like more of the word list.
_LINK_MARK = "→"
_SMALLEST_SQUARE, _LONGEST_LONE_ROW = 9, 40


class _Block(NamedTuple):
    # None for text that lies between blocks.
    element: Element | None
    rows: list[TextRow]


def rows_of(tree: Tree, reading: Reading) -> list[TextRow]:
    rows = _Flow(Styles(tree.style_sheets), reading).rows(tree.root, is_typed=False)
    return [folded for index in range(len(rows)) for folded in _squared(rows, index, reading)]


class _Flow:
    def __init__(self, styles: Styles, reading: Reading) -> None:
        self._styles, self._reading = styles, reading

    def rows(self, element: Element, is_typed: bool) -> list[TextRow]:
        """Of a block. It neither starts nor ends with an empty row."""
        style = self._styles.of(element)
        if style.get("visibility") == "hidden":
            return []
        is_typed = is_typed or element.tag in ("pre", "textarea") or style.get("white-space", "").startswith("pre")
        if element.tag == "table":
            return _tidy(table_rows(self._table(element, is_typed), self._reading))
        blocks: list[_Block] = []
        self._gather(element, lines := Lines(), blocks, is_typed)
        blocks.append(_Block(None, lines.take()))
        blocks = [block for block in blocks if block.element or block.rows]
        rows = _as_cells(blocks) or _tidy(_stacked(blocks, element.tag == "ol"))
        if len(rows) == 1 and isinstance(rows[0].content, LooseCells) and (columns := columns_in(style)):
            return _folded(rows[0], columns)
        return rows

    def _shown(self, element: Element) -> Iterator[Element | Text]:
        for child in element.children:
            if isinstance(child, Text) or (
                child.tag not in _UNSEEN and self._styles.of(child).get("display") != "none"
            ):
                yield child

    def _gather(self, element: Element, lines: Lines, blocks: list[_Block], is_typed: bool) -> None:
        for child in self._shown(element):
            if isinstance(child, Text):
                lines.add(child, is_typed)
            elif child.tag == "br":
                lines.end(child.line)
            elif child.tag in _BLOCKS:
                blocks += _Block(None, lines.take()), _Block(child, self.rows(child, is_typed))
            else:
                start, style = lines.place, self._styles.of(child)
                if style.get("visibility") != "hidden":
                    if text := _own_text(child):
                        lines.add(Text(text, child.line), is_typed)
                    self._gather(child, lines, blocks, is_typed or style.get("white-space", "").startswith("pre"))
                if child.tag in _MAY_BE_CELLS:
                    kin = " ".join([child.tag, *child.attributes.get("class", "").split()[:1]])
                    lines.enclose(start, kin, child.line)

    def _table(self, element: Element, is_typed: bool) -> Iterator[tuple[int, list[Cell]]]:
        """Each row's line and cells. Cells outside any row make one, and so does a caption."""
        cells: list[Cell] = []
        for child in self._shown(element):
            if isinstance(child, Text):
                continue
            if child.tag in ("td", "th"):
                cells.append(Cell(child, self.rows(child, is_typed)))
                continue
            if cells and child.tag == "tr":
                yield cells[0].element.line, cells
                cells = []
            if child.tag in ("caption", "table"):
                yield child.line, [Cell(child, [*self.rows(child, is_typed), TextRow(child.line, "")])]
            else:
                yield from self._table(child, is_typed)
        if cells:
            yield cells[0].element.line, cells


def _own_text(element: Element) -> str:
    """A letter may be a field of a form, or a picture."""
    attributes = element.attributes
    if element.tag == "input" and attributes.get("type", "text").lower() in ("text", "button"):
        return attributes.get("value", "")
    return attributes["alt"] if element.tag == "img" and len(attributes.get("alt", "")) == 1 else ""


def _as_cells(blocks: list[_Block]) -> list[TextRow]:
    """One row, if each block holds a letter."""
    texts = [Cell(element, rows).text if element and element.tag != "line" else None for element, rows in blocks]
    cells = LooseCells(text for text in texts if text is not None)
    if len(cells) < len(texts) or not are_cells(cells):
        return []
    return [TextRow(next(rows[0].number for _, rows in blocks if rows), cells)]


def _stacked(blocks: list[_Block], is_numbered: bool) -> Iterator[TextRow]:
    for number, (element, rows) in enumerate(blocks, 1):
        if not element:
            yield from rows
            continue
        text = Cell(element, rows).text
        # A row of a grid may be a list, a table or a paragraph of its own.
        is_row = len(rows) == 1 and (text is None or are_cells(text.split()))
        if text and len(text) > 1 and not is_row and element.tag in _MARKS:
            mark = _LINK_MARK if _is_link(element) else f"{number}." if is_numbered else _MARKS[element.tag]
            rows = [TextRow(rows[0].number, f"{mark} {text}")]
        is_spaced = element.tag in _HEADINGS or (element.tag in _SPACED and not is_row) or len(rows) > 1
        gap = [TextRow(element.line, "")] * (is_spaced or (element.tag == "line" and not rows))
        yield from (*gap, *rows, *gap)


def _is_link(item: Element) -> bool:
    parts = [child for child in item.children if isinstance(child, Element) or child.text.strip()]
    return item.tag == "li" and all(isinstance(part, Element) and "href" in part.attributes for part in parts)


def _tidy(rows: Iterator[TextRow]) -> list[TextRow]:
    """Without empty rows at the ends, or two in a row."""
    kept: list[TextRow] = []
    for row in rows:
        if any(row.content):
            kept.append(row)
        elif kept and kept[-1].content:
            kept.append(TextRow(row.number, ""))
    return kept[:-1] if kept and not kept[-1].content else kept


def _folded(row: TextRow, columns: int) -> list[TextRow]:
    starts = range(0, len(row.content), columns)
    return [TextRow(row.number, list(row.content[start : start + columns])) for start in starts]


def _squared(rows: list[TextRow], index: int, reading: Reading) -> list[TextRow]:
    """A lone run of cells was broken into rows by a style sheet that is not at hand."""
    row, count = rows[index], len(rows[index].content)
    neighbours = rows[max(index - 1, 0) : index + 2]
    if not isinstance(row.content, LooseCells) or sum(isinstance(one.content, LooseCells) for one in neighbours) > 1:
        return [row]
    if count >= _SMALLEST_SQUARE and isqrt(count) ** 2 == count:
        reading.note(row.number, "the page does not say where the rows of these cells end, so they make a square")
        return [TextRow(row.number, ""), *_folded(row, isqrt(count)), TextRow(row.number, "")]
    if count > _LONGEST_LONE_ROW:
        reading.note(row.number, "the page does not say where the rows of these cells end, so they are one row")
    return [row]
