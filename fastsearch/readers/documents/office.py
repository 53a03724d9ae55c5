"""The parts of an office file, which is a zip archive that is mostly XML."""

from __future__ import annotations

import io
import posixpath
from collections.abc import Callable
from functools import cache
from xml.parsers import expat

from fastsearch.readers.files.members import open_zip, zipped_pieces
from fastsearch.readers.reading import Reading
from fastsearch.support.errors import InputError


class OfficeFile:
    def __init__(self, data: bytes, reading: Reading, limit: int) -> None:
        """`limit` is the most bytes that one part may expand to."""
        self._archive, self._reading, self._limit = open_zip(reading.name, io.BytesIO(data)), reading, limit
        self.parts = {info.filename.replace("\\", "/"): info for info in self._archive.infolist()}

    def main(self, usual: str) -> str | None:
        """The workbook or the body. Any part may have any name."""
        return self.related("").get("officeDocument") or (usual if usual in self.parts else None)

    def related(self, source: str) -> dict[str, str]:
        """The parts that one refers to, each by its id and by the end of its type. Their names may differ in case."""
        spelled, related = {part.lower(): part for part in self.parts}, {}
        folder, own = posixpath.split(source)

        def start(name: str, attributes: dict[str, str]) -> None:
            target = attributes.get("Target", "").replace("\\", "/")
            # Some programs write a path from the root without its first slash.
            paths = (posixpath.normpath(posixpath.join(base, target)).lstrip("/").lower() for base in (folder, ""))
            if name == "Relationship" and (part := next(filter(None, map(spelled.get, paths)), None)):
                related[attributes.get("Type", "").rpartition("/")[2]] = related[attributes.get("Id", "")] = part

        if links := spelled.get(posixpath.join(folder, "_rels", f"{own}.rels").lower()):
            self.parse(links, start)
        return related

    def read(self, part: str) -> bytes:
        if part in self.parts and self.parts[part].file_size > self._limit:
            raise self._reading.error(f"this file expands past the limit of {self._limit >> 20} MB")
        try:
            return b"".join(zipped_pieces(self._archive, self.parts[part]))
        except InputError as error:
            raise self._reading.error(error.cause) from error
        except Exception as error:  # Each method of compression has errors of its own.
            raise self._reading.error(f"this file is damaged ({error})") from error

    def parse(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """The handlers get names without their prefixes."""
        local = cache(lambda name: name.rpartition(":")[2])

        def on_start(name: str, attributes: dict[str, str]) -> None:
            start(local(name), {local(key): value for key, value in attributes.items()})

        def refuse_entity(*_: object) -> None:
            raise self._reading.error("this file declares XML entities, which no office program writes")

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = on_start, text
        parser.EndElementHandler = end and (lambda name: end(local(name)))
        parser.EntityDeclHandler = refuse_entity
        try:
            parser.Parse(self.read(part), True)
        except InputError:
            raise
        except (expat.ExpatError, ValueError, LookupError) as error:
            raise self._reading.error(f"this file is damaged ({part}: {error})") from error
