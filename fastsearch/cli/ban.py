"""The `--ban` lists of `check` and `generate`."""

from fastsearch.cli.options import WordOptions
from fastsearch.readers.words import read_words


def banned_words(paths: list[str] | None, options: WordOptions) -> list[str]:
    lists = (read_words(path, split=options.split, encoding=options.encoding) for path in paths or ())
    return [word for words in lists for word in words]
