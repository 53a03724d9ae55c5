"""A book for a printer: trim sizes, gutters, large print, greys, and what a record says."""

import json
import re
from itertools import combinations

import pytest
from pypdf import PdfReader

import fastsearch
from fastsearch import InputError, Puzzle, UsageError, generate
from fastsearch.printing.drawing import SHADE, Group, Letters, Shape, Text
from fastsearch.printing.typeface import Typeface
from tests.conftest import ROOT
from tests.printing.pages import every, laid_out, listed, names, text_boxes

THEMES = ROOT / "data/themes.csv"
PETS = ["cat", "dog", "hamster"]


@pytest.fixture(scope="module")
def themed():
    return list(generate(themes=THEMES, size=15, level="medium", seed=1))


@pytest.fixture(scope="module")
def secretive():
    return next(generate(PETS, size=9, mask="heart", message="Well done!", bonus=["owl"], level="easy", seed=1))


def pages_of(*puzzles, title=None, **style):
    return list(laid_out(*puzzles, paper="6x9in", ruler=Typeface(), title=title, style=style).pages())


def said(page):
    return " ".join(text.text for text in every(Text, page.items))


def test_two_commands_make_a_large_print_book(cli, tmp_path):
    made = cli("generate", "--themes", THEMES, "--size", 15, "--level", "easy", "--seed", 1, "-o", "b.txt")
    options = ["--paper", "6x9in", "--large-print", "--gutter", "0.25in", "--grey"]
    printed = cli("render", "b.txt", *options, "-o", "b.pdf")
    assert (made.status, printed.status, printed.err) == (0, 0, "")
    pages = PdfReader(tmp_path / "b.pdf").pages
    assert [list(page.mediabox) for page in pages] == [[0, 0, 432, 648]] * 12
    assert all(text in pages[0].extract_text() for text in ("At the Seaside", "Words run across or down.", "Rock pool"))
    # A colour would have the press mix four inks.
    assert not any(re.search(rb"\b(rg|RG)\b", page.get_contents().get_data()) for page in pages)


@pytest.mark.parametrize(
    ("each", "answer_pages", "large_print"), [(1, 6, False), (2, 3, False), (4, 2, False), (6, 1, False), (4, 6, True)]
)
def test_text_keeps_to_the_margins_and_a_gutter_that_alternates(themed, each, answer_pages, large_print):
    style = {"margin": "0.5in", "gutter": "18pt", "answers_per_page": each, "large_print": large_print}
    pages, ruler = pages_of(*themed, title="A book", **style), Typeface()
    assert [page.is_answer for page in pages] == [False] * 6 + [True] * answer_pages
    for number, page in enumerate(pages, 1):
        left, right = (54, 396) if number % 2 else (36, 378)
        boxes = list(text_boxes(page, ruler))
        assert left - 0.01 <= min(box[0] for box in boxes) + page.shift < left + 1
        assert right - 1 < max(box[2] for box in boxes) + page.shift <= right + 0.01
        assert all(36 <= box[1] < box[3] <= 612 for box in boxes)
        for a, b in combinations([box for box in boxes if len(box[4]) > 1], 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (a, b)
    assert sum(group.role == "ring" for page in pages for group in every(Group, page.items)) == 6 * 15


def test_large_print_has_nothing_under_16_pt(themed):
    crowded = Puzzle([["QU", "W", "A"]] * 3, ["quwa", *names(90)], title="Wonderful " * 9)
    pages = pages_of(*themed, crowded, title="A book", large_print=True, answers=False)
    assert min(item.size for page in pages for item in every((Text, Letters), page.items)) == 16
    assert [word for page in pages[6:] for word in listed(page)] == crowded.words
    for page in pages[:6]:
        sizes = {next(every(Text, group.items)).size for group in every(Group, page.items) if group.role == "word"}
        assert max(sizes) <= max(letters.size for letters in every(Letters, page.items))


@pytest.mark.parametrize(("paper", "side", "each"), [("6x9in", 15, 1), ("letter", 15, 2), ("a4", 12, 4), ("a4", 8, 6)])
def test_large_print_takes_as_many_answers_to_a_page_as_stay_at_12_pt(paper, side, each, caplog):
    book = generate(PETS, size=side, puzzles=6, message="Well done", seed=1)
    style = {"large_print": True, "answers_per_page": 6, "puzzles": False}
    pages = list(laid_out(*book, paper=paper, ruler=Typeface(), style=style).pages())
    assert len(pages) == -(-6 // each) and ("in large print a page takes" in caplog.text) == (each < 6)
    assert min(item.size for page in pages for item in every((Text, Letters), page.items)) >= 12


def test_the_answer_to_a_crowded_large_print_page_keeps_to_12_pt():
    pages = pages_of(Puzzle(["AW" * 9] * 18, ["awa", *names(40)]), large_print=True, puzzles=False)
    assert min(item.size for page in pages for item in every((Text, Letters), page.items)) >= 12


def test_a_grid_without_accents_is_printed_with_all_its_answers(caplog):
    puzzle = next(generate(["crème", "éclair"], bonus=["café"], message="Voilà", ignore_accents=True, seed=1))
    _, answer = pages_of(puzzle)
    assert [group.role for group in every(Group, answer.items)].count("ring") == 2 and "lacks" not in caplog.text
    assert "Hidden message: Voilà" in said(answer) and "Bonus: café" in said(answer)


def test_a_book_without_accents_prints_without_a_note(call):
    call("generate", "--word", "crème", "--ignore-accents", "-o", "b.txt")
    run = call("render", "b.txt", "-o", "b.svg")
    assert (run.status, run.err) == (0, "")


def test_a_grid_too_large_for_large_print_is_told_what_fits(tmp_path):
    def render(side):
        fastsearch.render(Puzzle(["A" * side] * side, ["b"]), tmp_path / "b.pdf", paper="6x9in", large_print=True)

    with pytest.raises(InputError, match=r"19 x 19 does not fit .* takes \d+ x 18;"):
        render(19)
    assert not (tmp_path / "b.pdf").exists()
    render(18)
    assert (tmp_path / "b.pdf").exists()


@pytest.mark.parametrize(
    ("puzzle", "style", "note"),
    [
        (Puzzle(["AB"], ["ab"], title="Wonderful " * 40), {}, "is too long, and is cut"),
        (Puzzle(["AB"], names(200)), {"large_print": True}, "runs on to a further page"),
        (Puzzle(["AB" * 15] * 30, ["ab"]), {"answers_per_page": 6}, "the answer has a page to itself"),
    ],
)
def test_surprises_are_noted(puzzle, style, note, caplog):
    pages_of(puzzle, **style)
    assert note in caplog.text


def test_the_columns_of_a_list_are_even():
    page, _ = pages_of(Puzzle(["A" * 15] * 15, names(13)))
    lefts = [next(every(Text, group.items)).x for group in every(Group, page.items) if group.role == "word"]
    assert [lefts.count(left) for left in sorted(set(lefts))] == [4, 3, 3, 3]


@pytest.mark.parametrize("each", [1, 4])
def test_only_the_answer_gives_away_the_message_and_the_bonus(secretive, each):
    page, answer = pages_of(secretive, answers_per_page=each)
    assert "Words run across or down. Look for 1 bonus word too." in said(page)
    assert "owl" not in said(page) and "Well done" not in said(page)
    assert "Hidden message: Well done!" in said(answer) and "Bonus: owl" in said(answer)
    for own, shaded, dashed in ((page, 0, 0), (answer, len("welldone"), 1)):
        shapes = list(every(Shape, own.items))
        assert (sum(one.fill == SHADE for one in shapes), sum(one.dashed for one in shapes)) == (shaded, dashed)


def test_a_long_message_is_never_cut_to_fit_a_small_answer():
    message = " ".join(["many happy returns"] * 8)
    *_, answer = pages_of(next(generate(PETS, size=13, message=message, seed=1)), answers_per_page=4)
    assert message in said(answer)


def test_greys_are_solid(secretive):
    for page in pages_of(secretive, grey=True):
        shapes = list(every(Shape, page.items))
        inks = [item.colour for item in every((Text, Letters), page.items)]
        inks += [ink for shape in shapes for ink in (shape.stroke, shape.fill) if ink]
        assert all(ink[1:3] == ink[3:5] == ink[5:] for ink in inks)
        assert {shape.fill_opacity for shape in shapes} <= {0, 1}


def test_a_hidden_list_is_only_in_the_answers(secretive):
    page, answer = pages_of(secretive, hide_words=True)
    assert "Find 3 words." in said(page) and not list(every(Group, page.items))
    assert listed(answer) == PETS


@pytest.mark.parametrize(
    ("directions", "expected"),
    [(["E"], "run across."), ("E,S", "across or down"), (["S"], "any direction"), ("uphill", "any direction")],
)
def test_a_record_s_directions_are_believed_only_if_its_words_keep_to_them(directions, expected):
    page, _ = pages_of(Puzzle(["CAT"], ["cat"], meta={"directions": directions}))
    assert expected in said(page)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"paper": "6x9"}, "a size such as 6x9in"),
        ({"paper": "1x9in"}, "from 2 to 200 inches"),
        ({"margin": "12"}, "a length with its unit"),
        ({"paper": "6x9in", "margin": "3in"}, "leave no room"),
        ({"answers_per_page": 3}, "1, 2, 4 or 6"),
        ({"paper": "fit", "gutter": "5mm"}, "pages of one size"),
    ],
)
def test_wrong_options(options, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        fastsearch.render(Puzzle(["CAT"], ["cat"]), tmp_path / "b.svg", **options)


def test_the_library_writes_what_the_command_does(call, tmp_path):
    record = {"title": "Pets", "grid": ["CATX", "XDOG"], "words": ["cat", "dog"], "directions": ["E"]}
    call("render", "p.json", "--paper", "148x210mm", "-o", "command.pdf", files={"p.json": json.dumps(record)})
    for given in (record, fastsearch.read(tmp_path / "p.json"), fastsearch.Solver().solve_many([record])):
        fastsearch.render(given, tmp_path / "library.pdf", paper="148x210mm")
        assert (tmp_path / "library.pdf").read_bytes() == (tmp_path / "command.pdf").read_bytes()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--grid", "HORSE/XQDOG", "--dictionary", "en", "--top", 2], ["horse", "dog"]),
        (["--grid", "H?RSE/XQDOG", "--wildcard", "?", "--word", "horse", "--word", "d?g"], ["horse", "d?g"]),
    ],
)
def test_a_typed_grid_without_a_list_or_with_a_smudge(call, options, words):
    run = call("render", *options, "--no-puzzles", "-o", "-", "-f", "svg")
    assert (run.status, run.err, run.out.count('class="ring"')) == (0, "", 2)
    assert re.findall(r'class="word">.*?>([^<]+)</text>', run.out) == words
