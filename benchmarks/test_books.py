"""Making and checking books of 15x15 puzzles with 20 words each. The unit of work is a puzzle."""

import json
import random
import subprocess
import sys

import pytest

import fastsearch
from fastsearch.generator.builtin import WORDS

SIZE, PICK = 15, 20
COMPASS = "N,NE,E,SE,S,SW,W,NW"


def command(*arguments):
    subprocess.run([sys.executable, "-m", "fastsearch", *map(str, arguments), "--jobs", "1"], check=True)


def test_generate(timed, scale):
    """Through the Python API, on one thread, with each puzzle verified and given its key."""
    count = max(50, int(20_000 * scale))

    def make():
        puzzles = fastsearch.generate(WORDS, size=SIZE, pick=PICK, puzzles=count, seed=1)
        return sum(len(puzzle.key) for puzzle in puzzles)

    make()
    assert timed("generate", "fastsearch", make, work=count) == count * PICK


def test_generate_with_word_search_generator(timed, scale):
    peer = pytest.importorskip("word_search_generator")
    count, chance = max(2, int(200 * scale)), random.Random(1)
    lists = [",".join(chance.sample(WORDS, PICK)) for _ in range(count)]

    def make():
        random.seed(1)
        return sum(len(peer.WordSearch(words, level=COMPASS, size=SIZE).key) for words in lists)

    # It leaves out the words that it cannot place.
    assert 0.8 * count * PICK <= timed("generate", "word-search-generator", make, work=count) <= count * PICK


@pytest.mark.parametrize("job", ["solve", "check"])
@pytest.mark.parametrize("keys", ["with keys", "without keys"])
def test_a_sound_book(job, keys, timed, scale, tmp_path):
    """The whole process, from a JSON Lines book to a JSON Lines report."""
    count, book, report = max(50, int(100_000 * scale)), tmp_path / "book.jsonl", tmp_path / "report.jsonl"
    command("generate", "--size", SIZE, "--pick", PICK, "--puzzles", count, "--seed", 1, "-o", book)
    if keys == "without keys":
        book.write_bytes(b"".join(line.split(b',"key":')[0] + b"}\n" for line in book.read_bytes().splitlines()))

    timed(f"a sound book {keys}", job, lambda: command(job, book, "-o", report), work=count)

    with report.open() as lines:
        if job == "check":
            assert sum(json.loads(line)["findings"] == [] for line in lines) == count
        else:
            assert sum(json.loads(line)["missing"] == [] for line in lines) == count
