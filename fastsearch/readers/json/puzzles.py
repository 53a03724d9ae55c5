"""The `json` layout: values become puzzles, or a whole batch at once where they are plain."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np

from fastsearch.packed.batch import Batch, WordLists
from fastsearch.puzzle.cells import WHOLE_ROWS, may_hold_whole_rows
from fastsearch.puzzle.model import Puzzle, checked_puzzle
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.json.grids import grid_of, wrap_of
from fastsearch.readers.json.kernel import packed_strings
from fastsearch.readers.json.values import Values, json_document, json_lines, past_limits
from fastsearch.readers.keys import key_in_text, key_of
from fastsearch.readers.reading import Item, Reading
from fastsearch.readers.text.lists import parse_list
from fastsearch.support import limits
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.sequences import Mapped
from fastsearch.support.texts import Numbered

_ROLES = {
    **dict.fromkeys(("grid", "puzzle", "board", "matrix"), "grid"),
    **dict.fromkeys(("words", "wordlist", "word_list"), "words"),
    **{name: name for name in ("id", "title", "key", "puzzles", "wrap", "rows", "width", "height", "size")},
    **dict.fromkeys(("columns", "cols"), "columns"),
}
_NULL, _EMPTY = msgspec.Raw(b"null"), msgspec.Raw(b"[]")
_PLAIN_FIELDS: dict[str, Any] = {
    "grid": (msgspec.Raw, _EMPTY),
    "words": (msgspec.Raw, _EMPTY),
    "id": (str | int | None, None),
    "title": (str | None, None),
    "key": (msgspec.Raw, _NULL),
    "rows": (int | None, None),
    "columns": (int | None, None),
}
_PLAIN_CELLS = bytes(code for code in range(33, 127) if code not in b",;|")


def read_json(stream: TextStream, reading: Reading, by_lines: bool) -> Iterator[Item]:
    for values in json_lines(stream) if by_lines else json_document(stream, reading):
        if not isinstance(values, Values):
            yield values
        elif len(values.texts) > 1 and (batch := _plain_batch(values, reading)):
            yield batch
        else:
            for text, line in zip(values.texts, values.lines.tolist(), strict=True):
                try:
                    yield from _puzzles_in(_decode(text, line, reading), line, reading)
                except InputError as error:
                    yield reading.failure(error.cause, error.line or line)


def json_word_list(data: bytes, reading: Reading) -> list[str]:
    value = _decode(data, 1, reading)
    try:
        return _words(_by_role(value).get("words", value) if isinstance(value, dict) else value, 1, reading)
    except InputError as error:
        raise reading.error(error.cause) from None


def _decode(text: bytes, line: int, reading: Reading) -> Any:
    if cause := past_limits(text):
        raise reading.error(cause, line)
    try:
        return msgspec.json.decode(text)
    except UnicodeDecodeError:
        pass
    except msgspec.DecodeError as error:
        place = re.search(r" \(byte (\d+)\)", str(error))
        line += text.rstrip().count(b"\n", 0, int(place.group(1)) if place else None)
        cause = str(error).removeprefix("JSON is malformed: ").split(" (byte")[0]
        cause = "it is cut off" if "truncated" in cause else cause
        raise reading.error(f"this is not valid JSON: {cause}", line) from None
    line += text.decode(errors="replace").split("\ufffd")[0].count("\n")
    raise reading.error("this line is not UTF-8; name the file's encoding with --encoding", line)


def _by_role(record: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in record.items():
        role = _ROLES.get(name.lower())
        # Beside a grid, "puzzle" is often a name or a number.
        if role == "grid" and role in fields and not isinstance(fields[role], list):
            del fields[role]
        if role in fields and (role != "grid" or isinstance(value, list)):
            raise InputError(f"this object gives its {role} twice, the second time as {excerpt(name)}")
        if role and value is not None:
            fields.setdefault(role, value)
    return fields


def _puzzles_in(value: Any, line: int, reading: Reading) -> Iterator[Puzzle]:
    fields = _by_role(value) if isinstance(value, dict) else {"grid": value}
    if "grid" in fields or not isinstance(fields.get("puzzles"), list):
        yield _puzzle(fields, line, reading)
        return
    shared = {"words": fields["words"]} if "words" in fields else {}
    for number, inner in enumerate(fields["puzzles"], 1):
        try:
            yield _puzzle(shared | (_by_role(inner) if isinstance(inner, dict) else {"grid": inner}), line, reading)
        except InputError as error:
            yield reading.failure(f"puzzle {number}: {error.cause}", line)


def _puzzle(fields: dict[str, Any], line: int, reading: Reading) -> Puzzle:
    id = fields.get("id")
    try:
        if "grid" not in fields:
            raise InputError('this object has no "grid" (or "puzzle", "board" or "matrix")')
        if not isinstance(id, str | int | float | None):
            raise InputError('"id" must be text or a number')
        puzzle = checked_puzzle(grid_of(fields), reading.location(line))
        if may_hold_whole_rows(puzzle.grid):
            reading.note(line, WHOLE_ROWS)
        puzzle.wrap = wrap_of(fields)
        puzzle.words = _words(fields["words"], line, reading) or None if "words" in fields else None
    except InputError as error:
        puzzle = reading.failure(error.cause, line)
    puzzle.id = str(id) if isinstance(id, str | int | float) else None
    puzzle.title = fields["title"] if isinstance(fields.get("title"), str) else None
    puzzle.key = key_of(fields.get("key"))
    return puzzle


def _words(value: Any, line: int, reading: Reading) -> list[str]:
    if isinstance(value, str):
        return parse_list(value.splitlines(), reading, line)
    if not isinstance(value, list):
        raise InputError("the words must be a list of strings")
    words = [entry.get("word", entry) if isinstance(entry, dict) else entry for entry in value]
    for word in words:
        if type(word) not in (str, int):
            raise InputError(f"the word {excerpt(msgspec.json.encode(word).decode())} is not text")
    return list(map(str, words))


@lru_cache(16)
def _plain_decoder(names: tuple[str, ...]) -> Any:
    """A decoder for records with just these keys, so that no other spelling of one is passed over."""
    spelled = {_ROLES.get(name.lower(), f"other_{index}"): name for index, name in enumerate(names)}
    if len(spelled) < len(names) or "puzzles" in spelled or "wrap" in spelled:
        return None
    fields: list[Any] = [(role, *_PLAIN_FIELDS.get(role, (msgspec.Raw, _NULL))) for role in _PLAIN_FIELDS | spelled]
    record = msgspec.defstruct("Record", fields, rename=spelled, forbid_unknown_fields=True, gc=False)
    return msgspec.json.Decoder(record)


def _string_lists(arrays: list[msgspec.Raw]) -> WordLists:
    """Raises ValueError unless each is an array of strings."""
    text = b",".join(arrays)
    if lists := packed_strings(text, len(arrays)):
        # Raises if it is not UTF-8.
        lists.entries.data.decode()
        return lists
    return WordLists.of(msgspec.json.decode(b"[%b]" % text, type=list[list[str]]))


def _plain_batch(values: Values, reading: Reading) -> Batch | None:
    """None unless every grid is a rectangle of ASCII strings: anything else takes the careful way."""
    try:
        decoder = _plain_decoder(tuple(msgspec.json.decode(values.texts[0], type=dict[str, msgspec.Raw])))
        if not decoder or max(map(len, values.texts)) > limits.BATCH_CELLS:
            return None
        records = list(map(decoder.decode, values.texts))
        grids, lists = (_string_lists(list(map(attrgetter(name), records))) for name in ("grid", "words"))
    except (ValueError, RecursionError):
        return None
    rows, widths = np.diff(grids.starts).astype(np.int32), np.diff(grids.entries.offsets).astype(np.int32) - 1
    cells = grids.entries.data.replace(b"\0", b"")
    if not rows.all() or not widths.all() or len(cells) != widths.sum():
        return None
    columns = widths[grids.starts[:-1]]
    is_plain = cells.isalpha() or not cells.translate(None, _PLAIN_CELLS)
    if not is_plain or (np.repeat(columns, rows) != widths).any() or max(rows.max(), columns.max()) > limits.BATCH_SIDE:
        return None
    for name, sizes in (("rows", rows), ("columns", columns)):
        stated = list(map(attrgetter(name), records))
        if sizes.min() == 1 or (stated.count(None) < len(stated) and stated != sizes.tolist()):
            return None
    return Batch(
        np.frombuffer(cells, np.uint8),
        rows,
        columns,
        # The collection numbers the puzzles that have no id.
        [id if id is None or type(id) is str else str(id) for id in map(attrgetter("id"), records)],  # type: ignore[misc]
        Numbered(f"{reading.name}:", values.lines),
        words=lists if len(lists.entries) else None,
        titles=list(map(attrgetter("title"), records)),
        keys=Mapped(key_in_text, [bytes(r.key) for r in records]),
    )
