"""What the compiled reader is told and what it fills in: a form as steps, and the arrays of a batch."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.support.arrays import I32, U8, OutI32, OutI64, OutU8

# A step's kind. A title is whatever the steps between OPEN_TITLE and CLOSE_TITLE match.
LITERAL, BLANKS, FREE_TEXT, OPEN_TITLE, CLOSE_TITLE, LOCATE, GRID, WORDS = range(8)
# A step's fields. The first four after its kind are patterns: where each starts in `patterns`.
KIND, PREFIX, SEPARATOR, SUFFIX, BETWEEN, CASES, FLAGS, PITCH = range(STEP_SIZE := 8)
# In a pattern, which ends with a zero, these bytes match a number, and the last any spaces. The rest match themselves.
ANY_NUMBER, ROWS, COLUMNS, COUNT, ROW_NUMBER, SPACES = range(1, 7)
# The other items of `Packed.state`: the last grid's shape, a solution's, and the characters met.
HEIGHT, WIDTH, SOLVED_HEIGHT, SOLVED_WIDTH, LETTERS, UNCLASSIFIED, STATE_SIZE = range(7, 14)
# A character's class. Zero is for one that has not been looked at.
UPPER, LOWER, CASELESS, FILLER, MARK, DIGIT, OTHER = 1, 2, 4, 8, 16, 32, 64
MARKS = "-*_?"
LETTER = UPPER | LOWER | CASELESS
# Of a grid.
IS_SOLUTION, IS_ONE_ROW, COUNTS_FROM_ONE = 1, 2, 4
# Of a list: a heading or a count vouches for it; it touches packed rows; it could pass for a grid, or a ragged one.
IS_VOUCHED_FOR, TOUCHES_GRID, IF_EVEN, IF_NEARLY_EVEN = 1, 2, 4, 8
# A clue follows each entry; the list comes after its grid.
HAS_CLUES, IS_BELOW = 16, 32
# Of a title: it must not be all in one case; a label makes it one, whatever it looks like.
IS_MIXED, IS_LABELLED = 1, 2
# Narrower rows of digits could be sizes.
NARROWEST_DIGITS = 6
NAME_HASHES = 1 << 21


class Program(NamedTuple):
    steps: I32
    patterns: U8
    # A bit for the hash of each word that may make a line a heading.
    names: U8


class Alphabet(NamedTuple):
    # For each code point: its class, and above eight bits its code in a batch.
    table: OutI32
    # The code points of the codes from 128 on.
    points: OutI32


class Packed(NamedTuple):
    """Texts end in a zero, and `word_ends` and `title_ends` start with one."""

    cells: OutU8
    high_bytes: OutU8
    rows: OutI32
    columns: OutI32
    lines: OutI64
    texts: OutI64
    words: OutU8
    word_ends: OutI64
    list_ends: OutI64
    titles: OutU8
    title_ends: OutI64
    state: OutI64
    # How many of a list's entries have each length.
    lengths: OutI32
