"""The whole process, with default options and a warm cache. The unit of work is a puzzle."""

import filecmp
import re
import sys
from pathlib import Path

import orjson
import pytest

from benchmarks.processes import FASTSEARCH, peak_megabytes, run, totals, write_collection, write_words
from benchmarks.workloads import SHARED, grids_text, own_lists
from fastsearch import Solver

SCRIPT = [sys.executable, Path(__file__).with_name("careful_script.py")]
FORMS = {
    "packed": {},
    "CRLF": {"ending": "\r\n"},
    "spaces": {"separator": " "},
    "commas": {"separator": ","},
    "a size on each grid": {"header": "15 15\n"},
    "a title on each grid": {"header": "Puzzle 7\n"},
}


@pytest.fixture(scope="module")
def million(tmp_path_factory, scale):
    """The main job's files, its size, and its report."""
    folder, count = tmp_path_factory.mktemp("million"), int(1_000_000 * scale)
    grids, words = write_collection(folder / "grids.txt", count), write_words(folder / "words.txt")
    run(
        *FASTSEARCH,
        "solve",
        grids,
        "-w",
        words,
        "--engine",
        "aho-corasick-jit",
        "-o",
        folder / "expected.jsonl",
    )
    return grids, words, count, folder / "expected.jsonl"


@pytest.mark.parametrize("program", ["fastsearch", "fastsearch --jobs 1", "careful script"])
def test_a_million_grids(program, million, timed, tmp_path):
    (grids, words, count, expected), report = million, tmp_path / "report.jsonl"
    command = [*FASTSEARCH, "solve", grids, "-w", words, "-o", report, *program.split()[1:]]
    if program == "careful script":
        command = [*SCRIPT, grids, report, words]
    rounds = 1 if program == "careful script" else 7
    timed(
        "process: 15x15 grids, 1,000 words",
        program,
        lambda: run(*command),
        count,
        rounds,
        lambda: report.unlink(True),
    )
    assert filecmp.cmp(report, expected, shallow=False)


def test_memory(million, remark, tmp_path):
    grids, words, count, _ = million
    for path, size in ((write_collection(tmp_path / "tenth.txt", count // 10), count // 10), (grids, count)):
        peak = peak_megabytes(*FASTSEARCH, "solve", path, "-w", words, "-o", tmp_path / "report.jsonl")
        assert totals(tmp_path / "report.jsonl")[0] == size
        remark(f"peak memory for {size:,} grids: {peak:.0f} MB")


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_large_file(form, million, timed, tmp_path):
    (_, words, count, expected), report = million, tmp_path / "report.jsonl"
    grids = write_collection(tmp_path / "grids.txt", count, **FORMS[form])
    command = [*FASTSEARCH, "solve", grids, "-w", words, "-o", report]
    timed("process: forms of the same grids", form, lambda: run(*command), count, 5, lambda: report.unlink(True))
    grids.unlink()
    assert totals(report) == totals(expected)


@pytest.fixture(scope="module")
def book(tmp_path_factory, scale):
    """Ten thousand puzzles, repeated under new ids."""
    path, count = tmp_path_factory.mktemp("book") / "book.jsonl", int(200_000 * scale)
    grids, lists = own_lists(count // 20)
    rows = [[row.tobytes().decode() for row in grid] for grid in grids]
    with path.open("wb") as file:
        for number in range(count):
            puzzle = {
                "id": f"p{number}",
                "grid": rows[number % len(rows)],
                "words": lists[number % len(rows)],
            }
            file.write(orjson.dumps(puzzle) + b"\n")
    return path, count, 20 * len(Solver(engine="aho-corasick").search(grids, lists))


@pytest.mark.parametrize("program", ["fastsearch", "careful script"])
def test_own_words(program, book, timed, tmp_path):
    (path, count, occurrences), report = book, tmp_path / "report.jsonl"
    command = [*FASTSEARCH, "solve", path, "-o", report] if program == "fastsearch" else [*SCRIPT, path, report]
    rounds = 5 if program == "fastsearch" else 2
    timed(
        "process: JSON Lines, own 20 words",
        program,
        lambda: run(*command),
        count,
        rounds,
        lambda: report.unlink(True),
    )
    assert totals(report) == (count, occurrences)


def test_writing_against_searching(scale, remark, tmp_path):
    grids, words = SHARED["50x50, dictionary"].make(scale)
    (tmp_path / "grids.txt").write_bytes(grids_text(grids) * 10)
    command = [
        "solve",
        tmp_path / "grids.txt",
        "-w",
        write_words(tmp_path / "words.txt", words),
        "-j1",
        "--stats",
    ]
    stats = [run(*FASTSEARCH, *command, "-o", tmp_path / f"{number}.jsonl").stderr for number in range(3)]
    assert totals(tmp_path / "0.jsonl") == (
        10 * len(grids),
        10 * len(Solver(words, engine="aho-corasick").search(grids)),
    )
    search, report = (
        min(float(re.search(rf"{stage} ([\d.]+)", one)[1]) for one in stats) for stage in ("search", "report")
    )
    remark(f"a dictionary on {10 * len(grids):,} grids: search {search:.3f} s, report {report:.3f} s")


@pytest.mark.parametrize("program", ["fastsearch", "an empty typer command with numpy"])
def test_one_small_puzzle(program, timed, tmp_path):
    grids, (words,) = own_lists(1)
    (tmp_path / "puzzle.txt").write_bytes(grids_text(grids) + "\n".join(words).encode())
    (tmp_path / "empty.py").write_text("import numpy, typer\ntyper.run(lambda: print('nothing'))")
    command = [*FASTSEARCH, "solve", tmp_path / "puzzle.txt"]
    expected = f" {len(Solver(engine='naive').search(grids, [words]))} occurrences"
    if program != "fastsearch":
        command, expected = [sys.executable, tmp_path / "empty.py"], "nothing"
    assert expected in timed("process: one small puzzle", program, lambda: run(*command), 1, 30).stdout


def test_the_first_run(million, timed, tmp_path):
    grids, words, count, expected = million
    command = [
        *FASTSEARCH,
        "solve",
        grids,
        "-w",
        words,
        "-o",
        tmp_path / "report.jsonl",
        "--engine",
        "per-cell",
    ]
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert "compiling" in timed("process: first run", "an empty cache", lambda: run(*command, **cache), count, 1).stderr
    assert "compiling" not in run(*command, **cache).stderr
    assert totals(tmp_path / "report.jsonl") == totals(expected)
