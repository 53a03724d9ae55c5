"""Markdown as HTML that remembers its lines."""

from __future__ import annotations

from markdown_it import MarkdownIt

from fastsearch.readers.documents.tree import too_deep
from fastsearch.readers.reading import Reading
from fastsearch.support import limits


def as_html(text: str, reading: Reading) -> tuple[str, list[int]]:
    """The HTML, and the source's line for each of its lines."""
    # Line breaks are kept, since a grid or a list is often typed with nothing around it.
    options = {"breaks": True, "maxNesting": limits.DOCUMENT_DEPTH}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    pieces: list[str] = []
    lines, line = [1], 1
    for token in parser.parse(text):
        line = token.map[0] + 1 + (token.type == "fence") if token.map else line
        if token.level >= limits.DOCUMENT_DEPTH - 1:
            raise too_deep(reading, line)
        pieces.append(parser.renderer.render([token], parser.options, {}))
        lines[-1:] = range(line, line + pieces[-1].count("\n") + 1)
    return "".join(pieces), lines
