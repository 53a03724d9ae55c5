"""Masks, levels, bonus words and the clean default."""

import random

import pytest

import fastsearch
from fastsearch import InputError, UsageError, generate
from fastsearch.generator import attempts, builtin, maker
from fastsearch.generator.kernels.arranging import STRAYS_LEFT
from fastsearch.generator.masks import SHAPES, Mask
from fastsearch.puzzle.offensive import LANGUAGES, offensive_words
from tests import oracle
from tests.generator.judge import assert_sound, leftover

RING = ["..########..", *["####....####"] * 2, *["############"] * 5, "..########.."]
LEVELS = {"easy": ["E", "S"], "medium": ["E", "S", "SE", "NE"], "hard": list(oracle.COMPASS)}
# The longer ones do not come by chance, and the oracle is slow.
SHORT_AND_OFFENSIVE = [word for word in offensive_words() if word.isalpha() and len(word) <= 4]
# Filler is drawn from the words' letters, so these make offensive words likely.
TEMPTING = ["stats", "taste", "exits", "toast", "assist", "sixes", "title", "seats", "tattoo", "axes"]


def shape_of(puzzle):
    return ["".join("#" if cell else "." for cell in row) for row in puzzle.grid]


def drawn(mask, rows, columns):
    return ["".join("#" if cell else "." for cell in row) for row in Mask(mask).cells(rows, columns)]


@pytest.mark.parametrize("seed", range(36))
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
    covered = assert_sound(puzzle, ban + SHORT_AND_OFFENSIVE, LEVELS[level], bonus)
    assert leftover(puzzle, covered).startswith("WELLDONE" if message else "")


def test_it_is_the_default_that_makes_a_book_clean():
    def unclean(**options):
        book = generate(TEMPTING, size=12, puzzles=60, seed=1, **options)
        return sum(not verdict.sound for verdict in fastsearch.check(book, clean=True))

    assert unclean(clean=False) > 30 and unclean(language="de") > 30 and unclean() == 0


def test_the_lists_of_offensive_words():
    assert {"ass", "shit", "piss", "fag"} <= set(offensive_words("EN"))
    assert all(min(map(len, offensive_words(language))) >= 3 for language in LANGUAGES)
    with pytest.raises(UsageError, match="--language"):
        generate(language="xx")


@pytest.mark.parametrize(
    ("words", "options", "said"),
    [
        (["class"], {"size": "1x5"}, None),
        (["tit"], {"size": "1x3"}, "placed as listed"),
        (["xse", "xose"], {"size": "1x7"}, "puzzle-1 is not clean"),
        (["o"], {"size": "1x7", "message": "sexsex"}, "the words and the message"),
        (["owl"], {"size": 6, "bonus": ["grass"]}, "which check --clean will report"),
    ],
)
def test_what_cannot_be_clean_is_made_with_a_note(words, options, said, caplog):
    (puzzle,) = generate(words, directions="E", seed=1, **options)
    assert_sound(puzzle, bonus=options.get("bonus", ()))
    notes = [note for note in caplog.messages if not note.startswith("compiling")]
    assert [said in note for note in notes] == [True] * bool(said)


def test_a_puzzle_that_only_an_early_attempt_finds_is_not_lost_to_the_default(monkeypatch):
    build = attempts.Builder.attempt

    def only_the_first_and_unclean(self, numbers, attempt, budget, bans):
        tried = build(self, numbers, attempt, budget, bans)
        if attempt or len(bans.firm):
            tried.outcomes[:] = STRAYS_LEFT
        return tried

    monkeypatch.setattr(attempts.Builder, "attempt", only_the_first_and_unclean)
    monkeypatch.setattr(maker, "_ALL_ATTEMPTS", 3_000_000)
    assert_sound(next(generate(["cat", "dog"], size=5, seed=1)))


def test_punctuation_is_never_filler(cli):
    run = cli("generate", "--word", "Paris, France", "--size", 14, "--puzzles", 5, "--seed", 1, "-f", "jsonl")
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


def test_hard_puzzles_have_false_starts():
    words = ["jukebox", "wizard", "gryphon"]

    def starts(level):
        book = generate(words, size=12, level=level, puzzles=5, seed=1)
        return sum(len(oracle.occurrences(puzzle.grid, [word[:3] for word in words])) for puzzle in book)

    assert starts("hard") >= 15 * 2.5 > 15 * 1.5 > starts(None)
