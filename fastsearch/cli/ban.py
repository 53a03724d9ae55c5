"""The `--ban` lists of `check` and `generate`."""

from fastsearch.cli.options import WordOptions
from fastsearch.readers.words import read_words
from fastsearch.support.errors import excerpt
from fastsearch.support.notes import note


def banned_words(paths: list[str] | None, options: WordOptions) -> list[str]:
    lists = (read_words(path, split=options.split, encoding=options.encoding) for path in paths or ())
    banned = [word for words in lists for word in words]
    # A ban that matches nothing looks like a sound book.
    if options.split == "auto" and (phrase := next((word for word in banned if " " in word), None)):
        note(f"--ban: {excerpt(phrase)} is banned as one phrase; --split spaces bans each word of it")
    return banned
