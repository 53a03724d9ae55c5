"""The `document` layout: HTML, Markdown and docx become one kind of tree, and that becomes the rows a reader sees."""

from __future__ import annotations

import re

from fastsearch.readers.files.document import Document
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.support import limits
from fastsearch.support.startup import pattern

_ENDING = pattern(r"\.(?:(md|markdown)|x?html?)(?:\.gz|\.bz2|\.xz)?\Z", re.IGNORECASE)
_HTML_START = pattern(
    rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!--|(?:!doctype\s+html|html|head|meta|title|link|style|script|body|main|section"
    rb"|article|header|nav|form|dialog|figure|center|div|table|pre|h[1-6]|ul|ol)[\s/>]|p[\s>].*</p>)",
    re.IGNORECASE | re.DOTALL,
)
_UNDECODED = pattern("[\udc80-\udcff]")


def markup_of(name: str, head: bytes, layout: str) -> str | None:
    """Markdown is also plain text, so a layout that names a kind of text has it read as that."""
    ending = _ENDING.search(name[-14:])
    if not (ending and ending[1]) and (ending or _HTML_START.match(head)):
        return "html"
    is_markdown = ending or (head.startswith(b"# ") and (b"\n```" in head or b"\n\n|" in head))
    return "markdown" if layout == "document" or (layout == "auto" and is_markdown) else None


def markup_rows(stream: TextStream, markup: str, reading: Reading) -> list[TextRow]:
    from fastsearch.readers.documents.html import html_tree
    from fastsearch.readers.documents.menus import rows_without_menus

    limit = limits.DOCUMENT_BYTES if markup == "html" else limits.MARKDOWN_BYTES
    data = bytes(stream.peek(limit + 1))
    if len(data) > limit:
        cure = "" if markup == "html" else "; --layout puzzle reads it as plain text"
        raise reading.error(f"this document is past the limit of {limit >> 20} MB{cure}")
    stream.check_end()
    text, lines = data.decode(errors="surrogateescape").replace("\r\n", "\n"), None
    if markup == "markdown":
        from fastsearch.readers.documents.markdown import as_html

        text, lines = as_html(text, reading)
    rows = rows_without_menus(html_tree(text, reading, lines), reading)
    # A stray byte in a script or a comment does no harm.
    for row in rows:
        if _UNDECODED.search("".join(row.content)):
            raise reading.error(stream.undecodable(), row.number)
    return rows


def docx_rows(document: Document, reading: Reading) -> list[TextRow]:
    from fastsearch.readers.documents.docx import docx_tree
    from fastsearch.readers.documents.flow import rows_of

    return rows_of(docx_tree(document, reading), reading)
