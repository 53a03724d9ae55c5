"""One file for each format, imported only when it is used."""

from __future__ import annotations

from importlib import import_module

from fastsearch.reports.base import Report

_HOMES = {
    "text": ("text", "TextReport"),
    "summary": ("summary", "SummaryReport"),
    "json": ("records", "JsonReport"),
    "jsonl": ("records", "JsonLinesReport"),
    "csv": ("csv_rows", "CsvReport"),
    "parquet": ("parquet", "ParquetReport"),
    "classic": ("exercises", "ClassicReport"),
    "judge": ("exercises", "JudgeReport"),
    "positions": ("exercises", "PositionsReport"),
    "png": ("picture", "PictureReport"),
}
FORMATS = tuple(_HOMES)
ENDINGS = {".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".parquet": "parquet", ".png": "png"}


def report_class(format: str) -> type[Report]:
    module, name = _HOMES[format]
    found: type[Report] = getattr(import_module(f"fastsearch.reports.{module}"), name)
    return found
