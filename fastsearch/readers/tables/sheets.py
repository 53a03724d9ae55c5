"""The `sheet` layout of a workbook: its sheets' puzzles, and the sheets that are their word lists."""

from __future__ import annotations

from collections.abc import Iterator

from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.sources import Document
from fastsearch.readers.reading import Item, Reading
from fastsearch.readers.tables.workbook import sheets_of
from fastsearch.readers.text.entry import TextRow, list_in_rows, read_rows


def read_workbook(document: Document, reading: Reading) -> Iterator[Item]:
    assert document.workbook is not None
    reading.chose("sheet")
    puzzles: list[Puzzle] = []
    # Each sheet without a grid, and how many puzzles come before it.
    lists: list[tuple[Reading, list[TextRow], Puzzle, int]] = []
    for name, lines in sheets_of(document.workbook, reading):
        sheet = reading.of(f"{reading.name}[{name}]")
        found = list(read_rows(lines, sheet))
        has_cells = any(sum(len(cell) == 1 for cell in line.content) > 1 for line in lines)
        if len(found) == 1 and not has_cells and (found[0].error or "word" in name.lower()):
            lists.append((sheet, lines, found[0], len(puzzles)))
        else:
            puzzles += found
    if not puzzles:
        yield from (failed for _, _, failed, _ in lists)
        return
    alternates = [before for *_, before in lists] == list(range(1, len(puzzles) + 1))
    for sheet, lines, _, before in lists:
        owners = puzzles if len(lists) == 1 else puzzles[before - 1 : before] if alternates else []
        wordless = [puzzle for puzzle in owners if not puzzle.words and not reading.words_given]
        if wordless:
            whose = "the grids that have none" if len(lists) == 1 else "the sheet before it"
            sheet.note(None, f"this sheet is read as the word list of {whose}")
            words = list_in_rows(lines, sheet, wordless)
            for puzzle in wordless:
                puzzle.words = words
        else:
            sheet.note(None, "no grid was found on this sheet, so it is not used")
    yield from puzzles
