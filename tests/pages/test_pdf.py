import io
import multiprocessing
import pickle
import sys

import pytest
from pypdf import PdfWriter

import fastsearch
from fastsearch.readers.pages import is_page, pdf, read_pages, typeset
from fastsearch.readers.pages.files import PdfFile
from fastsearch.readers.reading import Reading
from fastsearch.support import limits
from fastsearch.support.threads import become_worker
from tests.pages.drawn import WORDS, Sheets, grid_with, picture

GRID = grid_with()
OTHER_WORDS = ["PLUM", "MANGO", "LEMON"]
OTHER = grid_with(OTHER_WORDS, seed=1)


def test_the_list_is_told_from_the_title_and_the_instructions(read, caplog):
    page = Sheets().lines(["Tiger"], 60, 40, 22).lines(["Find the lion and all of the other animals."], 60, 65)
    page.grid(GRID).lines(["Animals to find"], 60, 283, face="Helvetica-Bold").lines(["Page 1 of 1"], 280, 800)
    page.lines(["Tiger", "Zebra", "Polar bear"], 60, 300).lines(["Otter", "Lion", "Yak"], 160, 300)
    (puzzle,) = read(page.lines(["Gnu", "Emu"], 260, 300).data())
    assert (puzzle.grid, puzzle.title) == (GRID, "Tiger")
    assert puzzle.words == ["Tiger", "Zebra", "Polar bear", "Otter", "Lion", "Yak", "Gnu", "Emu"]
    assert not caplog.text


@pytest.mark.parametrize("lines", [["TIGER, ZEBRA,", "OTTER, LION"], [f"{n}. {w}" for n, w in enumerate(WORDS, 1)]])
def test_forms_of_a_list(read, lines):
    assert read(Sheets().grid(GRID).lines(lines, 60, 300).data())[0].words == WORDS


def test_text_that_could_be_the_list_is_named(read, caplog):
    page = Sheets().grid(GRID).lines(WORDS, 60, 300).lines(["Home", "Print", "Help"], 400, 600, 7)
    assert read(page.data())[0].words == WORDS and "'Home'" in caplog.text
    assert read(Sheets().grid(GRID).lines(OTHER_WORDS, 60, 300).data())[0].words == OTHER_WORDS
    assert "may not be the list" in caplog.text


def test_each_grid_of_a_page_gets_the_list_that_lies_in_it(read):
    page = Sheets().grid(OTHER, x=330).grid(GRID).lines(OTHER_WORDS, 60, 300).lines(WORDS, 330, 300)
    assert [(each.grid, each.words) for each in read(page.data())] == [(GRID, WORDS), (OTHER, OTHER_WORDS)]


def test_answer_pages_are_merged_and_other_pages_are_named(read, caplog):
    only_words = [word.lower().ljust(8, ".") for word in [*WORDS, "", "", ""]]
    book = Sheets().lines(["A book of puzzles"], 60, 60).turn_page().grid(GRID).turn_page()
    book.lines(WORDS, 60, 60).turn_page().grid(OTHER).lines(OTHER_WORDS, 60, 300).turn_page()
    book.grid(OTHER, step=11, size=7).grid(GRID, x=300, step=11, size=7).turn_page()
    book.grid(only_words).turn_page().grid([word.ljust(5) for word in WORDS])
    assert [(each.grid, each.words) for each in read(book.data())] == [(GRID, WORDS), (OTHER, OTHER_WORDS)]
    assert caplog.messages == ["page: no grid of letters was found on page 1"]


@pytest.mark.parametrize("letters", ["АБВГДЕЖЗ", "ΑΒΓΔΘΛΞΩ", "אבגדהוזח", "ÄÖÜÑÇÉŁŠ", "0123456789"])
def test_any_script(read, letters):
    grid = grid_with([], letters=letters)
    words = [row[:6] for row in grid[:3]]
    # A PDF holds text in the order in which it is seen.
    seen = [word[::-1] for word in words] if "א" in letters else words
    (puzzle,) = read(Sheets().grid(grid).lines(seen, 60, 300).data())
    assert (puzzle.grid, puzzle.words) == (grid, words)


def test_holes_and_cells_of_two_letters(read):
    grid = [list(row) for row in grid_with([], 9, 9)]
    grid = [[cell * (abs(r - 4) + abs(c - 4) < 5) for c, cell in enumerate(row)] for r, row in enumerate(grid)]
    grid[4][4] = "QU"
    assert [list(row) for row in read(Sheets().grid(grid, step=26).data())[0].grid] == grid


@pytest.mark.parametrize(("joint", "face"), [(" ", "Times-Roman"), (" ", "Courier"), ("", "Courier")])
def test_a_grid_typed_as_lines(read, joint, face):
    grid = grid_with(rows=9, columns=12)
    (puzzle,) = read(Sheets().lines(map(joint.join, grid), 60, 60, face=face).lines(WORDS, 60, 300).data())
    assert (puzzle.grid, puzzle.words) == (grid, WORDS)


@pytest.mark.parametrize(("text_turn", "page_turn"), [(0, 90), (90, 90), (90, 0), (180, 0), (270, 180)])
def test_a_turned_page(read, text_turn, page_turn):
    page = Sheets(pagesize=(842, 842))
    page.canvas.setPageRotation(page_turn)
    page.canvas.translate(421, 421)
    page.canvas.rotate(text_turn)
    page.canvas.translate(-421, -421)
    (puzzle,) = read(page.grid(GRID).lines(WORDS, 60, 300).data())
    assert (puzzle.grid, puzzle.words) == (GRID, WORDS)
    seen, centre = puzzle._scan.picture(), puzzle._scan.centres[0, 0]
    assert seen.crop((centre.real - 9, centre.imag - 9, centre.real + 9, centre.imag + 9)).getextrema()[0][0] < 50


def test_a_misprint_is_kept_as_it_is(read):
    grid = grid_with(["TIGER", "ZEBRA", "OTTEP", "LION"])
    (puzzle,) = read(Sheets().grid(grid).lines(WORDS, 60, 300).data())
    assert (puzzle.grid, puzzle.words) == (grid, WORDS)


def test_prose_is_no_grid(read):
    prose = ["It is a truth that a page of prose, a b c, holds no grid at all."] * 30
    assert read(Sheets().lines(prose, 60, 60, face="Courier").data())[0].error.endswith("was found on page 1")


def test_a_rendered_book_reads_back(read, tmp_path, caplog):
    puzzles = [fastsearch.Puzzle(grid_with(seed=n), [*WORDS, "Ice cream"], title=f"Zoo {n}") for n in range(1, 8)]
    fastsearch.render(fastsearch.Solver().solve_many(puzzles), tmp_path / "book.pdf", answers_per_page=4)
    caplog.clear()
    again = read((tmp_path / "book.pdf").read_bytes())
    assert [(each.grid, each.words, each.title) for each in again] == [(p.grid, p.words, p.title) for p in puzzles]
    assert not caplog.text


def test_pages_are_streamed_and_counted():
    book, told = Sheets(), []
    for seed in range(11):
        book.grid(grid_with([], 4, 4, seed)).turn_page()
    batches = read_pages(
        book.data(), Reading(name="book"), lambda read, shares: (told.extend(pages) or read(pages) for pages in shares)
    )
    assert next(batches).grid(0) == grid_with([], 4, 4) and told[-1] == 10
    assert sum(map(len, batches)) == 3 and told[-1] == 11


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods()[:2])
def test_other_processes_read_pages_as_this_one_does(read, start):
    book = Sheets().lines(["Cover"], 60, 60).turn_page().grid(GRID).turn_page().lines(WORDS, 60, 60).turn_page()
    data = book.image(picture(small := grid_with(OTHER_WORDS, 4, 5))).turn_page().grid(GRID, step=11, size=7).data()
    here, file = read(data), PdfFile(data, Reading(name="page"))
    with multiprocessing.get_context(start).Pool(1, become_worker) as pool:
        (batch,) = file.join(pool.map_async(file.read, file.shares()[::-1]).get(120)[::-1])
    there = map(pickle.loads(pickle.dumps(batch)).puzzle, range(len(batch)))
    for puzzles in (here, there):
        assert [(each.grid, each.words) for each in puzzles] == [(GRID, WORDS), (small, None)]


def test_the_line_that_is_kept_is_the_page(cli):
    book = Sheets().grid(GRID).lines(WORDS, 60, 300).turn_page().turn_page().grid(OTHER).lines(OTHER_WORDS, 60, 300)
    run = cli("solve", "b.pdf", "--keep", "line", "-f", "jsonl", files={"b.pdf": book.data()})
    assert [(each["meta"], each["missing"]) for each in run.records] == [({"line": 1}, []), ({"line": 3}, [])]


def test_a_damaged_or_encrypted_file(read):
    data = Sheets().grid(GRID).data()
    assert read(data[:300])[0].error == "page: the PDF is damaged or cut short"
    writer, locked = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    writer.encrypt("secret")
    writer.write(locked)
    assert "the PDF is encrypted" in read(locked.getvalue())[0].error


@pytest.mark.parametrize("limit", ["PAGES", "PAGE_CHARACTERS", "PICTURE_PIXELS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    book = Sheets().lines(["Cover"], 60, 40).image(picture(GRID)).turn_page().turn_page()
    assert "past the limit of 1 " in read(book.data())[0].error


def test_missing_extras(read, monkeypatch, caplog):
    book = Sheets().image(picture(GRID)).turn_page().grid(OTHER).data()
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    assert [each.grid for each in read(book)] == [OTHER] and "pip install '.[ocr]'" in caplog.text
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "pip install '.[pdf]'" in read(book)[0].error


def test_text_that_only_mentions_a_format_is_no_page():
    assert not any(map(is_page, [b"RIFF\nRAFF\nWEBP\n", b"see %PDF-1.4", b""]))


def test_a_list_of_one_line_under_its_heading(read):
    page = Sheets().grid(GRID).lines(["Words"], 60, 280, face="Helvetica-Bold")
    for column, word in enumerate([*WORDS, "YAK"]):
        page.lines([word], 60 + 90 * column, 300)
    assert read(page.data())[0].words == [*WORDS, "YAK"]


@pytest.mark.parametrize("above", [[], [["", *"12345678"]], [["", *"ABCDEFGH"]]])
def test_the_labels_of_rows_and_columns_are_no_cells(read, above):
    labelled = [*above, *([str(number), *row] for number, row in enumerate(GRID, 5))]
    assert read(Sheets().grid(labelled).data())[0].grid == GRID


def test_a_title_spaced_like_a_row_is_left_out_and_told(read, caplog):
    assert read(Sheets().grid([" ANIMAL ", *GRID]).data())[0].grid == GRID
    assert "6 letters just outside" in caplog.text


@pytest.mark.parametrize("typed", [lambda row: f"| {' | '.join(row)} |", "|".join, ", ".join, lambda row: str([*row])])
def test_marks_between_the_letters_are_no_cells(read, typed):
    assert read(Sheets().lines(map(typed, GRID), 60, 60, face="Courier").data())[0].grid == GRID


@pytest.mark.parametrize(
    "lines",
    [
        [f"{word} - an animal that lives far away" for word in WORDS],
        ["Palabras", *WORDS, "www.example.com"],
        ["Find all of these words in the grid: TIGER, ZEBRA, OTTER, LION"],
    ],
)
def test_clues_headings_and_addresses_in_the_lists_own_type(read, lines):
    assert read(Sheets().grid(GRID).lines(lines, 60, 300).data())[0].words == WORDS


def test_an_absent_word_stays_in_a_list_whose_lines_are_far_apart(read):
    page, words = Sheets().grid(GRID), ["TIGER", "ZEBRA", "YAK", "OTTER"]
    for line, word in enumerate(words):
        page.lines([word], 60, 300 + 50 * line)
    assert read(page.data())[0].words == words


def test_columns_of_a_list_that_nearly_touch(read):
    rows = [("LION", "OTTER"), ("POLAR BEAR", "ZEBRA"), ("TIGER", "YAK"), ("GNU", "EMU")]
    page = Sheets().grid(GRID).lines([f"{left:11}{right}" for left, right in rows], 60, 300, face="Courier")
    assert read(page.data())[0].words == [row[column] for column in (0, 1) for row in rows]


def test_lists_on_the_pages_before_their_grids(read, caplog):
    book = Sheets().lines(WORDS, 60, 60).turn_page().grid(GRID).turn_page()
    book.lines(OTHER_WORDS, 60, 60).turn_page().grid(OTHER)
    assert [each.words for each in read(book.data())] == [WORDS, OTHER_WORDS] and not caplog.text


@pytest.mark.parametrize("rows", [4, 6])
def test_a_grid_that_runs_over_two_pages_is_told(read, caplog, rows):
    read(Sheets().grid(GRID[:rows], y=680).turn_page().grid(GRID[rows:], y=40).lines(WORDS, 60, 300).data())
    assert "page:1: the grid seems to go on overleaf" in caplog.text


def test_answers_printed_upside_down_neither_turn_the_page_nor_join_the_list(read):
    page = Sheets().grid(GRID).lines(WORDS, 60, 300)
    page.canvas.translate(595, 842)
    page.canvas.rotate(180)
    (puzzle,) = read(page.lines([f"{word} runs east from the left" for word in WORDS], 60, 60, 6).data())
    assert (puzzle.grid, puzzle.words) == (GRID, WORDS)


def printed(tmp_path, *lists, **options):
    puzzles = [fastsearch.Puzzle(GRID, words, title=f"Day {n}") for n, words in enumerate(lists)]
    fastsearch.render(fastsearch.Solver().solve_many(puzzles), tmp_path / "book.pdf", **options)
    return (tmp_path / "book.pdf").read_bytes()


@pytest.mark.parametrize("other", [OTHER_WORDS, WORDS[:2], [*WORDS, "YAK"], [*WORDS[1:], "YAK"]])
@pytest.mark.parametrize("heading", ["Answers", "Ratkaisut"])
def test_the_same_grid_with_another_list_is_another_puzzle(read, tmp_path, other, heading):
    book = printed(tmp_path, WORDS, other, answers_heading=heading)
    assert [each.words for each in read(book)] == [WORDS, other]


def test_answers_may_give_places_and_further_words(read):
    book = Sheets().grid(GRID).lines(WORDS, 60, 300).turn_page()
    book.grid(GRID).lines([*(f"{word} (1, {n}) E" for n, word in enumerate(WORDS)), "Bonus: YAK"], 60, 300).turn_page()
    book.lines(["Solution 1"], 60, 50).grid(GRID).lines(["TIGER", "YAK"], 60, 300)
    assert [each.words for each in read(book.data())] == [WORDS]


def test_check_says_that_it_does_not_read_the_answers(cli, tmp_path):
    run = cli("check", "b.pdf", files={"b.pdf": printed(tmp_path, WORDS)})
    assert "the answers on page 2 are not read, so they are not checked" in run.err


LONG = "The great white shark of the south"


@pytest.mark.parametrize(
    "words",
    [
        [*WORDS, LONG],
        [LONG, *WORDS],
        ["Word", *WORDS, "Find out"],
        ["Name", *WORDS, "Birch, silver"],
        ["Tiger", "Yak", "Gnu", "Emu", "Elk", "Ant", "Bee", "Cow", LONG, "Dog", "Cat", f"{LONG} sea"],
        ["Tiger"],
        ["Ice cream"],
        ["Yak", "Ox"],
    ],
)
def test_a_printed_list_reads_back_whatever_the_grid_lacks(read, tmp_path, words):
    assert read(printed(tmp_path, words, answers=False))[0].words == words


# Each block of lines with its place; then the list, and what is left out with a note.
AROUND = {
    "blanks": ([(["Name ______", *WORDS], 60, 300), (["Date: .......", "YAK", "GNU"], 200, 300)], [*WORDS, "YAK", "GNU"], ()),
    "blanks beside": ([(WORDS, 300, 100), (["Name: ____", "Class: ____"], 420, 100)], WORDS, ()),
    "a blank that is drawn": ([(["Name", *WORDS], 60, 300)], WORDS, ("Name",)),
    "a blank after each entry": ([([f"{word} ___" for word in [*WORDS, "YAK"]], 60, 300)], [*WORDS, "YAK"], ()),
    "a menu": ([(WORDS, 300, 100), (["HOME", "PRINT", "ABOUT US"], 500, 100)], WORDS, ("HOME", "PRINT", "ABOUT US")),
    "a menu in other letters": ([(WORDS, 300, 100), (["Start", "Ende"], 500, 100)], WORDS, ("Start", "Ende")),
    "captions": ([(["Figure 1. The zoo", *WORDS, "Fig. 2: a tiger", "Page 3"], 60, 300)], WORDS, ()),
    "a caption on a line of the list": ([(WORDS, 60, 300), (["A tiger at the zoo"], 300, 316)], WORDS, ("A tiger at the zoo",)),
    "remarks": ([(["Ring all that you see.", *WORDS, "Made with Puzzler"], 60, 300)], WORDS, ()),
    "a long first line": ([([LONG.upper(), *WORDS], 60, 300)], WORDS, (LONG.upper(),)),
    "a long first entry with a number": ([([f"{n}. {w}" for n, w in enumerate([LONG.upper(), *WORDS])], 60, 300)], [LONG.upper(), *WORDS], ()),
    "absent ends, far apart": ([([word], 60, 300 + 50 * n) for n, word in enumerate(["YAK", *WORDS, "GNU"])], ["YAK", *WORDS, "GNU"], ()),
    "one word, with its label": ([(["Find: TIGER"], 60, 50)], ["TIGER"], ()),
    "one word, under the title": ([(["Zoo"], 60, 30, 22), (["TIGER"], 60, 70)], ["TIGER"], ()),
}  # fmt: skip


@pytest.mark.parametrize("name", AROUND)
def test_what_lies_around_a_list(read, caplog, name):
    (blocks, words, left_out), page = AROUND[name], Sheets().grid(GRID)
    for block in blocks:
        page.lines(*block)
    (puzzle,) = read(page.data())
    assert (puzzle.words, puzzle._unread, bool(caplog.text)) == (words, left_out, bool(left_out))


def test_a_menu_across_the_grid_is_not_more_of_the_list(read, caplog):
    page = Sheets().grid(GRID, x=160).lines(WORDS, 400, 100).lines(["START", "SPIELE", "HILFE"], 20, 100)
    assert read(page.data())[0].words == WORDS and "'START'" in caplog.text


def test_an_unforeseen_fault_costs_only_its_page_or_file(read, tmp_path, monkeypatch):
    def read_typeset(page, real=typeset.read_typeset):
        return real(page) if page.characters else 1 / 0

    monkeypatch.setattr(typeset, "read_typeset", read_typeset)
    book = read(Sheets().grid(GRID).turn_page().turn_page().grid(OTHER).data())
    cause = "page:2: this cannot be read (ZeroDivisionError: 'division by zero')"
    assert [each.error or each.grid for each in book] == [GRID, cause, OTHER]
    monkeypatch.setattr(pdf, "opened", None)
    (tmp_path / "z.txt").write_text("\n".join(GRID))
    failed, solved = fastsearch.read(["page", "z.txt"])
    assert "TypeError" in failed.error and solved.grid == GRID


def test_a_ligature_is_its_letters(read):
    assert read(Sheets().grid(GRID).lines([*WORDS, "\ufb01sh"], 60, 300).data())[0].words == [*WORDS, "fish"]


def test_a_damaged_page_spares_the_others(read):
    data = Sheets().grid(GRID).turn_page().grid(OTHER).data().replace(b"/Count 2", b"/Count 3")
    assert [each.error or each.grid for each in read(data)] == [GRID, OTHER, "page:3: the page is damaged"]
