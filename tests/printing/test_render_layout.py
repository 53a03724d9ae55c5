"""The layout: everything fits its page, and a ring goes round its word and nothing else."""

import math
import xml.etree.ElementTree as ET
from itertools import combinations, pairwise

import pytest

from fastsearch.printing import pdf, svg
from fastsearch.printing.drawing import Group, Letters, Shape, pairs
from fastsearch.printing.measure import Estimate, wrapped
from fastsearch.printing.shaping import visual_runs
from fastsearch.printing.typeface import Typeface
from fastsearch.puzzle.model import Puzzle
from tests.printing.pages import every, laid_out, listed, names, text_boxes

SHAPES = {
    "one cell": Puzzle(["W"], ["w"]),
    "wide": Puzzle(["MW" * 35] * 2, names(20)),
    "tall": Puzzle(["MW"] * 70, names(20)),
    "shaped": Puzzle([["", "A", ""], ["B", "C", "D"]], ["bcd"]),
    "long cells": Puzzle([["QU", "SCH", "WWWWW"]] * 3, ["qusch"]),
    "long list": Puzzle(["ABCDEFGH"] * 8, names(330)),
    "long texts": Puzzle(["AB"], ["W" * 60, "ab"], title="Wonderful " * 40),
    "from the right": Puzzle(["בלכ", "אבג"], ["כלב", "חתול"], title="חיות (1)"),
}


@pytest.mark.parametrize("paper", ["a4", "letter", "fit"])
@pytest.mark.parametrize("shape", SHAPES)
def test_text_stays_on_the_page_and_clear_of_other_text(shape, paper):
    ruler = Typeface() if paper == "letter" else Estimate()
    pages = list(laid_out(SHAPES[shape], paper=paper, ruler=ruler).pages())
    for page in pages:
        boxes = list(text_boxes(page, ruler))
        for left, top, right, bottom, text in boxes:
            assert 20 < left < right < page.width - 20 and 20 < top < bottom < page.height - 20, text
        for a, b in combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (a, b)
    assert [word for page in pages for word in listed(page)] == SHAPES[shape].words * 2


def polygons(path):
    """Each closed piece of a path, with its curves cut into short lines."""
    pieces = []
    for letter, numbers in path:
        points = [complex(*point) for point in pairs(numbers)]
        if letter == "M":
            pieces.append([])
        elif letter == "C":
            a, (b, c, d) = pieces[-1][-1], points
            times = ((n / 4, 1 - n / 4) for n in range(1, 5))
            points = [u**3 * a + 3 * u * u * t * b + 3 * u * t * t * c + t**3 * d for t, u in times]
        pieces[-1] += points
    return pieces


def encloses(polygon, point):
    spokes = [corner - point for corner in [*polygon, polygon[0]]]
    return abs(sum(math.atan2((b / a).imag, (b / a).real) for a, b in pairwise(spokes))) > math.pi


@pytest.mark.parametrize(
    ("word", "rules", "pieces"),
    [
        ("g", {}, 1),
        ("fghi", {}, 1),
        ("qmie", {}, 1),
        ("ijfg", {"wrap": "horizontal"}, 2),
        ("msej", {"wrap": "both", "path": "bend"}, 2),
        ("msef", {"wrap": "both"}, 3),
        ("abglmic", {"path": "bend"}, 1),
        ("agfb", {"path": "bend"}, 1),
    ],
)
def test_a_ring_encloses_exactly_the_cells_of_its_word(word, rules, pieces):
    *_, answer = laid_out(Puzzle(["abcde", "fghij", "klmno", "pqrst"], [word]), **rules).pages()
    (ring,) = (group for group in every(Group, answer.items) if group.role == "ring")
    areas = [piece for shape in ring.items if shape.fill for piece in polygons(shape.path)]
    inside = {
        text
        for style in every(Letters, answer.items)
        for x, y, text in style.cells
        if any(encloses(area, complex(x, y - 0.29 * style.size)) for area in areas)
    }
    assert (inside, len(areas)) == (set(word), pieces)


def test_a_word_inside_another_has_a_narrower_ring_and_a_palindrome_has_one():
    *_, answer = laid_out(Puzzle(["LEVELS"], ["level", "levels"])).pages()
    rings = {group.word: group.items for group in every(Group, answer.items) if group.role == "ring"}
    (short,), (long,) = rings[0], rings[1]
    tops = [min(point.imag for point in polygons(ring.path)[0]) for ring in (short, long)]
    assert tops[0] > tops[1] + 1


def test_a_crowded_board_gets_a_small_grid_for_each_word():
    words = ["tea", "ate", "eat", "seat", "east", "zoo"]
    *_, answer = laid_out(Puzzle(["TE", "AS"], words), boggle=True).pages()
    assert listed(answer) == words
    assert sum(len(style.cells) for style in every(Letters, answer.items)) == 5 * 4


@pytest.mark.parametrize(("others", "expected"), [(1, ["cat", "Word0"]), (200, ["cat"])])
def test_of_a_dictionary_only_the_words_in_the_grid_are_listed(others, expected):
    page, _ = laid_out(Puzzle(["CAT"]), words=["cat", "CAT", "at", *names(others)], min_length=3).pages()
    assert listed(page) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [(None, ["Own", "week-9", "Word search 3"]), ("Zoo", ["Own", "Zoo 2", "Zoo 3"])],
)
def test_titles_in_a_book(title, expected):
    puzzles = [Puzzle("A", ["a"], **own) for own in ({"title": "Own"}, {"id": "week-9"}, {"id": "p.txt#3"})]
    assert [page.label for page in laid_out(*puzzles, title=title).pages()][:3] == expected


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (Puzzle(["A" * 301], ["b"]), "1 x 301 is too large"),
        (Puzzle(["A" * 60] * 60, ["aa"]), "too many to draw"),
        (Puzzle([["W" * 30] * 20], ["b"]), "longest cell is too long"),
    ],
)
def test_what_would_be_illegible_is_refused(puzzle, cause):
    complaints = []
    book = laid_out(puzzle, Puzzle("B", ["b"]), complain=complaints.append)
    assert [cause in complaint for complaint in complaints] == [True]
    assert [listed(page) for page in book.pages()] == [["b"], ["b"]]


def test_any_text_makes_well_formed_svg():
    puzzle = Puzzle(["<&", '">'], ["<&", "a\x01\ufffeb"], title="</title>\n]]>")
    root = ET.fromstring(b"".join(svg.document(laid_out(puzzle), None)))
    assert {"</title> ]]>", "<&", "a\\x01\\ufffeb", "<", '"'} <= set(root.itertext())


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("שלום עולם", [("שלום עולם", True)]),
        ("חידה 12", [("12", False), ("חידה ", True)]),
        ("Zoo: חיות 3.5!", [("Zoo: ", False), ("3.5", False), ("חיות ", True), ("!", False)]),
        # A pair of brackets takes one direction (N0), and after Arabic a number's sign is not part of it (W2).
        ("חיות (Animals) 3", [("3", False), (") ", True), ("Animals", False), ("חיות (", True)]),
        ("Zoo (חיות) 3", [("Zoo (", False), ("חיות", True), (") ", False), ("3", False)]),
        ("حيوانات 50%", [("%", True), ("50", False), ("حيوانات ", True)]),
        ("חיות 50%", [("50%", False), ("חיות ", True)]),
        ("حيوانات 1-2", [("2", False), ("-", True), ("1", False), ("حيوانات ", True)]),
        ("levels: [ Level(7 חיות", [("levels: [ Level(7 ", False), ("חיות", True)]),
        ("חיות Zoo 2", [("Zoo 2", False), ("חיות ", True)]),
    ],
)
def test_runs_of_mixed_direction_are_put_in_visual_order(text, runs):
    assert visual_runs(text) == runs


def test_letters_that_join_or_stack_are_shaped():
    typeface = Typeface()

    def top(text):
        return min(y for _, numbers in typeface.font(text, False).shaper.outline(text)[0] for y in numbers[1::2])

    assert typeface.width("ببب") < 0.8 * 3 * typeface.width("ب")
    assert top("И\u0301") < top("И") - 0.15
    puzzle = Puzzle(["بيت"], ["بيت", "किताब"])
    files = {b"".join(pdf.document(laid_out(puzzle, ruler=typeface), typeface)) for _ in range(2)}
    assert len(files) == 1


def test_a_puzzle_page_shows_no_ring():
    page, _ = laid_out(Puzzle(["CAT"], ["cat"])).pages()
    assert {group.role for group in every(Group, page.items)} == {"peek", "word"}
    assert not any(style.bold for style in every(Letters, page.items))
    assert [item.fill for item in page.items if isinstance(item, Shape)] == [None, None]


def test_a_line_is_filled_before_it_is_broken():
    ruler = Estimate()
    assert wrapped("one two three four", ruler, ruler.width("one two three") + 0.01, 3) == ["one two three", "four"]
