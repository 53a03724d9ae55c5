"""With the real recogniser."""

import io
import struct
import sys

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw, ImageOps
from reportlab.lib.utils import ImageReader

from fastsearch.readers.pages.pictures import decoded
from fastsearch.support import limits
from tests.pages.drawn import CELL, WORDS, Sheets, font, grid_with, middle, photographed, picture, saved

GRID = grid_with()


def test_a_ruled_screenshot_with_a_misprint_and_a_word_that_is_not_there(read, caplog):
    grid = grid_with(["TIGER", "ZEBRA", "OTTEP", "LION"])
    (puzzle,) = read(saved(picture(grid, [*WORDS, "POLAR BEAR"], "Animals", ruled=True), "WEBP"))
    assert (puzzle.grid, puzzle.words, puzzle.title) == (grid, [*WORDS, "POLAR BEAR"], "Animals")
    assert not caplog.text


def test_a_photo_taken_sideways(read):
    (puzzle,) = read(saved(photographed(picture(GRID, WORDS), 102), "JPEG", quality=70))
    assert (puzzle.grid, puzzle.words) == (GRID, WORDS)


@pytest.mark.parametrize("listed", ["TUYT VUGB CMGO AFHX", "OUBD MJFMX LTALS PCIA YJFK"])
def test_a_photo_of_a_small_grid_with_its_list_close_by(read, listed):
    words = listed.split()
    page = picture(grid := grid_with(words, len(words), len(words)), words, "Theme 1")
    (puzzle,) = read(saved(photographed(page.resize([round(1.5 * length) for length in page.size]))))
    assert (puzzle.grid, puzzle.words) == (grid, words)


def test_accents_light_on_dark(read):
    grid = grid_with(["AÑO", "ÉTÉ", "ÖL", "ÇA", "ÜBER"], 6, 6)
    assert read(saved(picture(grid, ink="white", paper="#203040")))[0].grid == grid


def test_small_letters_on_a_clear_ground(read):
    grid = grid_with(rows=6, columns=6)
    image = picture([row.lower() for row in grid], paper="white").convert("L")
    clear = Image.merge("LA", [Image.new("L", image.size), image.point(lambda shade: 255 - shade)])
    assert read(saved(clear))[0].grid == grid


def test_a_shaped_grid(read):
    rows = grid_with([], 7, 7)
    grid = [[cell * (abs(r - 3) + abs(c - 3) < 5) for c, cell in enumerate(row)] for r, row in enumerate(rows)]
    assert [list(row) for row in read(saved(picture(grid)))[0].grid] == grid


def test_a_lopsided_shape_in_an_outline_is_read_and_told(read, caplog):
    rows = grid_with([], 7, 7)
    grid = [[cell * (-3 < r - c < 4 and r + c > 1) for c, cell in enumerate(row)] for r, row in enumerate(rows)]
    image = picture(grid)
    ImageDraw.Draw(image).line([middle(-1, 2.4), middle(4.6, 8)], "black", 3)
    assert [list(row) for row in read(saved(image))[0].grid] == grid and "read as a shape" in caplog.text


def test_rows_that_do_not_line_up(read):
    grid, image = grid_with(rows=6, columns=9), Image.new("RGB", (330, 280), "white")
    ImageDraw.Draw(image).text((20, 20), "\n".join(map(" ".join, grid)), "black", font(28))
    assert read(saved(image))[0].grid == grid


def test_a_highlighted_row_at_the_edge(read):
    image, band = picture(GRID), (*middle(-0.5, -0.5), *middle(0.5, 7.5))
    image.paste(picture(GRID, ink="white", paper="#c02020").crop(band), tuple(map(int, band[:2])))
    assert read(saved(image))[0].grid == GRID


def test_a_blotted_letter_and_letters_outside_are_told(read, caplog):
    image = picture([*GRID, "KRW"])
    ImageDraw.Draw(image).circle(middle(2, 6), 12, "black")
    (puzzle,) = read(saved(image))
    assert (puzzle.rows, puzzle.columns) == (7, 8)
    assert "1 letter read with doubt" in caplog.text and "at (2, 6)" in caplog.text
    assert "3 letters just outside the grid" in caplog.text


def test_what_is_no_latin_grid_is_refused(read):
    prose = Image.new("RGB", (520, 260), "white")
    lines = [
        "It was the best of times and it was",
        "then the worst of them, an age of",
        "wisdom and one of foolishness,",
    ]
    ImageDraw.Draw(prose).text((20, 20), "\n".join(lines * 2), "black", font(22, "spacemo"))
    cyrillic = picture(grid_with([], 5, 5, letters="АБВГДЕЖЗИКЛМНОПРСТУФЦЧШЫЭЮЯ"))
    for image in (prose, cyrillic, Image.new("RGB", (1, 1)), Image.new("RGB", (3000, 2))):
        (puzzle,) = read(saved(image))
        assert not puzzle.grid and "printed Latin letters" in puzzle.error


def test_a_pdf_with_a_picture_for_a_grid_and_a_scanners_wrong_text(read):
    page = Sheets().image(picture(GRID)).lines(WORDS, 400, 100)
    page.canvas.addLiteral("3 Tr")
    (puzzle,) = read(page.grid(grid_with(seed=5)).data())
    assert (puzzle.grid, puzzle.words) == (GRID, WORDS)


def test_the_words_are_ringed_on_the_picture_as_it_is_seen(cli, tmp_path):
    upright, notes = picture(GRID), Image.Exif()
    notes[0x0112] = 6
    photo = saved(upright.rotate(90, expand=True), "JPEG", exif=notes, quality=95)
    assert cli("solve", "p.jpg", "--word", "zebra", "-o", "s.png", files={"p.jpg": photo}).status == 0
    solved = Image.open(tmp_path / "s.png")
    assert solved.size == upright.size and not solved.getexif()
    rows, columns = np.nonzero(np.abs(np.asarray(solved, int) - ImageColor.getrgb("#e6194b")).sum(axis=2) < 90)
    ring = [columns.min(), rows.min(), columns.max(), rows.max()]
    assert ring == pytest.approx([*middle(0.6, -0.4), *middle(1.4, 4.4)], abs=CELL / 8)


def test_a_word_is_ringed_at_its_own_place_and_one_without_a_place_is_named(cli, tmp_path):
    page = saved(picture(grid_with(["SEAGULL", "", "SEA"]), ["Sea", "Seagull", "Fish & chips"]))
    run = cli("solve", "p.png", "-o", "s.png", files={"p.png": page})
    assert "not ringed: 'Fish & chips'\n" in run.err
    solved = np.asarray(Image.open(tmp_path / "s.png"), int)
    rings = [(solved == ImageColor.getrgb(colour)).all(axis=2).nonzero()[0] for colour in ("#e6194b", "#0a7fd4")]
    assert all(np.ptp(rows) < CELL for rows in rings)


def below_grid(grid, lines):
    """Each line is its text, its place from the grid's lower left corner, and its anchor."""
    top = picture(grid)
    image = Image.new("RGB", (top.width + 80, top.height + 110), "white")
    image.paste(top)
    for text, x, y, anchor in lines:
        ImageDraw.Draw(image).text((40 + x, top.height - 30 + y), text, "black", font(22), anchor=anchor)
    return saved(image)


@pytest.mark.parametrize(
    ("columns", "gap", "anchor"),
    [
        ([["Cat", "Elephant", "Dog"], ["Hen", "Sea lion", "Fox"], ["Pig", "Otter"]], 20, "ls"),
        ([["Cat", "Elephant", "Dog"], ["Hen", "Sea lion", "Fox"], ["Pig", "Otter"]], 8, "ls"),
        ([["Cat", "Elephant", "Dog"], ["Hen", "Sea lion", "Fox"], ["Pig", "Otter"]], 14, "ms"),
        ([["Cat", "Polar bear", "Dog"], ["Hen", "Walrus", "Fox"]], 20, "ls"),
        ([["Horse", "Goose", "Moose"], ["Sea lion", "Otter", "Fox"]], 14, "ls"),
    ],
)
def test_columns_that_stand_close(read, columns, gap, anchor):
    words, lines, x = [word for column in columns for word in column], [], 0
    for column in columns:
        width = max(map(font(22).getlength, column))
        lines += [(word, x + width / 2 * (anchor == "ms"), 28 * row, anchor) for row, word in enumerate(column)]
        x += width + gap
    hidden = [word.upper().replace(" ", "") for word in words if word not in ("Polar bear", "Walrus")]
    assert read(below_grid(grid_with(hidden, 8), lines))[0].words == words


@pytest.mark.parametrize(
    ("title", "size", "face"),
    [
        (["At the Zoo"], 28, "notosbo"),
        (["Zoo"], 27, "notos"),
        (["Zoo"], 20, "notosbo"),
        (["A Day", "at the Zoo"], 28, "notos"),
    ],
)
def test_instructions_close_under_the_title_are_no_part_of_it(read, title, size, face):
    page = picture(grid_with(rows=4, columns=6))
    image = Image.new("RGB", (page.width + 120, page.height + 90), "white")
    image.paste(page, (0, 90))
    pen = ImageDraw.Draw(image)
    for above, line in enumerate(reversed(title)):
        pen.text((70, 80 - 34 * above), line, "black", font(size, face), anchor="ls")
    pen.text((70, 110), "Words run across, down or diagonally,\nnever backwards.", "black", font(20), anchor="ls")
    assert read(saved(image))[0].title == " ".join(title)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: "\n".join(GRID), "came from neither"),
        (lambda: Sheets().grid(GRID).turn_page().grid(grid_with(seed=1)).data(), "holds one page"),
    ],
)
def test_what_cannot_be_ringed(cli, tmp_path, data, cause):
    run = cli("solve", "in", "--word", "zebra", "-o", "s.png", files={"in": data()})
    assert run.status == 2 and cause in run.err and not (tmp_path / "s.png").exists()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_a_damaged_picture(read, format):
    assert read(saved(picture(GRID), format)[:900])[0].error == "page: the picture is damaged or cut short"


def test_a_picture_too_long_is_refused_before_it_is_decoded(read):
    assert "65,535 on a side" in read(saved(Image.new("1", (8, 70_000)))[:100])[0].error


# A resolution that is text, beside a sound orientation.
ODD_TAG = b"Exif\0\0II*\0\x08\0\0\0\2\0" + struct.pack("<HHII HHI4s I", 274, 3, 1, 6, 282, 2, 4, b"abc", 0)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize(("notes", "size"), [(ODD_TAG, (2, 3)), (b"Exif\0\0junk", (3, 2)), (ODD_TAG[:19], (3, 2))])
def test_odd_camera_notes_do_no_harm(format, notes, size):
    assert decoded(saved(Image.new("RGB", (3, 2)), format, exif=notes), "p").size == size


@pytest.mark.parametrize("orientation", range(1, 10))
def test_each_orientation_is_as_pillow_has_it(orientation):
    notes = Image.Exif()
    notes[274] = orientation
    data = saved(Image.frombytes("RGB", (3, 2), bytes(range(18))), exif=notes)
    assert decoded(data, "p").tobytes() == ImageOps.exif_transpose(Image.open(io.BytesIO(data))).tobytes()


def test_sixteen_bits_of_grey():
    assert decoded(saved(Image.fromarray(np.full((2, 2), 0x8000, np.uint16))), "p").getpixel((0, 0)) == (128,) * 3


def test_a_picture_in_a_scaled_form(read):
    page = Sheets()
    page.canvas.beginForm("grid")
    page.canvas.drawImage(ImageReader(picture(GRID)), 0, 0, 1.1, 1)
    page.canvas.endForm()
    page.canvas.scale(300, 300)
    page.canvas.doForm("grid")
    assert read(page.data())[0].grid == GRID


def test_the_limit_and_the_missing_extra(read, monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_PIXELS", 1000)
    assert (
        read(saved(picture(GRID)))[0].error
        == "page: the picture is past the limit of 1,000 pixels, or 65,535 on a side"
    )
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "pip install '.[ocr]'" in read(saved(picture(GRID)))[0].error


def test_the_paper_between_close_small_letters_is_no_letter(read):
    grid, image = grid_with([], 6, 8, letters="PQGYJFKDMAEO"), Image.new("RGB", (260, 330), "white")
    ImageDraw.Draw(image).text((20, 20), "\n".join(grid).lower(), "black", font(40, "cascadia"), spacing=10)
    assert read(saved(image))[0].grid == grid


def test_letters_in_rings_and_a_heading_in_the_lists_own_type(read):
    image = picture(GRID, ["Words", *WORDS])
    for cell in np.ndindex(7, 8):
        ImageDraw.Draw(image).circle(middle(*cell), 20, outline="black", width=2)
    (puzzle,) = read(saved(image))
    assert (puzzle.grid, puzzle.words) == (GRID, WORDS)


def test_boxes_to_tick_are_no_part_of_the_words(read):
    image = picture(grid := grid_with(rows=4, columns=5), WORDS)
    for line in range(4):
        ImageDraw.Draw(image).rectangle((320, 78 + 32 * line, 335, 93 + 32 * line), outline="black", width=2)
    assert [(each.grid, each.words) for each in read(saved(image))] == [(grid, WORDS)]


def test_numbered_rows_and_columns(read, caplog):
    grid = grid_with([], 5, 5)
    labelled = [["", *"12345"], *([str(number), *row] for number, row in enumerate(grid, 1))]
    assert read(saved(picture(labelled)))[0].grid == grid and not caplog.text


def test_a_pattern_of_one_shape_is_no_grid(read):
    assert "no grid of letters" in read(saved(picture(["O" * 6] * 6)))[0].error
