"""Which texts are the same letters."""

import random

import pytest

import fastsearch
from fastsearch.puzzle import alphabet
from fastsearch.puzzle.rules import Rules
from fastsearch.support.texts import Texts

FAMILY = "👨\u200d👩\u200d👧"


@pytest.mark.parametrize(
    ("grid", "word", "rules", "columns", "count"),
    [
        (["\u202bכלבא\u202c", "\u202bדהוז\u202c"], "כלב", {}, 4, 1),
        (["C\xadA\u200eT\u2060"], "c\u200ba\u034ft", {}, 3, 1),
        (["C\u200eAT"], "CA\ufe0fT", {"exact": True}, 3, 1),
        ([["\u200f", "C\u200f", "A", "T"], [None, "X", "X", "\ufeffX"]], "cat", {}, 4, 1),
        (["C \u200e A T"], "cat", {}, 3, 1),
        (["❤\ufe0f⭐"], "❤⭐\ufe0f", {}, 2, 1),
        ([f"{FAMILY}⭐"], f"{FAMILY}⭐", {}, 2, 1),
        (["ĲS"], "ijs", {}, 2, 1),
        (["IJS"], "Ĳs", {}, 3, 1),
        (["ĲS"], "IJS", {"exact": True}, 2, 0),
        (["שלום"], "שָׁלוֹם", {}, 4, 0),
        (["שלום"], "שָׁלוֹם", {"ignore_accents": True}, 4, 1),
        (["كتب"], "كَتَبَ", {"ignore_accents": True}, 3, 1),
        (["اب"], "أب", {"ignore_accents": True}, 2, 0),
        (["KAESE"], "Käse", {"same": "Ä=AE"}, 5, 1),
        (["KÄSE"], "kaese", {"same": {"ä": "ae"}}, 4, 1),
        (["KAESE"], "Käse", {"same": ["Ä=AE"], "ignore_accents": True}, 5, 1),
        (["KAESE"], "Kase", {"same": ["Ä=AE"], "ignore_accents": True}, 5, 0),
        (["ЕЖИК"], "ёжик", {"same": ["Ё=Е"]}, 4, 1),
        (["YS"], "ijs", {"same": ["IJ=Y"]}, 2, 1),
        (["JAM"], "iam", {"same": ["J=I"]}, 3, 1),
        (["AB"], "bc", {"same": ["A=B", "B=C"]}, 2, 0),
        (["Kaese"], "Käse", {"same": ["Ä=AE"], "exact": True}, 5, 1),
    ],
)
@pytest.mark.parametrize("engine", ["naive", "aho-corasick", "per-cell"])
def test_letters(grid, word, rules, columns, count, engine):
    result = fastsearch.solve(grid, [word], engine=engine, **rules)
    assert (result.puzzle.columns, result.count) == (columns, count)


@pytest.mark.parametrize("same", ["Ä", "=A", "A= "])
def test_a_spelling_needs_both_sides(same):
    with pytest.raises(fastsearch.UsageError, match="--same"):
        fastsearch.Solver(["a"], same=same)


@pytest.mark.parametrize("rules", [{}, {"exact": True}, {"ignore_accents": True}, {"wildcard": "."}, {"same": "AB=Ж"}])
def test_a_list_folds_as_its_words_do(rules, monkeypatch):
    monkeypatch.setattr(alphabet, "TABLE_BYTES", 0)
    letters, rules = "aAbB .-'ßẞİıIÅéÉŒĲΣςЖёךǰŉ한\u212b\u200e\xad\u0301\u1112\u1161ệ", Rules.of(**rules)
    for seed in range(200):
        chance = random.Random(seed)
        some = chance.sample(letters, 5)
        words = ["".join(chance.choices(some, k=chance.randint(0, 6))) for _ in range(8)]
        assert alphabet.fold_words(Texts.of(words), rules).tolist() == [alphabet.fold_word(w, rules) for w in words]


def test_a_filler_that_is_the_wildcard_stays_in_a_word():
    assert alphabet.fold_words(Texts.of(["C.A-T"]), Rules.of(wildcard=".")).tolist() == ["c.at"]


def test_endless_marks_and_flags_are_letters_like_any_other():
    cell = "X" + "\u0301\u0316" * 200_000
    assert fastsearch.solve([["A", cell, "B"]], ["b", "ax"]).missing == ["ax"]
    assert fastsearch.solve([f"A{cell[:101]}B"], [f"a{cell[:101].lower()}"]).count == 1
    assert fastsearch.Puzzle(["\U0001f1e9\U0001f1ea" * 50_000 + "A"]).columns == 50_001
