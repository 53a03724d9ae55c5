"""The limits that docs/input.md states, and the sizes that work is cut into."""

GRID_CELLS = 128_000_000
DISTINCT_CELLS = 60_000
WORDS = 4_000_000
WORD_LETTERS = 10_000
LIST_BYTES = 128 << 20
LINE_BYTES = 256 << 20
PUZZLE_BYTES = 512 << 20
JSON_DEPTH = 64
EXPANSION_RATIO = 200
EXPANSION_FLOOR = 512 << 20
WORKBOOK_BYTES = 256 << 20
SHEET_CELLS = 16_000_000
OCCURRENCES = 100_000_000

# A batch of several puzzles keeps to these, so that an occurrence fits in one 63-bit key.
BATCH_PUZZLES = 1 << 14
BATCH_SIDE = 1 << 12
BATCH_CELLS = 1 << 20
BATCH_OCCURRENCES = 4_000_000
