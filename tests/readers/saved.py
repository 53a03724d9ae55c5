"""Saves content under a name, and tells what is read from it."""

import fastsearch

ROWS = ["MAPLEQZ", "QZJXVQC", "XJBIRCH", "ZQVJXZE", "JXQZVJR", "VZXQJXR", "QJZVXQY"]
WORDS = ["maple", "birch", "cherry", "linden"]
PUZZLE = "\n".join([*map(" ".join, ROWS), "", *WORDS, ""])


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def puzzles_in(source, words_given=False, **options):
    batches = fastsearch.read(source, **options).batches(words_given)
    return [batch.puzzle(index) for batch in batches for index in range(len(batch))]


def read_saved(folder, name, content, words_given=False, **options):
    """Each puzzle's error, or its rows and words."""
    save(folder, {name: content})
    puzzles = puzzles_in(folder / name, words_given, **options)
    return [puzzle.error or (list(puzzle.grid), puzzle.words) for puzzle in puzzles]
