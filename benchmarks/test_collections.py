"""Whole processes on a collection as data, and on a grid without a list, each beside the plain `solve`."""

import csv
import json
from functools import partial

import pytest

from benchmarks.processes import FASTSEARCH, peak_megabytes, run, totals
from benchmarks.workloads import own_lists
from fastsearch.bench.samples import random_grids

PUZZLES, DIFFERENT, WORDS = 1_000_000, 20_000, 20
JOBS = {
    "solve": ("solve", "-f", "jsonl"),
    "--keep of two fields": ("solve", "--keep", "source,level", "-f", "jsonl"),
    "--per word": ("solve", "--per", "word", "-f", "csv"),
    "convert --unique": ("convert", "--unique", "-f", "jsonl"),
}


def write_book(path, count):
    """15x15 puzzles with their own words. A further row spells each one's number, so that no two grids are alike."""
    grids, lists = own_lists(min(count, DIFFERENT), words=WORDS)
    rows = [json.dumps([row.tobytes().decode() for row in grid])[:-1] for grid in grids]
    lists, letters = list(map(json.dumps, lists)), str.maketrans("0123456789", "BCDFGHJKQX")
    with path.open("w") as file:
        for number in range(count):
            grid, words = (
                f'{rows[number % len(rows)]}, "{f"{number:015}".translate(letters)}"]',
                lists[number % len(rows)],
            )
            file.write(
                f'{{"id": "p{number}", "grid": {grid}, "words": {words}, "source": "daily", "level": {number % 5}}}\n'
            )
    return path


@pytest.fixture(scope="module")
def book(scale, tmp_path_factory):
    count = int(PUZZLES * scale)
    return write_book(tmp_path_factory.mktemp("collection") / "book.jsonl", count), count


def test_options_for_data(book, in_turns, tmp_path):
    path, count = book
    reports = {name: tmp_path / f"report-{number}" for number, name in enumerate(JOBS)}
    jobs = {name: partial(run, *FASTSEARCH, *job, path, "-o", reports[name]) for name, job in JOBS.items()}
    small = write_book(tmp_path / "small.jsonl", count // 20)
    for job in JOBS.values():
        run(*FASTSEARCH, *job, small, "-o", tmp_path / "warm")

    in_turns(f"{count:,} JSON Lines puzzles", jobs, count, 2, lambda name: reports[name].unlink(missing_ok=True))

    records, occurrences = totals(reports["solve"])
    assert records == count
    assert totals(reports["--keep of two fields"]) == (count, occurrences)
    with reports["--per word"].open() as rows:
        assert sum(int(row["occurrences"]) for row in csv.DictReader(rows)) == occurrences
    assert totals(reports["convert --unique"])[0] == count
    for report in reports.values():
        report.unlink()


@pytest.mark.parametrize("name", list(JOBS)[1:])
def test_memory(name, book, remark, tmp_path):
    path, count = book
    paths = write_book(tmp_path / "small.jsonl", count // 5), path
    few, many = (peak_megabytes(*FASTSEARCH, *JOBS[name], each, "-o", "/dev/null") for each in paths)
    remark(f"peak memory, {name}: {few:.0f} MB for {count // 5:,} puzzles, {many:.0f} MB for {count:,}")
    assert many < few + 32e-6 * count + 25


def test_a_grid_without_a_list(in_turns, scale):
    grid = "/".join(["LIGHTHOUSEXQZJV", *(row.tobytes().decode() for row in random_grids(1, 14, 15)[0])])
    solve = partial(run, *FASTSEARCH, "solve", "--grid", grid, "-f", "jsonl")
    jobs = {
        "one word": partial(solve, "--word", "lighthouse"),
        "--dictionary en --top 20": partial(solve, "--dictionary", "en", "--top", 20),
    }
    records = [json.loads(done.stdout) for done in in_turns("one 15x15 grid", jobs, 1, 9).values()]
    assert [(record["count"], record["matches"][0]["word"]) for record in records] == [
        (1, "lighthouse"),
        (20, "lighthouse"),
    ]
