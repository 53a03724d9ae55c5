"""`fastsearch render` as a command: what is in the files that it writes."""

import json
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from pypdf import PdfReader

import fastsearch
from tests.conftest import ROOT

SVG = "{http://www.w3.org/2000/svg}"
PETS = {"title": "Pets", "grid": ["CATX", "XDOG", "XPIG"], "words": ["cat", "dog", "emu"]}


def book(*puzzles):
    return {"p.jsonl": "".join(json.dumps(puzzle) + "\n" for puzzle in puzzles)}


def page_texts(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def test_a_pdf_has_all_the_puzzles_then_all_the_answers(call, tmp_path):
    russian = {"title": "Звери", "grid": ["КОТЁ", "ΓΑΤΑ"], "words": ["кот", "γατα"]}
    run = call("render", "p.jsonl", "-o", "b.pdf", files=book(PETS, russian))
    assert (run.status, run.out) == (0, "")
    assert "lacks 1 listed word: 'emu'" in run.err
    pages = page_texts(tmp_path / "b.pdf")
    assert [page.split()[0] for page in pages] == ["Pets", "Звери", "Pets", "Звери"]
    assert ["Answers" in page for page in pages] == [False, False, True, True]
    assert ["Not in the grid" in page for page in pages] == [False, False, True, False]
    assert all(f"{number} / 4" in page for number, page in enumerate(pages, 1))
    assert all(text in pages[1] for text in ("кот", "γατα", "Ё", "Γ"))
    reader = PdfReader(tmp_path / "b.pdf")
    assert [mark.title for mark in reader.outline] == ["Pets", "Звери", "Answers: Pets", "Answers: Звери"]
    assert (round(reader.pages[0].mediabox.width), round(reader.pages[0].mediabox.height)) == (595, 842)


def test_paper_and_wording_can_be_chosen(call, tmp_path):
    wording = {
        "--title": "Tiere",
        "--instructions": "Suche!",
        "--words-heading": "Wörter",
        "--answers-heading": "Lösung",
        "--missing-label": "fehlt",
    }
    options = [part for pair in wording.items() for part in pair]
    assert call("render", "p.jsonl", "-o", "b.pdf", "--paper", "letter", *options, files=book(PETS)).status == 0
    assert list(PdfReader(tmp_path / "b.pdf").pages[0].mediabox) == [0, 0, 612, 792]
    text = "".join(page_texts(tmp_path / "b.pdf"))
    assert all(words in text for words in wording.values())
    assert not any(english in text for english in ("Pets", "Words", "Answers", "Not in"))


def test_puzzles_that_cannot_be_printed_are_named_and_the_rest_are_printed(call, tmp_path):
    files = book(
        {"grid": ["猫犬", "AB"], "words": ["ab"]},
        {"grid": ["AB" * 50] * 100, "words": ["cat"]},
        {"grid": ["AB"]},
        PETS,
    )
    run = call("render", "p.jsonl", "-o", "b.pdf", "--no-answers", files=files)
    assert run.status == 2
    assert "lacks '猫' (U+732B" in run.err
    assert "100 x 100 is too large to be legible on an A4 page" in run.err
    assert "no word list" in run.err
    assert [page.split()[0] for page in page_texts(tmp_path / "b.pdf")] == ["Pets"]


def test_another_font_is_used_alone(call, tmp_path):
    import reportlab

    vera = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
    files = book(PETS, {"grid": ["КОТ"], "words": ["кот"]})
    run = call("render", "p.jsonl", "-o", "b.pdf", "--font", vera, files=files)
    assert run.status == 2
    assert "Vera.ttf lacks 'К' (U+041A CYRILLIC CAPITAL LETTER KA)" in run.err
    fonts = PdfReader(tmp_path / "b.pdf").pages[0]["/Resources"]["/Font"].values()
    assert ["Vera" in font["/BaseFont"] for font in fonts] == [True]


def test_svg_needs_no_extra_but_a_pdf_says_which(cli, tmp_path):
    files = {**book(PETS, PETS), "hidden/reportlab.py": "raise ImportError"}
    without = {"PYTHONPATH": str(tmp_path / "hidden")}
    run = cli("render", "p.jsonl", "-o", "-", "-f", "svg", files=files, env=without)
    pages = ET.fromstring(run.out).findall(f"{SVG}g")
    assert [len(page.findall(f"{SVG}g[@class='ring']")) for page in pages] == [0, 0, 2, 2]
    assert len({page.get("transform") for page in pages}) == 4
    run = cli("render", "p.jsonl", "-o", "b.pdf", env=without)
    assert run.status == 2
    assert "'pdf' extra" in run.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "b.png"], "end the name in .pdf, .html or .svg"),
        (["-o", "b.svg", "--no-answers", "--no-puzzles"], "nothing to print"),
        (["-o", "p.jsonl", "-f", "svg"], "would overwrite an input"),
        (["-o", "b.pdf", "--font", "p.jsonl"], "not a usable TrueType font"),
        (["-o", "b.svg"], "nothing was written"),
    ],
)
def test_a_refusal_writes_nothing(call, tmp_path, options, message):
    files = book({"grid": ["A" * 400], "words": ["a"]})
    run = call("render", "p.jsonl", *options, files=files)
    assert run.status == 2
    assert message in run.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_path_is_not_taken_for_grids_of_one_letter(tmp_path):
    with pytest.raises(fastsearch.UsageError, match=r"fastsearch\.read\(path\)"):
        fastsearch.render("book.txt", tmp_path / "book.html")


def test_the_picture_in_the_readme_is_what_the_product_draws(call, tmp_path):
    run = call("render", ROOT / "data/garden.txt", "--no-puzzles", "--paper", "fit", "-o", "solved.svg")
    assert (run.status, run.err) == (0, "")
    assert (tmp_path / "solved.svg").read_text() == (ROOT / "docs/images/solved.svg").read_text()
