"""The command `fix`: what it writes, says and returns."""

import json

import pytest

import fastsearch

SOUND = '{ "Grid": ["HENZ", "ZQZQ"],  "words": ["hen"], "score": 1.50 }'
MISPRINTED = {
    "id": 7,
    "board": [list("catz"), list("zdug")],
    "wordlist": ["cat", "dog"],
    "answers": {"cat": {"start": [1, 0], "direction": "right"}},
}
UNMENDABLE = '{"id": "p", "grid": ["EMUZ"], "words": ["emu", "crocodile"]}'
FILES = {"b.jsonl": f"{SOUND}\n{json.dumps(MISPRINTED)}\n{UNMENDABLE}\n"}


def test_a_record_keeps_its_bytes_or_its_names_and_types(call):
    run = call("fix", "b.jsonl", "-f", "jsonl", "--base", 1, files=FILES)
    first, second, third = run.out.splitlines()
    assert (first, third, run.status) == (SOUND, UNMENDABLE, 1)
    assert run.err.endswith("error: b.jsonl:3: p is not mended: 'crocodile' fits nowhere in the grid\n")
    assert json.loads(second) == MISPRINTED | {
        "board": [list("catz"), list("zdog")],
        "answers": {"cat": {"start": [0, 0], "direction": "right"}, "dog": {"start": [1, 1], "direction": "right"}},
        "changes": [{"row": 2, "column": 3, "from": "u", "to": "o"}],
    }


@pytest.mark.parametrize("name", ["m.jsonl", "m.txt"])
def test_a_records_own_field_named_changes_is_not_lost(call, tmp_path, name):
    call("fix", "b.jsonl", "-o", name, files={"b.jsonl": json.dumps(MISPRINTED | {"changes": "made harder"})})
    (puzzle,) = fastsearch.read(tmp_path / name)
    assert (puzzle.meta["meta_changes"], len(puzzle.meta["changes"])) == ("made harder", 1)


@pytest.mark.parametrize(
    "fields", [{"words": [{"w": "cat", "x": 0, "y": 0}, {"w": "dog", "x": 0, "y": 1}]}, {"solution": ["CAT.", "DOG."]}]
)
def test_places_that_are_no_key_do_not_go_stale_in_silence(call, fields):
    record = {"grid": ["CATZ", "ZDUG"], "words": ["cat", "dog"]} | fields
    run = call("fix", "b.jsonl", "-f", "jsonl", files={"b.jsonl": f"{json.dumps(record)}\n" * 2})
    assert run.err.count(f"{next(iter(fields))!r} is not read as a key") == 1


@pytest.mark.parametrize(("source", "name"), [("b.jsonl", "m.txt"), ("b.jsonl", "m.parquet"), ("b.txt", "m.jsonl")])
def test_every_format_holds_the_new_grid_and_key_and_the_changes(call, tmp_path, source, name):
    if name.endswith(".parquet"):
        pytest.importorskip("pyarrow")
    call("convert", "b.jsonl", "-o", "b.txt", files=FILES)
    assert call("fix", source, "-o", name).status == 1
    verdicts = list(fastsearch.check(fastsearch.read(tmp_path / name)))
    assert [verdict.sound for verdict in verdicts] == [True, True, False]
    assert (len(verdicts[1].puzzle.key), verdicts[0].puzzle.meta["score"]) == (2, 1.5)
    assert [bool(verdict.puzzle.meta.get("changes")) for verdict in verdicts] == [False, True, False]


def test_nothing_is_lost_in_silence(call, tmp_path):
    torn = '{"grid": ["AB", "C"], "words": ["ab"]}'
    run = call("fix", "b.jsonl", "-f", "jsonl", files={"b.jsonl": f"{torn}\n{SOUND}\n"})
    assert (run.status, run.out, run.err.count("error: b.jsonl:1")) == (2, f"{torn}\n{SOUND}\n", 1)
    assert call("fix", "b.jsonl", "-o", "b.jsonl").status == 2
    assert (tmp_path / "b.jsonl").read_text().startswith(torn)


def test_a_terminal_gets_a_summary(call, monkeypatch):
    monkeypatch.setattr("fastsearch.cli.fix._is_watched", lambda: True)
    assert call("fix", "b.jsonl", "-o", "m.jsonl", files=FILES).err.splitlines()[-2:] == [
        "7: (1, 2) u to o (missing, wrong-key, unkeyed)",
        "3 puzzles: 1 sound, 1 mended in 1 cell (1 missing, 1 wrong-key, 1 unkeyed), 1 not mended.",
    ]
