"""Scoring random 4x4 boards with a full dictionary, on one thread. The unit of work is a board."""

import json
from functools import partial

from benchmarks.processes import FASTSEARCH, run, write_words
from benchmarks.workloads import dictionary, grids_text, random_grids

POINTS = (0, 0, 0, 1, 1, 2, 3, 5, 11)
NEIGHBOURS = [
    [
        other
        for other in range(16)
        if other != cell and abs(other // 4 - cell // 4) < 2 and abs(other % 4 - cell % 4) < 2
    ]
    for cell in range(16)
]
BOARDS, STRIDE = 200_000, 100


def words_for(scale):
    return dictionary(3)[:: 1 if scale == 1 else 20]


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


def test_boggle(in_turns, scale, tmp_path):
    """fastsearch is timed as a whole process, with its index and its report; the Python trie for its search alone."""
    boards, report = random_grids(int(BOARDS * scale), 4, 4), tmp_path / "report.jsonl"
    (tmp_path / "boards.txt").write_bytes(grids_text(boards))
    words, root, sample = write_words(tmp_path / "words.txt", words_for(scale)), trie_of(scale), boards[::STRIDE]
    solve = [*FASTSEARCH, "solve", tmp_path / "boards.txt", "-w", words, "--boggle", "--count", "-j1", "-o", report]
    rivals = {"fastsearch": partial(run, *solve), "a Python trie": lambda: [score(board, root) for board in sample]}
    results = in_turns("boggle", rivals, {"fastsearch": len(boards), "a Python trie": len(sample)}, 3)
    scores = [json.loads(line)["score"] for line in report.read_text().splitlines()]
    assert len(scores) == len(boards)
    assert scores[::STRIDE] == results["a Python trie"]
