"""Generated puzzles are damaged in every way that `fix` mends. The oracle, not `check`, judges the results."""

import random
from dataclasses import replace
from functools import cache

import pytest

import fastsearch
from fastsearch import Puzzle
from tests import oracle
from tests.generator.judge import leftover

# The list, an offensive word of its language, a bonus word, a message, and the options of generate.
BOOKS = {
    "english": ("otter badger mole heron owl level stoat cat catfish", "shit", "grass", "well done", {"size": 10}),
    "easy": ("apple pear plum fig cherry lemon", "crap", "kiwi", "eat fruit", {"size": (7, 12), "level": "easy"}),
    "spanish": ("niño árbol perro gato conejo pájaro", "puta", "ratón", "muy bien", {"size": 11, "mask": "circle"}),
    "russian": ("кошка собака лиса волк медведь", "сука", "заяц", "молодец", {"size": (9, 8), "level": "medium"}),
    "greek": ("γατα σκυλος λυκος αλογο", None, "ψαρι", "μπραβο", {"size": 12, "mask": "heart"}),
    "hindi": ("किताब कमल बादल सूरज चावल", None, "गमला", "शाबाश", {"size": 7}),
}
SIGNS = ("7", "#", "\ufffd")


def readings(grid, word):
    """The cells of each occurrence, by its start and direction."""
    folded, fold = oracle.fold_word(word), cache(oracle.fold)
    starts = [
        (r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if folded.startswith(fold(cell) or " ")
    ]
    ways = ((start, direction) for start in starts for direction in oracle.COMPASS)
    return {way: cells for way in ways for cells in oracle.paths(grid, folded, way[:1], way[1:], "none", read=fold)}


class Damage:
    def __init__(self, puzzle, rude, chance):
        self.chance, self.rude, self.puzzle = chance, rude, puzzle
        self.rows, self.key = [list(row) for row in puzzle.grid], list(puzzle.key)
        self.letters = sorted({cell for row in self.rows for cell in row if cell})
        self.paths = {
            entry.word: readings(puzzle.grid, entry.word)[(entry.row, entry.column), entry.direction]
            for entry in puzzle.key
        }
        cells = [(r, c) for r, row in enumerate(self.rows) for c, cell in enumerate(row) if cell]
        listed = {cell for word in puzzle.words for cell in self.paths[word]}
        hidden = len(oracle.letters(oracle.fold_word(puzzle.meta.get("message", ""))))
        self.filler = set([cell for cell in cells if cell not in listed][hidden:]).difference(*self.paths.values())

    def write(self, cells, letters):
        for (row, column), letter in zip(cells, letters, strict=True):
            self.rows[row][column] = letter

    def spelling(self, word):
        return [self.puzzle.grid[row][column] for row, column in self.paths[word]]

    def in_filler(self, letters):
        lines = (
            [(row + down * step, column + right * step) for step in range(len(letters))]
            for row, column in sorted(self.filler)
            for down, right in oracle.COMPASS.values()
        )
        if lines := [line for line in lines if self.filler.issuperset(line)]:
            self.write(line := self.chance.choice(lines), letters)
            self.filler -= set(line)

    def misprint(self):
        row, column = self.chance.choice(self.paths[self.chance.choice(self.puzzle.words)])
        self.rows[row][column] = self.chance.choice([one for one in self.letters if one != self.rows[row][column]])

    def corrupt(self):
        cells = self.chance.choice([sorted(self.filler), *self.paths.values()])
        self.write([self.chance.choice(cells)], self.chance.choice(SIGNS))

    def erase(self):
        path = self.paths[self.chance.choice(self.puzzle.words)]
        self.write(path, self.chance.choices(self.letters, k=len(path)))

    def reverse(self):
        word = self.chance.choice(self.puzzle.words)
        self.write(self.paths[word], self.spelling(word)[::-1])

    def repeat(self):
        self.in_filler(self.spelling(min(self.puzzle.words, key=len)))

    def swear(self):
        self.in_filler(self.rude.upper() if self.rude else self.spelling(self.puzzle.words[0]))

    def miskey(self):
        place = self.chance.randrange(len(self.key))
        self.key[place] = replace(self.key[place], row=self.key[place].row + 1)

    def unkey(self):
        self.key.pop(0)

    def done(self, has_key):
        puzzle = self.puzzle
        return Puzzle(self.rows, puzzle.words, id=puzzle.id, key=self.key if has_key else None, meta=puzzle.meta)


STRAYS = ("repeated", "banned")
OF_THE_KEY = (Damage.miskey, Damage.unkey)
EVERY_WAY = (Damage.misprint, Damage.corrupt, Damage.erase, Damage.reverse, Damage.repeat, Damage.swear, *OF_THE_KEY)


@pytest.mark.parametrize("has_extras", [False, True], ids=["bare", "message and bonus"])
@pytest.mark.parametrize("name", BOOKS)
def test_damaged_puzzles_are_mended(name, has_extras, use_kernels, seed=1, rounds=2):
    use_kernels(True)
    words, rude, bonus, message, options = BOOKS[name]
    extras = {"bonus": [bonus], "message": message} if has_extras else {}
    chance = random.Random(f"{name} {seed}")
    ways = [[way] for way in EVERY_WAY * rounds] + [chance.sample(EVERY_WAY, 4) for _ in range(2 * rounds)]
    damaged = []
    book = fastsearch.generate(words.split(), puzzles=len(ways), seed=seed, **options, **extras)
    for puzzle, its_ways in zip(book, ways, strict=True):
        damage = Damage(puzzle, rude, chance)
        for way in its_ways:
            way(damage)
        damaged.append(damage.done(has_key=chance.random() < 0.5 or not set(its_ways).isdisjoint(OF_THE_KEY)))

    repairs = list(fastsearch.fix(damaged, seed=seed))

    assert sum(bool(repair.findings) for repair in repairs) > len(ways) // 2
    for old, its_ways, repair in zip(damaged, ways, repairs, strict=True):
        new, case = repair.puzzle, (old.id, [way.__name__ for way in its_ways], repair)
        assert repair.error is None, case
        assert (new.words, new.meta, new.key is None) == (old.words, old.meta, old.key is None)
        pairs = [(r, c, was, new.grid[r][c]) for r, row in enumerate(old.grid) for c, was in enumerate(row)]
        changed = [pair for pair in pairs if pair[2] != pair[3]]
        assert changed == [(change.row, change.column, change.old, change.new) for change in repair.changes]
        known = {*oracle.letters(f"{words}{bonus}{message}".upper()), *(cell for row in old.grid for cell in row)}
        assert all(was and now in known - set(SIGNS) for _, _, was, now in changed), case
        strays = sum(one.count - (one.kind == "repeated") for one in repair.findings if one.kind in STRAYS)
        most = {Damage.misprint: 1, Damage.corrupt: 1, Damage.repeat: strays, Damage.swear: strays}
        if len(its_ways) == 1:
            assert len(changed) <= (most | dict.fromkeys(OF_THE_KEY, 0)).get(its_ways[0], 12), case
        judge(new, old, [rude] if rude else [], extras)


def judge(new, old, ban, extras):
    grid, bonus = new.grid, extras.get("bonus", [])
    found = {word: readings(grid, word) for word in (*new.words, *bonus, *ban)}
    covered = set()
    for word in new.words:
        covers = [set(cells) for other in new.words if len(other) > len(word) for cells in found[other].values()]
        (own,) = {frozenset(cells) for cells in found[word].values() if not any(map(set(cells).issubset, covers))}
        assert any(direction in old.meta["directions"] for _, direction in found[word])
        covered |= own
    assert not any(found[word] for word in ban) and not any(cell in SIGNS for row in grid for cell in row)
    assert all(found[word] or not readings(old.grid, word) for word in bonus)
    assert oracle.fold(leftover(new, covered)).startswith(oracle.fold_word(extras.get("message", ""))), old
    assert new.key is None or {entry.word for entry in new.key} >= set(new.words)
    for entry in new.key or ():
        assert found[entry.word][(entry.row, entry.column), entry.direction][-1] == (entry.end_row, entry.end_column)
