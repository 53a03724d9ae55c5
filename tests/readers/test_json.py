"""The `json` layout: any names, wrappers, and the compiled reader beside the careful one."""

import json
from random import Random

import pytest

import fastsearch
from fastsearch.readers.keys import unread_texts
from tests.readers.records import CELLS, ROWS, WORDS, notes_in, outcome, random_records

OTHER = ["ROWANX", "QHAZEL", "LARCHZ", "XASPEN", "KVXZQJ"]
OTHERS = ["rowan", "hazel", "larch", "aspen"]
ANSWERS = [row.replace("X", ".").replace("Q", ".") for row in ROWS]
ONE, TWO, SHARING = [(ROWS, WORDS)], [(ROWS, WORDS), (OTHER, OTHERS)], [(ROWS, WORDS), (OTHER, WORDS)]
FIRST, SECOND = {"a": ROWS, "b": WORDS}, {"a": OTHER, "b": OTHERS}

FILES = {
    "own names": ([{"tags": ["easy", "trees"], "cells": CELLS, "name": "maple", "begriffe": WORDS}], ONE),
    "a count named words": ([{"grid": ROWS, "words": 5, "list": WORDS}], ONE),
    "a name under puzzle": ([{"puzzle": "Trees", "letters": "\n".join(ROWS), "words": WORDS}], ONE),
    "an answer grid first": ([{"solution": ANSWERS, "letters": ROWS, "list": WORDS}], ONE),
    "words of one length": ([{"list": WORDS[:4], "letters": ROWS}], [(ROWS, WORDS[:4])]),
    "nested": ([{"ok": True, "data": {"game": FIRST}}], ONE),
    "in two objects": ([{"board": {"size": 6, "cells": CELLS}, "clues": {"list": WORDS}}], ONE),
    "flat, with sizes": ([{"w": WORDS, "letters": "".join(ROWS), "width": 6, "height": 5}], ONE),
    "cells as objects": ([{"grid": [[{"x": 1, "letter": c} for c in row] for row in ROWS], "words": WORDS}], ONE),
    "words with clues": ([{"grid": ROWS, "words": [{"clue": "a tree", "answer": word} for word in WORDS]}], ONE),
    "words as names": ([{"grid": ROWS, "find": dict.fromkeys(WORDS, "a tree")}], ONE),
    "words in groups": ([{"grid": ROWS, "words": {"easy": WORDS[:2], "hard": WORDS[2:]}}], ONE),
    "JSON in strings": ([{"grid": json.dumps(CELLS), "words": json.dumps(WORDS)}], ONE),
    "no words": ([{"name": "Trees", "letters": ROWS}], [(ROWS, None)]),
    "bonus words": ([{"grid": ROWS, "bonus": WORDS}], [(ROWS, None)]),
    "a list in a wrapper": ([{"data": {"levels": [FIRST, SECOND]}}], TWO),
    "two lists": ([{"easy": [FIRST], "hard": [SECOND]}], TWO),
    "one beside a list": ([{"today": FIRST, "archive": [SECOND]}], TWO),
    "by name": ([{"one": FIRST, "two": SECOND}], TWO),
    "by name, one all missing": ([{"one": FIRST, "x": {"a": OTHER, "b": WORDS}, "two": SECOND}], [*SHARING, TWO[1]]),
    "a shared list": ([{"words": WORDS, "puzzles": [ROWS, {"grid": OTHER}]}], SHARING),
    "a shared list, own names": ([{"find": WORDS, "boards": [ROWS, OTHER]}], SHARING),
    "a first list all missing": ([{"a": OTHER, "b": WORDS}, FIRST, SECOND], [SHARING[1], *TWO]),
    "a words line": ([CELLS, WORDS, OTHER, OTHERS], TWO),
    "a words object": ([{"board": CELLS}, {"words": WORDS}, {"board": OTHER}, {"words": OTHERS}], TWO),
    "board and words in an array": ([[CELLS, WORDS]], ONE),
    "two bare grids": ([ROWS, OTHER], [(ROWS, None), (OTHER, None)]),
}


@pytest.fixture
def read(tmp_path):
    def read(*values, **options):
        text = "\n".join(value if isinstance(value, str) else json.dumps(value) for value in values)
        (tmp_path / "p.json").write_text(text, "utf-8")
        return list(fastsearch.read(tmp_path / "p.json", **options))

    return read


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
@pytest.mark.parametrize("name", FILES)
def test_the_words_tell_which_fields_are_which(read, caplog, use_kernels, name, compiled):
    use_kernels(compiled)
    values, expected = FILES[name]
    assert [(list(puzzle.grid), puzzle.words) for puzzle in read(*values * 2)] == expected * 2
    assert not notes_in(caplog)


def test_fields_may_be_named(read, caplog):
    record = {"data": {"x": ROWS, "y": ["emu"], "words": WORDS, "n": 7, "grid": OTHER}}
    (puzzle,) = read(record, fields={"grid": "x", "words": "y", "id": "n", "title": "nom"})
    assert (list(puzzle.grid), puzzle.words, puzzle.id) == (ROWS, ["emu"], "7")
    assert puzzle.meta == {"words": WORDS, "grid": OTHER}
    assert "--field title: this object has no 'nom'" in caplog.text
    assert "has no grid under 'z'" in read(record, fields={"grid": "z"})[0].error


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
def test_other_fields_keep_their_types(read, use_kernels, compiled):
    use_kernels(compiled)
    others = {"n": 2, "x": 0.5, "ok": False, "none": None, "by": {"é": [1]}, "key": "abc", "puzzle": "seven"}
    puzzles = read({"source": "daily", "n": 1, "puzzles": [{"grid": ROWS, "title": None, **others}] * 2 + [ROWS]})
    assert [puzzle.meta for puzzle in puzzles] == [{"source": "daily"} | others] * 2 + [{"source": "daily", "n": 1}]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"grid": ["AB", "CD"], "words": ["ab"], "words": ["cd"]}', "the key 'words' is given twice"),
        ('{"grid": ["AB", "CD"], "a": 1, "\\u0061": 2}', "the key 'a' is given twice"),
        (json.dumps({"x": ROWS, "y": OTHER, "list": WORDS}), "'y' is not; --field grid=NAME"),
        (json.dumps({"grid": ROWS, "puzzles": [OTHER]}), "'puzzles' is not read"),
    ],
)
def test_what_is_passed_over_is_named(read, caplog, use_kernels, text, said):
    use_kernels(True)
    assert len(read(text, text, text)) == 3
    assert said in caplog.text


def test_a_stray_value_in_an_array_loses_no_puzzle(read):
    puzzles = read([{"grid": ROWS}, None, "note", {"grid": OTHER}])
    assert [list(puzzle.grid) for puzzle in puzzles] == [ROWS, [], [], OTHER]


def test_a_shared_list_is_held_once(tmp_path):
    (tmp_path / "p.json").write_text(json.dumps({"words": WORDS, "puzzles": [ROWS, OTHER] * 50}))
    (batch,) = fastsearch.read(tmp_path / "p.json").batches(False)
    assert len(batch.words.entries) == len(WORDS)
    results = fastsearch.Solver().solve_many(fastsearch.read(tmp_path / "p.json"))
    assert [result.missing for result in results] == [["linden"], WORDS] * 50


def _damaged(data, random):
    data = bytearray(data)
    for _ in range(random.choice([0, 0, 1, 3])):
        place = random.randrange(len(data))
        junk = random.choice(
            [b"", b"\xff", b"\xc3", b"\xed\xa0\x80", b"\\ud800", b"\\", b"null", *map(str.encode, '"[]{},:\t')]
        )
        data[place : place + random.randrange(2)] = junk
    return bytes(data)


def test_the_compiled_reader_agrees_with_the_careful_one(tmp_path, caplog, use_kernels):
    path, packed, total = tmp_path / "p.json", 0, 0
    for seed in range(100):
        random = Random(seed)
        records = list(random_records(random))
        if seed % 5 == 0:
            records = [{"n": 1, "data": record} for record in records]
        options = {"ensure_ascii": random.random() < 0.5, "separators": random.choice([None, (",", ":")])}
        text = random.choice(
            [
                "\n".join(json.dumps(record, **options) for record in records),
                json.dumps(records, indent=random.choice([None, 1]), **options),
                json.dumps({"words": WORDS, "by": "me", "puzzles": records}, **options),
            ]
        )
        path.write_bytes(_damaged(text.encode(), random))
        use_kernels(False)
        careful, _ = outcome(path, caplog)
        use_kernels(True)
        fast, count = outcome(path, caplog)
        assert fast == careful, seed
        packed, total = packed + count, total + len(records)
    assert packed > total / 4


@pytest.mark.parametrize("junk", [b"\xff", b"\x80", b"\xc0\xaf", b"\xe3\x81", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"])
@pytest.mark.parametrize(
    "record",
    [
        {"grid": ["ЖАБ", "ВГД"], "words": ["жаб"], "id": "я", "tags": ["ю"], "by": {"э": "ы"}},
        {"grid": [list("ЖАБВГЛ"), list("МДЕЗИК")], "more": {"found": ["жабвг", "дезик"], "tags": ["ю"]}},
    ],
)
def test_the_compiled_reader_refuses_damaged_utf8_in_any_field(tmp_path, caplog, use_kernels, record, junk):
    line = json.dumps(record, ensure_ascii=False).encode() + b"\n"
    damaged = [line[:place] + junk + line[place:] for place in range(1, len(line) - 1)]
    (tmp_path / "p.jsonl").write_bytes(line * 50 + line.join(damaged))
    use_kernels(True)
    (puzzles, _), _ = outcome(tmp_path / "p.jsonl", caplog)
    assert sum(bool(puzzle["error"]) for puzzle in puzzles) == len(damaged)


def test_odd_records_leave_their_neighbours_in_one_compiled_batch(tmp_path, caplog, use_kernels):
    use_kernels(True)
    records = [{"grid": ["ЖА", "БВ"], "words": ["жа"], "n": n, "key": {"жа": [0, n]}} for n in range(300)]
    records[4] = {"grid": [[1, "Ñ"], ["", "A"]], "title": "odd"}
    records[150], records[200] = {"grid": ["ABC", "D"]}, {"feld": ROWS, "suche": WORDS}
    (tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, records)) + "\n")
    assert outcome(tmp_path / "p.jsonl", caplog)[1] >= 290
    (batch,) = fastsearch.read(tmp_path / "p.jsonl").batches(False)
    assert (list(batch.errors), batch.grid(200), batch.titles[4]) == ([150], tuple(ROWS), "odd")
    assert batch.slice(3, 6).meta.column("n") == [3, None, 5]
    assert [json.loads(text) for text in unread_texts(batch.keys[3:5])] == [{"жа": [0, 3]}, None]
