"""Every engine against the oracle: one table of named cases, then seeded random ones."""

import random

import numpy as np
import pytest

import fastsearch
from fastsearch import Puzzle, Solver
from tests import oracle

ENGINES = ["naive", "aho-corasick", "aho-corasick-jit", "per-cell", "auto"]
WRAPS = ["none", "horizontal", "vertical", "both"]

# name: grid, words, rules, the number of occurrences
CASES = {
    "overlapping": (["ABABA"], ["aba"], {}, 4),
    "nested": (["CATFISH"], ["cat", "catfish", "fish"], {}, 3),
    "palindrome": (["XEYEX"], ["eye"], {}, 2),
    "word and its reverse": (["STOP", "XXXX"], ["stop", "pots"], {}, 2),
    "one cell": (["A"], ["a", "aa"], {}, 1),
    "one letter whatever the directions": (["XA", "AX"], ["a"], {"directions": ["N"]}, 2),
    "one column": (["D", "O", "G"], ["dog", "god", "dogs"], {}, 2),
    "not across rows": (["XXC", "ATX"], ["cat"], {}, 0),
    "not across a corner": (["XXXC", "XXXX", "AXXX", "XTXX"], ["cat"], {}, 0),
    "last row and column": (["XXC", "XXA", "CAT"], ["cat"], {}, 2),
    "phrases": (["ICEAGE", "XTREXX"], ["ice age", "T-Rex"], {}, 2),
    "repeated entry": (["CATX"], ["Cat", "CAT", "c-a-t"], {}, 1),
    "fillers": (["C-AT", "C.AT"], ["c-at", "c.at"], {}, 0),
    "digits": (["1234", "R2D2"], ["321", "r2d2", "qrs"], {}, 2),
    "same low bits as a letter": (["#!4", "CAT"], ["cat"], {}, 1),
    "hole": ([["C", "", "A", "T"], ["C", "A", "T", ""]], ["cat"], {}, 1),
    "two letters in a cell": ([["QU", "I", "T"]], ["quit", "q", "qu", "uit"], {}, 2),
    "two letters, backwards": ([["A", "CH", "U"]], ["ucha", "uhca"], {}, 1),
    "sharp s": (["GRÖßE"], ["grösse", "grös"], {}, 1),
    "final sigma": (["ΟΔΟΣ"], ["οδος"], {}, 1),
    "Turkish i": (["İNCİ", "KIZX"], ["inci", "kız"], {}, 2),
    "first": (["XXTAC", "CATXX"], ["cat"], {"first": True}, 1),
    "min length": (["CATS"], ["at", "cat"], {"min_length": 3}, 1),
    "wrap uses no cell twice": (["ABC", "XXX", "XXX"], ["abca", "cab"], {"wrap": "both"}, 1),
    "wrap, same cells": (["AB", "XX"], ["ab"], {"wrap": "both"}, 1),
    "wrap, a long diagonal": (["AEC", "DBF"], ["abcdef"], {"wrap": "both"}, 1),
    "wrap, one row": (["TCA"], ["cat"], {"wrap": "both", "directions": ["SE"]}, 1),
    "bend": (["ABCE", "SFCS", "ADEE"], ["abcced", "see", "abcb"], {"path": "bend"}, 2),
    "bend and wrap": (["AXB"], ["ab"], {"path": "bend", "wrap": "horizontal"}, 1),
    "exact": (["Cat-", "CATß"], ["Cat", "cat", "t-", "Tss"], {"exact": True}, 2),
    "accents count": (["CAFÉ"], ["cafe", "cafe\u0301"], {}, 1),
    "accents ignored": (["CŒURÉ", "ΆΛΦΑЙ"], ["coeure", "αλφά", "αи"], {"ignore_accents": True}, 2),
    "Boggle": (["QIT", "XTE"], ["quit", "qit", "quite", "it"], {"boggle": True}, 2),
    "wild cell": (["C?TX"], ["cat", "cut", "coat"], {"wildcard": "?"}, 2),
    "wild word": (["CUT", "TOC"], ["c.t"], {"wildcard": "."}, 2),
    "no wildcard unless asked": (["C?T", "CAT"], ["c?t"], {}, 1),
    "wild, but no hole or filler": ([["C", "", "T"], ["C", "-", "T"]], ["c?t"], {"wildcard": "?"}, 0),
    "wild, one letter of a cell": ([["QU", "I", "T"]], ["q?it", "?it", "??it"], {"wildcard": "?"}, 2),
    "wild, a letter with marks": ([["कि", "?", "ब"]], ["किताब", "?ताब", "क?ब"], {"wildcard": "?"}, 2),
    "wild and bending": (["C?", "XT"], ["cat", "c??x"], {"wildcard": "?", "path": "bend"}, 3),
}


def serves(engine, rules):
    needs_a_walk = rules.get("path") == "bend" or rules.get("boggle") or rules.get("wildcard")
    return not (needs_a_walk and engine.startswith("aho"))


def found(result):
    for match in result.matches:
        assert (match.row, match.column) == match.path[0]
        assert (match.end_row, match.end_column) == match.path[-1]
    return [(match.word, match.path, match.direction) for match in result.matches]


@pytest.mark.parametrize(
    ("engine", "name"),
    [(engine, name) for name in CASES for engine in ENGINES if serves(engine, CASES[name][2])],
)
def test_named_case_plain_and_compiled(engine, name):
    grid, words, rules, count = CASES[name]
    expected = oracle.occurrences(grid, words, **rules)
    assert len(expected) == count
    assert found(fastsearch.solve(grid, words, engine=engine, **rules)) == expected
    assert found(fastsearch.solve(Puzzle(grid, words), engine=engine, **rules)) == expected


@pytest.mark.parametrize("engine", ["aho-corasick", "aho-corasick-jit"])
def test_an_engine_that_cannot_match_wildcards_says_so(engine):
    with pytest.raises(fastsearch.UsageError, match="wildcard needs per-cell or naive"):
        Solver(["c?t"], wildcard="?", engine=engine)


CELL_SETS = [
    "AB",
    "ABCabc",
    "AB-1",
    "ЖЯБ",
    ["A", "B", "AB", "BA", ""],
    ["S", "ß", "A"],
    [chr(0x4E00 + index) for index in range(300)],
    [chr(0x4E00 + index) for index in range(70)],
    ["Q", "U", "É", "e", "Œ", "o"],
    ["क", "कि", "ता"],
]


def random_grid(rng, cells, longest_side):
    rows, columns = (rng.choice([1, 2, rng.randint(1, longest_side), rng.randint(3, longest_side)]) for _ in "rc")
    return [[rng.choice(cells) for _ in range(columns)] for _ in range(rows)]


def random_words(rng, grids, cells, shortest):
    """Mostly words that some grid holds, perhaps around an edge."""
    words = ["".join(rng.choices(cells, k=rng.randint(shortest, 6))) for _ in range(3)]
    for _ in range(rng.choice([2, 8, 45])):
        grid, (down, right) = rng.choice(grids), rng.choice(list(oracle.COMPASS.values()))
        row, column = rng.randrange(len(grid)), rng.randrange(len(grid[0]))
        steps = range(rng.randint(shortest, 6))
        words.append("".join(grid[(row + k * down) % len(grid)][(column + k * right) % len(grid[0])] for k in steps))
    return words


def random_rules(rng, wrap, path):
    rules = {"wrap": wrap, "path": path, "first": rng.random() < 0.25, "min_length": rng.choice([None, None, 3])}
    if rng.random() < 0.5:
        rules["directions"] = rng.sample(list(oracle.COMPASS), rng.randint(1, 7))
    if rng.random() < 0.4:
        rules[rng.choice(["exact", "ignore_accents"])] = True
    return rules | {"boggle": path == "bend" and rng.random() < 0.3}


def smudged(rng, letters, wildcard):
    return [wildcard if rng.random() < 0.15 else letter for letter in letters]


@pytest.mark.parametrize("wildcard", [None, "?"])
@pytest.mark.parametrize("path", ["straight", "bend"])
@pytest.mark.parametrize("wrap", WRAPS)
def test_random_batches_plain_and_compiled(wrap, path, wildcard):
    for seed in range(10 if wildcard else 60 if (wrap, path) == ("none", "straight") else 20):
        rng = random.Random(f"{seed}{wrap}{path}{wildcard}")
        cells = CELL_SETS[seed % len(CELL_SETS)]
        side = 9 if path == "straight" or (len(cells) > 6 and not wildcard) else 3 if wildcard else 4
        grids = [random_grid(rng, cells, side) for _ in range(rng.randint(1, 4))]
        grids += [rng.sample(grids[-1], len(grids[-1])) for _ in range(rng.randint(0, 2))]
        rules, shared = random_rules(rng, wrap, path), rng.random() < 0.65
        lists = [random_words(rng, grids, cells, rng.randint(1, 4)) for _ in grids]
        if wildcard:
            rules["wildcard"] = rng.choice("?-")
            grids = [[smudged(rng, row, rules["wildcard"]) for row in grid] for grid in grids]
            lists = [["".join(smudged(rng, oracle.letters(w), rules["wildcard"])) for w in own[:12]] for own in lists]
        lists = [lists[0]] * len(grids) if shared else lists
        expected = [oracle.occurrences(grid, words, **rules) for grid, words in zip(grids, lists, strict=True)]
        for engine in filter(lambda name: serves(name, rules), ENGINES):
            solver = Solver(lists[0] if shared else None, engine=engine, **rules)
            results = list(solver.solve_many(map(Puzzle, grids, lists)))
            assert list(map(found, results)) == expected, (seed, engine)
            if rules["boggle"]:
                folding = {name: rules[name] for name in rules.keys() & {"exact", "ignore_accents", "wildcard"}}
                assert [result.score for result in results] == [oracle.boggle_score(e, **folding) for e in expected]


@pytest.mark.parametrize(("count", "shortest"), [(20, 4), (20, 2), (300, 4), (300, 5), (300, 2)])
def test_compiled_prefilters_at_every_stride(count, shortest):
    """Which windows are looked at depends on the lowest bit of a stride, and the table on the words."""
    rng = np.random.default_rng([count, shortest])
    for width in (2, 3, 4, 7, 8, 15, 16, 32, 33, 63, 64, 65, 128, 4096):
        grids = rng.choice(np.frombuffer(b"ABCQR", np.uint8), (1 + 200 // width, 7, width))
        words = ["".join(rng.choice(list("abcqr"), size)) for size in rng.integers(shortest, 8, count)]
        for wrap in ("none", "both"):
            walked, matched = (Solver(words, engine=name, wrap=wrap).search(grids) for name in ENGINES[3:1:-1])
            assert len(walked) > 0
            assert all(map(np.array_equal, vars(walked).values(), vars(matched).values())), (width, wrap)


@pytest.mark.parametrize("path", ["straight", "bend"])
def test_a_sieve_of_a_long_list_loses_nothing(path, use_kernels):
    use_kernels(False)
    for seed, cells in enumerate(CELL_SETS * 2):
        rng = random.Random(f"{seed}{path}")
        grids, rules = [random_grid(rng, cells, 3) for _ in "ab"], random_rules(rng, rng.choice(WRAPS), path)
        words = random_words(rng, grids, cells, 1)
        results = Solver([*words, "z" * 1000], **rules).solve_many(grids)
        assert list(map(found, results)) == [oracle.occurrences(grid, words, **rules) for grid in grids]


def columns_of(matches):
    return [column.tolist() for column in vars(matches).values()]


@pytest.mark.parametrize("engine", ENGINES[1:])
@pytest.mark.parametrize("shape", [(67, 7, 11), (1, 70, 131), (1, 1, 9001), (3, 2500, 2), (1, 3, 4500)])
def test_arrays_that_span_blocks_and_leave_lanes_empty(engine, shape):
    grids = np.random.default_rng(1).choice(np.frombuffer(b"ABC", np.uint8), shape)
    words = ["abca", "cab", "ba", "abcabcab", "ccccc"]
    matches = Solver(words, engine=engine).search(grids)
    assert len(matches) > 100
    assert columns_of(matches) == columns_of(Solver(words, engine="naive").search(grids))


def test_array_columns_agree_with_the_oracle():
    grids = np.random.default_rng(2).choice(np.frombuffer(b"ABCD", np.uint8), (5, 4, 7))
    words = ["ab", "AB", "d", "cab"]
    expected = [
        (puzzle, words.index(word), *cells[0], *cells[-1], fastsearch.DIRECTIONS.index(name) if name else -1)
        for puzzle, grid in enumerate(grids)
        for word, cells, name in oracle.occurrences([row.tobytes().decode() for row in grid], words)
    ]
    assert list(zip(*columns_of(Solver(words).search(grids)), strict=True)) == expected
    assert list(zip(*columns_of(Solver().search(grids, [words] * 5)), strict=True)) == expected


def test_a_large_alphabet_plain_and_compiled():
    letters = [chr(0x4E00 + index) for index in range(3000)]
    rng = random.Random(3)
    grid = ["".join(rng.choices(letters, k=30)) for _ in range(20)]
    words = [row[3:7] for row in grid] + ["".join(letters[index : index + 30]) for index in range(0, 3000, 30)]
    expected = oracle.occurrences(grid, words)
    for engine in ENGINES:
        assert found(fastsearch.solve(grid, words, engine=engine)) == expected


@pytest.mark.parametrize("wrap", ["none", "both"])
@pytest.mark.parametrize("wild_words", [0, 2, 40])
def test_compiled_search_with_a_few_wildcards(wild_words, wrap):
    rng = random.Random(wild_words)
    grids = [["".join(rng.choices("ABCZ?", [9, 9, 9, 3, 1], k=11)) for _ in range(6)] for _ in range(3)]
    words = ["".join(rng.choices("abc", k=rng.randint(2, 7))) for _ in range(40)]
    words[:wild_words] = [
        word[:place] + "?" + word[place + 1 :] for word in words[:wild_words] for place in [len(word) // 2]
    ]
    results = Solver(words, engine="per-cell", wildcard="?", wrap=wrap).solve_many(grids)
    assert list(map(found, results)) == [oracle.occurrences(grid, words, wildcard="?", wrap=wrap) for grid in grids]


def test_compiled_wildcards_keep_to_the_budget_puzzle_by_puzzle():
    solver = Solver(["abc", "b?", "a" * 9], engine="per-cell", wildcard="?", max_steps=2000)
    easy, hard, last = solver.solve_many([["ABCX"], ["?" * 30] * 30, ["A?C"]])
    assert (easy.count, "--max-steps" in hard.error, last.count) == (3, True, 3)


@pytest.mark.parametrize("rules", [{}, {"ignore_accents": True}, {"exact": True}, {"wildcard": "?"}], ids=str)
@pytest.mark.parametrize("letters", ["ЯяЖжЁё", "ЯяЖж- '", "ÉéEeß", "ЯяЖ?"])
def test_a_long_list_beyond_ascii_plain_and_compiled(letters, rules):
    rng = random.Random(1)
    words = ["Я" + "".join(rng.choices(letters, k=rng.randint(2, 5))) for _ in range(2500)]
    grid = [rng.choices("Я" + letters.strip("- '?"), k=5) for _ in range(2)]
    result = Solver(words, engine="per-cell", **rules).solve(grid)
    assert found(result) == oracle.occurrences(grid, words, **rules)
