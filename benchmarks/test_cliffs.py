"""Options and inputs that could leave the fast path, each beside the plain job, as a whole process with one worker."""

import re
from functools import partial

import numpy as np
import pytest

from benchmarks.processes import fastsearch, totals, write_collection, write_words
from benchmarks.test_forms import RUSSIAN
from benchmarks.test_headline import book, page
from benchmarks.workloads import grids_text, random_grids, some_words
from fastsearch import Solver


@pytest.fixture
def race(in_turns, tmp_path):
    """race(group, arguments by name): the report of each."""

    def run(group, jobs):
        reports = {name: tmp_path / f"{number}.report" for number, name in enumerate(jobs)}
        solve = partial(fastsearch, "solve", "-j1", "-f", "jsonl")
        runs = {name: partial(solve, *arguments, "-o", reports[name]) for name, arguments in jobs.items()}
        for once in runs.values():
            once()
        in_turns(f"cliffs: {group}", runs, 1, 3, lambda name: reports[name].unlink())
        return reports

    return run


def test_wildcards(race, scale, tmp_path):
    count, words = int(300_000 * scale), some_words(1000)
    grids, listed = write_collection(tmp_path / "grids.txt", count), write_words(tmp_path / "words.txt")
    wild_words = [f"{word[:3]}?{word[4:]}" if number % 100 == 0 else word for number, word in enumerate(words)]
    text = np.fromfile(grids, np.uint8).reshape(count, -1)
    text[::100, 100] = ord("?")
    text.tofile(wild_grids := tmp_path / "wild.txt")
    wild = ["--wildcard", "?"]
    jobs = {
        "plain": [grids, "-w", listed],
        "--wildcard, which nothing holds": [grids, "-w", listed, *wild],
        "in one grid of 100": [wild_grids, "-w", listed, *wild],
        "in one word of 100": [grids, "-w", write_words(tmp_path / "wild-words.txt", wild_words), *wild],
    }
    plain, unused, *used = map(totals, race("wildcards", jobs).values())
    assert plain == unused
    assert all(puzzles == count and found >= plain[1] for puzzles, found in used)


def test_the_text_report(race, scale, tmp_path):
    arguments, expected = book(page, tmp_path / "book.txt", scale)
    lines, text = race("a book's report", {"jsonl": arguments, "text": [*arguments, "-f", "text"]}).values()
    summed = re.findall(r"\d+", text.read_bytes()[-200:].decode().splitlines()[-1].replace(",", ""))
    assert totals(lines) == tuple(map(int, summed[:2])) == expected


@pytest.mark.parametrize(("count", "side"), [(600, 300), (1, 7000)], ids=["300x300", "huge"])
def test_large_grids_beyond_ascii(count, side, race, scale, tmp_path):
    count, side = (count, side) if scale == 1 else (1, 40)
    grids, words = random_grids(count, side, side), some_words(1000)
    grids[:, :, side // 2] = ord("Q")
    jobs, text = {}, grids_text(grids).decode()
    alphabets = {"ASCII": {}, "an É in each row": {ord("Q"): "É"}, "Cyrillic": RUSSIAN}
    for name, letters in alphabets.items():
        (path := tmp_path / f"{name}.txt").write_text(text.translate(letters), "utf-8")
        jobs[name] = [path, "-w", write_words(path.with_suffix(".words"), [word.translate(letters) for word in words])]
    reports = race(f"{count} of {side}x{side}", jobs)
    assert set(map(totals, reports.values())) == {(count, len(Solver(words, engine="aho-corasick-jit").search(grids)))}
