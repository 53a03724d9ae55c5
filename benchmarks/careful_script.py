"""What a careful programmer would write instead: numpy line extraction, pyahocorasick and orjson.

    python careful_script.py GRIDS.txt REPORT.jsonl WORDS.txt      one list for every grid
    python careful_script.py PUZZLES.jsonl REPORT.jsonl            each puzzle's own list

It takes 15x15 grids in capitals, checks nothing, and writes the same bytes as `fastsearch solve`.
"""

import sys
from itertools import islice
from pathlib import Path

import ahocorasick
import numpy as np
import orjson

SIDE, BATCH = 15, 2000
STEPS = {
    "E": (0, 1),
    "W": (0, -1),
    "S": (1, 0),
    "N": (-1, 0),
    "SE": (1, 1),
    "NW": (-1, -1),
    "SW": (1, -1),
    "NE": (-1, 1),
}
NAMES, MOVES = list(STEPS), list(STEPS.values())


def line_slots():
    """(row, column, direction) along every line of four cells or more, with a gap after each line."""
    inside = range(SIDE)
    for direction, (down, right) in enumerate(MOVES):
        for row, column in np.ndindex(SIDE, SIDE):
            if row - down not in inside or column - right not in inside:
                line = [(row + down * n, column + right * n, direction) for n in inside]
                line = [slot for slot in line if slot[0] in inside and slot[1] in inside]
                yield from [*line, (SIDE, 0, 0)] * (len(line) >= 4)


SLOTS = list(line_slots())
INDEX = np.array([row * SIDE + column for row, column, _ in SLOTS])


def lines_of(cells):
    grids = np.frombuffer(cells, np.uint8).reshape(-1, SIDE * SIDE)
    text = np.pad(grids, ((0, 0), (0, 1)), constant_values=10).take(INDEX, axis=1).tobytes().decode()
    return [text[start : start + len(INDEX)] for start in range(0, len(text), len(INDEX))]


def automaton_of(words):
    automaton = ahocorasick.Automaton()
    for place, word in enumerate(words):
        automaton.add_word(word, (place, len(word) - 1))
    automaton.make_automaton()
    return automaton


def record(id, text, words, automaton, lists_missing):
    hits = sorted((place, SLOTS[end - reach], SLOTS[end]) for end, (place, reach) in automaton.iter(text))
    matches = [
        {
            "word": words[place],
            "row": row,
            "column": column,
            "end_row": end[0],
            "end_column": end[1],
            "direction": NAMES[way],
        }
        for place, (row, column, way), end in hits
    ]
    found = {hit[0] for hit in hits}
    missing = [word for place, word in enumerate(words) if place not in found] if lists_missing else None
    fields = {
        "id": id,
        "rows": SIDE,
        "columns": SIDE,
        "count": len(matches),
        "matches": matches,
        "missing": missing,
    }
    return orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)


def main(source, report, word_file=None):
    with Path(source).open("rb") as puzzles, Path(report).open("wb") as out:
        if word_file:
            words, number = Path(word_file).read_text().split(), 0
            automaton = automaton_of(words)
            while chunk := puzzles.read(BATCH * (SIDE * (SIDE + 1) + 1)):
                for text in lines_of(chunk.replace(b"\n", b"")):
                    number += 1
                    out.write(record(f"{source}#{number}", text, words, automaton, False))
            return
        while batch := list(map(orjson.loads, islice(puzzles, BATCH))):
            texts = lines_of("".join(row for puzzle in batch for row in puzzle["grid"]).encode())
            for puzzle, text in zip(batch, texts, strict=True):
                out.write(record(puzzle["id"], text, puzzle["words"], automaton_of(puzzle["words"]), True))


if __name__ == "__main__":
    main(*sys.argv[1:])
