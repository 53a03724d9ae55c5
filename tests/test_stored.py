"""What the first release wrote still opens whole. tests/stored holds its files."""

import json
import shutil

import pyarrow.parquet
import pytest

import fastsearch
from tests.conftest import ROOT
from tests.run.test_parts import WORDS, joined

STORED = ROOT / "tests/stored"


def rows_of(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    return path.read_bytes().splitlines()


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_half_done_parts_folder_is_resumed(format, tmp_path, monkeypatch):
    shutil.copytree(STORED / "parts-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    summary = fastsearch.solve_parts("grids.txt", format, WORDS, format=format, part_size=0.001)
    assert (summary.parts, summary.written) == (3, 2)
    assert json.loads((tmp_path / format / "_manifest.json").read_text())["complete"]
    parts = sorted((tmp_path / format).glob("part-*"))
    assert [row for part in parts for row in rows_of(part)] == rows_of(tmp_path / f"whole.{format}")


def test_a_folder_with_checksums_and_gaps_keeps_its_parts(tmp_path, monkeypatch):
    shutil.copytree(STORED / "parts-2", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    inputs = ["book.txt", "levels.jsonl", "packed.txt.gz"]
    summary = fastsearch.solve_parts(inputs, "jsonl", part_size=0.001, count=True)
    assert (summary.parts, summary.written) == (19, 13)
    assert joined(tmp_path / "jsonl") == (tmp_path / "whole.jsonl").read_bytes()


def test_a_rule_that_the_folder_does_not_know_is_a_change(tmp_path, monkeypatch):
    shutil.copytree(STORED / "parts-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(fastsearch.UsageError, match="--same"):
        fastsearch.solve_parts("grids.txt", "jsonl", WORDS, part_size=0.001, same="A=B")


def test_a_generated_book_is_read_whole_in_both_formats():
    records = [json.loads(line) for line in (STORED / "books-1/book.jsonl").read_bytes().splitlines()]
    for name in ("book.txt", "book.jsonl"):
        verdicts = list(fastsearch.check(fastsearch.read(STORED / "books-1" / name), clean=False))
        assert [(list(one.puzzle.grid), one.puzzle.words) for one in verdicts] == [
            (record["grid"], record["words"]) for record in records
        ]
        assert all(verdict.sound for verdict in verdicts)
    assert [len(verdict.puzzle.key) for verdict in verdicts] == [len(record["key"]) for record in records]


def test_the_json_report_of_a_book_has_the_same_bytes(cli):
    files = {"book.txt": (STORED / "books-1/book.txt").read_bytes()}
    assert cli("solve", "book.txt", "-f", "json", files=files).bytes == (STORED / "books-1/report.json").read_bytes()


@pytest.mark.parametrize("name", ["puzzles.txt", "puzzles.jsonl", "puzzles.parquet"])
def test_a_converted_collection_is_read_whole(name):
    assert [(one.title, one.grid, one.words, one.wrap) for one in fastsearch.read(STORED / "converted-1" / name)] == [
        ("Pets", ("CATX", "XGOD"), ["cat", "dog", "guinea pig", "cat, dog"], None),
        (None, (("QU", "I", "T"), ("", "É", ",")), ["quit", 'say "é"'], "both"),
        ("No list", ("AB", "CD"), None, None),
    ]
