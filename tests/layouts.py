"""Writes puzzles in the layouts and forms that people use. It shares no code with the product."""

import gzip
import io
import json
import zipfile
from dataclasses import dataclass

import openpyxl

SCRIPTS = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "АБВГДЕЖЗИКЛМНОПРСТУФ",
    "ABCDEFGHILMNOPRSTUÁÉÑÖŠŽ",
    "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΤ",
)


@dataclass
class Sample:
    grid: list[str]
    words: list[str] | None


def random_samples(random, count, with_words):
    letters = random.choice(SCRIPTS)
    grid_case, word_case = (
        random.choice([str.upper, str.lower]),
        random.choice([str.upper, str.lower, str.title]),
    )

    def text(length):
        return "".join(random.choices(letters, k=length))

    def sample():
        rows, columns = random.randint(7, 12), random.randint(8, 14)
        lengths = [3, 4, 5, *random.choices(range(3, 8), k=random.randint(1, 6))]
        words = [word_case(text(length)) for length in random.sample(lengths, len(lengths))]
        if random.random() < 0.3:
            place = random.choice([0, 2, len(words)])
            words[place:place] = [word_case(text(6)) for _ in range(random.randint(5, 7))]
        if random.random() < 0.3:
            words.insert(random.randrange(len(words)), word_case(f"{text(3)} {text(3)}"))
        return Sample([grid_case(text(columns)) for _ in range(rows)], words if with_words else None)

    return [sample() for _ in range(count)]


def row_writer(random):
    separator = random.choice(["", "", " ", " ", "  ", ",", ", ", ";", "\t", " | "])
    indent, margin = random.choice(["", "", "  "]), random.choice(["", "", " ", separator.strip(" |") * 2])
    return lambda grid: [indent + separator.join(row) + margin for row in grid]


def list_writer(random):
    return random.choice([
        lambda words: words,
        lambda words: words,
        lambda words: [", ".join(words)],
        lambda words: [";".join(words)],
        lambda words: ["\t".join(words[:2]), "\t".join(words[2:])],
        lambda words: [f"{number}. {word}" for number, word in enumerate(words, 1)],
        lambda words: [f"{number}) {word}" for number, word in enumerate(words, 1)],
        lambda words: [f"- {word}" for word in words],
        lambda words: [f"• {word}" for word in words],
    ])  # fmt: skip


def title_writer(random):
    return random.choice([
        lambda number: [],
        lambda number: [],
        lambda number: [f"Puzzle {number}"],
        lambda number: [f"Puzzle {number}", ""],
        lambda number: ["Things in my garden", ""],
        lambda number: ["Animals", ""],
        lambda number: ["Fruit and Nuts", "==============", "", "Find all of these in the grid below.", ""],
    ])  # fmt: skip


def grids(samples, random):
    rows, title, gap = row_writer(random), title_writer(random), random.choice([1, 1, 2])
    if random.random() < 0.15:
        return "\n\n\n\n".join("\n\n".join(rows(sample.grid)) for sample in samples)
    blocks = ("\n".join(title(number) + rows(sample.grid)) for number, sample in enumerate(samples, 1))
    return ("\n" * (gap + 1)).join(blocks)


def puzzle(samples, random):
    rows, listed, title = row_writer(random), list_writer(random), title_writer(random)
    heading = random.choice([[], [], ["Words:"], ["Words to find:", ""], ["WORD LIST"], ["Slova:"]])
    words_first, gap = random.random() < 0.3, [""] * (not heading or random.random() < 0.7)
    lines = []
    for number, sample in enumerate(samples, 1):
        grid, words = rows(sample.grid), heading + listed(sample.words)
        lines += [*title(number), *([*words, "", *grid] if words_first else [*grid, *gap, *words]), ""]
    return "\n".join(lines)


def sized(samples, random):
    rows, between = row_writer(random), random.choice([" ", "x", " x ", ","])
    counted, gap = random.random() < 0.5, [""] * random.randint(0, 1)
    lines = []
    for sample in samples:
        lines += [f"{len(sample.grid)}{between}{len(sample.grid[0])}", *rows(sample.grid), *gap]
        if sample.words:
            lines += [*[str(len(sample.words))] * counted, *sample.words, *gap]
    return "\n".join(lines)


def judge(samples, random):
    space, cell = random.choice(["\n", " ", "\n\n"]), random.choice(["", " "])
    tokens = []
    for sample in samples:
        sample.words = [word.replace(" ", "") for word in sample.words]
        size = f"{len(sample.grid)} {len(sample.grid[0])}"
        tokens += [size, *map(cell.join, sample.grid), str(len(sample.words)), *sample.words]
    return f"{len(samples)}\n" + space.join(tokens)


def json_text(samples, random):
    name, words = random.choice(["grid", "Puzzle", "board", "MATRIX"]), random.choice(["words", "Words"])
    form = random.choice([list, list, "\n".join, lambda grid: [list(row) for row in grid]])
    records = [{name: form(one.grid), **({words: one.words} if one.words else {}), "seed": 1} for one in samples]
    options = {"ensure_ascii": random.random() < 0.5}
    return random.choice([
        lambda: "\n".join(json.dumps(record, **options) for record in records),
        lambda: "\n".join(json.dumps(record, indent=2, **options) for record in records),
        lambda: json.dumps(records, indent=random.choice([None, 1]), **options),
        lambda: json.dumps({"puzzles": records}, **options),
    ])()  # fmt: skip


def sheet_rows(sample, random):
    top, left = random.randint(0, 3), random.randint(0, 3)
    cells = {(top + 22 + r, left + 3 + c): cell for r, row in enumerate(sample.grid) for c, cell in enumerate(row)}
    bottom, right = top + 22 + len(sample.grid), left + 3 + len(sample.grid[0])
    if random.random() < 0.5:
        cells[top, left] = "Things in my garden"
    words = [*["Words:"] * random.randint(0, 1), *sample.words] if sample.words else []
    gap = random.randint(0, 1)
    place = random.choice([
        lambda index: (top + 22 + index, right + gap),
        lambda index: (top + 22 + index, left + 1 + gap),
        lambda index: (bottom + gap + index, left + 3),
        lambda index: (bottom + 1, left + index),
        lambda index: (top + 21 - len(words) + index, left + 3),
    ])  # fmt: skip
    cells |= {place(index): word for index, word in enumerate(words)}
    height, width = (max(cell[axis] for cell in cells) + 1 for axis in (0, 1))
    return [[cells.get((row, column), "") for column in range(width)] for row in range(height)]


def csv_sheet(samples, random):
    del samples[1:]
    delimiter, quote = random.choice(",;\t"), random.choice(["", "", '"'])
    return "\n".join(delimiter.join(quote + cell + quote for cell in row) for row in sheet_rows(samples[0], random))


def xlsx(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([cell or None for cell in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(sheets):
    def cell(text):
        filled = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return filled if text else "<table:table-cell/>"

    def table(name, rows):
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    tables = "".join(table(name, rows) for name, rows in sheets.items())
    content = f"<office:document-content><office:body><office:spreadsheet>{tables}"
    return zipped({
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
        "content.xml": f"{content}</office:spreadsheet></office:body></office:document-content>",
    })  # fmt: skip


def workbook(samples, random):
    return random.choice([xlsx, ods])({f"S{number}": sheet_rows(one, random) for number, one in enumerate(samples)})


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def saved(text, random):
    """The text as some editor or archiver would leave it."""
    if isinstance(text, bytes):
        return text
    text = (text + random.choice(["", "\n", "\n\n"])).replace("\n", random.choice(["\n", "\n", "\r\n", "\r"]))
    data = text.encode(random.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    return random.choice([bytes, bytes, bytes, gzip.compress, lambda data: zipped({"in/p.txt": data})])(data)


WITH_WORDS = (puzzle, sized, judge, json_text, csv_sheet, workbook)
WITHOUT_WORDS = (grids, sized, json_text, csv_sheet, workbook)
