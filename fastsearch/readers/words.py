from pathlib import Path


def read_words(path, **options):
    return [line for line in Path(path).read_text().splitlines() if line]
