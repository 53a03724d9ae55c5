"""Every part of a key's entry is read, and `check` holds the key to it."""

import json

import pytest

import fastsearch
from fastsearch import KeyEntry
from fastsearch.readers.keys import NOWHERE, key_in_text, key_of, key_texts
from tests.readers.records import notes_in

FULL = KeyEntry("cat", 0, 1, None, 0, 3)
UNREADABLE = KeyEntry("cat", NOWHERE, NOWHERE)
GRID = ["XCATX", "XXDOG", "XXXXX"]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ([{"word": "cat", "start": [0, 1], "end": [0, 3]}], FULL),
        ([{"Word": "cat", "from": {"row": 0, "col": 1}, "to": {"x": 3, "y": 0}, "length": 3}], FULL),
        ([{"word": "cat", "startRow": 0, "startCol": 1, "endRow": 0, "endCol": 3}], FULL),
        ({"cat": [[0, 1], [0, 3]]}, FULL),
        ({"cat": [{"start": [0, 1], "end": [0, 3]}]}, FULL),
        ([["cat", 0, 1, "right"]], KeyEntry("cat", 0, 1, "E")),
        ({"cat": {"start_row": 0, "start_col": 1, "direction": "E", "secret": False}}, KeyEntry("cat", 0, 1, "E")),
        ({"cat": [[0, 1], [0, 2], [0, 3]]}, KeyEntry("cat", 0, 1, path=((0, 1), (0, 2), (0, 3)))),
        ({"cat": {"start": [0, 1], "row": 1}}, UNREADABLE),
        ({"cat": {"start": [0, 1], "end": "far"}}, UNREADABLE),
        ({"cat": {"start": [0, 1], "length": 4}}, UNREADABLE),
        ({"cat": [0, 1 << 31]}, UNREADABLE),
        (["cat"], UNREADABLE),
    ],
)
def test_entries(key, expected):
    assert key_of(key) == [expected]
    assert key_in_text(*key_texts([[expected]])) == [expected]


@pytest.mark.parametrize(
    ("names", "direction"),
    [
        (["e", "right", "Across", "horizontal", "left-to-right", [0, 1]], "E"),
        (["down-left", "DOWN_LEFT", "southwest", "topRightToBottomLeft", "diagonal down left"], "SW"),
        (["up", "upwards", "verticalUp", "verticalBack", "bottom to top"], "N"),
        (["sideways"], "SIDEWAYS"),
    ],
)
def test_directions(names, direction):
    assert {key_of({"cat": {"start": [0, 0], "direction": name}})[0].direction for name in names} == {direction}


def test_a_word_that_is_keyed_twice_keeps_both_entries():
    assert [entry.row for entry in key_in_text(b'{"cat": [0, 1], "cat": [2, 1]}')] == [0, 2]


@pytest.mark.parametrize(
    ("key", "wrong", "said"),
    [
        ({"cat": [0, 1], "dog": [1, 2]}, [], None),
        ({"cat": [0, 1, 1, 3], "dog": [1, 2]}, ["cat"], None),
        ({"cat": [0, 1], "dog": [1, 3]}, ["dog"], None),
        ({"cat": [1, 2, 1, 4], "dog": [2, 3]}, ["cat", "dog"], "seems to count from 1"),
        ({"cat": [0, 3], "dog": [1, 4]}, ["cat", "dog"], "shifted by (+0, -2)"),
        ({"cat": [1, 0], "dog": [2, 1]}, ["cat", "dog"], "the whole key would be right"),
        ({"cat": [2, 0], "dog": [0, 0]}, ["cat", "dog"], None),
        ({"cat": {"start": [0, 1], "reversed": True}}, [], "'reversed' of the key is not known"),
    ],
)
@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
def test_check_holds_a_key_to_all_it_says(tmp_path, caplog, use_kernels, key, wrong, said, compiled):
    """The dog is not listed, as a bonus word is not."""
    use_kernels(compiled)
    (tmp_path / "p.jsonl").write_text(3 * f"{json.dumps({'grid': GRID, 'words': ['cat'], 'key': key})}\n")
    for verdict in fastsearch.check(fastsearch.read(tmp_path / "p.jsonl"), ignore="duplicate"):
        assert [(finding.kind, finding.word) for finding in verdict.findings] == [("wrong-key", word) for word in wrong]
    assert [said in note for note in notes_in(caplog)] == [True] * bool(said)
