"""The entries of a word list: the split whose entries lie in the grid, or else the one that its shape suggests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fastsearch.readers.reading import Reading
from fastsearch.readers.text import gridless, ties
from fastsearch.readers.text.evidence import SOME_BITS, Evidence
from fastsearch.readers.text.lines import Kind, Line, classify, has_digit
from fastsearch.readers.text.names import LEFT_OUT, Name, label_of, name_of
from fastsearch.readers.text.propose import splits
from fastsearch.readers.text.propose.blocks import SAMPLE, is_prose
from fastsearch.readers.text.propose.splits import MARKER, Split, entries_of
from fastsearch.support.errors import excerpt
from fastsearch.support.startup import pattern

_MARGIN = 1.25
_REMARK = pattern(r"(?i)^(?:name|date|class)\W*___|©|https?://|www\.")


class Splitting(NamedTuple):
    split: Split
    bits: float
    doubt: str | None = None


def choose_split(
    lines: Sequence[Line], grids: Sequence[Evidence], reading: Reading, favours_lines: bool = False
) -> Splitting:
    sample = lines[:SAMPLE]
    by_shape = replace(reading, split="lines") if favours_lines and reading.split == "auto" else reading
    are_bare, spread = all(line.text.isalpha() for line in lines), lines[:: len(lines) // 200 + 1]
    likeliest, doubt = (splits.by_delimiters, None) if are_bare else ties.split_by_shape(spread, by_shape)
    if not grids:
        return Splitting(likeliest, 0.0, doubt)
    if _lacks_a_semicolon(sample, grids):
        return Splitting(splits.by_spaces, _bits(entries_of(sample, splits.by_spaces), grids), ties.SPACES)
    entries = {split: entries_of(sample, split) for split in (likeliest, *_other_splits(sample, grids, reading))}
    bits = {split: _bits(entries[split], grids) for split in entries}

    def weight(split: Split) -> float:
        """Smaller pieces give chance more tries, so they must do clearly better."""
        return bits[split] / (_MARGIN if 2 * len(entries[split]) > 3 * len(entries[likeliest]) else 1)

    best = max(entries, key=weight)
    if not bits[best]:
        return Splitting(likeliest, 0.0, doubt)
    # Splits that differ in only a few lines are one choice for the block, and the one that cuts least stands for it.
    alike = [split for split in entries if 2 * sum(split(line) == best(line) for line in sample) > len(sample)]
    # In a list of words and clues, nothing of a clue is worth keeping, though a comma parts it.
    plain = [line for line in sample if not (splits.column(0) in alike and _has_one_clue(line))]
    return Splitting(max(alike, key=lambda split: sum(map(len, entries_of(plain, split))), default=best), bits[best])


def _has_one_clue(line: Line) -> bool:
    """Whether a clue starts in its first entry, and no bracket or second clue shows where that ends."""
    columns, entries = splits.columns_of(line), splits.by_delimiters(line)
    return len(columns) == len(entries) + 1 and columns[0] != entries[0] and entries[0][-1] != ")"


def _bits(entries: list[str], grids: Sequence[Evidence]) -> float:
    return max(grid.score(entries) for grid in grids)


def _found(entries: list[str], grids: Sequence[Evidence]) -> int:
    return max(sum(map(grid.holds, entries)) for grid in grids)


def _lacks_a_semicolon(lines: Sequence[Line], grids: Sequence[Evidence]) -> bool:
    """Where semicolons end the entries, a line that lacks its last one may have a space for another."""
    unended = [line for line in lines if not line.written.endswith(";")]
    if len(unended) == len(lines) or not all(";" in line.written for line in unended):
        return False
    phrases = [entry for entry in entries_of(unended, splits.by_delimiters) if " " in entry]
    return not _found(phrases, grids) and _bits(" ".join(phrases).split(), grids) > SOME_BITS


def _other_splits(lines: Sequence[Line], grids: Sequence[Evidence], reading: Reading) -> Iterator[Split]:
    """A few phrases among single words are no reason to split them all."""
    if 2 * sum(line.text.isalpha() for line in lines) > len(lines):
        return
    yield splits.without_remarks
    if shared := splits.without_shared(lines):
        yield shared
    for split in (splits.by_marks, splits.after_colon):
        if 2 * sum(split(line) != splits.by_delimiters(line) for line in lines) >= len(lines):
            yield split
    if all(line.kind is Kind.SEPARATED for line in lines):
        yield splits.spelled_out
    if 5 * sum(map(has_digit, lines)) >= 4 * len(lines) > 4:
        yield splits.without_figures
    if reading.split == "auto":
        yield splits.by_gaps
        if _are_parted_by_spaces(lines, grids):
            yield splits.by_spaces
    # A column that looks like words stays listed, even if none of them is found.
    if 2 * sum(ties.has_clue(line) or _has_one_clue(line) or is_prose(line) for line in lines) > len(lines) > 1:
        yield from (*map(splits.column, (0, 1, 2, -1)), splits.first_words)


def _are_parted_by_spaces(lines: Sequence[Line], grids: Sequence[Evidence]) -> bool:
    """Whether most entries would be phrases, which are absent though most of their parts are found."""
    entries = entries_of(lines, splits.by_marks if " / " in lines[0].text else splits.by_gaps)
    phrases = [entry for entry in entries if " " in entry]
    parts = [part for part in entries_of(lines, splits.by_spaces) if part not in entries]
    return len(entries) <= 2 * len(phrases) > 4 * _found(phrases, grids) and 2 * _found(parts, grids) > len(parts)


def without_header(lines: list[Line], split: Split, grids: Sequence[Evidence]) -> list[Line]:
    """Columns of words and clues may have a line of names above them."""
    first = split(lines[0])
    if len(lines) < 2 or split is splits.as_written or not first or len(splits.by_delimiters(lines[0])) <= len(first):
        return lines
    return lines[1:] if name_of(first[0]) is Name.WORDS and not any(grid.holds(first[0]) for grid in grids) else lines


def list_in_file(lines: list[Line], reading: Reading, grids: Sequence[Evidence] = ()) -> list[str]:
    """The entries of a list that has a file or a sheet to itself. Only what is plainly no entry is left out."""
    if reading.makes_grid:
        lines = gridless.without_title(lines, reading)
    may_be_table = reading.split != "spaces" and (reading.makes_grid or _names_its_columns(lines, grids))
    if may_be_table and (words := gridless.words_in_table(lines, reading)) is not None:
        return words
    kept = []
    for line in lines:
        name, rest = label_of(line.text) if ":" in line.text else (None, "")
        if name is Name.WORDS:
            kept += [classify(rest, line.number, 0)] * bool(rest)
        elif line.text.startswith(("# ", "## ")) or (line.text.endswith(":") and len(line.text) > 1):
            reading.note(line.number, "this line is read as a heading, not as a word")
        elif line.kind not in (Kind.BLANK, Kind.FRAME):
            kept.append(line)
    for end in (0, -1):
        while len(kept) > 2 and _is_unlike_the_list(kept[end], kept[1:-1], end == 0, grids):
            reading.note(kept[end].number, LEFT_OUT, excerpt(kept.pop(end).text))
    if not kept:
        return []
    split, _, doubt = choose_split(kept, grids, reading)
    if reading.makes_grid and reading.split == "auto":
        split, doubt = gridless.phrases(split, doubt, kept)
    if doubt:
        reading.note(None, doubt)
    return entries_of(without_header(kept, split, grids), split)


def _names_its_columns(lines: list[Line], grids: Sequence[Evidence]) -> bool:
    """As "Word,Clue" does, unless those are words to find."""
    names = next((line.fields for line in lines if line.kind not in (Kind.BLANK, Kind.FRAME)), ())
    roles = set(map(gridless.role_of, names)) - {None}
    return gridless.Role.WORDS in roles and len(roles) > 1 and not (grids and _found(list(names), grids) == len(names))


def _is_unlike_the_list(line: Line, rest: list[Line], is_first: bool, grids: Sequence[Evidence]) -> bool:
    """A heading of several words, a blank to fill in or a credit among entries; or the line above numbered ones."""
    text, sample = line.text, rest[:SAMPLE]
    is_heading = is_first and len(splits.by_delimiters(line)) == 1 and not text.isdigit()
    if is_heading and not MARKER.match(text) and all(MARKER.match(one.text) for one in sample):
        return True
    is_named = is_heading and 0 < text.count(" ") < 4 and name_of(text) is Name.WORDS
    is_remark = bool(_REMARK.search(text[:200])) > any(_REMARK.search(one.text[:200]) for one in sample)
    return (is_named or is_remark) and not any(grid.holds(text) for grid in grids)
