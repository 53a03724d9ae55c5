"""`fastsearch solve` as a process: options, exit status, and output that is whole or absent."""

import gzip
import json
import os
import pty
import resource
import select
import signal
import subprocess
import sys

import pytest

import fastsearch
from tests.run.test_parts import collection

COMMAND = [sys.executable, "-m", "fastsearch"]
GRID = {"g.txt": "CATS\nXXXX\n"}


def test_version(cli):
    assert cli("--version").out == f"fastsearch {fastsearch.__version__}\n"


def test_a_bad_puzzle_or_file_gets_a_record_and_the_rest_are_solved(cli):
    files = {"g.txt": "CAT\nXXX\n\nCAT\nXX\nXXX\n\nTAC\n"}
    run = cli("solve", "g.txt", "gone.txt", "-", "--word", "cat", "-f", "jsonl", "--count", files=files, stdin="CAT")
    assert run.status == 2
    assert run.records == [
        {"id": "g.txt#1", "rows": 2, "columns": 3, "count": 1},
        {"id": "g.txt#2", "error": "g.txt:5: this row has 2 cells, the row above has 3"},
        {"id": "g.txt#3", "rows": 1, "columns": 3, "count": 1},
        {"id": "gone.txt#1", "error": "gone.txt: cannot be read: No such file or directory"},
        {"id": "-#1", "rows": 1, "columns": 3, "count": 1},
    ]
    assert run.err.count("error: ") == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-f", "xml"], "--format: 'xml' is not one of"),
        (["--directions", "up"], "'up' is not a direction"),
        (["--base", "2"], "--base must be 0 or 1"),
        (["--encoding", "rot13"], "not a known text encoding"),
        (["-f", "csv", "--count"], "no place for --count"),
        (["--engine", "aho-corasick", "--boggle"], "straight lines only"),
        (["-w", "gone.txt"], "gone.txt: cannot be read"),
        (["-o", "./g.txt"], "would overwrite an input"),
        (["-o", "gone/r.json"], "gone/r.json: cannot be written"),
        (["-o", "/dev/full"], "No space left"),
        (["--scheduler", "local"], "needs --parts"),
    ],
)
def test_a_wrong_call_says_why(cli, arguments, said):
    run = cli("solve", "g.txt", "--word", "cat", *arguments, files=GRID)
    assert (run.status, run.out) == (2, "")
    assert said in run.err


def test_missing_words_are_listed_for_short_lists_or_when_asked(cli):
    files = {**GRID, "w.txt": "\n".join(f"w{number}" for number in range(101))}
    assert cli("solve", "g.txt", "-w", "w.txt", "-f", "jsonl", files=files).records[0]["missing"] is None
    assert len(cli("solve", "g.txt", "-w", "w.txt", "-f", "jsonl", "--missing").records[0]["missing"]) == 101


def test_a_word_list_in_the_folder_is_not_a_puzzle(cli):
    run = cli("solve", "d", "-w", "d/w.txt", "-f", "jsonl", files={"d/g.txt": "CAT", "d/w.txt": "cat\nhorse"})
    assert (run.status, [record["id"] for record in run.records]) == (0, ["d/g.txt#1"])


@pytest.mark.parametrize(
    ("grid", "words", "is_noted"),
    [
        ("ECOLE", "école", True),
        ("ÉCOLE", "ecole", True),
        ("ECOLE", "ecole\nécole", True),
        ("ÉCOLE", "école\nœuf", False),
    ],
)
def test_the_note_on_accents_comes_only_when_it_would_help(cli, grid, words, is_noted):
    assert ("--ignore-accents" in cli("solve", "g", "-w", "w", files={"g": grid, "w": words}).err) == is_noted


def test_stats_name_the_layout_and_the_engine(cli):
    run = cli("solve", "g.txt", "--word", "cat", "--stats", "-f", "jsonl", files=GRID)
    assert len(run.records) == 1
    assert all(part in run.err for part in ("layout: grids", "engine: ", "because", "search", "cells a second"))


def test_the_report_is_the_same_for_every_engine_and_number_of_jobs(cli):
    arguments = ["solve", "g", "--word", "cab", "--word", "ha", "-f", "json"]
    expected = cli(*arguments, "-j1", "--engine", "aho-corasick", files={"g": collection(1000) * 30}).bytes
    assert json.loads(expected)["summary"]["puzzles"] > 29_000
    for engine in ("auto", "aho-corasick-jit"):
        assert cli(*arguments, "-j3", "--engine", engine).bytes == expected


@pytest.mark.parametrize(
    ("grid", "words", "option"),
    [
        ("CAXD\nQTGO\nBIZV\nDRKW", "cat\ndog\nbird", "--path bend"),
        ("ATXC\nOGXD\nQZVW", "cat\ndog\nbird", "--wrap both"),
        ("ATXC\nDOGX\nBIRD", "cat\ndog\nbird", None),
        ("ATXC\nQZVW\nQZVW", "cat\ndog\nbird", None),
    ],
)
def test_a_list_that_is_mostly_missing_gets_the_option_that_finds_it(cli, grid, words, option):
    said = cli("solve", "g", "-w", "w", files={"g": grid, "w": words}).err
    assert option in said if option else said == ""


def test_a_full_disk_leaves_the_earlier_report(cli, tmp_path):
    files = {"g": collection(500), "r.json": "earlier"}
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))  # noqa: E731
    run = cli("solve", "g", "--word", "ab", "-o", "r.json", files=files, preexec_fn=limit)
    assert (run.status, "r.json: cannot be written" in run.err) == (2, True)
    assert ((tmp_path / "r.json").read_text(), sorted(os.listdir(tmp_path))) == ("earlier", ["g", "r.json"])  # noqa: PTH208


def test_ctrl_c_exits_130_and_leaves_the_earlier_report(tmp_path):
    (tmp_path / "r.json").write_text("earlier")
    arguments = [*COMMAND, "solve", "-", "--word", "cat", "-o", "r.json"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdin.write(b"CAT\nXXX\n\n" * 500_000)
        run.send_signal(signal.SIGINT)
        assert (run.wait(30), b"Traceback" in run.stderr.read()) == (130, False)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    (tmp_path / "g").write_text("CAT\nXXX\n\n" * 5000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "solve", "g", "--word", "cat"], cwd=tmp_path, **pipes) as run:
        run.stdout.read(10)
        run.stdout.close()
        assert (run.wait(30), run.stderr.read()) == (141, b"")


def test_a_long_run_shows_progress_on_a_terminal(tmp_path):
    ours, theirs = pty.openpty()
    arguments = [*COMMAND, "solve", "-", "--word", "cat", "-o", "r.json"]
    with subprocess.Popen(
        arguments, cwd=tmp_path, stdin=subprocess.PIPE, stderr=theirs, env={**os.environ, "TERM": "xterm"}
    ) as run:
        shown = b""
        while b"reading" not in shown:
            assert select.select([ours], [], [], 60)[0] and len(shown) < 1 << 20, shown[-500:]
            shown += os.read(ours, 4096)
        run.communicate(b"CAT\n")
    assert run.returncode == 0


@pytest.mark.parametrize(
    ("name", "make", "said"),
    [
        ("line.gz", lambda: gzip.compress(b"A" * (1 << 20)) * 3000, "this line is past the limit"),
        ("rows.gz", lambda: gzip.compress((b"A" * 9999 + b"\n") * 100) * 3000, "is past the limit"),
        ("blank.gz", lambda: gzip.compress(b"\n" * (1 << 20)) * 3000, "past the limit"),
        (
            "items.json.gz",
            lambda: gzip.compress(b'{"grid":[') + gzip.compress(b"[]," * (1 << 20)) * 40,
            "past the limit",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(cli, name, make, said):
    cap = lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))  # noqa: E731
    run = cli("solve", name, "--word", "cat", files={name: make()}, preexec_fn=cap)
    assert (run.status, said in run.err) == (2, True), run.err


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("pyarrow", ["-o", "r.parquet"], "parquet"),
        ("distributed", ["--parts", "p", "--scheduler", "local"], "dask"),
    ],
)
def test_a_missing_extra_gets_one_line(cli, module, arguments, extra):
    run = cli("solve", "g.txt", "--word", "cat", *arguments, files={**GRID, f"{module}.py": "raise ImportError"})
    assert (run.status, run.err.count("\n"), f"pip install '.[{extra}]'" in run.err) == (2, 1, True)


@pytest.mark.parametrize("listed", ["g.words", "{stem}.words"])
def test_the_grids_tell_how_to_split_a_list(cli, listed):
    files = {"g.txt": "MAPLEX\nQCEDAR\nBIRCHZ\nXALDER\n", "g.words": "maple cedar\nbirch alder\n"}
    run = cli("solve", "g.txt", "-w", listed, "-f", "jsonl", files=files)
    assert ([match["word"] for match in run.records[0]["matches"]], run.err) == (files["g.words"].split(), "")
