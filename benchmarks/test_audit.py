"""Checking and mending a collection of 15x15 puzzles with 20 words and a key each. The unit of work is a puzzle."""

import json
import random
import subprocess
from functools import partial

import pytest

import fastsearch
from benchmarks import processes
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS

PUZZLES = 200_000


def command(run, *arguments):
    """Status 1 only says that there are findings."""
    try:
        run(*arguments, "--jobs", 1)
    except subprocess.CalledProcessError as error:
        if error.returncode != 1:
            raise


def misprinted(line, chance):
    """One letter of one word is wrong, so the word is missing and its entry in the key is wrong."""
    record = json.loads(line)
    entry = chance.choice(record["key"])
    down, right = STEPS[DIRECTIONS.index(entry["direction"])]
    step = chance.randrange(len(entry["word"]))
    row, column = entry["row"] + step * down, entry["column"] + step * right
    text = record["grid"][row]
    record["grid"][row] = text[:column] + ("Z" if text[column] == "Q" else "Q") + text[column + 1 :]
    return json.dumps(record, separators=(",", ":")) + "\n"


@pytest.fixture(scope="module")
def book(scale, tmp_path_factory):
    """book(every): a file in which one puzzle in `every` has a misprint, and the number of puzzles."""
    count, folder = max(100, int(PUZZLES * scale)), tmp_path_factory.mktemp("books")
    sound = folder / "sound.jsonl"
    processes.fastsearch("generate", "--size", 15, "--pick", 20, "--puzzles", count, "--seed", 1, "-o", sound)

    def make(every=None):
        path, chance = folder / f"{every or 'sound'}.jsonl", random.Random(1)
        if not path.exists():
            with sound.open() as lines, path.open("w") as file:
                file.writelines(
                    line if number % every else misprinted(line, chance) for number, line in enumerate(lines)
                )
        return path, count

    return make


def faulty_in(report):
    with report.open("rb") as lines:
        return sum(b'"findings":[]' not in line for line in lines)


def test_check_and_fix(book, earlier, in_turns, remark, tmp_path):
    """Whole processes with one worker, where one puzzle in a hundred has a misprint."""
    path, count = book(100)
    runs = {"check": (processes.fastsearch, "check"), "fix": (processes.fastsearch, "fix")}
    runs |= {f"check --clean at {old.name}": (old.run, "check", "--clean") for old in earlier}
    outputs = {name: tmp_path / f"{number}.jsonl" for number, name in enumerate(runs)}
    jobs = {name: partial(command, *run, path, "-o", outputs[name]) for name, run in runs.items()}
    for job in jobs.values():
        job()
    in_turns("check and fix, 1% faulty", jobs, count, rounds=3)

    assert faulty_in(outputs["check"]) == count // 100
    assert all(faulty_in(outputs[name]) >= count // 100 for name in list(runs)[2:])
    changes = [json.loads(line)["changes"] for line in outputs["fix"].read_bytes().splitlines() if b'"changes"' in line]
    assert list(map(len, changes)) == [1] * (count // 100)
    check = [*processes.FASTSEARCH, "check", outputs["fix"], "--jobs", 1, "-o", outputs["check"]]
    without = processes.peak_megabytes(*check, "--ignore", "duplicate,duplicate-id")
    remark(
        f"check of {count:,} puzzles: {processes.peak_megabytes(*check):.0f} MB, {without:.0f} MB without duplicates"
    )


def test_a_book_that_is_all_faulty(book, in_turns, tmp_path):
    books = {"sound": book(), "a misprint in every puzzle": book(1)}
    outputs = {name: tmp_path / f"{number}.jsonl" for number, name in enumerate(books)}
    jobs = {
        name: partial(command, processes.fastsearch, "check", books[name][0], "-o", outputs[name]) for name in books
    }
    count = books["sound"][1]
    in_turns("check, sound and faulty", jobs, count, rounds=3)
    assert list(map(faulty_in, outputs.values())) == [0, count]


def test_one_puzzle_from_python(in_turns, scale):
    puzzles = list(fastsearch.generate(size=15, pick=20, puzzles=max(5, int(1000 * scale)), seed=1))

    def sound(**options):
        return sum(next(fastsearch.check(puzzle, **options)).sound for puzzle in puzzles)

    calls = {"offensive words too": sound, "clean=False": partial(sound, clean=False)}
    sound()
    assert set(in_turns("check(puzzle)", calls, len(puzzles), rounds=5).values()) == {len(puzzles)}
