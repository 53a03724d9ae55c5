"""The files that a collection reads, and what one look at each tells."""

from __future__ import annotations

import os
import stat
from array import array
from collections.abc import Iterable, Sequence

from fastsearch.readers.files.folders import Exclusion, files_at
from fastsearch.readers.files.sources import Source
from fastsearch.support.caching import cached
from fastsearch.support.output import same_file


class Listing:
    def __init__(self, sources: Iterable[Source], named: Iterable[Source] = ()) -> None:
        """The `named` were given one by one, not found in a folder."""
        self.sources, self._named = list(sources), set(named)

    @classmethod
    def of(cls, inputs: Iterable[Source], exclusion: Exclusion) -> Listing:
        named = list(inputs)
        found = (files_at(one, exclusion) if isinstance(one, str) else [one] for one in named)
        return cls((source for sources in found for source in sources), named=named)

    @property
    def sizes(self) -> Sequence[int]:
        """0 for all but a regular file."""
        return self._facts[0]

    def places_of(self, file: str | int, in_folders: bool = False) -> list[int]:
        """Where a path or a descriptor is among the sources, or among those that were found in folders."""
        if not (status := _regular_status(file)):
            return []
        number = hash(status.st_ino)
        paths = ((place, self.sources[place]) for place, other in enumerate(self._facts[1]) if other == number)
        return [
            place
            for place, path in paths
            if isinstance(path, str) and not (in_folders and path in self._named) and same_file(file, path)
        ]

    def remove(self, places: Sequence[int]) -> list[Source]:
        """Returns those removed, which is none if none would be left."""
        if not places or len(places) == len(self.sources):
            return []
        removed, gone = [self.sources[place] for place in places], set(places)
        kept = [place for place in range(len(self.sources)) if place not in gone]
        sizes, numbers = (array("q", map(facts.__getitem__, kept)) for facts in self._facts)
        self.sources, self._facts = [self.sources[place] for place in kept], (sizes, numbers)
        return removed

    @cached
    def _facts(self) -> tuple[array[int], array[int]]:
        """Each file's size, and a hash of its number on the disk."""
        sizes, numbers = array("q"), array("q")
        for source in self.sources:
            status = _regular_status(0 if source == "-" else source) if isinstance(source, str) else None
            sizes.append(status.st_size if status else 0)
            numbers.append(hash(status.st_ino) if status else -1)
        return sizes, numbers


def _regular_status(file: str | int) -> os.stat_result | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None
