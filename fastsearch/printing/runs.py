"""Cuts a line into the runs that HarfBuzz shapes: of one script and direction, in their order on the page."""

from __future__ import annotations

import re
import unicodedata
from itertools import accumulate, groupby

from bidi import get_display

_LEVEL = re.compile(r"Level\(\s*(\d+)")


def visual_runs(text: str) -> list[tuple[str, bool]]:
    """From left to right: each run's text as typed, and whether it reads from the right."""
    kinds = zip(_levels(text), _scripts(text), strict=True)
    runs = [
        ("".join(character for character, _ in run), level)
        for (level, _), run in groupby(zip(text, kinds, strict=True), key=lambda pair: pair[1])
    ]
    for depth in range(max((level for _, level in runs), default=0), 0, -1):
        spans = [(deep, list(span)) for deep, span in groupby(runs, key=lambda run: run[1] >= depth)]
        runs = [run for deep, span in spans for run in (span[::-1] if deep else span)]
    return [(run, level % 2 == 1) for run, level in runs]


def _levels(text: str) -> list[int]:
    """Each character's level by UAX 9. python-bidi gives them only as text, with one for each byte of UTF-8."""
    of_bytes = _LEVEL.findall(get_display(text, debug=True).rpartition("levels: [")[2])
    return [int(of_bytes[end - 1]) for end in accumulate(len(character.encode()) for character in text)]


def _scripts(text: str) -> list[str]:
    """For each character, the script of the last letter so far. A letter's name begins with its script."""
    scripts = [""]
    for character in text:
        is_letter = unicodedata.category(character) in ("Lu", "Ll", "Lo")
        scripts.append(unicodedata.name(character, "").partition(" ")[0] if is_letter else scripts[-1])
    return scripts[1:]
