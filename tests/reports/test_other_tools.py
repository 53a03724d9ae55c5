"""The manual's ways to load a report work when the first rare record comes late."""

import re

import duckdb
import pandas
import pytest

from fastsearch import Puzzle
from fastsearch.packed.batch import Batch, batched
from fastsearch.puzzle.model import failed_puzzle
from fastsearch.reports.base import ReportOptions
from fastsearch.support.errors import InputError
from tests.conftest import ROOT
from tests.reports.test_reports import report

ORDINARY = 30_001
QUOTED = 'a "late", odd id'


def advice(ending):
    if ending == "parquet":
        return "'report.parquet'"
    page = (ROOT / "docs/collections.md").read_text(encoding="utf-8")
    (call,) = re.findall(rf"^\| `\.{ending}` \| `(.*?)` \|", page, re.MULTILINE)
    return call.replace("path", f"'report.{ending}'")


@pytest.fixture
def write(tmp_path, monkeypatch, use_kernels):
    use_kernels(True)
    monkeypatch.chdir(tmp_path)

    def write(format, ordinary, **options):
        (one,) = batched([Puzzle([ordinary])])
        many = Batch.of_array(one.cells.reshape(1, 1, -1).repeat(ORDINARY, axis=0))
        many.ids = [f"{number:05}" for number in range(ORDINARY)]
        late = [failed_puzzle(InputError("broken")), Puzzle(["CAT"], id=QUOTED)]
        puzzles = [many.slice(0, 15_000), many.slice(15_000, ORDINARY), *late]
        (tmp_path / f"report.{format}").write_bytes(report(format, puzzles, ["cat"], ReportOptions(**options)))

    return write


def test_duckdb_reads_json_lines_whose_first_error_and_match_come_late(write):
    write("jsonl", "XXX")
    source = advice("jsonl")
    assert duckdb.sql(f"select count(*), max(error) from {source}").fetchall() == [(ORDINARY + 2, "broken")]
    assert duckdb.sql(f"select id from {source} where matches[1].word = 'cat'").fetchall() == [(QUOTED,)]


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_duckdb_reads_a_table_whose_first_quoted_id_and_error_come_late(format, write):
    write(format, "CAT")
    ids = [id for (id,) in duckdb.sql(f"select puzzle from {advice(format)} where word = 'cat'").fetchall()]
    assert (len(ids), ids[7], ids[-1]) == (ORDINARY + 1, "00007", QUOTED)
    write(format, "CAT", per="puzzle")
    totals = duckdb.sql(f"select count(*), sum(count), max(error) from {advice(format)}").fetchall()
    assert totals == [(ORDINARY + 2, ORDINARY + 1, "broken")]


def test_pandas_keeps_ids_as_text_when_told(write):
    write("csv", "CAT")
    write("jsonl", "CAT", count=True)
    assert pandas.read_csv("report.csv", dtype={"puzzle": str}, keep_default_na=False).puzzle[7] == "00007"
    assert pandas.read_json("report.jsonl", lines=True, dtype={"id": str}).id[7] == "00007"
