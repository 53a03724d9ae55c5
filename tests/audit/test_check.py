import json
import random

import pytest

import fastsearch
from fastsearch import KeyEntry, Puzzle
from fastsearch.audit.findings import KINDS
from fastsearch.packed import placements
from tests import oracle

CELLS = ["a", "b", "c", "ab", "ß", "s", ""]
PLAIN = {"engine": "naive", "clean": False, "ignore": "duplicate"}


def every_path(grid, word, directions, wrap, path):
    ways = [directions] if path == "bend" else [[direction] for direction in directions]
    starts = [(row, column) for row in range(len(grid)) for column in range(len(grid[0]))]
    return [
        cells
        for start in starts
        for way in ways
        for cells in oracle.paths(grid, oracle.fold_word(word), [start], way, wrap)
    ]


def expected_findings(grid, words, ban, **rules):
    """The table of findings, read off the definitions: (kind, word, placements)."""
    placed = {word: set(map(frozenset, every_path(grid, word, **rules))) for word in (*words, *ban)}

    def outside(word, others):
        return [cells for cells in placed[word] if not any(cells <= c for o in others for c in placed[o])]

    findings = []
    for word in words:
        own = outside(word, [other for other in words if len(other) > len(word)])
        if len(own) != 1:
            kind = "repeated" if own else "nested" if placed[word] else "missing"
            findings.append((kind, word, set(own) or placed[word]))
    return findings + [("banned", word, set(loose)) for word in ban if (loose := outside(word, words))]


def random_words(chance, count):
    words = ("".join(chance.choices("abcs", [3, 3, 2, 2], k=chance.randint(1, 4))) for _ in range(count))
    return list(dict.fromkeys(words))


def random_grid(chance, longest_side):
    rows, columns = chance.randint(1, longest_side), chance.randint(1, longest_side)
    return [["a", *chance.choices(CELLS, [6, 6, 4, 1, 1, 2, 1], k=columns - 1)] for _ in range(rows)]


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("wrap", ["none", "horizontal", "vertical", "both"])
@pytest.mark.parametrize("path", ["straight", "bend"])
def test_findings_follow_the_definitions(path, wrap, shared):
    chance, kinds = random.Random(f"{path} {wrap} {shared}"), set()
    for _ in range(8):
        directions = chance.sample(list(oracle.COMPASS), chance.choice([2, 4, 8]))
        rules = {"directions": directions, "wrap": wrap, "path": path}
        words, ban = random_words(chance, 5), random_words(chance, 3)
        grids = [random_grid(chance, 3 if path == "bend" else 5) for _ in range(15)]
        lists = [words if shared else random_words(chance, chance.randint(1, 5)) for _ in grids]
        puzzles = list(map(Puzzle, grids, lists))
        verdicts = fastsearch.check(puzzles, words if shared else None, ban=ban, **PLAIN, **rules)
        for grid, listed, verdict in zip(grids, lists, verdicts, strict=True):
            found = [(f.kind, f.word, {frozenset(match.path) for match in f.places}) for f in verdict.findings]
            assert found == expected_findings(grid, listed, ban, **rules), (grid, listed, ban, rules)
            kinds.update(kind for kind, *_ in found)
    assert kinds == {"missing", "nested", "repeated", "banned"}


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(("path", "wrap"), [("straight", "none"), ("straight", "both"), ("bend", "none")])
def test_a_key_is_wrong_exactly_when_no_occurrence_agrees(path, wrap, shared):
    chance, puzzles, expected = random.Random(f"{path} {wrap}"), [], []
    words = ["ab", "BA", "a", "abc"]
    for _ in range(300):
        grid, word = random_grid(chance, 3), chance.choice([*words, "A-B", "ca"])
        start = chance.randrange(len(grid) + 1), chance.randrange(len(grid[0]))
        direction = chance.choice([None, None, *oracle.COMPASS])
        end = chance.choice([(None, None), (None, None), (start[0], start[1] + 1), (0, 0)])
        ways = [direction] if direction else list(oracle.COMPASS)
        paths = every_path(grid, word, ways, wrap, "straight" if direction else path)
        expected.append(not any(cells[0] == start and end in (cells[-1], (None, None)) for cells in paths))
        puzzles.append(Puzzle(grid, chance.sample(words, 3), key=[KeyEntry(word, *start, direction, *end)]))
    verdicts = fastsearch.check(puzzles, words if shared else None, path=path, wrap=wrap, **PLAIN)
    assert [any(f.kind == "wrong-key" for f in verdict.findings) for verdict in verdicts] == expected
    assert 20 < sum(expected) < 290


def kinds_of(grid, words, key=None, **options):
    (verdict,) = fastsearch.check(Puzzle(grid, words, key=key), **options)
    assert verdict.error is None
    return [(finding.kind, finding.word) for finding in verdict.findings]


@pytest.mark.parametrize(
    ("grid", "words", "options", "expected"),
    [
        (["EYE"], ["eye"], {}, []),
        (["STOP"], ["stop", "pots"], {}, []),
        (["CAT"], ["cat", "CAT", "C-at"], {}, [("listed-twice", "CAT"), ("listed-twice", "C-at")]),
        (["CATXCAT"], ["cat"], {"first": True}, [("repeated", "cat")]),
        (["CA", "TT"], ["cat"], {"boggle": True}, [("repeated", "cat")]),
        (["QI", "TX"], ["quit", "it"], {"boggle": True}, []),
        (["SHELL"], ["shell"], {"ban": ["hell", "shell", "lleh"]}, []),
        (["CATEA"], ["cat", "ea"], {"ban": ["ate"]}, [("banned", "ate")]),
        (["STRASSE", "IŞIKXXX"], ["Straße", "ışık"], {}, []),
        (["NINO"], ["niño"], {}, [("missing", "niño")]),
        (["NINO"], ["niño"], {"ignore_accents": True}, []),
    ],
)
def test_cases(grid, words, options, expected):
    assert kinds_of(grid, words, **options) == expected


def test_a_key_with_a_path():
    grid, bent = ["CA", "XT"], ((0, 0), (0, 1), (1, 1))
    assert kinds_of(grid, ["cat"], [KeyEntry("cat", 0, 0, path=bent)], path="bend") == []
    for wrong in (bent[:2], ((0, 0), (1, 0), (1, 1)), ((0, 0), (0, 1), (9, 9))):
        assert kinds_of(grid, ["cat"], [KeyEntry("cat", 0, 0, path=wrong)], path="bend") == [("wrong-key", "cat")]


def test_a_word_with_endless_bending_paths_is_simply_repeated():
    (verdict,) = fastsearch.check(Puzzle(["A" * 6] * 6, ["a" * 12]), path="bend")
    assert [(finding.kind, finding.count) for finding in verdict.findings] == [("repeated", 100)]


def test_a_board_past_the_budget_is_an_error_not_a_pass():
    puzzle = Puzzle(["A" * 6] * 6, ["a" * 12, "a" * 11])
    (verdict,) = fastsearch.check(puzzle, path="bend", max_steps=1_000_000)
    assert "--max-steps" in verdict.error and not verdict.sound


def test_a_batch_too_large_to_hold_is_taken_in_parts(monkeypatch):
    monkeypatch.setattr(placements, "MOST_CELLS", 7)
    grids = ["CAT", "CATXCAT", "CATXCATXCAT", "CAT"]
    verdicts = list(fastsearch.check([Puzzle([grid], ["cat"]) for grid in grids], ignore="duplicate"))
    assert [(verdict.id, verdict.sound, bool(verdict.error)) for verdict in verdicts] == [
        ("#1", True, False),
        ("#2", False, False),
        ("#3", False, True),
        ("#4", True, False),
    ]


def test_the_rows_of_one_grid_are_not_taken_for_many():
    with pytest.raises(fastsearch.UsageError, match="Puzzle"):
        fastsearch.check(["CATX", "XDOG"], ["cat"])


def book(*records):
    return {"b.jsonl": "".join(json.dumps(record) + "\n" for record in records), "ban.txt": "rat\n"}


SOUND = {"id": "good", "grid": ["CAT"], "words": ["cat"], "key": [{"word": "cat", "row": 0, "column": 0}]}
FAULTY = {
    "id": "bad",
    "grid": ["CATFISH", "DUGXRAT", "OWLXLWO"],
    "words": ["cat", "catfish", "dog", "owl"],
    "key": [{"word": "catfish", "row": 1, "column": 0, "direction": "E"}],
}


def test_the_text_report(call):
    run = call("check", "b.jsonl", "--ban", "ban.txt", "--base", 1, files=book(SOUND, FAULTY))
    assert run.status == 1
    assert run.out == (
        "bad (b.jsonl:2)\n"
        "  nested     cat lies only inside catfish, at (1, 1) going E\n"
        "  missing    dog\n"
        "             near miss from (2, 1) going E: (2, 2) holds U, not O\n"
        "  repeated   owl at (3, 1) going E, (3, 7) going W\n"
        "  banned     rat at (2, 5) going E\n"
        "  wrong-key  catfish: the key says (2, 1) going E, but it is at (1, 1) going E\n"
        "  unkeyed    cat at (1, 1) going E\n"
        "  unkeyed    dog\n"
        "  unkeyed    owl at (3, 1) going E, (3, 7) going W\n"
        "\n"
        "2 puzzles: 1 sound, 1 with findings (1 missing, 1 nested, 1 repeated, 1 banned, 1 wrong-key, 3 unkeyed). "
        "2 keys checked.\n"
    )


def test_json_holds_the_same_records_and_a_failed_puzzle_outranks_findings(call):
    files = book(SOUND, {"grid": ["AB", "C"], "words": ["ab"]}, FAULTY, SOUND | {"grid": ["CATS"], "id": 'a"\x9b\x1b'})
    lines, whole = call("check", "b.jsonl", "-f", "jsonl", files=files), call("check", "b.jsonl", "-f", "json")
    assert lines.status == whole.status == 2
    assert lines.err.count("error: b.jsonl:2") == 1
    assert "\x9b" not in lines.out and lines.records[3] == {"id": 'a"\x9b\x1b', "findings": []}
    assert set(lines.records[1]) == {"id", "error"}
    place = {"row": 1, "column": 0, "end_row": 1, "end_column": 2, "direction": "E"}
    miss = place | {"wrong": [1, 1], "found": "U", "expected": "O"}
    assert lines.records[2]["findings"][1]["near_misses"] == [miss]
    report = json.loads(whole.out)
    assert report["puzzles"] == lines.records
    findings = dict.fromkeys(KINDS, 0) | {"missing": 1, "nested": 1, "repeated": 1, "wrong-key": 1, "unkeyed": 3}
    assert report["summary"] == {"puzzles": 4, "failed": 1, "sound": 2, "keys": 3, "findings": findings}


def test_keys_that_are_read_in_bulk(call):
    entry = {"word": "cat", "row": 0, "column": 0, "end_row": 0, "end_column": 2, "direction": "E"}
    right = [{}, {"direction": "e"}, {"word": "CAT"}, {"note": 1}, {"path": [[0, 0], [0, 1], [0, 2]]}]
    wrong = [
        {"end_column": 1},
        {"end_row": -1},
        {"direction": "W"},
        {"row": 1 << 40},
        {"row": "x"},
        {"word": "a"},
    ]
    records = [SOUND | {"key": [entry | change]} for change in right + wrong]
    run = call(
        "check",
        "b.jsonl",
        "-f",
        "jsonl",
        "--ignore",
        "duplicate,duplicate-id,unkeyed",
        files=book(*records, SOUND | {"key": None}),
    )
    assert [len(record["findings"]) for record in run.records] == [0] * len(right) + [1] * len(wrong) + [0]


def test_a_sound_book_exits_0(call):
    run = call("check", "b.jsonl", files=book(SOUND, {"grid": ["EMU"], "words": ["emu"]}))
    assert (run.status, run.out) == (0, "2 puzzles: 2 sound. 1 key checked.\n")


@pytest.mark.parametrize(
    "arguments", [["-o", "r.pdf"], ["--only", "found"], ["--ban", "none.txt"], ["--ban", "ban.txt", "-o", "ban.txt"]]
)
def test_wrong_calls_exit_2(call, arguments):
    run = call("check", "b.jsonl", *arguments, files=book(SOUND))
    assert (run.status, run.out) == (2, "") and run.err.startswith("error: ")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--ban", "phrase"], "'heck darn' is banned as one phrase"),
        (["--ban", "word", "--exact"], "only in the case in which it is typed"),
        (["--min-length", "4"], "fewer than 4 letters are not checked"),
    ],
)
def test_what_goes_unchecked_is_told(call, arguments, said):
    files = {"g": "CATX\nHECK", "phrase": "heck darn", "word": "heck"}
    run = call("check", "g", "--word", "CAT", *arguments, files=files)
    assert (run.status, said in run.err) == (0, True)


@pytest.mark.parametrize(
    ("entry", "said"), [({"row": 0, "column": 0, "dir": "W"}, "says (0, 0) going W"), ({}, "cannot be read")]
)
def test_keys_in_other_spellings(call, entry, said):
    record = json.dumps({"grid": ["CAT", "XXX"], "words": ["cat"], "key": [{"word": "cat", **entry}]})
    assert call("check", "p", files={"p": f"{record}\n" * 2}).out.count(said) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"wildcard": "?"}, "--wildcard"),
        ({"top": 3}, "--top"),
        ({"language": "es", "clean": False}, "--no-clean"),
        ({"ignore": "twins"}, "duplicate-id"),
    ],
)
def test_options_that_check_cannot_honour_are_refused(options, cause):
    with pytest.raises(fastsearch.UsageError, match=cause):
        fastsearch.check(fastsearch.Puzzle(["CAT"], ["cat"]), **options)
