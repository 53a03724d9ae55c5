"""Word lists for a new puzzle, where no grid can say how to read them."""

import openpyxl
import pytest

from fastsearch import InputError, generate
from fastsearch.readers.reading import Reading
from fastsearch.readers.words import words_for

WORDS = ["otter", "sea lion", "mole"]
CLUES = ["swims in rivers", "barks, and eats fish", "digs tunnels"]


def table(pattern, heading="", clues=CLUES):
    rows = enumerate(zip(WORDS, clues, strict=True), 1)
    return heading + "".join(pattern.format(n=n, word=word, clue=clue) + "\n" for n, (word, clue) in rows)


def read(tmp_path, text, name="w.txt", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return words_for(tmp_path / name, Reading(makes_grid=True, **options))


# Each list, and the note that it gets.
LISTS = {
    "a line each": (table("{word}"), None),
    "one line": ("otter, sea lion, mole\n", None),
    "ragged lines": ("otter, sea lion\nmole\n", None),
    "named columns": (table('{word},"{clue}"', "Word,Clue\n"), None),
    "clues first": (table('"{clue}";{word}', "Definición;Palabra\n"), None),
    "one-word clues": (table("{word}\t{clue}", "TERM\tHINT\n", ["swims", "barks", "digs"]), None),
    "numbered rows": (table('{n},{word},"{clue}"', "No.,Animal,Clue\n"), "only the words under 'Animal'"),
    "an unknown column": (table("{word},{clue}", "word,class\n", ["a", "b", "c"]), "only the words under 'word'"),
    "themes": (table("Wild,{word}", "Category,Word\n"), None),
    "a title over a table": (table('{word},"{clue}"', "Week 3,\nWord,Clue\n"), "heading"),
    "no names": (table('{word},"{clue}"'), "only the column of 'mole'"),
    "other names": (table('{word},"{clue}"', "Animal,What it does\n"), "only the column headed 'Animal'"),
    "dashes": (table("{word} - {clue}"), None),
    "colons under names": (table("{word}: {clue}", "Word: Definition\n"), None),
    "numbered clues": (table("{n}. {word} – {clue}"), None),
    "the clue, then the word": (table("{clue} = {word}"), None),
    "one remark": ("otter\nsea lion (a seal)\nmole\n", "read as a clue"),
    "Markdown": (table("| {word} | {clue} |", "| Word | Clue |\n|---|---|\n"), None),
    "a column's name": (table("{word}", "Words\n"), "heading"),
    "a title": (table("{word}", "Wild animals\n\n"), "heading"),
}


@pytest.mark.parametrize("name", LISTS)
def test_only_the_words_are_taken(name, tmp_path, caplog):
    text, said = LISTS[name]
    assert read(tmp_path, text) == WORDS
    assert [said in note for note in caplog.messages] == [True] * bool(said)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("New York City\nRio de Janeiro\nSalt Lake City\n", "New York City|Rio de Janeiro|Salt Lake City"),
        ("Rio de Janeiro", "Rio de Janeiro"),
        (
            "Paris, Rio de Janeiro\nOslo, Bern\nRome, New York City\n",
            "Paris|Rio de Janeiro|Oslo|Bern|Rome|New York City",
        ),
        ("cat,dog\nfox,hen\nowl,\n", "cat|dog|fox|hen|owl"),
        ("cat   dog   fox\nhen   owl   pig\n", "cat|dog|fox|hen|owl|pig"),
        ("Pets: cat, dog\nFarm: hen, pig\n", "cat|dog|hen|pig"),
        ("Word\ncat\ndog\n", "cat|dog"),
        ("Animals\n\ncat\ndog\nfox\n", "cat|dog|fox"),
        ("cat\n\ndog\n\nfox\n\nhen\n", "cat|dog|fox|hen"),
        ("1,cat\n2,dog\n3,fox\n", "cat|dog|fox"),
    ],
)
def test_a_line_is_a_phrase_and_a_plain_table_is_all_words(text, words, tmp_path):
    assert read(tmp_path, text) == words.split("|")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Pets,Fruit\ncat,apple\ndog,pear\n", "'Pets' could be a heading"),
        ("pets,cat\npets,dog\nfarm,cow\nfarm,hen\n", "'pets' could be a theme"),
        ("otter,eats fish\nmole,digs tunnels\n", "'digs tunnels' could be a clue"),
        ("otter,mammal,swims in rivers\nheron,bird,stands in ponds\n", "'swims in rivers' could be a clue"),
    ],
)
def test_a_table_that_reads_two_ways_is_refused_until_the_split_is_given(text, reason, tmp_path):
    with pytest.raises(InputError, match=f"w.txt:1: {reason}"):
        read(tmp_path, text)
    assert read(tmp_path, text, split="lines") == text.replace("\n", ",").split(",")[:-1]


def test_spaces_part_words_when_asked(tmp_path, caplog):
    assert read(tmp_path, "cat dog fox hen\n") == ["cat dog fox hen"] and "--split spaces" in caplog.text
    assert read(tmp_path, "cat dog fox hen\n", split="spaces") == ["cat", "dog", "fox", "hen"]


def test_python_reads_a_workbook_as_the_command_does(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Word", "Clue"), *zip(WORDS, CLUES, strict=True)]:
        book.active.append(row)
    book.save(tmp_path / "w.xlsx")
    assert next(generate(tmp_path / "w.xlsx", seed=1)).words == WORDS
