"""Seeded properties of the text reader: a book in mixed styles is read rightly, and has one reading."""

import os
import pickle
from functools import partial
from random import Random

import pytest

import fastsearch
from fastsearch.puzzle.rules import Rules
from fastsearch.readers.files.document import Document
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Reading
from fastsearch.readers.template import Tally
from fastsearch.readers.text import careful, packing, template
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions
from fastsearch.run.running import Writing
from fastsearch.run.searcher import Searcher
from fastsearch.support import limits
from fastsearch.support.errors import InputError
from fastsearch.support.output import open_output
from tests.layouts import SCRIPTS
from tests.readers.test_read_properties import damaged
from tests.readers.test_whole_lists import PACKED, SPACED
from tests.run.test_parts import joined, single_report
from tests.styles import Planted, Style, planted

ROUNDS = int(os.environ.get("FASTSEARCH_TEST_ROUNDS", "120"))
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
        # After a grid that has no words, a list could be its own.
        styles[1].words_first &= styles[0].with_words
        text, expected = mixed(random, styles, [random.randint(1, 2), random.randint(0, 2)], random.choice(SCRIPTS))
        (tmp_path / "p").write_text(text, "utf-8")
        found = [(one.error or list(one.grid), one.words) for one in read_back(tmp_path / "p", words_given)]
        assert found == expected, f"seed {seed}\n{text}"


@pytest.fixture
def short_opening(monkeypatch):
    """A book of a dozen puzzles then goes on past its opening, and past what the parser sees at a time."""
    monkeypatch.setattr(template, "_OPENING", 1200)
    monkeypatch.setattr(packing, "_WINDOW", 1500)


def with_phrases(puzzle, random):
    words = [f"{word[:2]} {word[2:]}" if len(word) > 5 and random.random() < 0.3 else word for word in puzzle.words]
    return Planted(puzzle.grid, words)


def book_texts(random, is_damaged=True):
    """Whether words are given, and the text of each puzzle: most in two styles, some in others, and a few damaged."""
    words_given = random.choice([False, False, True, None])
    letters = random.choice([*SCRIPTS, SCRIPTS[0], SCRIPTS[0], *WIDE_SCRIPTS])
    styles = [Style(random, words_given is False or random.random() < 0.5, is_plain=True) for _ in range(2)]
    turn, ending, texts = random.randrange(14), random.choice(["\n", "\n", "\r\n"]), []
    for number in range(1, 15):
        style = Style(random) if random.random() < 0.1 else styles[(number > turn) ^ (random.random() < 0.1)]
        text = style.write(with_phrases(planted(random, letters), random), number).replace("\n", ending).encode()
        texts.append(damaged(text, random) if is_damaged and random.random() < 0.05 else text)
    return words_given, texts


def shares(data, words_given, caplog, is_cut=False):
    """The puzzles with their places, the tally and the notes. If cut, each puzzle is read from a stream of its own."""
    caplog.clear()
    reading, tally, puzzles = Reading(name="p", words_given=words_given), Tally(), []
    try:
        stream = TextStream(Document("p", data), reading)
        chosen = pickle.loads(pickle.dumps(template.text_template(stream, reading)))
        while stream.offset < len(data):
            if is_cut:
                stream = TextStream(Document("p", data[stream.offset :]), reading, (stream.position, stream.dialect))
            for batch in chosen.read(stream, reading, tally, stream.offset + 1 if is_cut else None):
                puzzles += map(batch.puzzle, range(len(batch)))
    except InputError as error:
        puzzles.append(str(error))
    notes = [said for said in caplog.messages if "compiling" not in said]
    return [(one, getattr(one, "_location", None), getattr(one, "_unread", None)) for one in puzzles], tally, notes


def test_a_book_reads_the_same_plain_or_compiled_and_from_any_puzzle(use_kernels, caplog, short_opening):
    for seed in range(ROUNDS // 4):
        words_given, texts = book_texts(Random(seed))
        data = b"".join(texts)
        use_kernels(False)
        plain = shares(data, words_given, caplog)
        use_kernels(True)
        assert shares(data, words_given, caplog) == plain, seed
        assert shares(data, words_given, caplog, is_cut=True) == plain, seed


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_book_has_one_report_for_any_workers_whole_or_resumed(tmp_path, monkeypatch, use_kernels, short_opening):
    for name in ("FIRST_SHARE", "SMALLEST_SHARE", "LARGEST_SHARE"):
        monkeypatch.setattr(limits, name, 700)
    use_kernels(True)
    book, make = tmp_path / "book", partial(report_class("jsonl"), options=ReportOptions())
    for seed in range(ROUNDS // 30):
        words_given, texts = book_texts(Random(seed))
        book.write_bytes(b"".join(texts))
        words, parts = ["ab"] if words_given else None, tmp_path / str(seed)
        whole = single_report(book, words, tmp_path / "whole")
        for jobs in (1, 3):
            with open_output(str(tmp_path / "shared")) as output:
                Writing(fastsearch.read(book), Searcher(words, Rules.of(), jobs=jobs), make, output).do()
            assert (tmp_path / "shared").read_bytes() == whole, seed
        for _ in ("run", "resumed"):
            for lost in sorted(parts.glob("part-*"))[1::2]:
                lost.unlink()
            assert fastsearch.solve_parts(book, parts, words, part_size=0.001).written
            assert joined(parts) == whole, seed


def test_the_first_puzzles_read_the_same_when_more_follow(use_kernels, caplog, short_opening):
    """All but the last, whose end depends on what comes after it."""
    use_kernels(True)
    for seed in range(ROUNDS // 4):
        random = Random(seed)
        words_given, texts = book_texts(random, is_damaged=False)
        whole = shares(b"".join(texts), words_given, caplog)[0]
        first = shares(b"".join(texts[: random.randint(2, 12)]), words_given, caplog)[0][:-1]
        assert [one[:2] for one in first] == [one[:2] for one in whole[: len(first)]], seed


@pytest.fixture
def recognised(monkeypatch):
    """The choices that the recogniser has made."""
    choices, account_for = [], careful.account_for
    monkeypatch.setattr(careful, "account_for", lambda *given: choices.append(given) or account_for(*given))
    return choices


def test_forms_read_most_of_a_book_in_two_styles_and_lose_no_word(tmp_path, use_kernels, short_opening, recognised):
    use_kernels(True)
    for seed in range(ROUNDS // 3):
        random = Random(seed)
        styles = [Style(random, is_plain=True) for _ in range(2)]
        text, expected = mixed(random, styles, [12, 4], random.choice(SCRIPTS))
        (tmp_path / "p").write_text(text, "utf-8")
        found = [(one.error or list(one.grid), one.words) for one in read_back(tmp_path / "p", False)]
        assert found == expected, f"seed {seed}\n{text}"
    assert len(recognised) < 0.4 * 16 * (ROUNDS // 3)


WORDS = "TIGER\nPANDA\nZEBRA\nEMU"
FRAME = "─" * 19
PAGES = {
    "answers": f"{SPACED}\n\n{WORDS}\n\nAnswers:\nTIGER 0 0 E\nPANDA 1 1 E",
    "a printed key": f"{SPACED}\n\nFind words going E:\nPANDA, TIGER, ZEBRA\n\nAnswer Key: TIGER E @ (1, 1), PANDA E @ (2, 2)",
    "a solution": f"{SPACED}\n\n{WORDS}\n\nSolution:\n{SPACED.replace('Q', '.')}",
    "gaps for holes": f"{SPACED.replace('Q', ' ')}\n\n{WORDS}",
    "a frame": "\n".join([f"┌{FRAME}┐", *(f"│{row}│" for row in SPACED.split("\n")), f"└{FRAME}┘", "", WORDS]),
    "bare numbers": f"{SPACED}\n\n1 TIGER\n2 PANDA\n3 ZEBRA\n4 EMU",
    "commas in clues": f"{SPACED}\n\nTIGER - a big cat\nEMU - tall, and grey\nPANDA - a bear\nZEBRA - a horse",
    "a field for wrapping": f"Grid:\n{PACKED}\nWords:\n{WORDS}\n@id: p\n@wrap: both",
}  # fmt: skip


@pytest.mark.parametrize("name", PAGES)
def test_the_parser_reads_a_page_as_the_recogniser_does(tmp_path, use_kernels, recognised, name):
    use_kernels(False)
    (tmp_path / "p").write_text(f"Title: Zoo\n{PAGES[name]}\n\n" * 5, "utf-8")
    first, *others = [(one.grid, one.words, one.title, one.key, one.wrap) for one in read_back(tmp_path / "p", False)]
    assert (len(first[0]), others, len(recognised)) == (8, [first] * 4, 1)


def test_a_heading_beside_a_grid_is_no_entry_after_the_opening(tmp_path, short_opening):
    side = ["Words:", "1. TIGER", "2. PANDA", "3. ZEBRA", "4. EMU", "", "", ""]
    page = "\n".join(map("{}    {}".format, SPACED.split("\n"), side))
    (tmp_path / "p").write_text(f"Zoo\n\n{SPACED}\n\n{WORDS}\n\n" * 9 + f"Zoo\n\n{page}\n\n" * 2)
    assert [one.words for one in read_back(tmp_path / "p", False)] == [WORDS.split()] * 11


def test_small_files_read_together_as_they_do_alone(tmp_path, use_kernels, recognised):
    together, rounds = 0, ROUNDS // 10
    for seed in range(rounds):
        random = Random(seed)
        use_kernels(seed % 3 > 0)
        style, letters, ending = Style(random, is_plain=True), random.choice(SCRIPTS), random.choice(["\n", "\r\n"])
        paths = [tmp_path / f"{number:02}.txt" for number in range(12)]
        for path in paths:
            text = mixed(random, [style], [random.choice([1, 1, 2])], letters)[0]
            path.write_bytes((text.rstrip() if seed % 2 else text).replace("\n", ending).encode())
        alone = [(one, one._location) for path in paths for one in read_back(path, False)]
        recognised.clear()
        assert [(one, one._location) for one in read_back(tmp_path, False)] == alone, seed
        together += len(recognised)
    assert together < 8 * rounds


def test_a_start_is_guessed_in_text_with_a_byte_that_is_not_utf8():
    reading = Reading(name="p")
    chosen = template.text_template(TextStream(Document("p", b"CAT\nDOG\n"), reading), reading)
    text = b"CAT\nDOG\nX\xd1X\n\n" * 4
    assert text[chosen.guess_start(text) :].startswith(b"CAT")
