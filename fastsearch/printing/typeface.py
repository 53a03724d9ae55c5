"""Real fonts: what they can print, and how wide it is. This file needs the `pdf` extra."""

from __future__ import annotations

import hashlib
import io
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path

import pymupdf_fonts
import regex
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from fastsearch.printing.measure import UnprintableError
from fastsearch.printing.shaping import Shaper
from fastsearch.support.errors import UsageError

# Regular and bold. FiraGO has scripts that Noto Sans lacks: Arabic, Georgian, Hebrew and Thai.
_PACKAGED = (("notos", "notosbo"), ("figo", "figbo"))
# Anything but the scripts in which each code point is one glyph, set from left to right.
_NEEDS_SHAPING = regex.compile(
    r"[\p{M}\p{Cf}\u1100-\u11ff]|[^\p{Common}\p{Latin}\p{Greek}\p{Cyrillic}\p{Armenian}\p{Georgian}"
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
)


def needs_shaping(text: str) -> bool:
    return not text.isascii() and _NEEDS_SHAPING.search(text) is not None


class Font:
    def __init__(self, data: bytes) -> None:
        self.name = hashlib.sha256(data).hexdigest()[:16]
        self._font = TTFont(self.name, io.BytesIO(data))
        self._characters = {chr(code) for code, glyph in self._font.face.charToGlyph.items() if glyph}
        # reportlab takes fonts that give themselves the same name for one font.
        self._font.face.name += f"-{self.name[:6]}".encode()
        registerFont(self._font)
        self.shaper = Shaper(data)
        self.width = lru_cache(maxsize=4096)(self._width)

    def lacks(self, text: str) -> list[str]:
        lacking = (character for character in dict.fromkeys(text) if character not in self._characters)
        return [character for character in lacking if unicodedata.category(character) != "Cf"]

    def _width(self, text: str) -> float:
        return self.shaper.outline(text)[1] if needs_shaping(text) else self._font.stringWidth(text, 1)


@cache
def _packaged_font(code: str) -> Font:
    return Font(pymupdf_fonts.myfont(code))


class Typeface:
    """The packaged fonts, or the user's own font alone. `data` is the content of the user's file."""

    def __init__(self, path: str | None = None) -> None:
        self._name = "the built-in font" if path is None else f"the font {path}"
        self.data = None if path is None else Path(path).read_bytes()
        self._loaders: list[tuple[Callable[[], Font], ...]]
        if self.data is None:
            self._loaders = [tuple(partial(_packaged_font, code) for code in pair) for pair in _PACKAGED]
        else:
            own = _own_font(self.data, str(path))
            self._loaders = [(lambda: own, lambda: own)]
        self.font = lru_cache(maxsize=1 << 16)(self._font)

    def width(self, text: str, bold: bool = False) -> float:
        return self.font(text, bold).width(text)

    def _font(self, text: str, bold: bool) -> Font:
        """The first font that has all of the text."""
        gaps = []
        for loaders in self._loaders:
            font = loaders[bold]()
            gaps.append(font.lacks(text))
            if not gaps[-1]:
                return font
        letter = min(gaps, key=len)[0]
        code = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip()
        raise UnprintableError(f"{self._name} lacks '{letter}' ({code}); name a font that has it with --font")


def _own_font(data: bytes, path: str) -> Font:
    if data.startswith(b"OTTO"):
        raise UsageError(f"{path}: this font has PostScript outlines; --font needs a TrueType font (.ttf)")
    try:
        return Font(data)
    except Exception as error:  # reportlab meets a damaged file with whatever exception comes first.
        if "embedding" in str(error):
            raise UsageError(f"{path}: this font's licence does not allow embedding") from error
        raise UsageError(f"{path}: not a usable TrueType font (.ttf or .ttc)") from error
