"""A listed word is never lost or shortened, and what is no word does not join a list."""

import io
from itertools import product
from random import Random

import pytest

import fastsearch
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow, read_rows

ROWS = ["TIGERQWMZK", "XPANDAHOVB", "LJZEBRAUFC", "IWHALEKSYD", "OQRABBITNE", "NVXOTTERGJ", "MBCAMELHWP", "SKSEALEQAZ"]
FOUND = ["tiger", "panda", "zebra", "whale", "rabbit", "otter"]
PACKED, SPACED = "\n".join(ROWS), "\n".join(map(" ".join, ROWS))


def read(text, name="p.txt", words=None, **rules):
    file = io.BytesIO(text.encode())
    file.name = name
    solver = fastsearch.Solver(words, engine="naive", **rules)
    return [result.puzzle for result in solver.solve_many(fastsearch.read(file))]


def numbered(words):
    return "\n".join(f"{number}. {word}" for number, word in enumerate(words, 1))


def beside(words):
    return "\n".join(f"{','.join(row)},,{word}" for row, word in zip(ROWS, [*words, ""], strict=True))


LISTS = {
    "lines": "\n".join,
    "double-spaced": "\n\n".join,
    "commas": ", ".join,
    "numbers": numbered,
    "bullets": lambda words: "\n".join(f"- {word}" for word in words),
    "clues": lambda words: "\n".join(f"{word} - a wild animal" for word in words),
    "points": lambda words: "\n".join(f"{word} 10 points" for word in words),
    "lengths": lambda words: "\n".join(f"{word} ({len(word)})" for word in words),
}
PAGES = [
    "Zoo\n\n{spaced}\n\n{list}\n",
    "{packed}\nWords:\n{list}\n",
    "Title: Zoo\n\n{list}\n\n{packed}\n",
    "{spaced}\n{list}",
]
# Each is absent, though SEAL is there.
ABSENT = ["lemur", "Lemur", "LEMUR", "seal pup", "SEAL PUP", "Seal pup", "Seal of the far north", "Apollo 11", "T-rex"]


def is_kept(puzzle, words, absent):
    """Listed as it is, or else named as a line that might be an entry."""
    named = len(puzzle._unread) == 1 and absent in puzzle._unread[0]
    return puzzle.words == ([word for word in words if word != absent] if named else words)


@pytest.mark.parametrize("style", LISTS)
def test_an_absent_entry_at_either_end_is_listed_or_reported(style):
    random = Random(style)
    for absent, case, place in product(ABSENT, (str.lower, str.upper, str.title), (0, len(FOUND))):
        words = list(map(case, FOUND))
        words.insert(place, absent)
        text = random.choice(PAGES).format(spaced=SPACED, packed=PACKED, list=LISTS[style](words))
        (puzzle,) = read_rows([TextRow(1, line) for line in text.split("\n")], Reading(quiet=True))
        assert list(puzzle.grid) == ROWS and is_kept(puzzle, words, absent), (text, puzzle.words)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("p.csv", beside),
        ("p.html", lambda words: f"<pre>{SPACED}</pre><ul>{''.join(f'<li>{word}' for word in words)}</ul>"),
        ("p.html", lambda words: f"<pre>{SPACED}</pre>{''.join(f'<p>{word}' for word in words)}"),
        ("p.md", lambda words: f"```\n{SPACED}\n```\n\n{numbered(words)}"),
    ],
)
def test_so_it_is_in_sheets_and_documents(name, write):
    for absent, case, place in product(ABSENT, (str.lower, str.upper), (0, len(FOUND))):
        words = list(map(case, FOUND))
        words.insert(place, absent)
        (puzzle,) = read(write(words), name)
        assert is_kept(puzzle, words, absent), (write(words), puzzle.words)


@pytest.mark.parametrize(("first", "last"), [("Lemur", "otter"), ("tiger", "Copper beech"), ("seal pup", "LEMUR")])
def test_what_is_typed_like_an_entry_is_listed(caplog, first, last):
    words = [first, "panda", "zebra", "whale", last]
    (puzzle,) = read(f"{SPACED}\n\n" + "\n".join(words))
    assert (puzzle.words, puzzle._unread, caplog.text) == (words, (), "")


def test_a_line_that_might_be_an_entry_gets_a_note_and_stays_with_its_puzzle(caplog):
    listed = "\n".join(FOUND).upper()
    puzzles = read(f"{SPACED}\n\n{listed}\n\n{SPACED}\n\nSanat\n{listed}")
    assert [one._unread for one in puzzles] == [(), ("Sanat",)]
    assert "'Sanat'" in caplog.text


NO_ENTRIES = ["Name ____", "NAME: ______", "Date_______", "© 2020", "www.zoo.org", "Page 2", "Circle them as you go."]


@pytest.mark.parametrize("line", NO_ENTRIES)
@pytest.mark.parametrize("form", ["{line}\n{words}", "{words}\n{line}", "{words}\n\n{line}"])
@pytest.mark.parametrize("case", [str.upper, str.title])
def test_what_is_plainly_no_entry_is_left_out(form, line, case):
    words = list(map(case, FOUND))
    (puzzle,) = read(f"{SPACED}\n\n" + form.format(line=line, words="\n".join(words)))
    assert (puzzle.words, puzzle._unread) == (words, ())


@pytest.mark.parametrize("line", ["Name ________", "© 2020 Zoo", "Words to find"])
def test_so_it_is_in_a_list_of_its_own_with_a_note(tmp_path, caplog, line):
    (tmp_path / "w").write_text("\n".join([line, *FOUND]))
    assert fastsearch.read_words(tmp_path / "w") == FOUND
    assert "w:1: " in caplog.text


def test_a_menu_is_no_part_of_the_list():
    (puzzle,) = read(f"Words found\n\nStart\nMore games\n\n{SPACED}\n\n" + "\n".join(FOUND).upper())
    assert puzzle.words == [word.upper() for word in FOUND]


@pytest.mark.parametrize("entry", ["{} - a young one", "{} a young one", "{}: young", "{} 10 points", "{} 3 4 E"])
def test_a_phrase_is_not_shortened_to_make_it_found(entry):
    words = [*map(str.upper, FOUND[:3]), "SEAL PUP", *map(str.upper, FOUND[3:])]
    (puzzle,) = read(f"{SPACED}\n\nWords:\n" + "\n".join(map(entry.format, words)))
    assert puzzle.words == words


@pytest.mark.parametrize("words", [["seal pup", "otter"], ["seal pup", "tiger cub", "otter"], ["seal pup", "ti ger"]])
def test_nor_is_it_split(words):
    assert read(f"{SPACED}\n\n" + "\n".join(words))[0].words == words


def test_a_space_for_a_semicolon_is_read_as_one_with_a_note(caplog):
    assert read(f"{PACKED}\ntiger;panda;lemur zebra\nwhale;otter;")[0].words == [
        *FOUND[:2],
        "lemur",
        "zebra",
        "whale",
        "otter",
    ]
    assert "--split lines" in caplog.text


@pytest.mark.parametrize("word", ["otter", "OTTER", "Otter", "lemur", "LEMUR"])
def test_a_list_of_one_word_is_not_the_next_title(word):
    puzzles = read(f"Old Zoo\n{PACKED}\n\n{word}\n\nNew Zoo\n{PACKED.replace('T', 'Q')}\n\ntiger\npanda\nemu")
    assert [(one.title, one.words) for one in puzzles] == [("Old Zoo", [word]), ("New Zoo", ["tiger", "panda", "emu"])]


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("{grid}\n\nLEMUR\n\n", ["LEMUR"]),
        ("Zoo\n\n{grid}\n\ntiger, word, panda, zebra\n\n", ["tiger", "word", "panda", "zebra"]),
        ("Zoo\n\n{grid}\n\nTIGER     PANDA\nZEBRA     WHALE\nJAGUAR\n\n", ["TIGER", "PANDA", "ZEBRA", "WHALE", "JAGUAR"]),
        *((f"Zoo\n\n{{grid}}\n\ntiger\npanda\nemu\n\n{foot}\n\n", ["tiger", "panda", "emu"]) for foot in ("{number}", "Page {number} of 3", "* * *")),
    ],
)  # fmt: skip
def test_each_page_of_a_book_has_its_own_title_and_list(page, words):
    puzzles = read("".join(page.format(grid=SPACED, number=number) for number in (1, 2, 3)))
    assert [(one.title, one.words) for one in puzzles] == [("Zoo" if "Zoo" in page else None, words)] * 3


def test_the_next_title_is_no_entry_though_the_grid_holds_it():
    puzzles = read(
        f"Zoo\n\nWords:\ntiger\npanda\n\n{SPACED}\n\nRabbit\n\nWords:\nemu\nyak\n\n{SPACED.replace('B', 'Q')}"
    )
    assert [(one.title, one.words) for one in puzzles] == [("Zoo", ["tiger", "panda"]), ("Rabbit", ["emu", "yak"])]


def test_one_entry_with_a_bullet_is_no_title():
    assert read(f"- lemur\n\n{SPACED}")[0].words == ["lemur"]


@pytest.mark.parametrize("form", ["{grid}\n\n{words}\n\n", "{words}\n\n{grid}\n\n"])
@pytest.mark.parametrize("step", [1, -1])
def test_lists_out_of_step_are_read_as_written(form, step):
    lists = [["tiger", "emu", "rabbit"], ["whale", "cod", "salmon"], ["maple", "oak", "willow"]]
    grids = ["\n".join(" ".join(word.upper().ljust(8, "Q")) for word in [*words, "xz"]) for words in lists]
    lists = lists[step:] + lists[:step]
    text = "".join(form.format(grid=grid, words="\n".join(words)) for grid, words in zip(grids, lists, strict=True))
    assert [one.words for one in read(text)] == lists


TURNED = ["".join(row) for row in zip(*ROWS, strict=True)]
SQUARE = [*ROWS, "QZQZQZQZQZ", "VXVXVXVXVX"]
DOWN = ["".join(row) for row in zip(*SQUARE, strict=True)]
SENSELESS = {
    "XML": ("<?xml version='1.0'?>\n" + "\n".join(f"<r>{row}</r>" for row in ROWS), "is XML or other markup"),
    "tags round the rows": ("\n".join(f"<r>{row}</r>" for row in ROWS), "is XML or other markup"),
    "two puzzles side by side": (
        "\n".join(f"{a},{word},{b},{word}" for a, b, word in zip(ROWS, [row[1:] + "Q" for row in ROWS[::-1]], [*FOUND, "", ""], strict=False)),
        "a second grid",
    ),
    "two spaced grids side by side": (
        "\n".join(f"{' '.join(row)}     {' '.join(row[::-1])}" for row in ROWS) + "\n\n" + "\n".join(FOUND),
        "a wide gap runs down this grid",
    ),
    "two packed grids side by side": (
        "\n".join(f"{row}     {row[1::2]}{row[::2]}" for row in ROWS) + "\n\n" + "\n".join(FOUND),
        "a wide gap runs down this grid",
    ),
    "scores for rows": ("100/100\n100/100\n100/100\n\ntiger\npanda", "would have no letters"),
    "numbers for words": (f"{PACKED}\n\n1.5\n12.25\n3.125", "would be numbers"),
    "one word among remarks": ("BUILDOUT\n\nbuild\nout\n\n7", "one row"),
    "a column of scores": ("\n".join(f"{n}00\t{row}\t100/100" for n, row in enumerate(ROWS, 2)), "no grid was found"),
    "a square on each line": ("\n".join(["".join(DOWN)] * 3) + "\n\n" + "\n".join(FOUND), "--reshape 10x10"),
}  # fmt: skip


@pytest.mark.parametrize("name", SENSELESS)
def test_a_reading_that_makes_no_sense_is_refused(name):
    text, said = SENSELESS[name]
    (puzzle,) = fastsearch.read(io.BytesIO(text.encode()))
    assert said in (puzzle.error or "")


def test_a_gap_that_words_cross_is_in_one_grid():
    (puzzle,) = read("\n".join(f"{' '.join(row[:5])}   {' '.join(row[5:])}" for row in ROWS), words=FOUND)
    assert list(puzzle.grid) == ROWS


def test_given_words_make_a_line_a_square():
    assert list(read("".join(DOWN), words=FOUND)[0].grid) == DOWN
    assert read("".join(DOWN), words=["lemur"])[0].rows == 1


@pytest.mark.parametrize("are_given", [True, False])
def test_words_that_cross_a_stray_blank_line_make_one_grid(caplog, are_given):
    text = "\n".join([*TURNED[:3], "", *TURNED[3:], "", *([] if are_given else FOUND)])
    assert [list(one.grid) for one in read(text, words=FOUND if are_given else None)] == [TURNED]
    assert ":5: the blank line above" in caplog.text


@pytest.mark.parametrize(("lines", "shapes"), [(1, [3]), (9, [9]), (10, [3] * 10), (36, [3] * 36), (39, [3] * 39)])
def test_boggle_boards_on_a_line_each_unless_they_make_a_square(lines, shapes):
    assert [one.rows for one in read("catxdogxs\n" * lines, words=["cat"], boggle=True)] == shapes


def test_a_conjunct_is_one_cell():
    assert read("ಕನ್ನಡ\nಕಮಲ", words=["ಕಮಲ"])[0].grid[0] == ("ಕ", "ನ್ನ", "ಡ")


@pytest.mark.parametrize(
    ("listed", "words"),
    [
        ("lemur\n\ntiger\npanda\n\nyak\n\nzebra\nwhale", ["lemur", "tiger", "panda", "yak", "zebra", "whale"]),
        ("word play\ntiger\npanda", ["word play", "tiger", "panda"]),
        (
            "tiger: a big cat\nkey: it opens a door\nword: a few letters\npanda: a bear",
            ["tiger", "key", "word", "panda"],
        ),
        ("1. tiger: a big cat\n2. solution: an answer\n3. panda: a bear", ["tiger", "solution", "panda"]),
        (
            "tiger - a big cat\nlemur - small, and grey\npanda - a bear\nzebra - horse",
            ["tiger", "lemur", "panda", "zebra"],
        ),
        (
            "Tiger: a big, wild cat\nEmu: tall, grey\nPanda: a bear\nZebra: black, white",
            ["Tiger", "Emu", "Panda", "Zebra"],
        ),
        ("tiger (cat), emu\npanda (bear), yak\nzebra (horse)", ["tiger", "emu", "panda", "yak", "zebra"]),
        ("tiger - a big cat\nemu - a bird, yak - an ox\npanda - a bear", ["tiger", "emu", "yak", "panda"]),
        ("TIGER   PANDA\nZEBRA   SEAL PUP\nSEA COW", ["TIGER", "PANDA", "ZEBRA", "SEAL PUP", "SEA COW"]),
        ("tiger / panda / seal pup / rock and roll", ["tiger", "panda", "seal pup", "rock and roll"]),
        ("Word,Clue\nlemur,a small one\ntiger,a big cat\npanda,a big bear", ["lemur", "tiger", "panda"]),
        ("TIGER\nPANDA\nZEBRA\nDifficulty: Easy", ["TIGER", "PANDA", "ZEBRA"]),
        (f"TIGER\nPANDA\nZEBRA\nCopper beech\n{SPACED}\nEMU\nOTTER", ["TIGER", "PANDA", "ZEBRA", "Copper beech"]),
    ],
)
def test_entries_that_look_like_something_else(listed, words):
    puzzle = read(f"{SPACED}\n\n{listed}")[0]
    assert (puzzle.words, puzzle._unread) == (words, ())


@pytest.mark.parametrize("form", ["{}\ntiger\npanda\n1984\nzebra", "8 10\n{}\ntiger\npanda\nzebra\n1984"])
def test_a_number_that_counts_nothing_might_be_an_entry(form):
    assert read(form.format(SPACED))[0]._unread == ("1984",)
