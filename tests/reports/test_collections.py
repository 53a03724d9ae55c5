"""--keep, --only, --per and the summary say what the oracle finds, however the puzzles were batched."""

import csv
import datetime
import io
import json
import logging
from collections import Counter
from decimal import Decimal

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

from fastsearch import DIRECTIONS, Puzzle, Solver, UsageError
from fastsearch.puzzle.rules import Rules
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions, field_names
from fastsearch.reports.vocabulary import Vocabulary
from fastsearch.run.repeated_ids import RepeatedIds
from fastsearch.support.texts import Numbered, Texts
from tests import oracle
from tests.reports.test_reports import AWKWARD, SCHEMA, random_job, report

ONLY = [None, "missing", "found", "failed"]


def records(*arguments, **options):
    return [json.loads(line) for line in report("jsonl", *arguments, **options).decode().split("\n")[:-1]]


def parquet(*arguments, **options):
    return pyarrow.parquet.read_table(io.BytesIO(report("parquet", *arguments, **options)))


def csv_rows(*arguments, **options):
    return list(csv.DictReader(io.StringIO(report("csv", *arguments, **options).decode(), newline="")))


def with_values(values):
    return [Puzzle(["CAT"], ["cat"], meta={} if value is None else {"x": value}) for value in values]


@pytest.mark.parametrize("only", ONLY)
def test_only_and_per_puzzle_agree_with_the_plain_records(only):
    is_chosen = {"missing": "missing", "found": "count", "failed": "error", None: "id"}[only]
    for seed in range(ONLY.index(only), 40, len(ONLY)):
        puzzles, words, rules, random = random_job(seed)
        rules |= {"top": 1} if seed % 3 == 0 else {}
        every = records(puzzles, words, ReportOptions(leftover=True), **rules)
        expected = [record for record in every if record.get(is_chosen)]
        some = {"together": random.choice([1, 2, 9]), **rules}
        assert records(puzzles, words, ReportOptions(leftover=True, only=only), **some) == expected
        whole = json.loads(report("json", puzzles, words, ReportOptions(count=True, only=only), **some))
        assert [record["id"] for record in whole["puzzles"]] == [record["id"] for record in expected]
        assert whole["summary"]["puzzles"] == len(puzzles)
        assert len(parquet(puzzles, words, ReportOptions(only=only), **some)) == sum(
            r.get("count", 0) for r in expected
        )
        options = ReportOptions(leftover=True, only=only, per="puzzle")
        names = ["rows", "columns", "count", "missing", "error", *["score"] * ("boggle" in rules), "leftover"]
        rows = [{"puzzle": record["id"], **{name: record.get(name) for name in names}} for record in expected]
        table = parquet(puzzles, words, options, **some)
        assert (table.column_names, table.to_pylist()) == (["puzzle", *names], rows)
        read = [json.loads(row["missing"] or "null") for row in csv_rows(puzzles, words, options, **some)]
        assert read == [row["missing"] for row in rows]


@pytest.mark.parametrize("compiled", [True, False])
def test_per_word_counts_what_the_oracle_finds_with_either_kernel(compiled, use_kernels):
    for seed in range(12):
        puzzles, words, rules, random = random_job(seed)
        rules = {"path": "bend", "first": True} if "boggle" in rules else rules
        spellings, counts = {}, Counter()
        for listed in [words] if words else [puzzle.words or [] for puzzle in puzzles]:
            for word in listed:
                spellings.setdefault(oracle.fold_word(word.replace("\n", "")), word)
        for puzzle in (puzzle for puzzle in puzzles if not puzzle.error):
            found = [
                (oracle.fold_word(w), way)
                for w, _, way in oracle.occurrences(puzzle.grid, words or puzzle.words, **rules)
            ]
            counts.update([*found, *((word, "occurrences") for word, _ in found), *{(w, "puzzles") for w, _ in found}])
        names = ["puzzles", "occurrences", *DIRECTIONS]
        expected = [
            {"word": typed, **{name: counts[word, name] for name in names}} for word, typed in spellings.items()
        ]
        use_kernels(compiled)
        table = parquet(
            puzzles, words, ReportOptions(per="word"), together=random.choice([1, 9]), engine="naive", **rules
        )
        assert table.to_pylist() == sorted(expected, key=lambda row: -row["occurrences"]), seed


@pytest.mark.parametrize("compiled", [True, False])
def test_the_kernel_numbers_words_as_its_table_grows(compiled, use_kernels):
    use_kernels(compiled)
    vocabulary, known, random = Vocabulary(), {}, np.random.default_rng(0)
    for size in (0, 1, 5, 300, 7, 2000):
        words = [f"é{number}"[: 1 + number % 5] for number in random.integers(0, 3000, size).tolist()]
        expected = [known.setdefault(word, len(known)) for word in words]
        assert vocabulary.numbers(Texts.of(words), np.arange(size)).tolist() == expected


@pytest.mark.parametrize("compiled", [True, False])
def test_the_kernels_carry_fields_and_letters(compiled, use_kernels):
    use_kernels(compiled)
    puzzles = [Puzzle(["C?T", "XXX"], ["c?t", "cat", "emu"], id="a", meta={"x": value}) for value in (*AWKWARD, -5)]
    options, rules = ReportOptions(keep=("x", "word")), {"wildcard": "?", "directions": "E", "engine": "naive"}
    found = records(puzzles, None, options, **rules)
    assert [record["meta"] for record in found] == [{"x": value, "word": None} for value in (*AWKWARD, -5)]
    assert [match["letters"] for match in found[0]["matches"]] == ["C?T", "CAT"]
    SCHEMA.validate(json.loads(report("json", puzzles, None, options, **rules, top=1)))
    rows = csv_rows(puzzles, None, options, **rules)
    assert list(rows[0])[-4:] == ["path", "letters", "x", "meta_word"]
    assert [(row["letters"], row["x"]) for row in rows[1:4]] == [("CAT", 'q"u\\o'), ("C?T", "'=1+1"), ("CAT", "'=1+1")]
    assert rows[-1]["x"] == "-5"
    assert parquet(puzzles, None, options, **rules)["letters"].to_pylist()[:2] == ["C?T", "CAT"]


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        ([None, None, 7], "int64", None),
        ([1, None, 2.5], "double", None),
        ([True, None], "bool", None),
        (["007", "7"], "string", None),
        ([[], ["a"], None], "list<element: string>", None),
        ([{"a": 1}, {"a": 2.5}], "struct<a: double>", None),
        ([datetime.date(2020, 1, 2)], "date32[day]", None),
        ([Decimal("1.5"), Decimal("10.25")], "decimal128(4, 2)", None),
        ([None, None], "null", None),
        ([1, 2.5, "hard", None], "string", ["1", "2.5", "hard", None]),
        ([1.5, True], "string", ["1.5", "true"]),
        ([["a"], "ab"], "string", ['["a"]', "ab"]),
        ([[1], ["a"]], "string", ["[1]", '["a"]']),
        ([2**60 + 1, 0.5], "string", [str(2**60 + 1), "0.5"]),
        ([1, 2**70], "string", ["1", str(2**70)]),
        ([{}, {}], "string", ["{}", "{}"]),
        ([{str(name): 0} for name in range(70)], "string", [f'{{"{name}":0}}' for name in range(70)]),
    ],
)
def test_a_field_keeps_its_type_or_becomes_text(values, kind, expected):
    options = ReportOptions(keep=("x",))
    files = {report("parquet", with_values(values), None, options, together=size) for size in (1, 100)}
    assert len(files) == 1
    table = pyarrow.parquet.read_table(io.BytesIO(files.pop()))
    assert (str(table["x"].type), table["x"].to_pylist()) == (kind, expected or values)
    assert Solver().table(with_values(values), keep="x").equals(table)


@pytest.mark.parametrize("per", ["occurrence", "puzzle", "word"])
def test_a_table_is_the_parquet_report(per):
    keep = () if per == "word" else ("title", "file")
    for seed in range(4):
        puzzles, words, rules, _ = random_job(seed)
        for some in (puzzles, []):
            expected = parquet(some, words, ReportOptions(per=per, keep=keep), **rules)
            assert Solver(words, **rules).table(some, per, keep).equals(expected)


@pytest.mark.parametrize("format", ["text", "summary", "jsonl", "csv"])
def test_kept_fields_leave_nothing_for_a_terminal_to_act_on(format, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    puzzle = Puzzle(["AB"], ["ab", *AWKWARD], id="\x1b[2J", meta={"\x9bx": [AWKWARD], "y": "\x1b\x9b\x7f\u2028"})
    text = report(format, [puzzle], None, ReportOptions(keep=("\x9bx", "y") * (format != "summary")), True).decode()
    assert "ab" in text
    assert not set(text) & set("\x1b\x9b\x7f\0\u2028")


def test_the_summary_fits_a_screen():
    puzzles = [Puzzle(["CAT", "GOD"], ["cat", "dog", "emu"])] * 40 + [Puzzle(["X"])] * 9
    lines = report("summary", puzzles).decode().splitlines()
    assert lines[0] == "49 puzzles, 80 occurrences, 9 failed, in 249 cells"
    assert lines[2].startswith("40 puzzles with words missing")
    assert lines[3] == "  #1: emu"
    assert lines[13].split() == ["cat", "40", "40", "E", "40", "█" * 20]
    assert len(lines) <= 23


@pytest.mark.parametrize(
    ("format", "options", "cause"),
    [
        ("jsonl", {"per": "word"}, "-f csv"),
        ("csv", {"count": True}, "--per puzzle"),
        ("csv", {"per": "word", "keep": ("a",)}, "many puzzles"),
        ("summary", {"keep": ("a",)}, "no place for --keep"),
        ("text", {"only": "lost"}, "missing, found, failed"),
    ],
)
def test_what_a_format_cannot_show_is_refused(format, options, cause):
    with pytest.raises(UsageError, match=cause):
        report_class(format).check(Rules.of(), ReportOptions(**options))


def test_the_names_to_keep():
    assert field_names("a, b,a") == ("a", "b")
    with pytest.raises(UsageError):
        field_names("a,,b")


@pytest.mark.parametrize(
    ("batches", "said"),
    [
        ([["a", "b"], ["c"], Numbered("f#", np.arange(3))], None),
        ([Numbered("f#", np.arange(3)), Numbered("g#", np.arange(3))], None),
        ([["a", "b"], ["c", "a"]], "1 puzzle has the id of an earlier one, such as 'a'"),
        (
            [Numbered("", np.arange(3)), Numbered("", np.arange(1, 9))],
            "2 puzzles have the id of an earlier one, such as '1'",
        ),
        ([Numbered("f#", np.arange(3)), ["f#2"]], "such as 'f#2'"),
        ([Numbered("", np.arange(1_000_000)), Numbered("", np.arange(2))], None),
    ],
)
def test_repeated_ids_get_one_note(batches, said, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("fastsearch"), "propagate", True)
    ids = RepeatedIds()
    for batch in batches:
        ids.add(batch)
    ids.finish()
    assert [said in message and "--keep file" in message for message in caplog.messages] == [True] * bool(said)
