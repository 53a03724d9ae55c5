"""Where a record keeps its grid and its words: by their names, else by the evidence, else by their look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Grid
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.candidates import (
    LEAST_BITS,
    SURE_BITS,
    Candidates,
    GridField,
    is_copy,
    is_grid,
    looks_like_grid,
)
from fastsearch.readers.records.columns import Column, Decoded
from fastsearch.readers.records.roles import (
    KINDS_FOR,
    NULL,
    TEXT,
    Given,
    Path,
    Record,
    fields_of,
    given_twice,
    has_role,
    kind_of,
    may_name_key,
    role_of,
    value_at,
)
from fastsearch.readers.records.spelling import Pick, placed_cells
from fastsearch.readers.text.evidence import evidence_for
from fastsearch.support.arrays import Array
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.json_values import unquoted

# The records of one kind whose evidence is taken together, and the items of a list that show what it holds.
SAMPLE = 8
_MANY = 2


@dataclass(frozen=True)
class Shape:
    """Which fields of a record hold what, and how each is spelled. The other roles go by their names alone."""

    grid: GridField | None = None
    words: Path | None = None
    pick: Pick = None
    split: str = "auto"
    # A key under another name than "key".
    key: Path | None = None
    # Whether the list's entries have more than their words, such as clues. It is then kept as a field too.
    says_more: bool = False
    # The kinds of value, a bit for each, that fields had where this was decided.
    seen: Mapping[Path, int] = field(default_factory=dict)
    # Whether it was decided well enough to serve other records.
    is_general: bool = True
    # Of a wrapper: the members that hold its puzzles, and whether each is just one.
    members: Mapping[str, bool] = field(default_factory=dict)
    # Whether the members are the columns of a table, as pandas writes one.
    are_columns: bool = False
    note: str | None = None
    # For a puzzle that is left without words.
    hint: str | None = None

    @property
    def within(self) -> Path:
        """The object that holds the grid."""
        return self.grid.path[:-1] if self.grid else ()

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.grid and self.grid.path, self.words) if path is not None]

    def fits(self, records: Column, reading: Reading) -> Array:
        """A mask of the records that have its fields, and none that is new and could have their roles."""
        mask = np.ones(len(records), bool)
        for path in self.paths:
            mask &= self._is_as_seen(records, path)
        lacks_words = self.words is None and not reading.words_given
        for path in records.fields(self.within) if mask.any() else ():
            role = role_of(path[-1], reading.fields)
            is_rival = role in ("grid", "words") or (lacks_words and not role)
            if path not in self.paths and (is_rival or path[-1].lower() == "puzzles" or _may_be_key(path, role)):
                mask &= (records.at(path).kinds < TEXT) | self._is_as_seen(records, path)
        return mask

    def _is_as_seen(self, records: Column, path: Path) -> Array:
        return (self.seen.get(path, 0) >> records.at(path).kinds & 1).view(bool)


def usual_shapes(records: Column, given: Given) -> Iterator[Shape]:
    """Those that the usual names tell. No record fits two of them."""
    grids, lists = ([(n,) for n in records.names if role_of(n, given) == role] for role in ("grid", "words"))
    grid_kinds, list_kinds = (sum(1 << kind for kind in KINDS_FOR[role][:3]) for role in ("grid", "words"))
    for grid in grids:
        for words in lists:
            yield Shape(GridField(grid), words, seen={grid: grid_kinds, words: list_kinds}, is_general=False)
        yield Shape(GridField(grid), seen={grid: grid_kinds}, is_general=False)


def fields_and_kinds(record: Any) -> object:
    """Records with the same are judged together, so a list that is all missing from its grid stays the list."""
    if not isinstance(record, dict):
        return kind_of(record)
    return frozenset((name, kind_of(value)) for name, value in record.items() if value is not None)


def grid_rank(value: Any) -> int:
    """Beside a grid, "puzzle" is often a name. A list outranks a text of several rows, and that any other."""
    if isinstance(value, list):
        return 0 if value and isinstance(value[0], dict) else 2
    return int(isinstance(value, str) and ("\n" in value.strip() or value.count("/") > 1 or value.startswith("[")))


def column_of(value: Any) -> list[Any]:
    """The items of a list, or of an object that labels them."""
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


class ShapeFinder:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._given, self.candidates = reading, reading.fields, Candidates(reading)

    def shape_of(self, records: Sequence[Any]) -> Shape | None:
        """Of records with the same fields, or of bare grids. None if no puzzle is found, and InputError if two are."""
        record = records[0]
        if not isinstance(record, dict):
            is_puzzle = isinstance(record, list) or grid_rank(record) or (self._reading.reshape and kind_of(record))
            return self._shape(records, next(iter(self.candidates.spellings(record, ())))) if is_puzzle else None
        if self._is_table(record):
            return Shape(members=dict.fromkeys(record, False), are_columns=True, is_general=False)
        named = self._named_grids(fields_of(record))
        sure = [path for path in named if grid_rank(value_at(record, path))]
        if not (sure and len(sure[0]) == 1) and self._count(record, by_look=False) == _MANY:
            return self._wrapper(record, with_bare_grids=False)
        if sure or "grid" in dict(self._given):
            return self._around(records, sure or named)
        records = self._unbroken(records)
        record, grids = records[0], self.candidates.grids(records[0])
        if shape := self._with_words(records, grids, is_named=False):
            return shape
        if self._count(record, by_look=True) == _MANY:
            return self._wrapper(record, with_bare_grids=True)
        alike = [grid.path for grid, bits in grids.items() if not bits and self._looks_like_grid(record, grid)]
        return self._around(records, alike[:1] or named)

    def holds_grid(self, row: Record, may_guess: bool = False) -> bool:
        """Whether a cell of a table's row holds a whole grid. With `may_guess`, its words may tell its size."""
        with suppress(InputError):
            if (may_guess or 0 in self.candidates.grids(row).values()) and (shape := self.shape_of([row])):
                return bool(shape.members or (shape.grid and is_grid(self.candidates.grid(row, shape.grid))))
        return False

    def _unbroken(self, records: Sequence[Record]) -> Sequence[Record]:
        """Those with every grid that most have. In the others, an answer grid would win."""
        if len(records) == 1:
            return records
        found = [{grid.path for grid in self.candidates.grids(record)} for record in records]
        usual = {path for path, count in Counter(chain(*found)).items() if 2 * count >= len(records)}
        return [record for record, paths in zip(records, found, strict=True) if usual <= paths] or records

    def _looks_like_grid(self, record: Record, grid: GridField) -> bool:
        return looks_like_grid(value_at(record, grid.path), self.candidates.grid(record, grid))

    def _is_table(self, record: Record) -> bool:
        columns = [column_of(value) for value in record.values()]
        if len({len(column) for column in columns}) != 1 or not columns[0]:
            return False
        named = [column for name, column in zip(record, columns, strict=True) if role_of(name, self._given) == "grid"]
        grids = map(self.candidates.bare_grid, named[0][:SAMPLE]) if named else ()
        # The rows of one grid can pass for grids only if its cells can pass for rows.
        return any(is_grid(grid) and len(grid[0]) > LONGEST_SEPARATED_CELL for grid in grids)

    def _named_grids(self, fields: dict[Path, Any]) -> list[Path]:
        """The outer ones first, and then the likelier."""
        paths = (path for path, value in fields.items() if has_role("grid", path[-1], value, self._given))
        return sorted(paths, key=lambda path: (len(path), -grid_rank(fields[path]), path[-1].lower() == "puzzle"))

    def _around(self, records: Sequence[Record], paths: list[Path]) -> Shape | None:
        """Where the first of these fields is known to be the grid."""
        if not paths:
            return None
        ranks = [grid_rank(value_at(records[0], path)) for path in paths[:2] if path[:-1] == paths[0][:-1]]
        if ranks[0] and ranks[1:] == ranks[:1]:
            raise given_twice("grid", paths[1])
        # The first record may be broken.
        record = next((one for one in records if self.candidates.bare_grid(value_at(one, paths[0]))), records[0])
        return self._with_words(records, self.candidates.spellings(record, paths[0]), is_named=True)

    def _with_words(self, records: Sequence[Record], fields: dict[GridField, int], is_named: bool) -> Shape | None:
        """The grid and the list that go best together. Unless `is_named`, None where there is no evidence."""
        if not fields:
            return None
        record, candidates, first = records[0], self.candidates, next(iter(fields))
        lists, is_listed = candidates.lists(record, beside=first.path if is_named else ())
        if is_named and is_listed and len(lists) == len(fields) == 1:
            return self._shape(records, first, *lists[0])
        grids = {grid: [candidates.grid(one, grid) for one in records] for grid in fields}
        scores = {}
        for grid, needed in fields.items():
            for words, pick in lists:
                if words != grid.path[: len(words)]:
                    bits, brevity = candidates.score(zip(grids[grid], records, strict=True), words, pick)
                    # An answer grid holds the words too, but has fewer letters.
                    scores[grid, words, pick] = (
                        bits - needed * len(records),
                        brevity,
                        _letters(grids[grid][0]) * (not is_named),
                    )
        best = max(scores, key=scores.__getitem__, default=None)
        bits = scores[best][0] if best else 0
        if best is None or bits < LEAST_BITS * len(records):
            if not is_named:
                return None
            first = self._by_given_words(grids, fields) or first
            if not is_listed:
                return self._wordless(records, first, [words for words, _ in lists])
            if bits <= 0:
                return self._without_evidence(records, first, lists)
        assert best
        shape, chosen = self._shape(records, *best), grids[best[0]][0]
        for grid, (other, *_) in grids.items():
            is_as_good = scores.get((grid, *best[1:]), [None])[0] == bits and fields[grid] and grid.path == best[0].path
            if is_as_good and fields[best[0]] and chosen and other != chosen:
                size = f"{len(chosen):,} x {len(chosen[0]):,}"
                return replace(shape, note=f"this flat grid is read as {size}; --reshape ROWSxCOLUMNS settles it")
            is_rival = grid.path not in shape.paths and not fields[grid] and self._looks_like_grid(record, grid)
            if is_rival and not is_copy(other, chosen):
                note = f"{_said(best[0].path)} is read as the grid, and {_said(grid.path)} is not"
                return replace(shape, note=f"{note}; --field grid=NAME settles it")
        taken = set(map(str.lower, candidates.words(record, *best[1:], chosen)))
        for (grid, words, pick), (other_bits, *_) in scores.items():
            is_rival = grid == best[0] and words != best[1] and other_bits >= SURE_BITS * len(records)
            if is_rival and taken.isdisjoint(map(str.lower, candidates.words(record, words, pick, chosen))):
                note = f"{_said(best[1])} is read as the word list, and {_said(words)} is not"
                return replace(shape, note=f"{note}; --field words=NAME settles it")
        if bits < SURE_BITS and not is_listed:
            return replace(shape, note=f"{_said(best[1])} is read as the word list; --field words=NAME names another")
        return shape

    def _by_given_words(self, grids: dict[GridField, list[Grid]], needs: dict[GridField, int]) -> GridField | None:
        """The size of a flat grid that no field settles, if the words of the command line clearly favour one."""
        words, rules = self._reading.given, self._reading.rules
        if not words or len(grids) < 2 or is_grid(next(iter(grids.values()))[0]):
            return None
        bits = {field: sum(evidence_for(grid, words, rules) for grid in grids[field] if grid) for field in grids}
        best = max(bits, key=lambda field: bits[field] - needs[field])
        others = (bits[field] for field in grids if grids[field][0] != grids[best][0])
        return best if bits[best] >= max(others, default=0) + SURE_BITS else None

    def _without_evidence(self, records: Sequence[Record], grid: GridField, lists: list[tuple[Path, Pick]]) -> Shape:
        """For a named list with none of its words in the grid. Numbers that label its entries are no words."""
        path, words = lists[0][0], partial(self.candidates.words, records[0])
        picks = [pick for _, pick in lists if any(map(str.isalpha, "".join(words(path, pick))))]
        shape = self._shape(records, grid, path, picks[0] if picks else None)
        if len(lists) == 1 or self._reading.words_given:
            return shape
        doubt = f"nothing in the entries of {_said(path)} lies in the grid"
        if None not in picks and len(picks) != 1:
            raise InputError(f"{doubt}; give its words as a list of texts")
        return replace(shape, note=f"{doubt}, so its words are taken to be such as {excerpt(words(path, picks[0])[0])}")

    def _wordless(self, records: Sequence[Record], grid: GridField, unused: list[Path]) -> Shape:
        shape = self._shape(records, grid)
        if listed := next((path for path in unused if isinstance(value_at(records[0], path), list)), None):
            hint = f"the grid holds nothing of {_said(listed)}; if that is its list, give --field words={listed[-1]}"
            shape = replace(shape, hint=hint)
        # One grid may lack its whole list.
        is_sure = not unused or len(records) > 1 or bool(self._reading.words_given)
        return replace(shape, is_general=shape.is_general and is_sure)

    def _shape(self, records: Sequence[Any], grid: GridField, words: Path | None = None, pick: Pick = None) -> Shape:
        record = records[0]
        paths = [*Decoded([record]).fields(grid.path[:-1]), grid.path, *([words] if words else [])]
        seen = {path: 1 << kind for path in paths if (kind := kind_of(value_at(record, path))) != NULL}
        keys = (path for path in paths if path and _may_be_key(path, role_of(path[-1], self._given)))
        key = next((path for path in keys if any(_holds_places(value_at(one, path)) for one in records)), None)
        others = [path[0] for path in paths if len(path) == 1 and self._holds_puzzles(path[0], record[path[0]])]
        note = f"this object has a grid of its own, so {excerpt(others[0])} is not read" if others else None
        # Another grid of as many cells may have another size.
        is_guessed = grid.size not in (None, self._reading.reshape) and any(
            type(n) is int and n for n in grid.size or ()
        )
        # Kernels take cells in the order in which they stand.
        cells = unquoted(value_at(record, grid.path)) if grid.letter else None
        is_in_order = placed_cells(cells) in ([], cells)
        split = self._split(records, grid, words) if words else "auto"
        entries = (entry for one in records for entry in column_of(words and value_at(one, words))[:SAMPLE])
        says_more = pick is not None or any(isinstance(entry, dict) and len(entry) > 1 for entry in entries)
        return Shape(grid, words, pick, split, key, says_more, seen, is_in_order and not is_guessed, note=note)

    def _holds_puzzles(self, name: str, value: Any) -> bool:
        """By names alone."""
        first = value[0] if isinstance(value, list) and value else value
        roles = {role_of(inner, self._given) for inner in first} if isinstance(first, dict) else set()
        return _is_named_list(name, value) or {"grid", "words"} <= roles

    def _split(self, records: Sequence[Record], grid: GridField, words: Path) -> str:
        """What the spaces do in a list that is one text, where the evidence shows it."""
        texts = [value_at(record, words) for record in records]
        if self._reading.split != "auto" or not all(kind_of(text) == TEXT and "," not in text for text in texts):
            return self._reading.split
        grids = [self.candidates.grid(record, grid) for record in records]
        if self.candidates.score(zip(grids, records, strict=True), words, None)[0] < SURE_BITS * len(records):
            return "auto"
        lists = [self.candidates.words(record, words, None, one) for record, one in zip(records, grids, strict=True)]
        if lists == list(map(str.splitlines, texts)):
            return "lines" if min(map(len, lists)) > 1 else "auto"
        return "spaces" if lists == list(map(str.split, texts)) else "auto"

    def _count(self, value: Any, by_look: bool) -> int:
        """The puzzles in a value: none, one, or many. A list of puzzles counts as many."""
        if not isinstance(value, dict):
            if by_look and looks_like_grid(value, self.candidates.bare_grid(value)):
                return 1
            items = value[:SAMPLE] if isinstance(value, list) else ()
            return _MANY * any(self._count(item, by_look) for item in items if isinstance(item, list | dict))
        own: dict[Path, Any] = {(name,): item for name, item in value.items()}
        for path in self._named_grids(own):
            if grid_rank(own[path]) or is_grid(
                self.candidates.grid(value, next(iter(self.candidates.spellings(value, path))))
            ):
                return 1
        grids = self.candidates.grids(value)
        outer = {grid: bits for grid, bits in grids.items() if len(grid.path) == 1}
        if self._with_words([value], outer, is_named=False):
            return 1
        count = 0
        for name, item in value.items():
            if role_of(name, self._given) not in ("words", "key"):
                count += _MANY if _is_named_list(name, item) else self._count(item, by_look)
            if count >= _MANY:
                return _MANY
        # The grid may lie deeper than its words.
        return count or int(self._with_words([value], grids, is_named=False) is not None)

    def _wrapper(self, record: Record, with_bare_grids: bool) -> Shape:
        inner = {name: item for name, item in record.items() if role_of(name, self._given) not in ("words", "key")}
        # An object with the fields of a puzzle is one too, and its fault is reported.
        counts: dict[object, int] = {}
        kinds = {name: tuple(item) if isinstance(item, dict) else name for name, item in inner.items()}
        for name, item in inner.items():
            if counts.get(kinds[name]) != 1:
                count = _MANY if _is_named_list(name, item) else self._count(item, by_look=True)
                if count > (not with_bare_grids and not isinstance(item, dict)):
                    counts[kinds[name]] = count
        members = {name: counts[kind] == 1 for name, kind in kinds.items() if kind in counts}
        shape = Shape(members=members, is_general=False)
        lists, is_listed = self.candidates.lists({name: item for name, item in record.items() if name not in members})
        grids = list(islice(self._grids_under([inner[name] for name in members]), SAMPLE)) if lists else []
        scores = {key: self.candidates.score(((grid, record) for grid in grids), *key) for key in lists}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or (not is_listed and scores[best][0] < SURE_BITS):
            return shape
        columns = {name: record[name] for name in (*members, best[0][0])}
        if (
            best[1] is ...
            and len({len(item) if isinstance(item, list) else name for name, item in columns.items()}) == 1
        ):
            # A list of grids, and a list of their lists.
            return Shape(members=dict.fromkeys(columns, False), are_columns=True, is_general=False)
        return replace(shape, words=best[0], pick=best[1])

    def _grids_under(self, value: Any) -> Iterator[Grid]:
        if looks_like_grid(value, grid := self.candidates.bare_grid(value)):
            yield grid
        else:
            for item in column_of(value)[: 4 * SAMPLE]:
                yield from self._grids_under(item)


def _may_be_key(path: Path, role: str | None) -> bool:
    return not role and may_name_key(path[-1])


def _holds_places(value: Any) -> bool:
    from fastsearch.readers.keys import NOWHERE, key_of

    return any(entry.word and entry.row != NOWHERE for entry in key_of(unquoted(value)) or ())


def _is_named_list(name: str, value: Any) -> bool:
    return name.lower() == "puzzles" and isinstance(value, list)


def _letters(grid: Grid) -> int:
    return sum(cell.isalnum() for row in grid for cell in row)


def _said(path: Path) -> str:
    return excerpt(".".join(path))
