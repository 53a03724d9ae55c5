"""A tree as the rows that a reader sees, with an empty row between blocks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from math import isqrt
from typing import NamedTuple

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL
from fastsearch.readers.documents.styles import apply_styles, columns_in
from fastsearch.readers.documents.tables import Cell, table_rows
from fastsearch.readers.documents.tree import Element, Text, Tree
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.readers.text.lines import letter_count

_UNSEEN = {"script", "style", "title", "template", "noscript", "iframe", "object", "svg", "canvas", "audio", "video"}
_UNSEEN |= {"nav", "select", "datalist", "rt", "rp"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
# Blocks with space around them.
_SPACED = {"p", "table", "pre", "textarea", "ul", "ol", "dl", "hr", "blockquote", "figcaption", "dialog", *_HEADINGS}
# A paragraph of a docx file is a "line".
_BLOCKS = {"div", "li", "dt", "dd", "tr", "td", "th", "caption", "center", "form", "fieldset", "line", *_SPACED}
_BLOCKS |= {"section", "article", "main", "aside", "header", "footer", "figure", "figcaption", "details", "summary"}
_BLOCKS |= {"dialog", "body"}
_MAY_BE_CELLS = {"span", "a", "button", "label", "input", "img", "kbd", "code"}
_MARKS = {"li": "-", **dict.fromkeys(_HEADINGS, "##"), "h1": "#"}
_GROUP_ORDER = {"caption": -2, "thead": -1, "tbody": 0, "tfoot": 1}
_MOST_WORDS = 5
_SMALLEST_SQUARE, _LONGEST_LONE_ROW = 9, 40
_COLLAPSIBLE = re.compile(r"[ \t\n\r\f]+")


class _Block(NamedTuple):
    # None for text that lies between blocks.
    element: Element | None
    rows: list[TextRow]


def rows_of(tree: Tree, reading: Reading, left_out: Iterable[Element] = ()) -> list[TextRow]:
    apply_styles(tree)
    for element in left_out:
        element.style = {"display": "none"}
    rows = _rows(tree.root, reading)
    return [_from_left(folded) for index in range(len(rows)) for folded in _squared(rows, index, reading)]


def _rows(element: Element, reading: Reading) -> list[TextRow]:
    """Of a block. It neither starts nor ends with an empty row."""
    is_from_right = element.style.get("direction") == "rtl"
    if element.tag == "table":
        groups = (list(_table(group, reading)) for group in _row_groups(element))
        return _tidy(table_rows(groups, is_from_right, reading))
    blocks: list[_Block] = []
    _gather(element, lines := Lines(), blocks, reading)
    blocks.append(_Block(None, lines.take()))
    blocks = [block for block in blocks if block.element or block.rows]
    rows = _as_cells(blocks) or _tidy(_stacked(blocks, element.tag == "ol"))
    for row in rows:
        if isinstance(row.content, LooseCells) and row.content.is_from_right is None:
            row.content.is_from_right = is_from_right
    if len(rows) == 1 and isinstance(rows[0].content, LooseCells) and (columns := columns_in(element.style)):
        return _folded(rows[0], columns)
    return rows


def _shown(element: Element) -> Iterator[Element | Text]:
    for child in element.children:
        if isinstance(child, Text):
            if _is_visible(element):
                yield child
        elif child.tag not in _UNSEEN and child.style.get("display") != "none":
            yield child


def _is_visible(element: Element) -> bool:
    """One that is not still takes its room."""
    return element.style.get("visibility") not in ("hidden", "collapse")


def _gather(element: Element, lines: Lines, blocks: list[_Block], reading: Reading) -> None:
    is_typed = element.style.get("white-space", "").startswith(("pre", "break-spaces"))
    for child in _shown(element):
        if isinstance(child, Text):
            lines.add(child, is_typed)
        elif child.tag == "br":
            lines.end(child.line)
        elif child.tag in _BLOCKS:
            blocks += _Block(None, lines.take()), _Block(child, _rows(child, reading))
        else:
            start = lines.place
            if (text := _own_text(child)) and _is_visible(child):
                lines.add(Text(text, child.line), is_typed)
            _gather(child, lines, blocks, reading)
            if child.tag in _MAY_BE_CELLS:
                kin = " ".join([child.tag, *child.attributes.get("class", "").split()[:1]])
                lines.enclose(start, kin, child.line)


def _row_groups(table: Element) -> list[list[Element]]:
    """The parts of a table, in the order in which they are shown. No cell spans the rows of two groups."""
    groups: list[list[Element]] = []
    for part in _parts(table):
        if not groups or part.tag in _GROUP_ORDER or groups[-1][0].tag in _GROUP_ORDER:
            groups.append([])
        groups[-1].append(part)
    # Only the first head and the first foot move.
    firsts = {group[0].tag: id(group) for group in reversed(groups)}
    return sorted(groups, key=lambda group: _GROUP_ORDER.get(group[0].tag, 0) * (firsts[group[0].tag] == id(group)))


def _parts(element: Element) -> Iterator[Element]:
    return (part for part in _shown(element) if isinstance(part, Element) and not _is_collapsed(part))


def _is_collapsed(part: Element) -> bool:
    return part.tag == "tr" and part.style.get("visibility") == "collapse"


def _table(parts: Iterable[Element], reading: Reading) -> Iterator[tuple[int, list[Cell]]]:
    """Each row's line and cells. Cells outside any row make one, and so does a caption."""
    cells: list[Cell] = []
    for part in parts:
        if part.tag in ("td", "th"):
            cells.append(Cell(part, _rows(part, reading)))
            continue
        if cells and part.tag == "tr":
            yield cells[0].element.line, cells
            cells = []
        if part.tag in ("caption", "table"):
            yield part.line, [Cell(part, [*_rows(part, reading), TextRow(part.line, "")])]
        else:
            yield from _table(_parts(part), reading)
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
    # Editors make a paragraph of each entry of a list.
    are_entries = [False, *map(_may_be_entry, blocks), False]
    for number, (element, rows) in enumerate(blocks, 1):
        if not element:
            yield from rows
            continue
        text = Cell(element, rows).text
        # A row of a grid may be a list, a table or a paragraph of its own.
        is_row = len(rows) == 1 and (text is None or are_cells(text.split()))
        if text and len(text) > 1 and not is_row and element.tag in _MARKS:
            mark = f"{number}." if is_numbered else _MARKS[element.tag]
            rows = [TextRow(rows[0].number, f"{mark} {text}")]
        is_spaced = element.tag in _HEADINGS or (element.tag in _SPACED and not is_row) or len(rows) > 1
        gap = [TextRow(element.line, "")] * (is_spaced or (element.tag == "line" and not rows))
        above, below = (gap * (not (are_entries[number] and are_entries[number + step])) for step in (-1, 1))
        yield from (*above, *rows, *below)


def _may_be_entry(block: _Block) -> bool:
    text = block.element and block.element.tag == "p" and Cell(block.element, block.rows).text
    return bool(text and text.count(" ") < _MOST_WORDS and "," not in text and not text.endswith((".", "!", ":")))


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
    cells, step = row.content, -1 if getattr(row.content, "is_from_right", False) else 1
    return [TextRow(row.number, list(cells[at : at + columns][::step])) for at in range(0, len(cells), columns)]


def _from_left(row: TextRow) -> TextRow:
    return _folded(row, len(row.content))[0] if isinstance(row.content, LooseCells) else row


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


class LooseCells(list[str]):
    """Cells that are in no table. A style sheet may break them into rows."""

    is_from_right: bool | None = None


class _Part(NamedTuple):
    text: str
    line: int
    # The tag and class of the element that holds just this, if it might be a cell.
    kin: str | None = None


def are_cells(texts: Sequence[str]) -> bool:
    """Whether the texts are a row of a grid, rather than words."""
    if len(texts) < 2 or any(len(text) > 8 * LONGEST_SEPARATED_CELL or " " in text for text in texts):
        return False
    sizes = list(map(letter_count, texts))
    return max(sizes) <= LONGEST_SEPARATED_CELL and sizes.count(1) > len(sizes) - sizes.count(1) - sizes.count(0)


class Lines:
    def __init__(self) -> None:
        self._rows: list[TextRow] = []
        self._parts: list[_Part] = []
        self._is_typed = False

    def add(self, piece: Text, is_typed: bool) -> None:
        """Text that `is_typed` keeps its spaces and line breaks."""
        if not is_typed:
            line = piece.line + piece.text.count("\n", 0, len(piece.text) - len(piece.text.lstrip()))
            self._parts.append(_Part(_COLLAPSIBLE.sub(" ", piece.text), line))
            return
        for line, text in enumerate(piece.text.split("\n"), piece.line):
            if line > piece.line:
                self.end(line - 1)
            self._parts.append(_Part(text, line))
            self._is_typed = True

    @property
    def place(self) -> tuple[int, int]:
        return len(self._rows), len(self._parts)

    def enclose(self, start: tuple[int, int], kin: str, line: int) -> None:
        """What was added since that place lay in one element. Only the innermost counts."""
        parts = self._parts[start[1] :]
        if start[0] == len(self._rows) and not self._is_typed and not any(part.kin for part in parts):
            self._parts[start[1] :] = [_Part("".join(part.text for part in parts), line, kin)]

    def end(self, line: int) -> None:
        parts, self._parts = self._parts, []
        shown = [part for part in parts if part.kin or part.text.strip()]
        text = "".join(part.text for part in parts)
        if not self._is_typed:
            text = _COLLAPSIBLE.sub(" ", text).strip(" ")
        self._rows.append(TextRow(shown[0].line if shown else line, _cells_in(shown) or (text if text.strip() else "")))
        self._is_typed = False

    def take(self) -> list[TextRow]:
        if any(part.text.strip() for part in self._parts):
            self.end(0)
        rows, self._rows, self._parts, self._is_typed = self._rows, [], [], False
        return rows


def _cells_in(parts: list[_Part]) -> list[str] | None:
    """A line of nothing but elements: letters, or like elements with a word in each."""
    if not all(part.kin for part in parts):
        return None
    texts = [part.text.strip() for part in parts]
    if are_cells(texts):
        return LooseCells(texts)
    texts = list(filter(None, texts))
    are_alike = len(texts) > 2 and len({part.kin for part in parts if part.text.strip()}) == 1
    return texts if are_alike and all(max(map(len, text.split())) > 1 for text in texts) else None
