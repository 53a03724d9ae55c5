"""--top, --dictionary, --grid, and the letters of a wildcard."""

from random import Random

import numpy as np
import pytest

import fastsearch
from fastsearch import InputError, Puzzle, Solver, UsageError
from fastsearch.packed import placements
from fastsearch.packed.batch import batched
from fastsearch.puzzle.rules import Rules
from fastsearch.run.advice import Adviser
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
from fastsearch.run.typed_grid import typed_puzzle
from tests import oracle


def likeliest(grid, words, top, nests, **rules):
    found = oracle.occurrences(grid, words, **rules)

    def length(occurrence):
        return len(oracle.fold_word(occurrence[0]))

    def is_own(one):
        return nests or not any(length(other) > length(one) and set(one[1]) <= set(other[1]) for other in found)

    firsts = {}
    for occurrence in filter(is_own, found):
        firsts.setdefault(occurrence[0], occurrence)
    return sorted(firsts.values(), key=length, reverse=True)[:top]


@pytest.mark.parametrize("rules", [{}, {"wrap": "both"}, {"path": "bend"}, {"boggle": True}, {"first": True}])
def test_top_is_the_oracles_ranking(rules):
    plain = {"path": "bend", "first": True, "min_length": 3} if "boggle" in rules else {**rules, "first": False}
    for seed in range(12):
        random = Random(seed)

        def words(random=random):
            return ["".join(random.choices("ab", k=random.randint(1, 5))) for _ in range(9)]

        shapes = [(random.randint(1, 3), random.randint(2, 4)) for _ in range(3)]
        cells = ["A", "B", "A", "B", "X", *["AB", ""] * (seed % 2)]
        puzzles = [Puzzle([random.choices(cells, k=wide) for _ in range(high)], words()) for high, wide in shapes]
        shared, top = random.choice([None, words()]), random.choice([1, 3, 20])
        every = Solver(shared, engine="naive", **rules).solve_many(puzzles)
        for result, whole in zip(
            Solver(shared, top=top, engine="naive", **rules).solve_many(puzzles), every, strict=True
        ):
            expected = likeliest(result.puzzle.grid, shared or result.puzzle.words, top, "boggle" in rules, **plain)
            assert [(match.word, match.path, match.direction) for match in result.matches] == expected, seed
            assert result.missing == whole.missing
            assert result.score == (sum(len(word) // 5 + 1 for word, *_ in expected) if "boggle" in rules else None)


def test_search_ranks_too():
    grids = np.frombuffer(b"CATFISHDOGXXXX" + b"CATXXXXXXXXXXX", np.uint8).reshape(2, 2, 7)
    found = Solver(["cat", "dog", "catfish"], top=5).search(grids)
    assert (found.puzzle.tolist(), found.word.tolist()) == ([0, 0, 1], [2, 1, 0])


def test_a_puzzle_with_too_much_to_rank_fails_alone(monkeypatch):
    monkeypatch.setattr(placements, "MOST_CELLS", 50)
    results = Solver(["aaa", "aa"], top=2).solve_many([["AAAX"], ["A" * 9] * 9, ["AAX"]])
    assert [result.count or "to rank" in result.error for result in results] == [1, True, 1]


def test_a_dictionary_gives_common_words_first_and_no_short_ones():
    solver = Solver(["zzyzx"], dictionary="ru", top=2, engine="aho-corasick")
    assert solver.words[0] == "zzyzx"
    assert [match.word for match in solver.solve(["ЧТОЪЪЪ", "ЪЪЪЪЪЪ", "ЪЪЪДОМ"]).matches] == ["что", "дом"]
    assert (solver.solve(["НЕЪ"]).matches, solver.solve(["НЕЪ"]).missing) == ([], ["zzyzx"])
    assert fastsearch.solve(["НЕЪ"], dictionary="RU", min_length=2, top=1).matches[0].word == "не"
    with pytest.raises(UsageError, match="en, es"):
        Solver(dictionary="../en")


@pytest.mark.parametrize(
    ("grid", "word", "rules", "letters"),
    [
        (["C?T"], "cat", {}, "CAT"),
        (["cut"], "c?t", {}, "CUT"),
        (["C?T"], "c?t", {}, "C?T"),
        (["TCU"], "c?t", {"wrap": "both"}, "CUT"),
        (["CU", "XT"], "cu?", {"path": "bend", "directions": "E,S"}, "CUT"),
        ([["QU", "I", "T"]], "?ui?", {}, "QUIT"),
        (["QIT"], "q?it", {"boggle": True}, "QUIT"),
        (["ICECREAM"], "Ice cr??m", {}, "ICE CREAM"),
        (["STRASSEN"], "straße?", {}, "STRASSEN"),
        (["CAFÉ"], "caf?", {"ignore_accents": True}, "CAFÉ"),
        (["किताब"], "?ताब", {}, "किताब"),
        (["STORM"], "st.rm", {"wildcard": "."}, "STORM"),
        (["CAT"], "cXt", {"wildcard": "x"}, "CAT"),
    ],
)
def test_letters(grid, word, rules, letters):
    result = fastsearch.solve(grid, [word], **{"wildcard": "?", "directions": "E", "engine": "naive", **rules})
    assert [match.letters for match in result.matches] == [letters]


@pytest.mark.parametrize(
    ("text", "size", "boggle", "grid"),
    [
        ("CAT/DOG/", None, False, ("CAT", "DOG")),
        ("C A T / D O G", None, False, ("CAT", "DOG")),
        ("-----/-eat-", None, False, ("-----", "-eat-")),
        ("QU,A/B,C", None, False, (("QU", "A"), "BC")),
        ("ABCDEF", (2, 3), False, ("ABC", "DEF")),
        ("ABCDEFGHI", None, False, ("ABCDEFGHI",)),
        ("ABCDQuFGHI", None, True, ("ABC", "DQF", "GHI")),
    ],
)
def test_a_typed_grid(text, size, boggle, grid):
    assert typed_puzzle(text, size, boggle).grid == grid


@pytest.mark.parametrize(("text", "size"), [("", None), ("CAT/DO", None), ("CAT//DOG", None), ("CAT", (2, 2))])
def test_a_mistyped_grid(text, size):
    with pytest.raises(InputError, match=r"^--grid: "):
        typed_puzzle(text, size, False)


@pytest.mark.parametrize("typed", ["CAT/XXX/DOG", "CAT XXX DOG", "CAT, XXX, DOG", "C A T/X X X/D O G"])
def test_a_typed_grid_takes_any_separator(typed):
    assert typed_puzzle(typed, None, False).grid == ("CAT", "XXX", "DOG")


DICTIONARY = ["abab", "bba", "AAB", "ab", "baab", "bbb", "a-b-a"]


@pytest.mark.parametrize("rules", [{}, {"path": "bend"}, {"boggle": True}, {"top": 3}, {"wildcard": "x"}])
def test_a_dictionary_comes_after_each_puzzles_own_list(rules):
    for seed in range(6):
        random, chosen = Random(seed), Rules.of(**{"min_length": 3} | rules)
        lists = [["".join(random.choices("ab", k=3)) for _ in range(random.randint(0, 3))] for _ in range(6)]
        puzzles = [Puzzle([random.choices("AABBX", k=4) for _ in "ab"], words or None) for words in lists]
        pipeline = Pipeline(Searcher(None, chosen, "naive", dictionary=DICTIONARY))
        results = [result for solved in pipeline.solve(batched(puzzles), "paths") for result in solved.results()]
        counts = [count for solved in pipeline.solve(batched(puzzles), "count") for count in solved.counts]
        for result, words, count in zip(results, lists, counts, strict=True):
            whole = fastsearch.solve(result.puzzle.grid, words + DICTIONARY, engine="naive", min_length=3, **rules)
            assert (result.matches, result.score, count) == (whole.matches, whole.score, whole.count)
            assert result.missing == [word for word in whole.missing if word in words]
            assert result.to_dict()["missing"] == (result.missing if words else None)


def test_only_listed_words_are_missing_however_they_are_given():
    grid, words = ["ДОМЪ", "НЕЪЪ"], ["кот", "Не"]
    results = [
        fastsearch.solve(grid, words, dictionary="ru"),
        fastsearch.solve({"grid": grid, "words": words}, dictionary="ru"),
        Solver(words, dictionary="ru").solve({"grid": grid, "words": ["replaced"]}),
        *Solver(dictionary="ru").solve_many([Puzzle(grid, words), Puzzle(grid, words)]),
    ]
    for result in results:
        assert [match.word for match in result.matches][:2] == ["Не", "дом"]
        assert result.to_dict()["missing"] == result.missing == ["кот"]
    assert results[0].puzzle.words is None


@pytest.mark.parametrize("given", [[], ["--word", "кот", "--word", "елка"]])
def test_reports_and_notes_name_no_absent_word_of_a_dictionary(cli, given):
    files = {"p.json": '{"grid": ["ДОМЁЩЁ", "ЪЪЪЪЪЪ"], "words": ["кот", "елка"]}'}

    def solve(*options):
        run = cli("solve", "p.json", "--dictionary", "ru", *given, *options, files=files)
        assert run.err == ""
        return run

    assert solve("-f", "jsonl").records[0]["missing"] == ["кот", "елка"]
    assert solve("-f", "positions").out.count("not found") == 2
    assert '"[""кот"",""елка""]"' in solve("-f", "csv", "--per", "puzzle").out.replace(", ", ",")


@pytest.mark.parametrize(
    ("grid", "word", "option"),
    [
        ("BAER", "Bär", "--same Ä=AE"),
        ("GRÜN", "gruen", "--same Ü=UE"),
        ("ЕЛКА", "ёлка", "--same Ё=Е"),
        ("YSXX", "ijs", "--same IJ=Y"),
        ("BARX", "Bär", "--ignore-accents"),
        ("BXRX", "Bär", None),
    ],
)
def test_a_note_names_the_spelling_that_would_find_a_word(grid, word, option, caplog):
    searcher = Searcher([word], Rules.of())
    Adviser(searcher).consider(next(searcher.solve(batched([Puzzle([grid])]), "paths")))
    assert caplog.messages == [f"#1: {word!r} is missing, but {option} would find it"] * bool(option)


@pytest.mark.parametrize("rules", [{}, {"wrap": "both"}, {"path": "bend"}])
def test_letters_in_bulk_are_those_of_each_match(rules):
    random = Random(0)
    grids = [Puzzle(["".join(random.choices("abcÉ?", k=5)) for _ in range(3)]) for _ in range(4)]
    searcher = Searcher(["a?", "ab", "?b ?", "??c?", "?"], Rules.of(wildcard="?", **rules), "naive")
    (solved,) = searcher.solve(batched(grids), "paths")
    assert solved.letters(3, len(solved.hits)).tolist() == [match.letters for _, match in solved.occurrences()][3:]
