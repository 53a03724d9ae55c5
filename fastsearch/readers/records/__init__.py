"""Records: JSON objects, the rows of tables and frames, and dicts. Each format is imported only when it is met.

A format cuts its records into a `columns.Chunk`. `shapes` decides where a record keeps what, `reader` gives each record
its shape, and `assembly` makes the batch.
"""

from __future__ import annotations

from typing import IO, TYPE_CHECKING

from fastsearch.support.startup import pattern

if TYPE_CHECKING:
    from fastsearch.readers.files.stream import TextStream
    from fastsearch.readers.reading import Reading
    from fastsearch.readers.records.parquet import ParquetTemplate
    from fastsearch.readers.template import Template

# A header that names both a grid and its words is known below a few lines of titles.
MOST_TITLES = 5
_NAMING = rb'(?=(?:[^\n]*[,;\t|])?[ "]*+(?i:%b)[ "]*+[,;\t|\r\n])'
_HEADER = _NAMING % rb"grid|puzzle|board|matrix" + _NAMING % rb"words|word_?list"
# The delimiter that a spreadsheet may name, the header, and the line after it.
FIRST_LINES = pattern(
    rb"\s*(?:sep=(.)\r?\n)?(?:(?:[^\n]*+\n){0,%d}?%b)?([^\n]*)\n?\s*([^\n]*)" % (MOST_TITLES, _HEADER)
)
# A cell that holds a whole grid has one of these, or a long run of letters, unless its column's name says what it is.
_GRID_CELL = pattern(rb'["/\[]|[,;\t|][A-Za-z]{16}|[A-Za-z]{16}[,;\t|]')
_GRID_NAME = pattern(rb"(?i)grid|puzzle|board|matrix")


def json_template(stream: TextStream, reading: Reading) -> Template:
    from fastsearch.readers.records.json_records import JsonTemplate

    return JsonTemplate.of(stream, reading)


def table_template(stream: TextStream, reading: Reading) -> Template | None:
    """None unless the text is a CSV table with a puzzle in each row. Every text is asked."""
    if reading.layout != "table":
        lines = FIRST_LINES.match(stream.peek(4096))
        if reading.layout != "auto" or not lines or not lines[3]:
            return None
        is_named = _GRID_NAME.search(lines[2]) and (lines[2].strip().isalpha() or set(lines[2]) & set(b',;\t|"'))
        if not (is_named or _GRID_CELL.search(lines[3]) or reading.fields):
            return None
    from fastsearch.readers.records.delimited import TableTemplate

    return TableTemplate.of(stream, reading)


def parquet_template(file: str | IO[bytes], reading: Reading) -> ParquetTemplate:
    from fastsearch.readers.records.parquet import ParquetTemplate

    return ParquetTemplate.of(file, reading)
