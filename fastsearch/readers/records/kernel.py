"""Finds the values, members and strings in JSON text, without an object for each."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, is_within, wide
from fastsearch.support.arrays import I64, U8, OutI64, OutU8
from fastsearch.support.limits import JSON_DEPTH

# What a scan of a value gives in place of its end, and why `cut_values` stopped.
UNFINISHED, TOO_DEEP, CLOSED = -1, -2, -3
MOST_NAMES = 62
_QUOTE, _BACKSLASH, _COMMA, _COLON, _SPACE = b'"\\,: '
_OPEN_ARRAY, _CLOSE_ARRAY, _OPEN_OBJECT, _BAR, _CLOSE_OBJECT = b"[]{|}"
_BLANKS = sum(1 << byte for byte in b" \t\r\n")


class Spans(NamedTuple):
    """Where values lie in a text."""

    starts: OutI64
    stops: OutI64


@helper
def is_blank(byte: int) -> bool:
    return byte <= _SPACE and _BLANKS >> byte & 1 != 0


@helper
def _after_blanks(text: U8, place: int, stop: int) -> int:
    while place < stop and is_blank(wide(text[at(place)])):
        place += 1
    return place


@helper
def _string_end(text: U8, place: int, stop: int) -> int:
    place += 1
    while place < stop and text[at(place)] != _QUOTE:
        place += 2 if text[at(place)] == _BACKSLASH else 1
    return place + 1 if place < stop else UNFINISHED


@helper
def _bracket_end(text: U8, place: int, stop: int, most_depth: int) -> int:
    depth, is_quoted = 0, False
    while place < stop:
        byte = wide(text[at(place)])
        place += 1
        is_quoted ^= byte == _QUOTE
        # One comparison finds [ \ ] { | and }.
        if is_within((byte | 32) - _OPEN_OBJECT, 3):
            if byte == _BACKSLASH:
                place += 1
            elif not is_quoted and byte != _BAR:
                depth += 1 if byte | 32 == _OPEN_OBJECT else -1
                if depth <= 0:
                    return place
                if depth > most_depth:
                    return TOO_DEEP
    return UNFINISHED


@helper
def _value_end(text: U8, place: int, stop: int, most_depth: int) -> int:
    """It only finds the end: whoever decodes the value checks it."""
    if text[at(place)] | 32 == _OPEN_OBJECT:
        return _bracket_end(text, place, stop, most_depth)
    if text[at(place)] == _QUOTE:
        return _string_end(text, place, stop)
    for end in range(place + 1, stop):
        if text[at(end)] == _COMMA or text[at(end)] | 32 == _CLOSE_OBJECT or text[at(end)] < _SPACE:
            return end
    return UNFINISHED


@kernel
def cut_values(text: U8, in_array: bool, is_first: bool, spans: Spans) -> tuple[int, int]:
    """The values that follow each other, or the rest of an array's. Returns their number, and why it stopped."""
    place = 0
    for count in range(len(spans.starts)):
        place = _after_blanks(text, place, len(text))
        if in_array and place < len(text) and text[at(place)] == _CLOSE_ARRAY:
            return count, CLOSED
        if in_array and place < len(text) and text[at(place)] == _COMMA and (count > 0 or not is_first):
            place = _after_blanks(text, place + 1, len(text))
        if place == len(text):
            return count, UNFINISHED
        if in_array and text[at(place)] | 32 != _OPEN_OBJECT:
            end = _value_end(text, place, len(text), JSON_DEPTH)
        else:
            end = _bracket_end(text, place, len(text), JSON_DEPTH)
        if end < 0:
            return count, end
        spans.starts[count], spans.stops[count], place = place, end, end
    return len(spans.starts), UNFINISHED


@helper
def _number_of(text: U8, start: int, stop: int, names: Spans, known: int, guess: int) -> int:
    """The place of a name among those known, or else `known`. Most records have them in one order."""
    for turn in range(known):
        number = guess + turn - (known if guess + turn >= known else 0)
        other, same = names.starts[at(number)], 0
        if names.stops[at(number)] - other == stop - start:
            while start + same < stop and text[at(start + same)] == text[at(other + same)]:
                same += 1
            if start + same == stop:
                return number
    return known


@kernel
def split_members(text: U8, starts: I64, stops: I64, names: Spans, members: Spans, sound: OutU8) -> int:
    """Member `n` of object `i` goes to `n * len(starts) + i`. Returns the number of names.

    An object is sound if its punctuation is, and it gives no name twice.
    """
    known = 0
    for index in range(len(starts)):
        place, stop, seen, number = starts[index], stops[index], 0, -1
        place = _after_blanks(text, place, stop)
        before = _OPEN_OBJECT
        while place < stop and text[at(place)] == before:
            start = _after_blanks(text, place + 1, stop)
            end = _string_end(text, start, stop) if start < stop and text[at(start)] == _QUOTE else UNFINISHED
            if end < 0:
                break
            number = _number_of(text, start, end, names, known, number + 1)
            place = _after_blanks(text, end, stop)
            if number == MOST_NAMES or seen >> number & 1 or place == stop or text[at(place)] != _COLON:
                break
            if number == known:
                names.starts[at(known)], names.stops[at(known)], known = start, end, known + 1
            start = _after_blanks(text, place + 1, stop)
            end = _value_end(text, start, stop, JSON_DEPTH - 1) if start < stop else UNFINISHED
            if end < 0:
                break
            slot, seen = number * len(starts) + index, seen | 1 << number
            members.starts[at(slot)], members.stops[at(slot)] = start, end
            place, before = _after_blanks(text, end, stop), _COMMA
            if place < stop and text[at(place)] == _CLOSE_OBJECT:
                sound[index] = _after_blanks(text, place + 1, stop) == stop
    return known
