"""Answer keys: matches as `solve` reports them, or as other programs write them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec

from fastsearch.puzzle.alphabet import fold_word, letters_of
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS, Cell
from fastsearch.puzzle.model import KeyEntry
from fastsearch.puzzle.rules import DEFAULT_RULES
from fastsearch.support.json_values import decoded, pairs_of, unquoted
from fastsearch.support.sequences import Mapped
from fastsearch.support.startup import pattern

# An entry that cannot be read is put off the grid, so that `check` reports it.
NOWHERE = -1
# In place of a number that an entry does not give.
UNSAID = -1

_PRINTED_ENTRY = pattern(r"([^\s,*\"@]{1,200})\s+([NSEW]{1,2})\s+@\s+\((\d{1,9})[,\s]+(\d{1,9})\)")
# The names of each part of an entry, in lower case and without punctuation.
_NAMES = {
    "word": "word text",
    "start": "start from begin position pos startpos startposition startcell",
    "row": "row r y startrow starty rowstart",
    "column": "column col c x startcolumn startcol startx columnstart colstart",
    "end": "end to endpos endposition endcell",
    "end_row": "endrow endy rowend",
    "end_column": "endcolumn endcol endx columnend colend",
    "direction": "direction dir orientation",
    "path": "path cells coordinates coords positions",
    "length": "length len",
    "remark": "secret clue hint letters",
}
_PART = {name: part for part, names in _NAMES.items() for name in names.split()}
_DOWN = {"up|north|top": -1, "down|south|bottom|vertical|diagonal": 1}
_RIGHT = {"left|west|back": -1, "right|east|across|horizontal|diagonal": 1}


class Key(list[KeyEntry]):
    """`unread` names the fields of its entries whose meaning is not known."""

    unread: frozenset[str] = frozenset()


_Place = Annotated[int, msgspec.Meta(ge=0, lt=1 << 31)]


class UsualEntry(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    """An entry as `generate` and `solve` write it, which is read many times faster than any other."""

    word: str
    row: _Place
    column: _Place
    end_row: _Place = UNSAID
    end_column: _Place = UNSAID
    direction: Literal["E", "W", "S", "N", "SE", "NW", "SW", "NE"] | None = None

    def whole(self) -> KeyEntry:
        end_row, end_column = (None if number == UNSAID else number for number in (self.end_row, self.end_column))
        return KeyEntry(self.word, self.row, self.column, self.direction, end_row, end_column)


_USUAL = msgspec.json.Decoder(list[UsualEntry] | None)


def usual_entries(text: bytes) -> list[UsualEntry] | None:
    """None unless the JSON text is a list of those."""
    try:
        entries: list[UsualEntry] | None = _USUAL.decode(text)
    except (ValueError, RecursionError):
        return None
    return entries


def key_of(value: Any) -> Key | None:
    """The key in a decoded JSON value. Text or a number named `key` is no answer key."""
    if not isinstance(value, dict | list):
        return None
    key = Key()
    for word, place in pairs_of(value) if isinstance(value, dict) else (("", place) for place in value):
        for said in map(_said, _places_in(word, place)):
            key.append(_entry(_word_in(word, said), said))
            key.unread |= {name for name, _ in said if _part(name) is None}
    return key


def key_value(value: Any) -> Any:
    """A table's cell holds a key as text. If that is broken, it is one entry that cannot be read."""
    value = unquoted(value)
    return [None] if isinstance(value, str) else value


def _part(name: str) -> str | None:
    return _PART.get(name) or _PART.get(re.sub(r"[\W_]", "", name.lower()))


def _places_in(word: str, place: Any) -> list[Any]:
    """A word may be given all its places."""
    return place if word and isinstance(place, list) and place and all(map(_is_whole_entry, place)) else [place]


def _word_in(name: str, said: list[tuple[str, Any]]) -> Any:
    return next((text for part, text in said if _part(part) == "word"), name)


def _is_whole_entry(place: Any) -> bool:
    return isinstance(place, dict) and not set(map(_part, place)) <= {"row", "column", None}


def _said(place: Any) -> list[tuple[str, Any]]:
    """What an entry says, as names and values. In a list, the types tell the parts."""
    if isinstance(place, dict):
        return [(name, value) for name, value in pairs_of(place) if value is not None]
    if not isinstance(place, list):
        return [("word", place)] if isinstance(place, str) and place.isalpha() else []
    said = [("word", place[0])] if place and isinstance(place[0], str) else []
    rest = place[len(said) :]
    if rest and isinstance(rest[-1], str):
        said.append(("direction", rest.pop()))
    if all(type(item) is int for item in rest):
        rest = [rest[start : start + 2] for start in range(0, len(rest), 2)]
    return [*said, *([("path", rest)] if len(rest) > 2 else zip(("start", "end"), rest, strict=False))]


def _entry(word: Any, said: list[tuple[str, Any]]) -> KeyEntry:
    try:
        parts = _parts(said)
        path = tuple(map(_cell, parts["path"])) if "path" in parts else None
        start = path[0] if path and "row" not in parts else _cell((parts["row"], parts["column"]))
        ends = parts.get("end_row"), parts.get("end_column")
        end = (None, None) if ends == (None, None) else _cell(ends)
        lengths = len(word), len(letters_of(fold_word(word, DEFAULT_RULES))), len(path or word)
        if parts.get("length", lengths[0]) not in lengths:
            raise ValueError
        direction = direction_of(parts["direction"]) if "direction" in parts else None
        return KeyEntry(word, start[0], start[1], direction, end[0], end[1], path)
    except (KeyError, TypeError, ValueError):
        return _entry(str(word), said) if type(word) is int else KeyEntry(str(word), NOWHERE, NOWHERE)


def _parts(said: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Raises ValueError if a part is given twice, and differently."""
    parts: dict[str, Any] = {}
    for name, value in said:
        part = _part(name)
        if part in ("start", "end"):
            prefix = "end_" if part == "end" else ""
            found = dict(zip((f"{prefix}row", f"{prefix}column"), _cell(value), strict=True))
        else:
            found = {} if part in (None, "remark") else {str(part): value}
        if any(parts.setdefault(part, value) != value for part, value in found.items()):
            raise ValueError
    return parts


def _cell(place: Any) -> Cell:
    if isinstance(place, dict):
        parts = _parts(pairs_of(place))
        place = parts["row"], parts["column"]
    row, column = place
    if type(row) is not int or type(column) is not int or max(abs(row), abs(column)) >= 1 << 31:
        raise TypeError
    return row, column


def direction_of(said: Any) -> str:
    """A compass name, from words such as `down-left` or from a step. Unknown words stay, and match nothing."""
    if not isinstance(said, str):
        return DIRECTIONS[STEPS.index(_cell(said))]
    if said in DIRECTIONS:
        return said
    # In "left to right", only the goal counts.
    goal = re.split(r"[\W_]to[\W_]|(?<=[a-z])To(?=[A-Z])", said, flags=0 if not said.isupper() else re.IGNORECASE)[-1]
    words = goal.lower()
    if re.sub("|".join((*_DOWN, *_RIGHT, r"wards?|forwards?|ly|[\W_]")), "", words):
        return said.upper()
    down, right = (next((sign for names, sign in way.items() if re.search(names, words)), 0) for way in (_DOWN, _RIGHT))
    if "vertical" in words and "back" in words:
        down, right = -1, 0
    return DIRECTIONS[STEPS.index((down, right))] if down or right else said.upper()


def respelled_key(entries: Sequence[KeyEntry], old: Any) -> Any:
    """The entries as a JSON value in the form of an old key. Each follows its word's old entry, or else the first."""
    named = old.items() if isinstance(old, dict) else (("", place) for place in old if isinstance(old, list))
    models = ((_word_in(name, _said(one)), place, one) for name, place in named for one in _places_in(name, place))
    readable = [(word, place, one) for word, place, one in models if _entry(word, _said(one)).row != NOWHERE]
    if not readable:
        return list(map(_fields_of, entries))
    listed, by_word = [], dict[str, list[Any]]()
    model_of = {fold_word(str(model[0]), DEFAULT_RULES): model for model in reversed(readable)}
    for entry in entries:
        own = model_of.get(fold_word(entry.word, DEFAULT_RULES))
        word, place, one = own or readable[0]
        entry = replace(entry, word=word) if own else entry
        listed.append(_respelled(entry, one, is_own=own is not None))
        by_word.setdefault(entry.word, [one is not place]).append(listed[-1])
    if isinstance(old, list):
        return listed
    return {word: places if are_listed or places[1:] else places[0] for word, (are_listed, *places) in by_word.items()}


def _respelled(entry: KeyEntry, model: Any, is_own: bool) -> Any:
    """What another word's entry says besides its place, such as a clue, is not copied."""
    start, end = (entry.row, entry.column), (entry.end_row or 0, entry.end_column or 0)
    down, right = STEPS[DIRECTIONS.index(entry.direction)] if entry.direction else (0, 0)
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]))
    path = entry.path or tuple((start[0] + down * step, start[1] + right * step) for step in range(steps + 1))

    def value_for(name: str, old: Any) -> Any:
        match part := _part(name):
            case "start" | "end":
                return _cell_like(start if part == "start" else end, old)
            case "path":
                return [_cell_like(cell, old[0]) for cell in path]
            case "direction":
                return entry.direction and _direction_like(entry.direction, old)
            case "length":
                return old if is_own else len(path)
            case None | "remark":
                return old
        return getattr(entry, part)

    if isinstance(model, dict):
        kept = (name for name in model if is_own or _part(name) not in (None, "remark"))
        return {name: None if model[name] is None else value_for(name, model[name]) for name in kept}
    items: list[Any] = []
    for name, old in sorted(_said(model), key=lambda part: part[0] == "direction"):
        value = value_for(name, old)
        is_spread = name in ("start", "end", "path") and old not in model
        items += value if is_spread else [value] * (value is not None)
    return items


def _cell_like(cell: Cell, model: Any) -> Any:
    if not isinstance(model, dict):
        return list(cell)
    return {name: {"row": cell[0], "column": cell[1]}.get(_part(name) or "", old) for name, old in model.items()}


def _direction_like(direction: str, model: Any) -> Any:
    down, right = step = STEPS[DIRECTIONS.index(direction)]
    if not isinstance(model, str):
        return _cell_like(step, model)
    if direction_of(model) == direction:
        return model
    if len(model) > 2 or model.lower() == "up":
        names = "north south west east" if re.search("(?i)north|south|west|east", model) else "up down left right"
        up, bottom, left, ahead = names.split()
        words = filter(None, (("", bottom, up)[down], ("", ahead, left)[right]))
        direction = ("_" if "_" in model or model.isupper() else "-").join(words)
    return direction.upper() if model.isupper() else direction.lower()


def printed_key(text: str, words: Sequence[str]) -> list[KeyEntry]:
    """Entries such as `CAMEL W @ (8, 6)`, which give the column first and count from 1."""
    entries = _PRINTED_ENTRY.findall(text)
    listed = set(words)
    # On a terminal the package spells the key's words backwards, so as not to give them away.
    backwards = sum((word[::-1] in listed) - (word in listed) for word, *_ in entries) > 0
    return [
        KeyEntry(word[::-1] if backwards else word, int(row) - 1, int(column) - 1, direction)
        for word, direction, column, row in entries
    ]


def key_in_text(text: bytes) -> Key | None:
    """`Mapped` over JSON texts, it leaves a batch's keys unread, since only `check` asks for them."""
    if entries := usual_entries(text):
        return Key(entry.whole() for entry in entries)
    try:
        return key_of(decoded(text))
    except (ValueError, RecursionError):
        return Key([KeyEntry("", NOWHERE, NOWHERE)])


def unread_texts(keys: Sequence[list[KeyEntry] | None]) -> Sequence[bytes] | None:
    """The JSON texts of keys that have not been read yet. An absent key is `null`."""
    return keys.sources if isinstance(keys, Mapped) and keys.function is key_in_text else None


def key_texts(keys: Sequence[list[KeyEntry] | None]) -> list[bytes | None]:
    """Each key as one line of JSON that reads back the same, or None."""
    if (texts := unread_texts(keys)) is not None:
        return [None if text == b"null" else msgspec.json.format(text, indent=-1) for text in texts]
    return [None if key is None else msgspec.json.encode(list(map(_fields_of, key))) for key in keys]


def _fields_of(entry: KeyEntry) -> dict[str, Any]:
    names = ("word", "row", "column", "end_row", "end_column", "direction", "path")
    return {name: value for name in names if (value := getattr(entry, name)) is not None}
