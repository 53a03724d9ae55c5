"""The entries of a word list: the split whose entries lie in the grid, or else the one that its shape suggests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fastsearch.readers.reading import Reading
from fastsearch.readers.text import gridless, ties
from fastsearch.readers.text.evidence import Evidence
from fastsearch.readers.text.lines import Kind, Line, classify, has_digit
from fastsearch.readers.text.names import Name, label_of, name_of
from fastsearch.readers.text.propose import splits
from fastsearch.readers.text.propose.blocks import SAMPLE, is_prose
from fastsearch.readers.text.propose.splits import MARKER, Split, entries_of

_MARGIN = 1.25


class Splitting(NamedTuple):
    split: Split
    bits: float
    doubt: str | None = None


def choose_split(
    lines: Sequence[Line], grids: Sequence[Evidence], reading: Reading, favours_lines: bool = False
) -> Splitting:
    sample = lines[:SAMPLE]
    by_shape = replace(reading, split="lines") if favours_lines and reading.split == "auto" else reading
    likeliest, doubt = (
        (splits.by_delimiters, None) if _are_bare(lines) else ties.split_by_shape(_spread(lines), by_shape)
    )

    if not grids:
        return Splitting(likeliest, 0.0, doubt)
    entries = {split: entries_of(sample, split) for split in (likeliest, *_other_splits(sample, reading))}
    bits = {split: max(grid.score(entries[split]) for grid in grids) for split in entries}

    def weight(split: Split) -> float:
        """Smaller pieces give chance more tries, so they must do clearly better."""
        return bits[split] / (_MARGIN if 2 * len(entries[split]) > 3 * len(entries[likeliest]) else 1)

    best = max(entries, key=weight)
    return Splitting(best, bits[best]) if bits[best] else Splitting(likeliest, 0.0, doubt)


def _are_bare(lines: Sequence[Line]) -> bool:
    return all(line.text.isalpha() for line in lines)


def _spread(lines: Sequence[Line]) -> Sequence[Line]:
    return lines[:: len(lines) // 200 + 1]


def _other_splits(lines: Sequence[Line], reading: Reading) -> Iterator[Split]:
    """A few phrases among single words are no reason to split them all."""
    others = [line for line in lines if not line.text.isalpha()]
    if 0 < 2 * sum(splits.without_clues(line) != splits.by_delimiters(line) for line in others) <= len(lines):
        yield splits.without_clues
    if 2 * len(others) < len(lines):
        return
    yield splits.by_delimiters
    if shared := splits.without_shared(lines):
        yield shared
    for split in (splits.by_marks, splits.after_colon):
        if 2 * sum(split(line) != splits.by_delimiters(line) for line in lines) >= len(lines):
            yield split
    if all(line.kind is Kind.SEPARATED for line in lines):
        yield splits.spelled_out
    if 5 * sum(map(has_digit, lines)) >= 4 * len(lines) > 4:
        yield splits.without_figures
    entries = entries_of(lines, splits.by_delimiters)
    if reading.split == "auto" and 2 * sum(" " in entry for entry in entries) >= len(entries):
        yield from (splits.by_gaps, splits.by_spaces)
    # A column that looks like words stays listed, even if none of them is found.
    if 2 * sum(ties.has_clue(line) or is_prose(line) for line in lines) > len(lines) > 1:
        yield from (*map(splits.column, (0, 1, 2, -1)), splits.first_word)


def without_header(lines: list[Line], split: Split, grids: Sequence[Evidence]) -> list[Line]:
    """Columns of words and clues may have a line of names above them."""
    first = split(lines[0])
    if len(lines) < 2 or split is splits.as_written or not first or len(splits.by_delimiters(lines[0])) <= len(first):
        return lines
    is_unlike = name_of(first[0]) is Name.WORDS or (not ties.has_clue(lines[0]) and lines[0].case != lines[1].case)
    return lines[1:] if is_unlike and not any(grid.holds(first[0]) for grid in grids) else lines


def list_in_file(lines: list[Line], reading: Reading, grids: Sequence[Evidence] = ()) -> list[str]:
    """The entries of a list that has a file or a sheet to itself. Only what is plainly a heading is left out."""
    if reading.makes_grid:
        lines = gridless.without_title(lines, reading)
        if reading.split != "spaces" and (words := gridless.words_in_table(lines, reading)) is not None:
            return words
    kept = []
    for line in lines:
        name, rest = label_of(line.text) if ":" in line.text else (None, "")
        if name is Name.WORDS:
            kept += _lines([rest], line.number)
        elif line.text.startswith(("# ", "## ")) or (line.text.endswith(":") and len(line.text) > 1):
            reading.note(line.number, "this line is read as a heading, not as a word")
        elif line.kind not in (Kind.BLANK, Kind.FRAME):
            kept.append(line)
    if len(kept) > 1 and " " in kept[0].text and name_of(kept[0].text) is Name.WORDS and kept[0].text.count(" ") < 4:
        is_heading = len(splits.by_delimiters(kept[0])) == 1 and not any(grid.holds(kept[0].text) for grid in grids)
        kept = kept[is_heading:]
    return _listed(kept, reading, grids, None)


def parse_list(texts: Sequence[str], reading: Reading, first_line: int | None) -> list[str]:
    """The entries of a list's lines, without numbering and bullets."""
    return _listed(_lines(texts, first_line or 0), reading, (), first_line)


def _lines(texts: Sequence[str], number: int) -> list[Line]:
    return [line for text in texts if (line := classify(text, number, 0)).text]


def _listed(lines: list[Line], reading: Reading, grids: Sequence[Evidence], number: int | None) -> list[str]:
    if not lines:
        return []
    first, rest = lines[0].text, lines[1:]
    if (
        len(rest) > 1
        and not MARKER.match(first)
        and all(MARKER.match(line.text) for line in rest)
        and not first.isdigit()
    ):
        reading.note(number, "the line above a numbered or bulleted list is read as its heading, not as a word")
        lines = rest
    split, _, doubt = choose_split(lines, grids, reading)
    if reading.makes_grid and reading.split == "auto":
        split, doubt = gridless.phrases(split, doubt, lines)
    if doubt:
        reading.note(number, doubt)
    return entries_of(without_header(lines, split, grids), split)
