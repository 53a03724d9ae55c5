"""What the parser is told, and what it fills in."""

from __future__ import annotations

import sys
from typing import NamedTuple

from fastsearch.support.arrays import I64, U8, OutI64, OutU8

# The classes of a character. A linker, such as a virama, joins the next letter to its cell.
UPPER, LOWER, CASELESS, DIGIT, MARK, LINKER, SPACE, DELIMITER = (1 << bit for bit in range(8))
CORNER, RULE, DASH, COLON, FILLER, SIGN, DAMAGED, BREAK = (1 << bit for bit in range(8, 16))
LETTER, CASES, CLASSES = UPPER | LOWER | CASELESS, UPPER | LOWER, 0xFFFF
# The traits of a line are the classes of its characters, and these: it could be a row of separated cells; it starts
# with a name such as "Words", or with one for answers; it ends in a colon; it is a field.
ROW, NAME, ANSWERS, LABEL, FIELD = (1 << bit for bit in range(16, 21))
# It could be a packed row; it could be a whole list; it has both cases; it has several words too; a name has a value
# in it; it is blank or a frame; it is a line of a list that is believed only if it lies in the grid.
BARE, LISTLIKE, MIXED, WORDY, NAMES_REST, IS_EMPTY, SUSPECT = (1 << bit for bit in range(21, 28))

# The items of the parser's state. A puzzle's record is a copy of the first, as they are when it ends: the bytes, lines,
# cells, entries, kept bytes and codes so far, and then what is its own. Its width is a guess at the next one's.
PLACE, LINE, CELLS, ENTRIES, KEPT, CODES, WIDTH, FORM, HEIGHT, LOCATION, WRAP = range(11)
# For each role whose text is kept: its lines, the number of the first, and where they start and end in `Packed.kept`.
TITLE, FIELDS, KEY, UNREAD, RECORD_SIZE = range(11, 28, 4)
# What the puzzle's numbers promise, each plus one, and the height of its solution. Nothing reads the first.
NOWHERE, ROWS, COLUMNS, COUNT, SOLVED = range(RECORD_SIZE, RECORD_SIZE + 5)
# Of its grid: the separator, the indent, the classes met, the line below, and whether a list may touch it.
SEPARATOR, INDENT, SEEN, BELOW, MAY_TOUCH = range(SOLVED + 1, SOLVED + 6)
# Of its other lines: their bytes; the pieces of its list; the last one's length if it is bare, how many in a row and
# in all repeat a length; and the doubts. Then a line's numbers, and what lasts from one puzzle to the next.
SIZE, PIECES, LENGTH, RUN, REPEATS, DOUBTS, NUMBERS = range(MAY_TOUCH + 1, MAY_TOUCH + 8)
HALT, PUZZLES, TEXT, IS_WIDE, STATE_SIZE = range(NUMBERS + 4, NUMBERS + 9)
# Why the parser halts.
MISFIT, STOPPED, FULL, STARVED = range(1, 5)
# The most bytes that a puzzle may have outside its grid, and the most letters of a word that are looked for.
TEXT_BYTES, LONGEST_WORD = 1 << 20, 64

# A step's kind, and whether a blank line comes before it.
LINES, GRID, LIST, END = range(4)
TOUCHING, APART, ANYWHERE = 1, 2, 3
# A step's flags. Messages give its first line. Of a grid: its rows are numbered; its words are beside it; it is on
# one line; its cases mix. Of the end: nothing that follows is the puzzle's; a heading names the list; it has none.
LOCATES, IS_NUMBERED, HAS_WORDS, IS_FLAT, MIXES_CASES, CLOSES, IS_VOUCHED_FOR, IS_LISTLESS = (1 << n for n in range(8))
# A grid's separator, if not a code point.
PACKED, ANY_SEPARATOR = -1, 0
# In a pattern, 0 matches any number, a space any spaces, and this byte the rest of the line.
REST = 1


class Step(NamedTuple):
    """Some lines of a puzzle. One fits if it matches the pattern, or has a needed trait and no forbidden one."""

    kind: int
    gap: int = ANYWHERE
    least: int = 1
    most: int = 1
    # Of its first line, and of a line that ends it. For the end, `pattern` lists the splitters to try.
    pattern: bytes = b""
    until: bytes = b""
    needed: int = 0
    forbidden: int = 0
    # Traits that make the puzzle fit only if its words lie in its grid. For the end, the doubts that are waived.
    doubted: int = 0
    flags: int = 0
    role: int = 0
    # The item of the state that gets `value`, plus one for each further line; and those that get a line's numbers.
    target: int = NOWHERE
    value: int = 0
    first_number: int = NOWHERE
    second_number: int = NOWHERE
    third_number: int = NOWHERE
    # Of a grid, whose cells have the needed classes or are the filler. `height` and `width` are its sample's.
    separator: int = PACKED
    widest_gap: int = 0
    filler: int = ord(".")
    hole: int = -1
    # If rows may be copied in blocks, the one byte besides letters that they may then have.
    plain_filler: int = 0
    # The holes that two further separators stand for, and the width to which holes fill a row.
    gap_holes: int = 0
    padding: int = 0
    margin: int = 0
    blanks: int = 0
    narrowest: int = 2
    height: int = 0
    width: int = 0


STEP_SIZE = len(Step._fields)
KIND, GAP, LEAST, MOST, PATTERN, UNTIL, NEEDED, FORBIDDEN, DOUBTED, FLAGS, ROLE, TARGET, VALUE, NUMBERS_TO = range(14)
SEPARATES, WIDEST_GAP, FILLS, HOLE, PLAIN_FILLER, GAP_HOLES = range(16, 22)
PADDING, MARGIN, BLANKS, NARROWEST, HIGH, WIDE = range(22, STEP_SIZE)

# The ways to split a list's lines into entries. From CLUES on, each drops what follows one kind of mark.
BY_DELIMITERS, AS_WRITTEN, BY_GAPS, BY_SPACES, BY_MARKS, NUMBERED, CLUES = range(1, 8)
# Marks a form's own splitter. Any other is taken only if the words then lie in the grid.
OWN = 64
# Doubts about a list: it is mostly phrases; it is short, or as even as a grid; it is read by a guess; some line is
# suspect; its clues could be entries.
PHRASES, SHAPELESS, GUESSED, SUSPECTS, TERSE = (1 << bit for bit in range(5))
# What a run of other characters does between letters, unless it is refused: it is allowed; it makes a phrase; it ends
# an entry; it starts a clue; it might as well part two entries. Above these: the bytes kept at its front and back.
ALLOWED, IN_PHRASE, PARTS, STARTS_CLUE, MAY_PART = 1, 2, 4, 8, 16
# What is looked up, as the low byte of its key. A run's is RUNS, plus 4 for each splitter, plus its place in the line.
NAMES, TRAITS, PACKED_CELL, SEPARATED_CELL, RUNS = range(1, 6)
AT_START, AT_END = 1, 2
KEY_FACTOR, KEY_MASK, SLOTS = 499, (1 << 53) - 1, 1 << 15

# The parser's table has, for each code point and then each longer cell, its classes and above them its folded letter.
# A hash table of keys and meanings follows, and then what it has met and does not know.
LONG_CELLS = sys.maxunicode + 1
MEANINGS = LONG_CELLS + SLOTS // 2
NEW_POINT, NEW_KEY, NEW_START, NEW_END, TABLE_SIZE = range(MEANINGS + 2 * SLOTS, MEANINGS + 2 * SLOTS + 5)


class Program(NamedTuple):
    """Forms as arrays. A step has the place of each pattern, or 0."""

    steps: I64
    patterns: U8
    # The first step of each form, and then their end.
    forms: I64


class Cells(NamedTuple):
    low_bytes: OutU8
    high_bytes: OutU8
    # The code point of each code, and the reverse, which holds only where the two agree.
    points: OutI64
    codes: OutI64
    # One row's code points.
    row: OutI64


class Entries(NamedTuple):
    # Each ends in a zero.
    words: OutU8
    ends: OutI64
    # Of the puzzle in hand: the start, end and traits of each line of its list, and which entries are suspect.
    pieces: OutI64
    suspects: OutU8
    # One folded word, and after it the folded cells with a border.
    folded: OutI64
