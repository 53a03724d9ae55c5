"""HTML as a tree. End tags may be left out, as browsers allow."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from html.parser import HTMLParser

from fastsearch.readers.documents.tree import Tree, require_few_tags
from fastsearch.readers.reading import Reading

_EMPTY = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
# They change only how text looks, and are often left open.
_LOOKS = {"font", "b", "i", "u", "strong", "em", "big", "small", "tt", "nobr"}
_CELLS, _TABLE_PARTS = {"td", "th"}, {"thead", "tbody", "tfoot", "caption"}
_WALLS = {"table", *_CELLS}
# The open elements that a start tag ends, and those beyond which it does not look.
_ENDS: dict[str, tuple[set[str], set[str]]] = {
    **dict.fromkeys(_CELLS, (_CELLS, {"tr", "table"})),
    **dict.fromkeys(_TABLE_PARTS, ({"tr", *_CELLS, *_TABLE_PARTS}, {"table"})),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, {"dl", *_WALLS})),
    **dict.fromkeys(("p", "div", "table", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"), ({"p"}, _WALLS)),
    "tr": ({"tr", "caption", *_CELLS}, {"table"}),
    "li": ({"li"}, {"ul", "ol", *_WALLS}),
    "option": ({"option"}, {"select"}),
    "a": ({"a"}, _WALLS),
}


def html_tree(text: str, reading: Reading, lines: Sequence[int] | None = None) -> Tree:
    """`lines` has the source's line for each line of the text, if that was made from another."""
    require_few_tags(text, reading)
    parser = _Parser(Tree(reading), lines)
    # It is not closed: a tag or a comment that never ends is not shown, and closing is slow on those.
    parser.feed(text + "\n")
    return parser.tree


class _Parser(HTMLParser):
    def __init__(self, tree: Tree, lines: Sequence[int] | None) -> None:
        super().__init__()
        self.tree, self._lines = tree, lines
        tree.open("body", 1)
        self._outermost = {each.tag: each for each in tree.path}

    @property
    def line(self) -> int:
        line = self.getpos()[0]
        return self._lines[min(line, len(self._lines)) - 1] if self._lines else line

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in reversed(attrs)}
        if tag in _ENDS:
            while self._close(*_ENDS[tag]):
                pass
        if tag in _EMPTY:
            self.tree.add(tag, self.line, attributes)
        elif tag in self._outermost:
            self._outermost[tag].attributes |= attributes
        elif tag != "head" and (tag not in _LOOKS or attributes.keys() & {"style", "class", "id", "hidden"}):
            self.tree.open(tag, self.line, attributes)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in _EMPTY:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == "br":
            self.tree.add(tag, self.line)
        elif tag not in _EMPTY:
            is_of_table = tag in _WALLS or tag in _TABLE_PARTS or tag == "tr"
            if not self._close((tag,), ("table",) if is_of_table else _WALLS) and tag == "p":
                self.tree.add(tag, self.line)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # A browser takes `<![anything]>` for a comment, and some versions of Python fail on it.
        return self.parse_bogus_comment(i, report)

    def handle_data(self, data: str) -> None:
        if self.tree.path[-1].tag != "style":
            self.tree.add_text(data, self.line)
        elif self.tree.path[-1].attributes.get("media", "all") in ("all", "screen"):
            self.tree.style_sheets.append(data)

    def _close(self, tags: Collection[str], walls: Collection[str]) -> bool:
        path = self.tree.path
        for depth in range(len(path) - 1, 1, -1):
            if path[depth].tag in tags:
                del path[depth:]
                return True
            if path[depth].tag in walls:
                break
        return False
