"""Writes puzzles whose words lie in their grids, in many styles. It shares no code with the product."""

from dataclasses import dataclass

from tests.layouts import SCRIPTS

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
TITLES = [
    "Animals",
    "Sea life",
    "Im Wald",
    "Les fruits rouges",
    "Зимний лес",
    "Things in my garden",
    "Cats & Dogs",
    "Mum's Top 10",
]
HEADINGS = ["Words:", "Wörter:", "Szavak:", "Слова:", "Sanat", "Cuvinte de găsit", "## Kelimeler", "Etsi nämä sanat:"]
REMARKS = ["Finde alle Begriffe im Gitter.", "Name ________ Date ______", "Made with a free puzzle maker"]


@dataclass
class Planted:
    grid: list[str]
    words: list[str]


def planted(random, letters=SCRIPTS[0], shape=None):
    """One word in three puzzles is listed but absent."""
    height, width = shape or (random.randint(7, 12), random.randint(8, 13))
    cells, words, wanted = {}, [], random.randint(5, 9)
    while len(words) < wanted:
        length, (down, right) = random.choice([4, 5, 6, 7][len(words) % 2 :: 2]), random.choice(STEPS)
        row, column = random.randrange(height), random.randrange(width)
        path = [(row + down * step, column + right * step) for step in range(length)]
        if 0 <= path[-1][0] < height and 0 <= path[-1][1] < width:
            words.append("".join(cells.setdefault(cell, random.choice(letters)) for cell in path))
    if random.random() < 0.3:
        words.insert(random.randrange(len(words) + 1), "".join(random.choices(letters, k=6)))
    rows = [[cells.get((row, column)) or random.choice(letters) for column in range(width)] for row in range(height)]
    return Planted(list(map("".join, rows)), words)


class Style:
    """One way to write puzzles. A plain one is such as a program would write a collection in."""

    def __init__(self, random, with_words=True, is_plain=False):
        self.with_words = with_words
        self.separator = random.choice(["", "", "", " ", " ", ",", ";", "\t", ", ", "  ", " | "])
        self.indent = random.choice(["", "", "", "  "])
        self.grid_case = random.choice([str.upper, str.upper, str.lower])
        self.word_case = random.choice([str.upper, str.upper, str.lower, str.capitalize])
        self.title = random.choice([None, None, "numbered", "numbered", "free", "both"])
        self.size = random.choice([None, None, None, "{} {}", "{}x{}"])
        self.is_counted = bool(self.size) and random.random() < 0.5
        self.heading = None if self.is_counted else random.choice([None, None, None, None, *HEADINGS])
        if self.heading and self.heading[-1] != ":" and self.word_case is str.capitalize:
            self.heading += ":"
        self.words_first = not self.size and random.random() < 0.3
        self.list = "lines" if self.is_counted else random.choice(list(LISTS)[: 11 if is_plain else None])
        if self.heading and self.heading[-1] != ":" and self.list in ("clues", "places"):
            # Above these, its first word could be an entry.
            self.heading += ":"
        self.remark = random.choice([None, None, None, *REMARKS])
        self.title_gap, self.gap = [""] * random.randint(0, 1), [""] * (random.random() < 0.75)
        is_spaced = self.separator == " " and not self.size
        self.row_label = random.choice(["", "{} ", "{:2}  ", "{}: "]) if is_spaced else ""

    def expected(self, puzzle):
        words = list(map(self.word_case, puzzle.words)) if self.with_words else None
        return list(map(self.grid_case, puzzle.grid)), words

    def write(self, puzzle, number):
        rows, words = self.expected(puzzle)
        name = TITLES[number % len(TITLES)]
        title = {"numbered": f"Tehtävä {number}", "free": name, "both": f"{number}. {name}"}.get(self.title)
        lead = [title, *(self.title_gap if self.title == "numbered" else [""])] if title else []
        lead += [self.remark, ""] if self.remark else []
        grid = [self.size.format(len(rows), len(rows[0]))] if self.size else []
        grid += [self.indent + self.row_label.format(at) + self.separator.join(row) for at, row in enumerate(rows, 1)]
        if not words:
            return "\n".join([*lead, *grid, "", ""])
        listed = [str(len(words))] * self.is_counted + [self.heading] * bool(self.heading) + LISTS[self.list](words)
        return "\n".join([*lead, *(listed + self.gap + grid if self.words_first else grid + self.gap + listed), "", ""])


def in_columns(words, count, gap):
    return [gap(words[start : start + count]).rstrip() for start in range(0, len(words), count)]


LISTS = {
    "lines": list,
    "more lines": list,
    "commas": lambda words: [", ".join(words)],
    "spaces": lambda words: [" ".join(words)],
    "numbers": lambda words: [f"{number}. {word}" for number, word in enumerate(words, 1)],
    "bullets": lambda words: [f"• {word}" for word in words],
    "lengths": lambda words: [f"{word} ({len(word)})" for word in words],
    "tabs": lambda words: in_columns(words, 3, "\t".join),
    "columns": lambda words: in_columns(words, 3, lambda row: "".join(word.ljust(12) for word in row)),
    "padded numbers": lambda words: [f"{number:2}. {word}" for number, word in enumerate(words, 1)],
    "clues": lambda words: [f"{word} - ein {('kleines', 'großes')[len(word) % 2]} Tier" for word in words],
    "slashes": lambda words: [" / ".join(words)],
    "pairs": lambda words: in_columns(words, 2, " ".join),
    "places": lambda words: [f"{word} {number} {len(word)}" for number, word in enumerate(words)],
}
