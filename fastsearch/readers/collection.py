import json
from pathlib import Path

from fastsearch.batch import batched
from fastsearch.model import KeyEntry, Puzzle


class Collection:
    def __init__(self, paths):
        self.paths = paths

    def size(self):
        return sum(Path(path).stat().st_size for path in self.paths)

    def progress(self):
        return 0, None

    def __iter__(self):
        for path in self.paths:
            for number, line in enumerate(Path(path).read_text().splitlines(), 1):
                o = json.loads(line)
                key = o.get("key") and [KeyEntry(**entry) for entry in o["key"]]
                yield Puzzle(
                    o["grid"],
                    o.get("words"),
                    id=o.get("id", f"{path}#{number}"),
                    title=o.get("title"),
                    key=key,
                )

    def batches(self, words_given):
        return batched(self)


def read(source, **options):
    return Collection(source if isinstance(source, list) else [str(source)])
