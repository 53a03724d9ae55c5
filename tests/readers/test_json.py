"""The `json` layout: any names, wrappers, and the compiled reader beside the careful one."""

import io
import json
from random import Random

import pytest

import fastsearch
from fastsearch.readers.keys import unread_texts
from fastsearch.readers.records import json_text
from tests.readers.records import CELLS, ROWS, WORDS, notes_in, outcome, random_records

OTHER = ["ROWANX", "QHAZEL", "LARCHZ", "XASPEN", "KVXZQJ"]
OTHERS = ["rowan", "hazel", "larch", "aspen"]
ANSWERS = [row.replace("X", ".").replace("Q", ".") for row in ROWS]
ONE, TWO, SHARING = [(ROWS, WORDS)], [(ROWS, WORDS), (OTHER, OTHERS)], [(ROWS, WORDS), (OTHER, WORDS)]
FIRST, SECOND = {"a": ROWS, "b": WORDS}, {"a": OTHER, "b": OTHERS}
SPARSE = ["MAPLE*", "*CEDAR", "******", "******", "******"]
PLACED = [{"x": x, "y": y, "letter": ROWS[y][x]} for x in range(6) for y in range(5)]


def _cells(word):
    return [{"x": 1, "cell": {"letter": letter}} for letter in word]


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
    "words in lists": ([{"grid": ROWS, "words": [WORDS[:2], WORDS[2:]]}], ONE),
    "words under themes": ([{"grid": ROWS, "words": [{"theme": "trees", "list": WORDS}]}], ONE),
    "word objects under themes": ([{"grid": ROWS, "words": [{"of": "x", "all": [{"word": w} for w in WORDS]}]}], ONE),
    "pairs with a clue in the grid": ([{"grid": ROWS, "words": [[word, "lex"] for word in WORDS]}], ONE),
    "cells with places": ([{"grid": PLACED, "words": WORDS}], ONE),
    "columns of cells with places": ([{"cells": [PLACED[at : at + 5] for at in range(0, 30, 5)], "words": WORDS}], ONE),
    "grids, then lists": ([{"by": "me", "grids": [ROWS, OTHER], "words": [WORDS, OTHERS]}], TWO),
    "words in pairs": ([{"grid": ROWS, "words": [[word, "a tree"] for word in WORDS]}], ONE),
    "words with spaces": ([{"grid": ROWS, "words": " ".join(WORDS)}], ONE),
    "words in cells": ([{"grid": ROWS, "words": {str(n): {"at": _cells(w)} for n, w in enumerate(WORDS)}}], ONE),
    "a row with spaces round it": ([{"grid": [f" {ROWS[0]} ", *ROWS[1:]], "words": WORDS}], ONE),
    "JSON in strings": ([{"grid": json.dumps(CELLS), "words": json.dumps(WORDS)}], ONE),
    "no words": ([{"name": "Trees", "letters": ROWS}], [(ROWS, None)]),
    "bonus words": ([{"grid": ROWS, "bonus": WORDS}], [(ROWS, None)]),
    "a list in a wrapper": ([{"data": {"levels": [FIRST, SECOND]}}], TWO),
    "two lists": ([{"easy": [FIRST], "hard": [SECOND]}], TWO),
    "one beside a list": ([{"today": FIRST, "archive": [SECOND]}], TWO),
    "by name": ([{"one": FIRST, "two": SECOND}], TWO),
    "by name, one to be filled in": (
        [{"one": FIRST, "two": {"box": {"a": SPARSE}, "b": WORDS}}],
        [*ONE, (SPARSE, WORDS)],
    ),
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
        ('{"a": 1, "a": 2, "puzzles": [["AB", "CD"]]}', "the key 'a' is given twice"),
        (json.dumps({"grid": ROWS, "across": WORDS[:2], "more": WORDS[2:4]}), "'more' is not; --field words=NAME"),
        (json.dumps({"grid": ROWS, "words": {"across": ["emu"]}}), "taken to be such as 'across'"),
        (json.dumps({"grid": ROWS, "next": {"grid": OTHER, "words": OTHERS}}), "'next' is not read"),
        (json.dumps({"grid": ROWS, "puzzles": [OTHER]}), "'puzzles' is not read"),
    ],
)
def test_what_is_passed_over_is_named(read, caplog, use_kernels, text, said):
    use_kernels(True)
    assert len(read(text, text, text)) == 3
    assert said in caplog.text


def test_cells_with_places_keep_them_when_written_back(tmp_path):
    (tmp_path / "p.json").write_text(json.dumps({"grid": PLACED[1:], "words": WORDS}))
    (batch,) = fastsearch.read(tmp_path / "p.json").batches(False)
    assert list(batch.grid(0)[0]) == ["", *"APLEX"]
    written = json.loads(batch.originals[0].rewritten([["", *OTHER[0][1:]], *OTHER[1:]], None, {}))
    assert written["grid"] == [cell | {"letter": OTHER[cell["y"]][cell["x"]]} for cell in PLACED[1:]]


@pytest.mark.parametrize("before", ["// level 1\n", "```json\n", "const level = "])
def test_what_stands_before_json_does_not_make_it_a_text(before):
    (puzzle,) = fastsearch.read(io.StringIO(before + json.dumps({"grid": ROWS, "words": WORDS}, indent=1)))
    assert "this is not valid JSON" in puzzle.error


@pytest.mark.parametrize("name", ["Maple and Cedar Shop", "@trees.MapleAndCedar"])
def test_a_name_is_not_folded_into_a_grid(read, name):
    assert 'has no "grid"' in read({"name": name, "about": "Sells maple and cedar"})[0].error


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
    for seed in range(40):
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
    assert packed > total / 6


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


def test_the_compiled_reader_agrees_on_damage_to_any_part_of_a_record(tmp_path, caplog, use_kernels):
    random = Random(0)
    others = {"n": -1.5e10, "m": [0, 12, True, False, None, {}, [], {"é": "\U00010400\n\\"}], "id": 'a"b'}
    grids = [ROWS[:2], [["A", "Ж", None], ["QU", "E\u0301", " "]], ["A B C", "D QU F"], "AB C/DEFG", ["E\u0301B", "CD"]]
    lines = [json.dumps({"grid": grid, "words": ["ab", {"word": "c d"}], **others}) for grid in grids]
    junk = ["", "", "0", "e", "E+", ".", "-", " ", "\t", "\\", "\\u", "\\ud800", "\\u0000", "n", "Ж", *'"[]{},:/']
    for _ in range(1500):
        line = random.choice(lines[: len(grids)])
        place = random.randrange(1, len(line))
        lines.append(line[:place] + random.choice(junk) + line[place + random.randrange(2) :])
    (tmp_path / "p.jsonl").write_text("\n".join(lines), "utf-8")
    use_kernels(False)
    careful, _ = outcome(tmp_path / "p.jsonl", caplog)
    use_kernels(True)
    fast, packed = outcome(tmp_path / "p.jsonl", caplog)
    assert fast == careful
    assert packed > 50


def test_a_long_wrapper_is_read_without_decoding_it_whole(read, caplog, monkeypatch):
    levels = [{"id": number, "grid": ROWS, "by": "x" * 1000} for number in range(300)]
    monkeypatch.setattr(json_text, "decoded", lambda text: json.loads(text) if len(text) < 5000 else 1 / 0)
    puzzles = read({"levels": levels, "words": WORDS, "key": {}})
    assert [(puzzle.id, puzzle.words) for puzzle in puzzles] == [(str(number), WORDS) for number in range(300)]
    assert "a key that stands beside many puzzles is not read" in caplog.text


def test_a_long_list_of_words_is_no_list_of_puzzles(read):
    (puzzle,) = read({"grid": ROWS, "words": [{"word": f"w{number}", "clue": "x" * 1000} for number in range(300)]})
    assert len(puzzle.words) == 300


def test_a_file_in_a_folder_that_does_not_fit_is_read_by_itself(tmp_path):
    good = json.dumps({"grid": ROWS, "words": WORDS}, indent=1)
    for name, text in enumerate([good, good, good + good, good[:-1] + ', "id": 7}', "\n" + good[:-2], good]):
        (tmp_path / f"{name}.json").write_text(text, "utf-8-sig")
    puzzles = list(fastsearch.read(tmp_path))
    ids = ["0.json#1", "1.json#1", "2.json#1", "2.json#2", "7", "4.json#1", "5.json#1"]
    assert [puzzle.id.removeprefix(f"{tmp_path}/") for puzzle in puzzles] == ids
    assert "4.json:16: this is not valid JSON" in puzzles[5].error


def test_words_on_a_line_of_their_own_may_follow_in_the_next_chunk(read, monkeypatch):
    monkeypatch.setattr(json_text, "CHUNK", 100)
    monkeypatch.setattr(json_text, "_OVERHANG", 10)
    assert [puzzle.words for puzzle in read(*[{"grid": ROWS}, {"words": WORDS}] * 9)] == [WORDS] * 9
    *puzzles, failed = read(json.dumps([CELLS, WORDS] * 3)[:-1])
    assert [puzzle.words for puzzle in puzzles] == [WORDS] * 3
    assert "cut off before its closing ]" in failed.error
