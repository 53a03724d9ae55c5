"""The parts of an office file, which is a zip archive that is mostly XML."""

from __future__ import annotations

import io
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
