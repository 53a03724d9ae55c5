"""A docx file as a tree. It has no lines, so its paragraphs and table rows are counted instead."""

from __future__ import annotations

from collections import defaultdict

from fastsearch.readers.documents.office import OfficeFile
from fastsearch.readers.documents.tree import Element, Tree, require_few_tags, too_deep
from fastsearch.readers.files.document import Document
from fastsearch.readers.reading import Reading
from fastsearch.support import limits

_TAGS = {"p": "line", "r": "run", "tbl": "table", "tr": "tr", "tc": "td", "txbxContent": "p"}
_REMOVED = {"del", "moveFrom", "cellDel"}
# Also earlier formatting, a second copy for old programs, and the sounds above a character.
_UNSEEN = {*_REMOVED, "pPrChange", "rPrChange", "tblPrChange", "tcPrChange", "trPrChange", "Fallback", "rt"}
_CHARACTERS = {"tab": "\t", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
_LONGEST_CHAIN = 20


def docx_tree(document: Document, reading: Reading) -> Tree:
    office = OfficeFile(document.whole("the document"), reading, limits.DOCUMENT_BYTES)
    if not (body := office.main("word/document.xml")):
        raise reading.error("this docx file is damaged: it has no body")
    require_few_tags(office.read(body).decode("latin-1"), reading)
    styles = _Styles()
    if part := office.related(body).get("styles"):
        office.parse(part, styles.start)
    builder = _Builder(reading, styles)
    office.parse(body, builder.start, builder.end, builder.text)
    return builder.tree


class _Styles:
    def __init__(self) -> None:
        self._settings: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._id = ""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "style":
            self._id = attributes.get("styleId", "")
        elif name in ("name", "basedOn", "vanish", "numId"):
            self._settings[self._id].setdefault(name, attributes.get("val", ""))

    def of(self, id: str) -> dict[str, str]:
        """With what it takes from the styles that it is based on."""
        settings = {"name": id} | (own := self._settings[id])
        for _ in range(_LONGEST_CHAIN):
            if "basedOn" in own:
                settings = (own := self._settings[own["basedOn"]]) | settings
        return settings


class _Builder:
    def __init__(self, reading: Reading, styles: _Styles) -> None:
        self.tree = Tree(reading)
        self.tree.root.attributes["style"] = "white-space: pre"
        self._reading, self._styles, self._line = reading, styles, 0
        self._names = [""]
        self._unseen = self._rows = 0
        # A paragraph whose end is deleted or hidden, and so runs on into the next.
        self._unended: Element | None = None

    def start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._names[-1]
        self._names.append(name)
        if len(self._names) > limits.DOCUMENT_DEPTH:
            raise too_deep(self._reading, self._line)
        if name in _REMOVED and parent in ("trPr", "tcPr", "rPr") and not self._unseen:
            self.tree.path[-1].attributes["removed"] = ""
        if self._unseen or name in _UNSEEN:
            self._unseen += 1
        elif name in _TAGS:
            self._line += name == "tr" or (name == "p" and not self._rows)
            self._rows += name == "tr"
            self._open(name)
        elif parent == "r" and name in ("br", "cr"):
            self.tree.add("br", self._line)
        elif parent == "r" and name in _CHARACTERS:
            self.tree.add_text(_CHARACTERS[name], self._line)
        else:
            self._apply(name, attributes.get("val", ""))

    def _open(self, name: str) -> None:
        around = self.tree.path[-1]
        self.tree.open(_TAGS[name], self._line)
        if name == "r" and "styled-hidden" in around.attributes:
            self._hide(True)
        elif name == "tbl":
            self.tree.path[-1].attributes["dir"] = "ltr"
        elif name == "p" and self._unended and around.children[-2:-1] and around.children[-2] is self._unended:
            del around.children[-2]
            self.tree.path[-1].children = self._unended.children

    def _hide(self, is_hidden: bool) -> None:
        attributes = self.tree.path[-1].attributes
        attributes.pop("removed", None)
        if is_hidden:
            attributes["removed"] = ""

    def _apply(self, setting: str, value: str) -> None:
        element = self.tree.path[-1]
        if setting == "vanish" or (setting == "hidden" and element.tag == "tr"):
            self._hide(value not in _OFF)
        elif setting in ("pStyle", "rStyle"):
            style = self._styles.of(value)
            if style.get("vanish", "0") not in _OFF:
                # Hidden by the styles of both its paragraph and its characters, text shows again.
                self._hide("removed" not in element.attributes)
                if setting == "pStyle":
                    element.attributes["styled-hidden"] = ""
            if setting == "pStyle" and style["name"].lower().startswith(("heading", "title")):
                element.tag = "h1"
            self._apply("numId", style.get("numId", "0"))
        elif setting == "gridSpan":
            element.attributes["colspan"] = value
        elif setting == "gridBefore" and value != "0":
            self.tree.add("td", self._line, {"colspan": value})
        elif setting == "bidiVisual" and value not in _OFF:
            element.attributes["dir"] = "rtl"
        elif setting == "numId" and element.tag in ("line", "li"):
            element.tag = "line" if value == "0" else "li"

    def end(self, name: str) -> None:
        self._names.pop()
        if self._unseen:
            self._unseen -= 1
        elif name in _TAGS:
            self._rows -= name == "tr"
            element = self.tree.path.pop()
            if "removed" in element.attributes and name == "p":
                self._unended = element
            elif "removed" in element.attributes:
                self.tree.path[-1].children.pop()

    def text(self, text: str) -> None:
        if self._names[-1] == "t" and not self._unseen:
            self.tree.add_text(text, self._line)
