"""Masks, levels, bonus words and the clean default."""

import random
from itertools import product
from unicodedata import combining, normalize

import pytest

from fastsearch import InputError, UsageError, generate
from fastsearch.generator import attempts, builtin, maker
from fastsearch.generator.kernels.arranging import STRAYS_LEFT
from fastsearch.generator.masks import SHAPES, Mask
from fastsearch.puzzle.offensive import offensive_words
from tests import oracle
from tests.generator.judge import assert_sound, leftover

RING = ["..########..", *["####....####"] * 2, *["############"] * 5, "..########.."]
LEVELS = {"easy": ["E", "S"], "medium": ["E", "S", "SE", "NE"], "hard": list(oracle.COMPASS)}
OFFENSIVE = set(offensive_words(["en", "es", "de"]))
# Filler is drawn from the words' letters, so these make offensive words likely.
TEMPTING = ["stats", "taste", "exits", "toast", "assist", "sixes", "title", "seats", "tattoo", "axes"]


def shape_of(puzzle):
    return ["".join("#" if cell else "." for cell in row) for row in puzzle.grid]


def drawn(mask, rows, columns):
    return ["".join("#" if cell else "." for cell in row) for row in Mask(mask).cells(rows, columns)]


@pytest.mark.parametrize("seed", range(24))
def test_masked_and_clean_puzzles_satisfy_the_oracle(seed):
    chance = random.Random(seed)
    mask, level = [*SHAPES, RING][seed % 6], chance.choice(list(LEVELS))
    words, ban = chance.sample(TEMPTING, 4) + chance.sample(builtin.WORDS, 2), ["tea", "sit"]
    bonus, message = chance.choice([[], ["quiz"]]), chance.choice([None, "Well done"])
    size = chance.choice([None, (15, 17)])
    options = {"mask": mask, "level": level, "ban": ban, "bonus": bonus, "message": message, "size": size}
    puzzle = next(generate(words, seed=seed, **options))
    assert puzzle.words == words and size in (None, (puzzle.rows, puzzle.columns))
    assert shape_of(puzzle) == drawn(mask, puzzle.rows, puzzle.columns)
    assert puzzle.meta["directions"] == LEVELS[level]
    covered = assert_sound(puzzle, ban, LEVELS[level], bonus)
    assert not spelled([puzzle], OFFENSIVE)
    assert leftover(puzzle, covered).startswith("WELLDONE" if message else "")


def spelled(book, words):
    """Those of three or four letters, as chance makes them, that lie outside the listed words, accents aside."""
    found = set()
    for puzzle in book:
        cells = {(r, c): plain(cell) for r, row in enumerate(puzzle.grid) for c, cell in enumerate(row)}
        covers = [set(line(key.row, key.column, key.direction, len(key.word))) for key in puzzle.key]
        for (row, column), way, size in product(cells, oracle.COMPASS, (3, 4)):
            path = line(row, column, way, size)
            text = "".join(cells.get(cell) or "#" for cell in path)
            if text in words and not any(cover.issuperset(path) for cover in covers):
                found.add(text)
    return found


def line(row, column, way, size):
    down, right = oracle.COMPASS[way]
    return [(row + down * step, column + right * step) for step in range(size)]


def plain(text):
    return "".join(mark for mark in normalize("NFD", text.lower().replace("æ", "ae")) if not combining(mark))


@pytest.mark.parametrize(
    ("words", "offensive"),
    [
        (TEMPTING, ["ass", "sex", "tit"]),
        (["pató", "túa", "tapú", "puá", "útpa"], ["puta", "teta", "puto"]),
        (["tuck", "luck", "cult", "kult", "lulu"], ["kut", "lul", "cul", "kuk"]),
        (["fnæænf", "æfnfæænn"], ["faen"]),
    ],
)
def test_no_language_and_no_accent_gets_an_offensive_word_into_a_grid(words, offensive):
    def book(**options):
        return generate(words, size=12, puzzles=8, seed=1, language="da", **options)

    assert spelled(book(clean=False), offensive) and not spelled(book(), offensive)


def test_a_language_without_a_list_is_refused():
    with pytest.raises(UsageError, match="--language"):
        generate(language="xx")


def test_pick_draws_no_offensive_word_of_english_or_of_the_lists_language(caplog):
    def drawn_from(words, **options):
        return {word for puzzle in generate(words, pick=2, puzzles=30, seed=1, **options) for word in puzzle.words}

    decent = ["gato", "perro", "martillo", "conejo"]
    assert drawn_from([*decent, "Putas", "cabron", "FUCK"]) == set(decent)
    assert "never drawn: 3 offensive words" in caplog.text
    assert drawn_from(["bite", "con", "otter", "newt", "fish", "shits"]) == {"bite", "con", "otter", "newt", "fish"}
    assert drawn_from(["hure", "otter", "newt"], language=["fr", "de"]) == {"otter", "newt"}
    assert "shit" in drawn_from(["shit", "otter", "newt"], clean=False)


@pytest.mark.parametrize(
    ("words", "options", "said"),
    [
        (["class"], {"size": "1x5"}, None),
        (["tit"], {"size": "1x3"}, "placed as listed"),
        (["owl"], {"size": 6, "bonus": ["grass"]}, None),
        (["z"], {"size": "1x9", "message": "You got it"}, None),
        (["ku", "tuk"], {"size": "1x5", "ban": ["kk"]}, None),
    ],
)
def test_what_was_asked_for_is_no_offence(words, options, said, caplog):
    (puzzle,) = generate(words, directions="E", seed=1, **options)
    assert_sound(puzzle, bonus=options.get("bonus", ()))
    notes = [note for note in caplog.messages if not note.startswith("compiling")]
    assert [said in note for note in notes] == [True] * bool(said)


def test_a_word_cuts_through_what_a_message_would_spell():
    book = list(generate(message="Great title, class!", puzzles=10, seed=1))
    assert not spelled(book, ["tit", "ass"])
    assert all(leftover(puzzle, assert_sound(puzzle)).startswith("GREATTITLECLASS") for puzzle in book)


@pytest.mark.parametrize(("words", "options"), [(["xse", "xose"], {}), (["o"], {"message": "sexsex"})])
def test_what_cannot_be_clean_is_refused(words, options, monkeypatch):
    monkeypatch.setattr(maker, "_ALL_ATTEMPTS", 1_000_000)
    with pytest.raises(InputError, match=r"the offensive word 'sex'.* --no-clean"):
        next(generate(words, size="1x7", directions="E", seed=1, **options))
    assert next(generate(words, size="1x7", directions="E", seed=1, clean=False, **options))


def test_a_puzzle_that_only_an_early_attempt_finds_is_not_lost_to_the_default(monkeypatch):
    build = attempts.Builder.attempt

    def only_the_first_and_unclean(self, numbers, attempt, budget, bans):
        tried = build(self, numbers, attempt, budget, bans)
        if attempt or not len(bans.wider):
            tried.outcomes[:] = STRAYS_LEFT
        return tried

    monkeypatch.setattr(attempts.Builder, "attempt", only_the_first_and_unclean)
    monkeypatch.setattr(maker, "_ALL_ATTEMPTS", 3_000_000)
    assert_sound(next(generate(["cat", "dog"], size=5, seed=1)))


def test_punctuation_is_never_filler(call):
    run = call("generate", "--word", "Paris, France", "--size", 14, "--puzzles", 5, "--seed", 1, "-f", "jsonl")
    assert ["".join(map("".join, record["grid"])).count(",") for record in run.records] == [1] * 5
    assert "gives away 'Paris, France'" in run.err


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("size", [(9, 9), (15, 15), (16, 22)])
def test_a_shape_is_symmetrical_and_touches_every_edge(name, size):
    cells = Mask(name).cells(*size)
    assert (cells == cells[:, ::-1]).all() and cells.any(axis=0).all() and cells.any(axis=1).all()
    assert 0.35 < cells.mean() < 0.9 and not cells[0, 0]


@pytest.mark.parametrize(
    "picture",
    [".##.\n####\n#..#\n", "\n ##\r\n####\r\n#  #\r\n\r\n", ". # # .\n# # # #\n# . . #", ",#,#,\n#,#,#,#\n#,,,#"],
)
def test_a_picture_gives_its_shape_and_its_size(picture, tmp_path):
    (tmp_path / "m").write_bytes(picture.encode())
    assert shape_of(next(generate(["owl"], mask=tmp_path / "m", seed=1))) == [".##.", "####", "#..#"]


def test_a_picture_is_stretched_to_a_size():
    assert drawn(["#.", "##"], 4, 4) == ["##..", "##..", "####", "####"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"mask": "blob"}, UsageError, "neither a file nor one of circle"),
        ({"mask": ["...", "..."]}, InputError, "the mask has no cells"),
        ({"mask": ["###.###"]}, InputError, "cannot place 'horse': too long for a mask of 1x7"),
        ({"level": "expert"}, UsageError, "--level"),
        ({"bonus": ["seahorse"]}, InputError, "a --bonus word spells it too"),
        ({"bonus": ["darning"], "ban": ["darn"]}, InputError, "spells the banned word"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=message):
        generate(["horse"], **options)


def test_directions_overrule_a_level():
    (puzzle,) = generate(level="easy", directions="N", seed=1)
    assert {entry.direction for entry in puzzle.key} == {"N"} and puzzle.meta["directions"] == ["N"]


def test_easy_puzzles_run_forwards_for_their_readers():
    themes = {"he": ["חתול", "כלב", "סוס"], "ar": ["قطة", "كلب", "حصان"], "en": ["cat", "dog"]}
    for level, leftwards in (("easy", ["W", "S"]), ("medium", ["W", "S", "NW", "SW"])):
        book = list(generate(themes=themes, level=level, seed=1))
        assert [puzzle.meta["directions"] for puzzle in book] == [leftwards, leftwards, LEVELS[level]]
        for puzzle in book:
            assert_sound(puzzle, directions=puzzle.meta["directions"])


def test_hard_puzzles_have_false_starts():
    words = ["jukebox", "wizard", "gryphon"]

    def starts(level):
        book = generate(words, size=12, level=level, puzzles=5, seed=1)
        return sum(len(oracle.occurrences(puzzle.grid, [word[:3] for word in words])) for puzzle in book)

    assert starts("hard") >= 15 * 2.5 > 15 * 1.5 > starts(None)
