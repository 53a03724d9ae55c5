"""Which format a command writes, so that no file gets a name that belies its content."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import PurePath

from fastsearch.puzzle.rules import require_choice
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import note

_TEXT = ("", ".txt", ".text", ".log", ".out")
# `--format` may overrule these, since what it writes is text as well.
_STRUCTURED = ".csv .htm .html .json .jsonl .markdown .md .ndjson .sql .svg .tex .toml .tsv .xhtml .xml .yaml .yml"
_BINARY = """
    .doc .docx .epub .eps .odp .odt .pages .pdf .ppt .pptx .ps .rtf .numbers .ods .xls .xlsb .xlsm .xlsx
    .avif .bmp .gif .heic .ico .jpeg .jpg .png .psd .tif .tiff .webp .7z .bz2 .lz4 .rar .tar .tgz .xz .zip .zst
    .arrow .avro .db .duckdb .feather .h5 .ipynb .npy .npz .orc .parquet .pickle .pkl .pq .sqlite .sqlite3"""
_PAGES = (".pdf", ".html", ".htm", ".svg")


def choose_format(named: str | None, path: str | None, formats: Collection[str], endings: Mapping[str, str]) -> str:
    """`--format`, else the format that the output's ending stands for, else text."""
    if named is not None:
        require_choice("--format", named, formats)
    ending = PurePath((path or "").lower().removesuffix(".gz")).suffix
    written = {known: format for known, format in endings.items() if format in formats}
    if ending in written:
        if named not in (None, written[ending]) and ending in _BINARY.split():
            raise UsageError(f"{path}: --format {named} would not make a {ending} file; change one of the two")
        return named or written[ending]
    if ending in _BINARY.split() or (named is None and ending in _STRUCTURED.split()):
        others = ", ".join([*([".txt"] if "text" in formats else []), *written])
        hint = "; `fastsearch render` makes printable pages" if ending in _PAGES else ""
        raise UsageError(f"{path}: this command does not write {ending} files; end the name in one of {others}{hint}")
    if named is None and ending not in _TEXT:
        note(f"{path}: no format has this ending, so plain text is written; --format names another")
    return named or "text"
