"""The whole process, with default options and a warm cache. The unit of work is a puzzle."""

import filecmp
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import orjson
import pytest

from benchmarks.processes import FASTSEARCH, fastsearch, peak_megabytes, run, totals, write_collection, write_words
from benchmarks.workloads import SHARED, grids_text, own_lists, random_grids
from fastsearch import Solver

SCRIPT = [sys.executable, Path(__file__).with_name("careful_script.py")]


def solving(grids, words, report, command=fastsearch, **env):
    return partial(command, "solve", grids, "-w", words, "-o", report, **env)


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """The list of the main job. The kernels are stored, as they are for a user who has run one large job."""
    folder = tmp_path_factory.mktemp("words")
    path = write_words(folder / "words.txt")
    solving(write_collection(folder / "grids.txt", 20_000), path, folder / "report.jsonl")()
    return path


@pytest.fixture(scope="module")
def million(tmp_path_factory, scale):
    count = int(1_000_000 * scale)
    return write_collection(tmp_path_factory.mktemp("million") / "grids.txt", count), count


@pytest.mark.parametrize("size", [1, 100, 1000, 10_000, 100_000, 1_000_000])
def test_the_main_job(size, words, earlier, scale, in_turns, tmp_path):
    """Every rival must write the same bytes. The script would take minutes over a million grids."""
    count = max(1, int(size * scale))
    grids = write_collection(tmp_path / "grids.txt", count)
    commands = {"fastsearch": fastsearch} | {old.name: old.run for old in earlier}
    reports = {name: tmp_path / f"{number}.jsonl" for number, name in enumerate(commands)}
    rivals = {name: solving(grids, words, reports[name], command) for name, command in commands.items()}
    for old in earlier:
        rivals[old.name]()
    if size <= 100_000:
        reports["careful script"] = tmp_path / "script.jsonl"
        rivals["careful script"] = partial(run, *SCRIPT, grids, reports["careful script"], words)
    rounds = 15 if size < 100_000 else 3 if size == 100_000 else 7
    in_turns(f"process: {size:,} grids, 1,000 words", rivals, count, rounds, lambda name: reports[name].unlink(True))
    assert totals(reports["fastsearch"])[0] == count
    assert all(filecmp.cmp(reports["fastsearch"], report, shallow=False) for report in reports.values())


def test_the_first_run(words, earlier, scale, in_turns, tmp_path):
    if scale < 1:
        pytest.skip("compiling takes too long for a check")
    grids, cache = write_collection(tmp_path / "grids.txt", 100_000), tmp_path / "cache"
    commands = {"fastsearch": fastsearch} | {old.name: old.run for old in earlier}
    rivals = {
        name: solving(grids, words, tmp_path / f"{number}.jsonl", command, NUMBA_CACHE_DIR=str(cache))
        for number, (name, command) in enumerate(commands.items())
    }
    in_turns("process: an empty cache", rivals, 1, 3, lambda _: shutil.rmtree(cache, ignore_errors=True))
    expected = 100_000, len(Solver(words.read_text().split()).search(random_grids(100_000, 15, 15)))
    assert {totals(report) for report in tmp_path.glob("*.jsonl")} == {expected}


def test_memory(million, words, remark, tmp_path):
    grids, count = million
    for path, size in ((write_collection(tmp_path / "tenth.txt", count // 10), count // 10), (grids, count)):
        peak = peak_megabytes(*FASTSEARCH, "solve", path, "-w", words, "-o", tmp_path / "report.jsonl")
        assert totals(tmp_path / "report.jsonl")[0] == size
        remark(f"peak memory for {size:,} grids: {peak:.0f} MB")


@pytest.fixture(scope="module")
def book(tmp_path_factory, scale):
    """Five thousand puzzles, repeated under new ids."""
    path, count = tmp_path_factory.mktemp("book") / "book.jsonl", int(100_000 * scale)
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


def test_own_words(book, in_turns, tmp_path):
    path, count, occurrences = book
    ours, theirs = tmp_path / "ours.jsonl", tmp_path / "theirs.jsonl"
    rivals = {
        "fastsearch": partial(run, *FASTSEARCH, "solve", path, "-o", ours),
        "careful script": partial(run, *SCRIPT, path, theirs),
    }
    rivals["fastsearch"]()
    in_turns("process: JSON Lines, own 20 words", rivals, count, 3)
    assert totals(ours) == totals(theirs) == (count, occurrences)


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
