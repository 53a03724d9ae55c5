"""Reading a PDF book, and a photo beside RapidOCR alone on the whole picture. The unit of work is a page."""

import random
from string import ascii_uppercase

import fastsearch
from fastsearch.support.threads import usable_cpus
from tests.pages.drawn import grid_with, photographed, picture, saved


def puzzle_of(seed, side):
    chance = random.Random(seed)
    words = ["".join(chance.choices(ascii_uppercase, k=chance.randint(4, min(8, side)))) for _ in range(side)]
    return fastsearch.Puzzle(grid_with(words, side, side, seed), words, title=f"Theme {seed}")


def test_book(timed, scale, tmp_path):
    """A page for each puzzle, and one for its answers."""
    puzzles = [puzzle_of(seed, 15) for seed in range(max(2, round(100 * scale)))]
    fastsearch.render(fastsearch.Solver().solve_many(puzzles), tmp_path / "book.pdf")
    again = timed("a PDF book", "read", lambda: list(fastsearch.read(tmp_path / "book.pdf")), 2 * len(puzzles), 1)
    assert [(each.grid, each.words, each.title) for each in again] == [(p.grid, p.words, p.title) for p in puzzles]


def test_photo(in_turns, scale, tmp_path):
    """Two million pixels. Both have their models loaded, and the same threads."""
    puzzle, path = puzzle_of(1, 15 if scale == 1 else 5), tmp_path / "photo.jpg"
    page = picture(puzzle.grid, puzzle.words, puzzle.title)
    path.write_bytes(saved(photographed(page.resize([round(1.5 * side) for side in page.size])), "JPEG", quality=85))
    rivals = {"fastsearch": lambda: list(fastsearch.read(path))}
    if scale == 1:
        rivals["fastsearch"]()  # This switches onnxruntime's telemetry off, which must come before its import.
        from rapidocr import RapidOCR

        threads = min(usable_cpus(), 4)
        alone = RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": threads})
        rivals["RapidOCR alone"] = lambda: alone(path).txts
        for warm_up in rivals.values():
            assert warm_up()
    (again,) = in_turns("a photo with its list", rivals, 1, rounds=3)["fastsearch"]
    assert (again.grid, again.words) == (puzzle.grid, puzzle.words)
