"""A docx file as a tree. It has no lines, so its paragraphs and table rows are counted instead."""

from __future__ import annotations

import re

from fastsearch.readers.documents.tree import Tree, too_deep
from fastsearch.readers.files.document import Document
from fastsearch.readers.files.office import OfficeFile
from fastsearch.readers.reading import Reading
from fastsearch.support import limits

_BODY = re.compile(r"word/document\d*\.xml")
_TAGS = {"p": "line", "r": "run", "tbl": "table", "tr": "tr", "tc": "td", "txbxContent": "p"}
# Deleted and moved text, earlier formatting, a second copy for old programs, and the sounds above a character.
_UNSEEN = {"del", "moveFrom", "pPrChange", "rPrChange", "tcPrChange", "trPrChange", "Fallback", "rt"}
_CHARACTERS = {"tab": "\t", "noBreakHyphen": "-"}


def docx_tree(document: Document, reading: Reading) -> Tree:
    office = OfficeFile(document.whole("the document"), reading, limits.DOCUMENT_BYTES)
    body = next(filter(_BODY.fullmatch, office.parts), None)
    if not body:
        raise reading.error("this docx file is damaged: it has no body")
    builder = _Builder(reading)
    office.parse(body, builder.start, builder.end, builder.text)
    return builder.tree


class _Builder:
    def __init__(self, reading: Reading) -> None:
        self.tree = Tree(reading)
        self.tree.root.attributes["style"] = "white-space: pre"
        self._reading, self._line = reading, 0
        self._names = [""]
        self._unseen = self._rows = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._names[-1]
        self._names.append(name)
        if len(self._names) > limits.DOCUMENT_DEPTH:
            raise too_deep(self._reading, self._line)
        if self._unseen or name in _UNSEEN:
            self._unseen += 1
        elif name in _TAGS:
            self._line += name == "tr" or (name == "p" and not self._rows)
            self._rows += name == "tr"
            self.tree.open(_TAGS[name], self._line)
        elif parent == "r" and name in ("br", "cr"):
            self.tree.add("br", self._line)
        elif parent == "r" and name in _CHARACTERS:
            self.tree.add_text(_CHARACTERS[name], self._line)
        else:
            self._apply(name, attributes.get("val", ""))

    def _apply(self, setting: str, value: str) -> None:
        element = self.tree.path[-1]
        if setting == "vanish" and element.tag == "run" and value not in ("0", "false", "off"):
            element.attributes["hidden"] = ""
        elif setting == "gridSpan":
            element.attributes["colspan"] = value
        elif setting == "gridBefore" and value != "0":
            self.tree.add("td", self._line, {"colspan": value})
        elif setting == "pStyle" and value.startswith(("Heading", "Title")):
            element.tag = "h1"
        elif setting == "numId" and value != "0" and element.tag == "line":
            element.tag = "li"

    def end(self, name: str) -> None:
        self._names.pop()
        if self._unseen:
            self._unseen -= 1
        elif name in _TAGS:
            self._rows -= name == "tr"
            self.tree.path.pop()

    def text(self, text: str) -> None:
        if self._names[-1] == "t" and not self._unseen:
            self.tree.add_text(text, self._line)
