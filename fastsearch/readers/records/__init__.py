"""Records: JSON objects, the rows of tables and frames, and dicts. Each format is imported only when it is met."""

from __future__ import annotations

from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from fastsearch.readers.files.stream import TextStream
    from fastsearch.readers.reading import Reading
    from fastsearch.readers.records.wrapper import ParquetTemplate
    from fastsearch.readers.template import Template


def json_template(stream: TextStream, reading: Reading) -> Template:
    from fastsearch.readers.records.values import is_json_lines
    from fastsearch.readers.records.wrapper import JsonTemplate

    return JsonTemplate(is_json_lines(stream))


def table_template(stream: TextStream, reading: Reading) -> Template | None:
    """None unless the text is a CSV table with a puzzle in each row."""
    from fastsearch.readers.tables.records import is_table

    if reading.layout != "table" and not (reading.layout == "auto" and is_table(stream, reading)):
        return None
    from fastsearch.readers.records.wrapper import TableTemplate

    return TableTemplate()


def parquet_template(file: str | IO[bytes], reading: Reading) -> ParquetTemplate:
    from fastsearch.readers.records.wrapper import ParquetTemplate

    return ParquetTemplate.of(file, reading)
