"""The reports of check for scripts, and the schema of each command's report."""

import csv
import io
import json

import jsonschema
import pytest

from fastsearch.audit.findings import KINDS

RECORDS = [
    {"id": "a", "pack": 1, "grid": ["CATZ", "QDOG"], "words": ["cat", "dog"]},
    {"id": "a", "pack": "=2", "grid": ["ZTAC", "GODQ"], "words": ["cat", "Cat"], "directions": ["E"]},
    {"id": "torn", "grid": ["AB", "C"], "words": ["ab"]},
    {
        "id": "worst",
        "grid": ["CATFISH", "DUG7ZQZ", "OWLQLWO", "ZSHITZQ"],
        "words": ["cat", "catfish", "dog", "owl"],
        "key": [{"word": "catfish", "path": [[-1, 0], [0, 0]]}, {"word": "cat"}],
    },
]
FILES = {"b.jsonl": "".join(json.dumps(record) + "\n" for record in RECORDS)}


def validator(call, command):
    schema = json.loads(call("schema", command).out)
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_reports_of_check_hold_to_its_schema(call):
    schema = validator(call, "check")
    assert schema.schema["$defs"]["kind"]["enum"] == list(KINDS)
    for options in ([], ["--path", "bend", "--base", 1, "--keep", "pack,line"]):
        report = json.loads(call("check", "b.jsonl", "-f", "json", *options, files=FILES).out)
        assert [kind for kind, count in report["summary"]["findings"].items() if not count] == [
            *["wrong-direction"] * bool(options),
            "unread",
        ]
        for instance in (report, *report["puzzles"]):
            schema.validate(instance)
    assert not schema.is_valid(json.loads(call("solve", "b.jsonl", "-f", "json").out))


def test_reports_of_solve_and_bench_hold_to_theirs(call):
    files = {"g.txt": "CATZ\nQDOG\n"}
    for command, options in (("solve", []), ("bench", ["--engine", "naive"])):
        report = json.loads(call(command, "g.txt", "--word", "cat", "-f", "json", *options, files=files).out)
        schema = validator(call, command)
        schema.validate(report)
        assert not schema.is_valid({"id": "a", "findings": []})
    assert call("schema", "fix").status == 2


def test_only_the_faulty_with_their_fields(call):
    run = call("check", "b.jsonl", "--only", "faulty", "--keep", "pack,line", "-f", "json", files=FILES)
    report = json.loads(run.out)
    assert [(record["id"], record["meta"]["line"]) for record in report["puzzles"]] == [
        ("a", 2),
        ("torn", 3),
        ("worst", 4),
    ]
    assert [finding.get("of") for finding in report["puzzles"][0]["findings"]] == [None, "cat", "a", None]
    assert (run.status, report["summary"]["puzzles"], report["summary"]["keys"]) == (2, 4, 1)


def test_tables_have_a_row_for_each_finding(call, tmp_path):
    options = ["--keep", "pack", "--base", 1, "--ignore", "unkeyed,wrong-key,nested"]
    rows = list(csv.reader(io.StringIO(call("check", "b.jsonl", "-f", "csv", *options, files=FILES).out)))
    assert list(map(",".join, rows)) == [
        "puzzle,kind,word,count,row,column,pack",
        "a,wrong-direction,cat,1,1,4,'=2",
        "a,listed-twice,Cat,0,,,'=2",
        "a,duplicate,,0,,,'=2",
        "a,duplicate-id,,0,,,'=2",
        "worst,missing,dog,0,,,",
        "worst,repeated,owl,2,3,1,",
        "worst,banned,shit,1,4,2,",
        "worst,odd-cell,,1,2,4,",
    ]
    parquet = pytest.importorskip("pyarrow.parquet")
    call("check", "b.jsonl", "-o", "r.parquet", *options)
    table = parquet.read_table(tmp_path / "r.parquet")
    cells = [["" if value is None else str(value) for value in row.values()] for row in table.to_pylist()]
    assert [table.column_names, *cells] == [[cell.removeprefix("'") for cell in row] for row in rows]
