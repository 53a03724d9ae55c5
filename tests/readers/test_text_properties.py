"""Seeded properties of the text reader: decorated and mixed files, and the compiled reader against the careful one."""

import os
from random import Random

import pytest
from fastsearch.readers.cuts import Cuts

import fastsearch
from fastsearch.packed.batch import Batch
from fastsearch.readers.reading import Mark
from tests.layouts import SCRIPTS
from tests.readers.test_read_properties import damaged
from tests.styles import Style, planted

ROUNDS = int(os.environ.get("FASTSEARCH_TEST_ROUNDS", "150"))
# Three and four bytes to a letter, and more letters than a byte has codes for.
WIDE_SCRIPTS = ("".join(map(chr, range(0x4E00, 0x4F40))), "".join(map(chr, range(0x10400, 0x10418))))


def read_back(path, words_given):
    batches = fastsearch.read(path).batches(words_given)
    return [batch.puzzle(index) for batch in batches for index in range(len(batch))]


def mixed(random, styles, counts, letters):
    """A text in each style in turn, and what it holds."""
    puzzles = [
        (style, planted(random, letters)) for style, count in zip(styles, counts, strict=True) for _ in range(count)
    ]
    text = "".join(style.write(puzzle, number) for number, (style, puzzle) in enumerate(puzzles, 1))
    return text, [style.expected(puzzle) for style, puzzle in puzzles]


@pytest.mark.parametrize("words_given", [False, True, None])
def test_decorated_puzzles_in_two_styles_are_read_back(tmp_path, use_kernels, words_given):
    use_kernels(False)
    for seed in range(ROUNDS):
        random = Random(seed)
        styles = [Style(random, with_words=words_given is False or random.random() < 0.6) for _ in range(2)]
        text, expected = mixed(random, styles, [random.randint(1, 2), random.randint(0, 2)], random.choice(SCRIPTS))
        (tmp_path / "p").write_text(text, "utf-8")
        found = [(one.error or list(one.grid), one.words) for one in read_back(tmp_path / "p", words_given)]
        assert found == expected, f"seed {seed}\n{text}"


def told(path, words_given, caplog):
    caplog.clear()
    return [(one, one._location) for one in read_back(path, words_given)], [
        said for said in caplog.messages if "compiling" not in said
    ]


def in_batches(path, words_given):
    return sum(len(item) for item in fastsearch.read(path).items(words_given) if isinstance(item, Batch))


def collection(random):
    words_given = random.choice([False, True, None])
    styles = [Style(random, words_given is False or random.random() < 0.5, is_plain=True) for _ in range(2)]
    letters = random.choice([*SCRIPTS, SCRIPTS[0], SCRIPTS[0], *WIDE_SCRIPTS])
    return words_given, styles, letters, random.choice(["\n", "\n", "\r\n"])


def test_the_compiled_reader_agrees_with_the_careful_one(tmp_path, use_kernels, caplog):
    path, taken, rounds = tmp_path / "p", 0, ROUNDS // 2
    for seed in range(rounds):
        random = Random(seed)
        words_given, styles, letters, ending = collection(random)
        data = mixed(random, styles, [9, 5], letters)[0].replace("\n", ending).encode()
        path.write_bytes(damaged(data, random) if seed % 3 else data)
        use_kernels(False)
        careful = told(path, words_given, caplog)
        use_kernels(True)
        assert told(path, words_given, caplog) == careful, seed
        taken += in_batches(path, words_given)
    assert taken > 4 * rounds


def test_the_compiled_reader_packs_small_files_as_the_careful_one_reads_them(tmp_path, use_kernels, caplog):
    taken, rounds = 0, ROUNDS // 5
    for seed in range(rounds):
        random = Random(seed)
        words_given, styles, letters, ending = collection(random)
        most = random.choice([1, 1, 2])
        for number in range(10):
            text = mixed(random, [styles[number > 6]], [random.randint(1, most)], letters)[0]
            data = (text.rstrip() if seed % 2 else text).replace("\n", ending).encode()
            (tmp_path / f"{number}.txt").write_bytes(damaged(data, random) if random.random() < 0.15 else data)
        use_kernels(False)
        careful = told(tmp_path, words_given, caplog)
        use_kernels(True)
        assert told(tmp_path, words_given, caplog) == careful, seed
        taken += in_batches(tmp_path, words_given)
    assert taken > 4 * rounds


def test_reading_from_a_mark_gives_the_rest(tmp_path, use_kernels):
    use_kernels(False)
    for seed in range(ROUNDS // 5):
        random = Random(seed)
        data = damaged(mixed(random, [Style(random), Style(random)], [2, 2], SCRIPTS[0])[0].encode(), random)
        (tmp_path / "p").write_bytes(data)
        items = list(fastsearch.read(tmp_path / "p").items(False, cuts=Cuts(1)))
        for place, mark in enumerate(items):
            if isinstance(mark, Mark):
                rest = fastsearch.read(tmp_path / "p").items(False, cuts=Cuts(1 << 30, mark))
                assert list(rest) == [item for item in items[place:] if not isinstance(item, Mark)], seed


def spaced(rows):
    return "\n".join(map(" ".join, rows))


FORMS = {
    "words that touch": lambda rows, words, _: "\n".join([*rows, *words, "", ""]),
    "a count in the header": lambda rows, words, _: "\n".join([f"12 12 {len(words)}", *rows, *words, ""]),
    "labelled titles": lambda rows, words, n: f"# {n * 2654435761:x}\n{spaced(rows)}\n\n{', '.join(words)}\n\n",
    "spaces, by shape": lambda rows, words, _: f"{spaced(rows)}\n\n{' '.join(w + 'Q' for w in words)}\n\n",
    "dashes": lambda rows, *_: "\n".join([*rows, "", ""]).replace("E", "-").replace("A", "-"),
    "stars": lambda rows, *_: f"{spaced(rows)}\n\n".replace("E", "*"),
    "some digits": lambda rows, *_: f"{spaced(rows)}\n\n".replace("E", "3"),
    "only digits": lambda rows, *_: "\n".join(["".join(str(ord(c) % 10) for c in row) for row in rows] + ["", ""]),
}


@pytest.mark.parametrize("name", FORMS)
def test_the_compiled_reader_takes_these_forms(tmp_path, use_kernels, caplog, name):
    random, path, count = Random(name), tmp_path / "p", 30 + ROUNDS // 15
    puzzles = [planted(random, shape=(12, 12)) for _ in range(count)]
    longer = ["".join(random.choices(SCRIPTS[0], k=random.choice([4, 5, 6, 7, 8, 9, 10, 11]))) for _ in range(5)]
    texts = (FORMS[name](one.grid, random.sample(one.words + longer, 10), n) for n, one in enumerate(puzzles))
    path.write_text("".join(texts))
    use_kernels(False)
    careful = told(path, None, caplog)
    use_kernels(True)
    assert told(path, None, caplog) == careful
    assert len(careful[0]) == count < 2 * in_batches(path, None)
