"""Whole processes on a collection as data, and on a grid without a list, each beside the plain `solve`."""

import csv
import json
from functools import partial

from benchmarks.processes import FASTSEARCH, peak_megabytes, run, totals
from benchmarks.workloads import own_lists, random_grids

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


def test_options_for_data(in_turns, scale, remark, tmp_path):
    count = int(PUZZLES * scale)
    small, book = write_book(tmp_path / "small.jsonl", count // 10), write_book(tmp_path / "book.jsonl", count)
    reports = {name: tmp_path / f"report-{number}" for number, name in enumerate(JOBS)}

    def peak(name, path):
        return peak_megabytes(*FASTSEARCH, *JOBS[name], path, "-o", reports[name])

    # The first run may compile kernels.
    few = {name: min(peak(name, small) for _ in range(1 + (scale == 1))) for name in JOBS}
    jobs = {name: partial(peak, name, book) for name in JOBS}

    many = in_turns(f"{count:,} JSON Lines puzzles", jobs, count, 2, lambda name: reports[name].unlink())

    records, occurrences = totals(reports["solve"])
    assert records == totals(reports["convert --unique"])[0] == count
    assert totals(reports["--keep of two fields"]) == (count, occurrences)
    with reports["--per word"].open() as rows:
        assert sum(int(row["occurrences"]) for row in csv.DictReader(rows)) == occurrences
    for name, report in reports.items():
        remark(
            f"peak memory, {name}: {few[name]:.0f} MB for {count // 10:,} puzzles, {many[name]:.0f} MB for {count:,}"
        )
        report.unlink()


def test_a_grid_without_a_list(in_turns):
    grid = "/".join(["LIGHTHOUSEXQZJV", *(row.tobytes().decode() for row in random_grids(1, 14, 15)[0])])
    solve = partial(run, *FASTSEARCH, "solve", "--grid", grid, "-f", "jsonl")
    jobs = {
        "one word": partial(solve, "--word", "lighthouse"),
        "--dictionary en --top 20": partial(solve, "--dictionary", "en", "--top", 20),
    }
    for job in jobs.values():
        job()
    records = [json.loads(done.stdout) for done in in_turns("one 15x15 grid", jobs, 1, 9).values()]
    assert [(record["count"], record["matches"][0]["word"]) for record in records] == [
        (1, "lighthouse"),
        (20, "lighthouse"),
    ]
