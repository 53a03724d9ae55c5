"""Pages as one HTML file that loads nothing from outside."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator
from html import escape

from fastsearch.printing.book import Book
from fastsearch.printing.svg import common_attributes, font_face, number, page_markup

_STYLE = """
body { margin: 0 }
.page { background: #fff }
.page svg { display: block; width: 100%; height: auto }
.peek { visibility: hidden }
@media screen {
  body { display: flex; flex-wrap: wrap; gap: 20px; padding: 20px; background: #e9ebef;
         justify-content: center; align-items: flex-start }
  /* A whole page is in view where it can be, so that a word and its ring are seen together. */
  .page { width: min(100%, max(var(--least), (100vh - 40px) * var(--shape))); border-radius: 6px;
          box-shadow: 0 1px 3px #1b1f2733, 0 6px 20px #1b1f2714 }
  .word, .missing { outline: none; cursor: default }
  .word.lit > path:first-child, :focus-visible > path:first-child { fill: #ffe27a; fill-opacity: .7 }
  :focus-visible > text { text-decoration: underline }
  .ring { transition: opacity .12s }
  .pointing .ring:not(.lit) { opacity: .18 }
  .peek.lit { visibility: visible }
  :is(.ring, .peek).lit > path { fill-opacity: .34; stroke-width: 2 }
  .missing > text:first-of-type { text-decoration: line-through }
}
@media print {
  .page { break-inside: avoid; overflow: hidden }
  .page + .page { break-before: page }
}
"""

_SCRIPT = """
let lit = [];
function light(target) {
  lit.forEach(element => element.classList.remove("lit", "pointing"));
  lit = [];
  const word = target && target.closest && target.closest(".word");
  if (!word) return;
  const page = word.closest(".page");
  for (const part of document.querySelectorAll(`[data-part="${page.dataset.part}"]`)) {
    const own = [...part.querySelectorAll(`[data-word="${word.dataset.word}"]`)];
    own.forEach(element => element.classList.add("lit"));
    part.classList.add("pointing");
    lit.push(part, ...own);
  }
}
addEventListener("pointerover", event => light(event.target.closest(".word") || document.activeElement));
addEventListener("focusin", event => light(event.target));
addEventListener("focusout", () => light(null));
"""


def document(book: Book, font: bytes | None) -> Iterator[bytes]:
    sizes = list(dict.fromkeys((leaf.width, leaf.height) for leaf in book.leaves))
    style = _STYLE + "".join(_paper(index, *size) for index, size in enumerate(sizes))
    script_hash = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; font-src data:; script-src 'sha256-{script_hash}'"
    yield (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(book.title)}</title>\n<style>{style}{font_face(font) if font else ''}</style>\n"
        "</head>\n<body>\n"
    ).encode()
    for page in book.pages():
        kind = "answer" if page.is_answer else "puzzle"
        yield (
            f'<section class="page {kind} paper-{sizes.index((page.width, page.height))}" '
            f'data-part="{kind}-{page.puzzle}" aria-label="{escape(page.label)}">\n'
            f'<svg viewBox="0 0 {number(page.width)} {number(page.height)}" {common_attributes(font)}>\n'
            f"{page_markup(page, interactive=True)}</svg>\n</section>\n"
        ).encode()
    yield f"<script>{_SCRIPT}</script>\n</body>\n</html>\n".encode()


def _paper(index: int, width: float, height: float) -> str:
    name = f"paper-{index}"
    # A point short of the content, or rounding would spill each page onto a second one.
    return (
        f"@page {name} {{ size: {number(width)}pt {number(height)}pt; margin: 0 }}\n"
        f".{name} {{ page: {name}; --shape: {width / height:.4f}; --least: {width * 0.8:.0f}px }}\n"
        f"@media print {{ .{name} {{ width: {number(width)}pt; height: {number(height - 1)}pt }} }}\n"
    )
