"""Scoring random 4x4 boards with a full dictionary, on one thread. The unit of work is a board."""

import json
from functools import cache

from benchmarks.processes import FASTSEARCH, run, write_words
from benchmarks.workloads import dictionary, grids_text
from fastsearch.bench.samples import random_grids

POINTS = (0, 0, 0, 1, 1, 2, 3, 5, 11)
NEIGHBOURS = [
    [
        other
        for other in range(16)
        if other != cell and abs(other // 4 - cell // 4) < 2 and abs(other % 4 - cell % 4) < 2
    ]
    for cell in range(16)
]
BOARDS, SAMPLE = 500_000, 3000


def words_for(scale):
    return dictionary(3)[:: 1 if scale == 1 else 20]


@cache
def trie_of(scale):
    root = {}
    for word in words_for(scale):
        node = root
        for letter in word:
            node = node.setdefault(letter, {})
        node[None] = word
    return root


def score(board, root):
    cells, found = board.tobytes().decode(), set()

    def walk(cell, node, used):
        if cells[cell] == "Q" and (node := node.get("U")) is None:
            return
        if None in node:
            found.add(node[None])
        for other in NEIGHBOURS[cell]:
            if not used >> other & 1 and cells[other] in node:
                walk(other, node[cells[other]], used | 1 << other)

    for cell, letter in enumerate(cells):
        if letter in root:
            walk(cell, root[letter], 1 << cell)
    return sum(POINTS[min(len(word), 8)] for word in found)


def test_plain_python(timed, scale):
    """Only the search is timed: its trie is built and its boards are in memory."""
    boards, root = random_grids(int(SAMPLE * scale), 4, 4), trie_of(scale)
    scores = timed("boggle", "a Python trie", lambda: [score(board, root) for board in boards], len(boards))
    assert len(scores) == len(boards)
    assert sum(scores) > 0


def test_fastsearch(timed, scale, tmp_path):
    """The whole process, with its start-up, its index and its report."""
    boards, report = random_grids(int(BOARDS * scale), 4, 4), tmp_path / "report.jsonl"
    (tmp_path / "boards.txt").write_bytes(grids_text(boards))
    words = write_words(tmp_path / "words.txt", words_for(scale))
    command = [
        *FASTSEARCH,
        "solve",
        tmp_path / "boards.txt",
        "-w",
        words,
        "--boggle",
        "--count",
        "-j1",
        "-o",
        report,
    ]
    timed("boggle", "fastsearch --boggle --count", lambda: run(*command), len(boards), 2)
    scores = [json.loads(line)["score"] for line in report.read_text().splitlines()]
    assert len(scores) == len(boards)
    assert scores[::200] == [score(board, trie_of(scale)) for board in boards[::200]]
