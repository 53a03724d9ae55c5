"""What JSON Lines and Parquet write alike."""

from __future__ import annotations

from typing import Any

from fastsearch.convert.joining import Marks
from fastsearch.packed.batch import Batch
from fastsearch.readers.records.roles import role_of
from fastsearch.reports.kept import column_names
from fastsearch.support.json_text import quoted

LISTS_OF_CELLS = Marks('[["', '","', '"],["', '"]]')


def escaped(text: str) -> str:
    """As it stands between the quotes of a JSON string."""
    return quoted(text)[1:-1]


def other_fields(batch: Batch) -> list[dict[str, Any]]:
    """A field whose name would be read back as one of the puzzle's own gets another."""
    records = batch.meta.records() if batch.meta else [{}] * len(batch)
    names = set().union(*records)
    clashing = sorted(name for name in names if role_of(name))
    if not clashing:
        return records
    renamed = dict(zip(clashing, column_names(clashing, names), strict=True))
    return [{renamed.get(name, name): value for name, value in record.items()} for record in records]
