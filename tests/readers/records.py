"""Random records, and what reading them gives, for the tests of JSON and of tables."""

import logging
from dataclasses import asdict
from unittest import mock

from fastsearch.readers.collection import read
from fastsearch.readers.records import assembly

ROWS = ["MAPLEX", "QCEDAR", "BIRCHZ", "XALDER", "JQZXVK"]
WORDS = ["maple", "cedar", "birch", "alder", "linden"]
CELLS = [list(row) for row in ROWS]
ALPHABETS = ["ABCDEFG", "abcÑé", "АБВГДЕЖ", "あいう漢字", "𐐀𐐁𐐂AB", "AB1.-'\"\\/"]
ODD_CELLS = ["", " ", "QU", "e\u0301", "\u0301", "\u200e", "\ufe0f", ",", "\t", "\0", "\x85", "\u1100", "ÿ", "\xa0"]


def random_records(random, count=8):
    """Records of one style, with a few departures from it."""
    letters = random.choice(ALPHABETS)
    rows_as = random.choice(["".join, "".join, list, list, " ".join, ",".join])
    grid_as = list if rows_as is list else random.choice([list, list, "\n".join, "/".join])
    words_as = random.choice([list, list, list, ", ".join, "\n".join])
    grid_name, words_name = random.choice([("grid", "words"), ("Board", "word_list"), ("feld", "wörter")])
    for number in range(count):
        width = random.randint(5, 7)
        cells = [random.choices(letters, k=width) for _ in range(random.randint(4, 5))]
        words = ["".join(row[:5]) for row in cells[:3]]
        if random.random() < 0.25:
            random.choice(cells)[random.randrange(width)] = random.choice(ODD_CELLS)
        if random.random() < 0.05:
            cells[-1].pop()
        if random.random() < 0.1:
            words.append(random.choice(["sea lion", "", "a\0b", "x\ny", "so\xadft"]))
        optional = {
            "id": random.choice([f"p{number}", "007"]),
            "title": "Bäume",
            "level": number,
            "rows": len(cells) + (random.random() < 0.1),
            "key": [{"word": words[0], "row": 0, "column": number, "direction": "E"}],
            "tags": ["x", "yz"],
        }
        record = {grid_name: grid_as(map(rows_as, cells)), words_name: words_as(words)}
        record |= {name: value for name, value in optional.items() if random.random() < 0.9}
        yield record | ({"wrap": "both"} if random.random() < 0.05 else {})


def notes_in(caplog):
    return sorted(message for message in caplog.messages if not message.startswith("compiling"))


def outcome(path, caplog, **options):
    """All that reading a file gives, and the number of its sound puzzles that only kernels have read."""
    caplog.clear()
    with caplog.at_level(logging.WARNING), mock.patch.object(assembly, "grid_of", wraps=assembly.grid_of) as in_python:
        puzzles = list(read(path, **options))
    facts = [asdict(puzzle) | {"key": puzzle.key and list(puzzle.key)} for puzzle in puzzles]
    return (facts, notes_in(caplog)), max(0, sum(not puzzle.error for puzzle in puzzles) - in_python.call_count)
