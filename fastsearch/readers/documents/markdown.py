"""Markdown as HTML that remembers its lines."""

from __future__ import annotations

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from fastsearch.readers.documents.tree import require_few, too_deep
from fastsearch.readers.reading import Reading
from fastsearch.support import limits

_MARK = re.compile(r"[*_~`<&\\\[]")
_DEEPEST_INLINE = 20


def as_html(text: str, reading: Reading) -> tuple[str, list[int]]:
    """The HTML, and the source's line for each of its lines."""
    require_few(max(text.count("|"), text.count("\n") // 2), reading)
    blocks = MarkdownIt("commonmark", {"maxNesting": limits.DOCUMENT_DEPTH}).enable("table").disable("inline")
    found: dict[str, Any] = {}
    tokens = blocks.parse(text, found)
    inline = _Inline(found, reading)
    for token in tokens:
        inline.require_quick(token)
    pieces: list[str] = []
    lines, line = [1], 1
    for token in tokens:
        line = token.map[0] + 1 + (token.type == "fence") if token.map else line
        if token.level >= limits.DOCUMENT_DEPTH - 1:
            raise too_deep(reading, line)
        is_inline = token.type == "inline"
        pieces.append(inline.html(token.content) if is_inline else blocks.renderer.render([token], blocks.options, {}))
        lines[-1:] = range(line, line + pieces[-1].count("\n") + 1)
    return "".join(pieces), lines


class _Inline:
    """The marks inside a paragraph. The library is slow on brackets, and takes the square of a paragraph's length."""

    def __init__(self, found: dict[str, Any], reading: Reading) -> None:
        self._found, self._reading, self._links = found, reading, 0
        # Line breaks are kept, since a grid or a list is often typed with nothing around it.
        options = {"breaks": True, "maxNesting": _DEEPEST_INLINE}
        self._linking = MarkdownIt("commonmark", options).enable("strikethrough")
        self._plain = MarkdownIt("commonmark", options).enable("strikethrough").disable(["link", "image"])

    def _may_link(self, text: str) -> bool:
        return "](" in text or bool(self._found.get("references"))

    def require_quick(self, token: Token) -> None:
        if token.type != "inline" or not _MARK.search(token.content):
            return
        self._links += token.content.count("[") * self._may_link(token.content)
        if len(token.content) > limits.MARKDOWN_PARAGRAPH or self._links > limits.MARKDOWN_LINKS:
            limit = f"{limits.MARKDOWN_LINKS:,} links, or {limits.MARKDOWN_PARAGRAPH:,} characters in a paragraph"
            line = token.map[0] + 1 if token.map else None
            raise self._reading.error(
                f"this Markdown is past the limit of {limit}; --layout puzzle reads it as text", line
            )

    def html(self, text: str) -> str:
        if not _MARK.search(text):
            return escape(text).replace("\n", "<br>\n")
        return str((self._linking if self._may_link(text) else self._plain).renderInline(text, self._found))
