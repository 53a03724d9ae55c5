"""Themes, as people save them."""

import json

import openpyxl
import pytest

from fastsearch import InputError, UsageError, generate
from fastsearch.generator import maker
from fastsearch.generator.themes import read_themes
from tests.generator.judge import assert_sound

THEMES = {"Pets": ["cat", "guinea pig", "dog"], "Farm": ["cow", "hen"]}
RECORDS = [{"title": title, "words": words} for title, words in THEMES.items()]
COLUMNS = "Pets,Farm\ncat,cow\nguinea pig,hen\ndog,\n"
# Each file, and the note that it gets.
FILES = {
    "columns": (COLUMNS, None),
    "from Excel": ("\ufeffsep=;\r\n" + COLUMNS.replace(",", ";").replace("\n", "\r\n"), None),
    "tabs": (COLUMNS.replace(",", "\t"), None),
    "spaced out": ('\n,Pets,, Farm\n,,,\n,cat ,,cow\n,"guinea\npig",,hen\n,dog\n', None),
    "numbered words": ("Pets,Farm\n1. cat,• cow\n2. guinea pig,• hen\n3. dog\n", None),
    "a heading": (f"My book\n\n{COLUMNS}", "'My book' is read as a heading"),
    "numbered rows": ("No,Pets,Farm\n1,cat,cow\n2,guinea pig,hen\n3,dog,\n", "only numbers the rows"),
    "from pandas": (",Pets,Farm\n0,cat,cow\n1,guinea pig,hen\n2,dog,\n", "only numbers the rows"),
    "a gap": (COLUMNS.replace("dog", ",\ndog"), "past the blank row"),
    "a cell of words": ('Title,Words,Page\nPets,"cat, guinea pig, dog",1\nFarm,cow; hen,2\n', None),
    "a row for each word": ("word,theme\ncat,Pets\nguinea pig,\ncow,Farm\ndog,Pets\nhen,Farm\n", None),
    "words along the row": ("Title,Words\nPets,cat,guinea pig,dog\nFarm,cow,hen\n", None),
    "numbered columns": ("Theme,Word 1,Word 2,Word 3\nPets,cat,guinea pig,dog\nFarm,cow,hen,\n", None),
    "categories": ("Category,Word,Clue\nPets,cat,purrs\nPets,guinea pig,\nFarm,cow,\nPets,dog,\nFarm,hen,\n", None),
    "in Spanish": ('Tema,Palabras\nPets,"cat, guinea pig, dog"\nFarm,"cow, hen"\n', None),
    "clues beside": ("Topic,Animal,Hint\nPets,cat,purrs\n,guinea pig,x\n,dog,y\nFarm,cow,z\n,hen,\n", None),
    "an array": (json.dumps(RECORDS, indent=1), None),
    "lines": ("\n".join(map(json.dumps, RECORDS)), None),
    "by title": (json.dumps(THEMES), None),
    "wrapped": (json.dumps({"themes": RECORDS}), None),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_themes(name, tmp_path, caplog):
    text, said = FILES[name]
    (tmp_path / "t").write_bytes(text.encode())
    assert read_themes(tmp_path / "t") == list(THEMES.items())
    assert [said in note for note in caplog.messages] == [True] * bool(said)


def test_every_sheet_of_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    for sheet, (title, words) in zip((book.active, book.create_sheet()), THEMES.items(), strict=True):
        for row, text in enumerate([title, *words], 3):
            sheet.cell(row, 2, text)
    book.save(tmp_path / "t.xlsx")
    assert read_themes(tmp_path / "t.xlsx") == list(THEMES.items())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Pets,\ncat,cow\ndog,hen\n", "t:2: 'cow' is in a column with no title"),
        (b"title,words\n,cat\n", "t:2: this row has no title"),
        (b"Word,Clue\notter,swims\n", "t:1: 'Word' could head a table's words"),
        (b"Kind,Animal\nPets,cat\nPets,dog\nFarm,cow\nFarm,hen\n", "under 'Kind' repeat"),
        (b'Kind,Animals\nPets,"cat, dog"\nFarm,"cow, hen"\n', "under 'Animals' could be a list"),
        (b"Animal,Habit\notter,swims in rivers\nmole,digs long tunnels\n", "under 'Habit' could be clues"),
        (b"Pets,cat,dog\nFarm,cow,hen\n", "the first column could be the titles"),
        (b"Pets\ncat\ndog\n\nFarm\ncow\nhen\n", "'Farm' could be a title or a word"),
        (b'Pets\n"cat\n', "not sound CSV"),
        (b'{"title": "Pets", "words": [1]}', "must be a list of strings"),
        (b'{"words": ["cat"]}', "a theme has no title"),
        (b"Caf\xe9\ntea\n", "--encoding"),
        (b"\n", "there are no themes"),
    ],
)
def test_a_bad_file_names_the_cause(content, message, tmp_path):
    (tmp_path / "t").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_themes(tmp_path / "t")


@pytest.mark.parametrize("themes", [THEMES, RECORDS])
def test_each_theme_makes_its_own_titled_puzzles(themes):
    book = list(generate(themes=themes, puzzles=2, seed=1))
    assert [(puzzle.title, puzzle.words) for puzzle in book] == [item for item in THEMES.items() for _ in range(2)]
    assert [puzzle.id for puzzle in book] == ["puzzle-1", "puzzle-2", "puzzle-3", "puzzle-4"]
    for puzzle in book:
        assert_sound(puzzle)


def test_the_themes_that_do_not_fit_are_named(monkeypatch):
    with pytest.raises(InputError, match=r"'Pets': cannot place 'guinea pig'.*'Zoo': cannot place 'elephant'"):
        generate(themes={**THEMES, "Zoo": ["elephant"]}, size=6)
    monkeypatch.setattr(maker, "_ALL_ATTEMPTS", 1_000_000)
    with pytest.raises(InputError, match="theme 'Tight': cannot place"):
        list(generate(themes={"Farm": ["cow"], "Tight": ["abcd", "abdc", "acbd"]}, size="2x4"))


def test_words_and_themes_exclude_each_other():
    with pytest.raises(UsageError, match="--themes has the words"):
        generate(["cat"], themes=THEMES)


@pytest.mark.parametrize("book", ["b.jsonl", "b.txt"])
def test_a_themed_book_reads_back(call, book):
    made = call("generate", "--themes", "t.csv", "--mask", "circle", "--seed", 1, "-o", book, files={"t.csv": COLUMNS})
    assert (made.status, made.err) == (0, "")
    solved = call("solve", book, "--keep", "title", "-f", "jsonl").records
    assert {one["meta"]["title"]: [match["word"] for match in one["matches"]] for one in solved} == THEMES
