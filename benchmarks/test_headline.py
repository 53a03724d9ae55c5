"""From a file to a JSON Lines report, as a whole process, beside one that only moves the same bytes.

The unit of work is a puzzle. `-m headline` also takes the four search workloads against the peers.
"""

import json
import sys
from functools import cache, partial
from random import Random

import pytest

from benchmarks.processes import FASTSEARCH, fastsearch, peak_megabytes, run, totals, write_collection, write_words
from benchmarks.workloads import own_lists, random_grids, some_words
from fastsearch import Solver

pytestmark = pytest.mark.headline

# Each kind of puzzle in a book: its side, and the length of its list.
KINDS, DIFFERENT, PUZZLES, GRIDS = ((13, 12), (15, 16), (15, 20), (17, 22)), 2000, 200_000, 1_000_000
TITLES = ("Birds", "In the Kitchen", "Things to Take on a Long Walk", "Grandma’s Garden", "The 1980s")
# Reads the first file, and writes the second with as many bytes as the report has.
MOVE_BYTES = """import sys
block, size = bytearray(1 << 20), int(sys.argv[3])
with open(sys.argv[1], "rb", 0) as source, open(sys.argv[2], "wb", 0) as report:
    while source.readinto(block): pass
    while size: size -= report.write(memoryview(block)[:size])"""


@cache
def puzzles(count):
    """The rows and entries of each, and their occurrences in all. One entry in eight is a phrase or has a hyphen."""
    random, made, occurrences = Random(0), [], 0

    def entry(word):
        return (word if random.random() < 7 / 8 else word[:2] + random.choice(" -") + word[2:]).title()

    for side, words in KINDS:
        grids, lists = own_lists(count // len(KINDS), side, words)
        occurrences += len(Solver(engine="aho-corasick").search(grids, lists))
        made += zip(([row.tobytes().decode() for row in grid] for grid in grids), lists, strict=True)
    return [(rows, sorted(map(entry, words))) for rows, words in random.sample(made, len(made))], occurrences


def page(number, rows, words):
    lines = [f"Puzzle {number}: {TITLES[number % len(TITLES)]}", "", *map(" ".join, rows), "", "Find these words:"]
    return "\n".join([*lines, *words, "", ""])


def record(number, rows, words):
    fields = {"id": f"p{number}", "title": TITLES[number % len(TITLES)], "level": number % 5}
    return json.dumps(fields | {"grid": rows, "words": words}, ensure_ascii=False) + "\n"


def book(spell, path, scale):
    made, occurrences = puzzles(max(len(KINDS), int(DIFFERENT * scale)))
    copies = PUZZLES // DIFFERENT if scale == 1 else 5
    with path.open("w", encoding="utf-8") as file:
        file.writelines(spell(number, *puzzle) for number, puzzle in enumerate(made * copies, 1))
    return [path], (copies * len(made), copies * occurrences)


def grids(path, scale):
    count, solver = int(GRIDS * scale), Solver(some_words(1000), engine="aho-corasick-jit")
    blocks = (random_grids(min(100_000, count - start), 15, 15, seed=start) for start in range(0, count, 100_000))
    arguments = [write_collection(path, count), "-w", write_words(path.with_name("words.txt"))]
    return arguments, (count, sum(len(solver.search(block)) for block in blocks))


COLLECTIONS = {
    "a text book with titles, phrases and three sizes": partial(book, page),
    "the same book in JSON Lines": partial(book, record),
    "bare 15x15 grids, one list of 1,000 words": grids,
}


@pytest.mark.parametrize("name", COLLECTIONS, ids=["book", "jsonl", "grids"])
def test_a_collection(name, earlier, in_turns, remark, scale, tmp_path):
    arguments, expected = COLLECTIONS[name](tmp_path / "input", scale)
    commands = {"fastsearch": (fastsearch,), "fastsearch -j 1": (fastsearch, "-j1")}
    commands |= {old.name: (old.run,) for old in earlier}
    reports = {rival: tmp_path / f"{number}.jsonl" for number, rival in enumerate([*commands, "moving the bytes"])}
    rivals = {
        rival: partial(command, "solve", *arguments, *options, "-o", reports[rival])
        for rival, (command, *options) in commands.items()
    }
    for rival, solve in rivals.items():
        # This first run also compiles the kernels.
        solve()
        assert totals(reports[rival]) == expected, rival
    sizes = [path.stat().st_size for path in (arguments[0], reports["fastsearch"])]
    move = partial(run, sys.executable, "-S", "-c", MOVE_BYTES, arguments[0], reports["moving the bytes"], sizes[1])
    group = f"{name}: {expected[0]:,} puzzles, {sizes[0] / 1e6:,.0f} MB in, {sizes[1] / 1e6:,.0f} MB out"
    in_turns(group, rivals | {"moving the bytes": move}, expected[0], 5, lambda rival: reports[rival].unlink(True))
    peak = peak_megabytes(*FASTSEARCH, "solve", *arguments, "-o", reports["fastsearch"])
    remark(f"peak memory of the largest process, {name}: {peak:.0f} MB")
    for path in tmp_path.iterdir():
        path.unlink()
