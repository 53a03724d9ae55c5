"""The limits that docs/files.md states, and the sizes that work is cut into."""

GRID_CELLS = 128_000_000
DISTINCT_CELLS = 60_000
WORDS = 4_000_000
WORD_LETTERS = 10_000
LIST_LETTERS = 50_000_000
LIST_BYTES = 128 << 20
LINE_BYTES = 128 << 20
PUZZLE_BYTES = 320 << 20
PUZZLE_LINES = 2_500_000
LINE_FIELDS = 4_000_000
BLANK_BYTES = 2 << 20
JSON_DEPTH = 64
JSON_ITEMS = 16_000_000
ARCHIVE_DEPTH = 3
EXPANSION_RATIO = 200
EXPANSION_FLOOR = 512 << 20
# A file that must be held whole: a workbook, a PDF, a picture, or a zip or Parquet file that is not a file of its own.
HELD_BYTES = 256 << 20
SHEET_CELLS = 16_000_000
DOCUMENT_BYTES = 32 << 20
MARKDOWN_BYTES = 4 << 20
MARKDOWN_PARAGRAPH = 100_000
MARKDOWN_LINKS = 10_000
DOCUMENT_DEPTH = 200
DOCUMENT_ELEMENTS = 1_000_000
PAGES = 10_000
PAGE_CHARACTERS = 200_000
PICTURE_PIXELS = 64_000_000
PICTURE_SIDE = 65_535
OCCURRENCES = 100_000_000

# A batch of several puzzles keeps to these, so that an occurrence fits in one 63-bit hit.
BATCH_PUZZLES = 1 << 14
BATCH_SIDE = 1 << 12
BATCH_CELLS = 1 << 20
# An array is in memory already, so its batches may be larger.
ARRAY_BATCH_CELLS = 1 << 22
BATCH_OCCURRENCES = 4_000_000

# Of a worker's share, in bytes of plain text. The first is small, and shows how much output a byte gives.
FIRST_SHARE, SMALLEST_SHARE, LARGEST_SHARE = 1 << 18, 1 << 16, 3 << 20
OUTPUT_OF_A_SHARE = 16 << 20
# A worker holds no more of a report than this. It then waits for its turn to write.
HELD_OUTPUT = 32 << 20
