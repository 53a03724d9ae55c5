"""The formats say what the oracle finds, the kernels write the same compiled and plain, and other tools read them."""

import csv
import io
import json
from functools import partial
from importlib.resources import files
from random import Random

import duckdb
import jsonschema
import pandas
import pyarrow.parquet
import pytest

from fastsearch import Puzzle
from fastsearch.packed.batch import batched
from fastsearch.puzzle.model import failed_puzzle
from fastsearch.puzzle.rules import Rules
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions
from fastsearch.run.running import Writing
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import InputError
from fastsearch.support.notes import held
from fastsearch.support.output import Display, Output
from tests import oracle

SCHEMA = jsonschema.Draft202012Validator(
    json.loads(files("fastsearch.reports").joinpath("report.schema.json").read_text())
)
AWKWARD = [
    'q"u\\o',
    "=1+1",
    "-ab",
    "a,b",
    "\x1b[31m",
    "\x9b\x7f\u2028",
    "né€",
    "a\0b",
    " @a",
    "a\nq",
    "x" * 40,
]


def report(format, puzzles, words=None, options=None, terminal=False, together=1000, engine="auto", **rules):
    searcher, stream = Searcher(words, Rules.of(**rules), engine), io.BytesIO()
    make = partial(report_class(format), options=options or ReportOptions())
    with held():
        Writing(batched(puzzles, together), searcher, make, Output(stream, "report", Display(terminal))).do()
    return stream.getvalue()


def random_job(seed):
    random = Random(seed)

    def words():
        plain = ["".join(random.choices("ab", k=random.randint(1, 4))) for _ in range(4)]
        return plain + random.sample(AWKWARD, random.choice([0, 0, 3]))

    def puzzle():
        if random.random() < 0.1:
            return failed_puzzle(InputError(random.choice(AWKWARD), "file", 7))
        rows, columns = random.choice([(1, 1), (2, 3), (3, 4), (1, 130), (12, 2)])
        grid = ["".join(random.choices("ABX", k=columns)) for _ in range(rows)]
        return Puzzle(grid, words(), id=random.choice([None, None, "plain", *AWKWARD[: seed % 12]]))

    rules = random.choice([{}, {}, {"wrap": "both"}, {"path": "bend"}, {"first": True}, {"boggle": True}])
    return [puzzle() for _ in range(random.randint(1, 6))], random.choice([None, words()]), rules, random


@pytest.mark.parametrize("format", ["jsonl", "json", "csv", "text"])
def test_a_kernel_writes_the_same_compiled_and_plain(format, use_kernels):
    for seed in range(120):
        puzzles, words, rules, random = random_job(seed)
        flags = [random.random() < 0.2, random.choice([None, True, False]), random.random() < 0.3]
        options = ReportOptions(random.randint(0, 1), *flags * (format != "csv"))
        texts = []
        for compiled in (True, False):
            use_kernels(compiled)
            texts.append(report(format, puzzles, words, options, **rules))
        assert texts[0] == texts[1], seed


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_kernel_goes_on_across_full_buffers(format, use_kernels):
    puzzles = [Puzzle(["A" * 70] * 70), Puzzle(["B"]), *[Puzzle(["AAB"])] * 40]
    words = ["aa", *(f"{'z' * 200}{number}" for number in range(60))]
    use_kernels(True)
    compiled = report(format, puzzles, words)
    use_kernels(False)
    assert compiled == report(format, puzzles, words)


def test_every_format_holds_the_oracles_occurrences():
    for seed in range(60):
        puzzles, words, rules, _ = random_job(seed)
        if "boggle" in rules:
            rules = {"path": "bend", "first": True}
        expected = [
            (
                word,
                *cells[0],
                *cells[-1],
                direction,
                [list(cell) for cell in cells] if "path" in rules else None,
            )
            for puzzle in puzzles
            if not puzzle.error
            for word, cells, direction in oracle.occurrences(puzzle.grid, words or puzzle.words, **rules)
        ]
        whole = json.loads(report("json", puzzles, words, **rules))
        records = [json.loads(line) for line in report("jsonl", puzzles, words, **rules).decode().splitlines()]
        assert whole["puzzles"] == records
        failed = sum(bool(puzzle.error) for puzzle in puzzles)
        assert whole["summary"] == {"puzzles": len(puzzles), "failed": failed, "occurrences": len(expected)}
        matches = [{"puzzle": one["id"], **match} for one in records for match in one.get("matches", [])]
        matches = [{**match, "path": match.get("path")} for match in matches]
        assert [tuple(match.values())[1:] for match in matches] == expected
        assert pyarrow.parquet.read_table(io.BytesIO(report("parquet", puzzles, words, **rules))).to_pylist() == matches
        rows = list(csv.reader(io.StringIO(report("csv", puzzles, words, **rules).decode(), newline="")))[1:]
        read = [(*map(int, row[2:6]), row[6] or None, json.loads(row[7] or "null")) for row in rows]
        assert read == [one[1:] for one in expected]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)


@pytest.mark.parametrize(
    "options", [ReportOptions(), ReportOptions(1, count=True), ReportOptions(0, False, False, True)]
)
def test_reports_follow_the_schema(options):
    for seed in range(12):
        puzzles, words, rules, _ = random_job(seed)
        SCHEMA.validate(json.loads(report("json", puzzles, words, options, **rules)))
        SCHEMA.validate(json.loads(report("jsonl", puzzles[:1], words, options, **rules)))
    assert not SCHEMA.is_valid(
        {"id": "a", "rows": 1, "columns": 1, "count": 1, "matches": [{"word": "a"}], "missing": []}
    )


def test_duckdb_and_pandas_read_the_reports(cli, tmp_path):
    grids = {"g.txt": "CATS\nXAXX\n\nCAT\nXX\nXXX\n\nTAC\nXXX\n"}
    for name in ("r.parquet", "r.csv", "r.jsonl"):
        assert cli("solve", "g.txt", "--word", "cat", "--word", "a", "-o", name, files=grids).status == 2
    cli("solve", "g.txt", "--word", "cat", "--word", "a", "-f", "parquet", "--parts", "parts")
    expected = [
        ("g.txt#1", "cat", 0),
        ("g.txt#1", "a", 1),
        ("g.txt#1", "a", 1),
        ("g.txt#3", "cat", 2),
        ("g.txt#3", "a", 1),
    ]
    for name in ("r.parquet", "r.csv", "parts/*.parquet"):
        assert duckdb.sql(f"""select puzzle, word, "column" from '{tmp_path / name}'""").fetchall() == expected
    unnested = f"""select id, m.word, m."column" from (select id, unnest(matches) m from '{tmp_path / "r.jsonl"}')"""
    assert duckdb.sql(unnested).fetchall() == expected
    for table in (
        pandas.read_parquet(tmp_path / "r.parquet"),
        pandas.read_parquet(tmp_path / "parts"),
        pandas.read_csv(tmp_path / "r.csv"),
    ):
        assert list(zip(table.puzzle, table.word, table.column, strict=True)) == expected
    assert pandas.read_json(tmp_path / "r.jsonl", lines=True)["count"].sum() == 5


def test_parquet_has_one_schema_whatever_it_holds():
    jobs = [([Puzzle(["X"])], {}), ([Puzzle(["CAT"])], {}), ([Puzzle(["CAT"])], {"path": "bend"})]
    schemas = [pyarrow.parquet.read_schema(io.BytesIO(report("parquet", one, ["cat"], **rules))) for one, rules in jobs]
    assert schemas[0] == schemas[1] == schemas[2]
    assert ",".join(schemas[0].names) == "puzzle,word,row,column,end_row,end_column,direction,path"


@pytest.mark.parametrize(
    ("format", "options", "expected"),
    [
        ("classic", None, 'Word Grid:\n-tae\n-x-a\n\nWord: eat\nFound "Horizontal Left" at: [0, 3]\n\nWord: dog\nNot found\n\nWord: a\nFound "Horizontal Right" at: [0, 2]\n'),
        ("judge", ReportOptions(1), "1 4\nnot found\n1 4\n1 3\n"),
        ("positions", None, 'Word "eat" found at position (0,3)\nWord "dog" not found!\nWord "a" found at position (0,2)\nWord "a" found at position (1,3)\n'),
    ],
)  # fmt: skip
def test_the_exercises_are_exact(format, options, expected):
    puzzles, first = [Puzzle(["-tae", "-x-a"])] * 2, format != "positions"
    assert (
        report(format, puzzles, ["eat", "dog", "EAT", "a"], options, first=first).decode() == f"{expected}\n{expected}"
    )


@pytest.mark.parametrize("format", ["text", "json", "jsonl", "csv", "classic", "positions"])
def test_nothing_is_left_for_a_terminal_to_act_on(format, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    puzzle = Puzzle(["AB"], ["ab", *AWKWARD], id="\x1b]0;x\x07\x9b", title="\x1b[2J")
    text = report(format, [puzzle], terminal=True).decode()
    assert "ab" in text
    assert not set(text) & set("\x1b\x07\x9b\x7f\0")


def test_a_few_puzzles_on_a_terminal_show_their_grids(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    puzzle = Puzzle(["CATX", "DOQY"], ["cat", "dog"])
    coloured = report("text", [puzzle], terminal=True).decode()
    assert "m C \x1b[0m" in coloured
    assert " X " in coloured
    assert "\x1b" not in report("text", [puzzle] * 6, terminal=True).decode() + report("text", [puzzle]).decode()
    monkeypatch.setenv("NO_COLOR", "1")
    plain = report("text", [puzzle], terminal=True).decode()
    assert "\x1b" not in plain
    assert " C  A  T  . " in plain
    assert "missing: dog\n    dog: " in plain
