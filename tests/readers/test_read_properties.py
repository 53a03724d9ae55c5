"""Seeded properties of the readers: what is written is read back, and damage is met with an error."""

import os
import re
from random import Random

import pytest

import fastsearch
from tests import layouts

ROUNDS = int(os.environ.get("FASTSEARCH_TEST_ROUNDS", "80"))


def read_back(path, words_given):
    batches = fastsearch.read(path).batches(words_given)
    return [batch.puzzle(index) for batch in batches for index in range(len(batch))]


@pytest.mark.parametrize(
    ("write", "with_words", "words_given"),
    [(write, True, given) for write in layouts.WITH_WORDS for given in (False, True)]
    + [(write, False, True) for write in layouts.WITHOUT_WORDS],
)
def test_what_is_written_is_read_back(tmp_path, write, with_words, words_given):
    for seed in range(ROUNDS // (5 if write is layouts.workbook else 1)):
        random = Random(seed)
        samples = layouts.random_samples(random, random.randint(1, 3), with_words)
        text = write(samples, random)
        (tmp_path / "p").write_bytes(layouts.saved(text, random))
        puzzles = read_back(tmp_path / "p", words_given)
        context = f"seed {seed}\n{text if isinstance(text, str) else ''}"
        assert [one.error or list(one.grid) for one in puzzles] == [one.grid for one in samples], context
        if not words_given:
            assert [one.words for one in puzzles] == [one.words for one in samples], context


def damaged(data, random):
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 2, 10])):
        place = random.randrange(len(data) + 1)
        insert = random.choice(
            [b"", b"", b"\n", b"\n\n", b" ", b",", b'"', b"7", b"Q", b"[", b"\r", random.randbytes(1)]
        )
        data[place : place + random.choice([0, 1, 1, 5, 40, len(data)])] = insert
    return bytes(data)


@pytest.mark.parametrize("write", [layouts.grids, *layouts.WITH_WORDS])
def test_damaged_bytes_give_a_result_or_an_error_that_names_the_file(tmp_path, write):
    path = tmp_path / "p"
    for seed in range(ROUNDS):
        random = Random(seed)
        text = write(layouts.random_samples(random, 3, write is not layouts.grids), random)
        path.write_bytes(damaged(layouts.saved(text, random), random))
        results = list(fastsearch.Solver(["cat"] if seed % 2 else None).solve_many(fastsearch.read(path)))
        assert results, seed
        for result in results:
            assert re.match(rf"{re.escape(str(path))}.*: \S", result.error) if result.error else result.puzzle.grid
        try:
            assert fastsearch.read_words(path)
        except fastsearch.InputError as error:
            assert str(error).startswith(str(path))
