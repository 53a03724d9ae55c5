"""Making and checking books of 15x15 puzzles with 20 words each. The unit of work is a puzzle."""

import json
import random
import subprocess
import sys
from functools import partial

import pytest

import fastsearch
from fastsearch.generator.builtin import WORDS

SIZE, PICK = 15, 20
COMPASS = "N,NE,E,SE,S,SW,W,NW"


def command(*arguments):
    subprocess.run([sys.executable, "-m", "fastsearch", *map(str, arguments), "--jobs", "1"], check=True)


def test_generate(in_turns, scale):
    """Each through its Python API, on one thread, with its default options. Ours are clean, verified and keyed."""
    peer = pytest.importorskip("word_search_generator")
    work = {"fastsearch": max(50, int(10_000 * scale)), "word-search-generator": max(2, int(150 * scale))}
    chance = random.Random(1)
    lists = [",".join(chance.sample(WORDS, PICK)) for _ in range(work["word-search-generator"])]

    def ours():
        puzzles = fastsearch.generate(WORDS, size=SIZE, pick=PICK, puzzles=work["fastsearch"], seed=1)
        return sum(len(puzzle.key) for puzzle in puzzles)

    def theirs():
        random.seed(1)
        return sum(len(peer.WordSearch(words, level=COMPASS, size=SIZE).key) for words in lists)

    ours()
    placed = in_turns("generate", {"fastsearch": ours, "word-search-generator": theirs}, work, rounds=5)
    assert placed["fastsearch"] == work["fastsearch"] * PICK
    # It leaves out the words that it cannot place.
    assert 0.8 <= placed["word-search-generator"] / (len(lists) * PICK) <= 1


@pytest.mark.parametrize("keys", ["with keys", "without keys"])
def test_a_sound_book(keys, in_turns, scale, tmp_path):
    """The whole process, from a JSON Lines book to a JSON Lines report."""
    count, book = max(50, int(100_000 * scale)), tmp_path / "book.jsonl"
    command("generate", "--size", SIZE, "--pick", PICK, "--puzzles", count, "--seed", 1, "-o", book)
    if keys == "without keys":
        book.write_bytes(b"".join(line.split(b',"key":')[0] + b"}\n" for line in book.read_bytes().splitlines()))

    jobs = {job: partial(command, job, book, "-o", tmp_path / f"{job}.jsonl") for job in ("solve", "check")}
    in_turns(f"a sound book {keys}", jobs, count, rounds=3)

    for job, faults in (("solve", "missing"), ("check", "findings")):
        with (tmp_path / f"{job}.jsonl").open() as lines:
            assert sum(json.loads(line)[faults] == [] for line in lines) == count
