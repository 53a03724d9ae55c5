"""One table of files as people save them, and one of files that must be refused."""

import gzip
import json

import pytest

import fastsearch
from tests.layouts import ods, xlsx, zipped

ROWS = ["ZMELONZJQ", "ZJVVQZJVX", "JCHERRYXQ", "REDPLUMZQ", "GQPASSION", "JIXVVJJVZ", "XZFZZVJQV"]
PACKED, SPACED = "\n".join(ROWS), "\n".join(map(" ".join, ROWS))
COMMAS = SPACED.replace(" ", ",")
WORDS = ["melon", "fig", "red plum", "cherry"]
LIST = "\n".join(WORDS)
FRUIT = [(ROWS, WORDS)]
BARE = [(ROWS, None)]
BY_LENGTH = "ate eat tea east eats seat teas sate least slate stale steal tales teals latest metals stales castles".upper().split()
OWN, GIVEN = False, True


def beside(rows, words, gap):
    return "\n".join(row + (gap + words[index] if index < len(words) else "") for index, row in enumerate(rows))


def holed(*rows):
    return [tuple(cell.strip("_") for cell in row) if "_" in row else row for row in rows]


READ = {
    "one cell": ("A", GIVEN, [(["A"], None)]),
    "one column": ("D\nO\nG\n", GIVEN, [(["D", "O", "G"], None)]),
    "rows of different lengths apart": ("A\n\nCAT\n\nXX\nXX", GIVEN, [(["A"], None), (["CAT"], None), (["XX", "XX"], None)]),
    "one row before a small grid": ("CAT\n\nXXXX\nXXXX", GIVEN, [(["CAT"], None), (["XXXX", "XXXX"], None)]),
    "two double-spaced rows": ("CAT\n\nDOG\n", GIVEN, [(["CAT", "DOG"], None)]),
    "doubled CR": (PACKED.replace("\n", "\r\r\n"), GIVEN, BARE),
    "line separators": (PACKED.replace("\n", "\u2028"), GIVEN, BARE),
    "a rectangle after a grid, words given": ("CAT\nXXX\n\nDOG\nPIG", GIVEN, [(["CAT", "XXX"], None), (["DOG", "PIG"], None)]),
    "a rectangle after a grid, none given": ("CAT\nXXX\n\nDOG\nPIG", OWN, [(["CAT", "XXX"], ["DOG", "PIG"])]),
    "a row and its words": ("CATFISH\n\nCAT\nDOG", OWN, [(["CATFISH"], ["CAT", "DOG"])]),
    "one word": (f"{PACKED}\n\nMELON", OWN, [(ROWS, ["MELON"])]),
    "nearly even words": (f"{PACKED}\n\nCAT\nDOG\nPIG\nCOW\nFISH", OWN, [(ROWS, ["CAT", "DOG", "PIG", "COW", "FISH"])]),
    "even words above a spaced grid": (f"CAT\nDOG\n\n{SPACED}", OWN, [(ROWS, ["CAT", "DOG"])]),
    "even words above a packed grid": (f"cat\ndog\n\n{PACKED}", OWN, [(ROWS, ["cat", "dog"])]),
    "two words above a packed grid": (f"FIG\nMELON\n\n{PACKED}", OWN, [(ROWS, ["FIG", "MELON"])]),
    "a line of words above": (f"melon fig cherry\n\n{PACKED}", OWN, [(ROWS, ["melon", "fig", "cherry"])]),
    "no blank line before the words": (f"{PACKED}\n{LIST}", OWN, FRUIT),
    "no blank line, one case": (f"{PACKED}\nMELON\nFIG\nCHERRY", OWN, [(ROWS, ["MELON", "FIG", "CHERRY"])]),
    "no blank line after the words": (f"{LIST}\n{PACKED}", OWN, FRUIT),
    "a comma line just above": (f"{','.join(WORDS)}\n{PACKED}", OWN, FRUIT),
    "double-spaced grid and words": (f"Fruit\n{PACKED}\n{LIST}".replace("\n", "\n\n"), OWN, FRUIT),
    "double-spaced spaced grid": (f"FRUIT\n{SPACED}\nWords:\n{LIST}".replace("\n", "\n\n"), OWN, FRUIT),
    "double-spaced words": (f"{PACKED}\n\ncat\n\ndog\n\npig\n\ncow\n", OWN, [(ROWS, ["cat", "dog", "pig", "cow"])]),
    "words in groups": (f"{PACKED}\n\nmelon\nfig\n\nred plum\ncherry", OWN, FRUIT),
    "a capital title": (f"FRUIT\n\n{PACKED}\n\n{LIST}", OWN, FRUIT),
    "a capital title, words given": (f"FRUIT\n\n{PACKED}", GIVEN, BARE),
    "an underlined title": (f"FRUIT\n-----\n\n{PACKED}\n\n{LIST}", OWN, FRUIT),
    "a title just above": (f"Fruit\n{PACKED}\n\n{LIST}", OWN, FRUIT),
    "a title of two lines": (f"Fruit\nLevel one\n\n{PACKED}\n\n{LIST}", OWN, FRUIT),
    "a letter-spaced title": (f"F R U I T\n\n{SPACED}\n\n{LIST}", OWN, FRUIT),
    "a title with short words": (f"I am a cat\n\n{SPACED}\n\n{LIST}", OWN, FRUIT),
    "a worksheet": (f"Name: ______\nFruit\n\n{SPACED}\n\nFind these words:\n{LIST}\n\n© 2020 Us\nPage 1", OWN, FRUIT),
    "headings for both": (f"Grid:\n{PACKED}\nWords: {', '.join(WORDS)}", OWN, FRUIT),
    "a bare heading": (f"{PACKED}\n\nWORDS\n{LIST}", OWN, FRUIT),
    "rules around": (f"---------------\n{SPACED}\n---------------\n{LIST}", OWN, FRUIT),
    "a rule after a packed grid": (f"{PACKED}\n---\n{LIST}", OWN, FRUIT),
    "rules between packed grids": (f"{PACKED}\n---\n{PACKED}", GIVEN, BARE * 2),
    "markdown": (f"# Fruit\n\n```\n{SPACED}\n```\n\n## Words\n\n" + "\n".join(f"- {word}" for word in WORDS), OWN, FRUIT),
    "a markdown table": ("| C | A | T |\n|---|---|---|\n| X | Y | Z |", GIVEN, [(["CAT", "XYZ"], None)]),
    "a boxed grid": ("┌───┬───┐\n│ A │ B │\n├───┼───┤\n│ C │ D │\n└───┴───┘", GIVEN, [(["AB", "CD"], None)]),
    "pasted spaces": ("\ufeffC\xa0A\xa0\u200bT\nX  Y Z\xa0\n\x0cP Q R", GIVEN, [(["CAT", "XYZ", "PQR"], None)]),
    "a ligature": ("ﬁg\nxxx", GIVEN, [(["fig", "xxx"], None)]),
    "the first indent lost": ("C A T\n    X Y Z\n    P Q R", GIVEN, [(["CAT", "XYZ", "PQR"], None)]),
    "numbered rows and columns": ("  1 2 3 4\n1 C A T S\n2 X Y Z W\n3 P Q R S", GIVEN, [(["CATS", "XYZW", "PQRS"], None)]),
    "numbered in a sheet": (",0,1,2\n0,C,A,T\n1,X,Y,Z", GIVEN, [(["CAT", "XYZ"], None)]),
    "words beside a spaced grid": (beside(SPACED.split("\n"), WORDS, "    "), OWN, FRUIT),
    "words close beside": (beside(SPACED.split("\n"), WORDS, " "), OWN, FRUIT),
    "words beside, after a tab": (beside(SPACED.split("\n"), WORDS, "\t"), OWN, FRUIT),
    "words beside a packed grid": (beside(ROWS, WORDS, "    "), OWN, FRUIT),
    "a packed row in each field": (beside(ROWS, WORDS, ",,"), OWN, FRUIT),
    "words beside, rows not padded": (beside(COMMAS.split("\n"), WORDS, ",,"), OWN, FRUIT),
    "words that start above": ("Pets,,,,Words\n,,,,dog\nC,A,T,,cat\nX,Y,Z,,pony\n,,,,fish", OWN, [(["CAT", "XYZ"], ["dog", "cat", "pony", "fish"])]),
    "a long title over words beside": ("Pets,,,,\nLevel one,,,,\n,,,,\nC,A,T,,cat\nX,Y,Z,,pony", OWN, [(["CAT", "XYZ"], ["cat", "pony"])]),
    "numbered words beside": ("C,A,T,,1,cat\nX,Y,Z,,2,pony\nP,Q,R,,3,fish", OWN, [(["CAT", "XYZ", "PQR"], ["cat", "pony", "fish"])]),
    "Excel's separator line": ("sep=;\nC;A;T\nX;Y;Z", GIVEN, [(["CAT", "XYZ"], None)]),
    "grids side by side": ("C,A,T,,D,O,G\nX,X,X,,Y,Y,Y", GIVEN, [(["CAT", "XXX"], None), (["DOG", "YYY"], None)]),
    "cells of several letters": ("Qu I T\nX CH Z", GIVEN, [([("Qu", "I", "T"), ("X", "CH", "Z")], None)]),
    "a narrow one": ("QU,I\nX,T", GIVEN, [([("QU", "I"), "XT"], None)]),
    "holes in a sheet": (",,A,,\n,B,C,D,\nE,F,,G,H\n,,I,,", GIVEN, [(holed("__A__", "_BCD_", "EF_GH", "__I__"), None)]),
    "holes as spaces": ("    A\n  B C D\nE F   G H\n    I", GIVEN, [(holed("__A__", "_BCD_", "EF_GH", "__I__"), None)]),
    "fillers": ("-----\n-eat-\n.....", GIVEN, [(["-----", "-eat-", "....."], None)]),
    "digits": ("123\n456\n789", GIVEN, [(["123", "456", "789"], None)]),
    "spaced digits": ("1 2\n3 4", GIVEN, [(["12", "34"], None)]),
    "numbers to find": ("9 2 3 1\n4 5 6 0\n\n923\n45", OWN, [(["9231", "4560"], ["923", "45"])]),
    "clusters": ("किताब\nमममा", GIVEN, [([("कि", "ता", "ब"), ("म", "म", "मा")], None)]),
    "wide spaces": ("日\u3000本\n語\u3000学\n\n日本、語学", OWN, [(["日本", "語学"], ["日本", "語学"])]),
    "a generated puzzle": ("SOLUTION:\nc a t\n. . .\n\nPUZZLE:\nC A T\nX Y Z\n\nWORDS:\ncat\n\n" * 2, OWN, [(["CAT", "XYZ"], ["cat"])] * 2),
    "a solution after the words": (f"{PACKED}\n\n{LIST}\n\nSolution:\n{PACKED.lower()}", OWN, FRUIT),
    "a square size": ("3\nCAT\nXXX\nYYY\n2\ncat\nhorse", OWN, [(["CAT", "XXX", "YYY"], ["cat", "horse"])]),
    "square sizes": ("2\nAB\nCD\n2\nEF\nGH", GIVEN, [(["AB", "CD"], None), (["EF", "GH"], None)]),
    "a count like a square size": ("2\nAB\nCD\n2\nAB\nAC", OWN, [(["AB", "CD"], ["AB", "AC"])]),
    "a size over digits": ("2 3\n123\n456\n1\n123", OWN, [(["123", "456"], ["123"])]),
    "a title over a size": (f"Fruit\n7 x 9\n{PACKED}\n\nWords:\n{LIST}", OWN, FRUIT),
    "a size with double spacing": (f"7 9\n{SPACED}".replace("\n", "\n\n"), GIVEN, BARE),
    "a counted line of words": ("2 3\nCAT\nXXX\n2\ncat dog", OWN, [(["CAT", "XXX"], ["cat", "dog"])]),
    "a count without a size": (f"{PACKED}\n\n4\n{LIST}", OWN, FRUIT),
    "a last row without its spaces": ("C A T S\nD O G X\nBIRD", GIVEN, [(["CATS", "DOGX", "BIRD"], None)]),
    "a later grid's first row without them": ("A B C\nD E F\n\nCAT\nD O G\nP I G", GIVEN, [(["ABC", "DEF"], None), (["CAT", "DOG", "PIG"], None)]),
    "long cells in the first row": ("Qu Th E N\nA B C D\nE F G H", GIVEN, [([("Qu", "Th", "E", "N"), "ABCD", "EFGH"], None)]),
    "long cells in the last row": ("A,B,C\nD,E,F\nG,H,I\nLL,CH,A", GIVEN, [(["ABC", "DEF", "GHI", ("LL", "CH", "A")], None)]),
    "lettered rows": ("  1 2 3\nA C A T\nB D O G\nC P I G", GIVEN, [(["CAT", "DOG", "PIG"], None)]),
    "rows as programs print them": ("['C', 'A', 'T']\n[D, O, G]\n{'P','I','G'},\n[H][E][N]", GIVEN, [(["CAT", "DOG", "PIG", "HEN"], None)]),
    "a title after words beside": ("C,A,T,,cat\nD,O,G,,dog\n,,,,\nFarm,,,,\nC,O,W,,cow\nP,I,G,,pig", OWN, [(["CAT", "DOG"], ["cat", "dog"]), (["COW", "PIG"], ["cow", "pig"])]),
    "a Python literal": (repr([list(row) for row in ROWS]), GIVEN, BARE),
    "a Python literal, a row on each line": (repr([list(row) for row in ROWS]).replace("], ", "],\n "), GIVEN, BARE),
    "an assignment": ("grid = [\n" + "".join(f"  {list(row)},\n" for row in ROWS) + f"]\nwords = {WORDS}", OWN, FRUIT),
    "tabs and spaces mixed": ("C  A\t T S\nD O \tG X", GIVEN, [(["CATS", "DOGX"], None)]),
    "phrases in columns": (f"{PACKED}\n\nMelon       Fig\nRed plum    Cherry\nPassion     Kiwi", OWN, [(ROWS, ["Melon", "Fig", "Red plum", "Cherry", "Passion", "Kiwi"])]),
    "absent words before found ones": (f"{PACKED}\n\nkiwi\nlime\n\n{LIST}", OWN, [(ROWS, ["kiwi", "lime", *WORDS])]),
    "a remark on one word": (f"{PACKED}\n\nmelon\nfig\nred plum (found)\ncherry", OWN, FRUIT),
    "an end mark": (f"{PACKED}\n\nMELON\nFIG\nCHERRY\nEND", OWN, [(ROWS, ["MELON", "FIG", "CHERRY"])]),
    "answers without a colon": (f"{PACKED}\n\n{LIST}\n\nAnswers\nmelon 1 2 E\ncherry 3 2 E", OWN, FRUIT),
    "a header over clues beside": (beside(COMMAS.split("\n"), ["Word,Clue", *(f"{word},It is a sweet one" for word in WORDS)], ",,"), OWN, FRUIT),
    "a list sorted by length": (f"{SPACED}\n\n" + "\n".join(BY_LENGTH), OWN, [(ROWS, BY_LENGTH)]),
    "groups of nearly even words": (f"{PACKED}\n\n# One\nMELON\nFIG\nCHERRY\n\n# Two\nKIWI\nLIME\nPEAR\nDATE\nPEACH", OWN, [(ROWS, ["MELON", "FIG", "CHERRY", "KIWI", "LIME", "PEAR", "DATE", "PEACH"])]),
    "named sizes over packed rows": (f"rows=7\ncols=9\n{PACKED}\n{LIST}", OWN, FRUIT),
    "letters and Roman numbers": (f"{PACKED}\n\nI. melon\nII. fig\nIII. red plum\nIV. cherry", OWN, FRUIT),
    "a size on two lines": (f"7\n9\n{PACKED}\n4\n{LIST}", OWN, FRUIT),
    "zeros at the end": (f"7 9\n{PACKED}\n4\n{LIST}\n0 0", OWN, FRUIT),
    "NO WRAP": (f"7 9\n{PACKED}\nNO WRAP\n{LIST}", OWN, FRUIT),
    "WRAP and a count as wide as the rows": ("2 4\nCATS\nXXXX\nWRAP\ncat\n\n1 1\nA\n1\nA", OWN, [(["CATS", "XXXX"], ["cat"]), (["A"], ["A"])]),
    "words as wide as the rows, set apart": ("2 3\nCAT\nXXX\n\nDOG\nPIG", OWN, [(["CAT", "XXX"], ["DOG", "PIG"])]),
    "WRAP among the words": (f"{PACKED}\n\nMELON\nWRAP\nFIG", OWN, [(ROWS, ["MELON", "WRAP", "FIG"])]),
    "one word above": (f"melon\n\n{PACKED}", OWN, [(ROWS, ["melon"])]),
    "a title as long as a row": (f"Delicious\n{PACKED}\n\n{LIST}", OWN, FRUIT),
    "a title with a word as long as a row": (f"DELICIOUS FRUIT\n{PACKED}\n\n{LIST}", OWN, FRUIT),
    "an empty column after each letter": (COMMAS.replace(",", ",,"), GIVEN, BARE),
    "lettered columns": ("  A B C\n1 C A T\n2 D O G\n3 P I G", GIVEN, [(["CAT", "DOG", "PIG"], None)]),
    "a solution in noughts": (f"{SPACED}\n\n{LIST}\n\n--- SVAR ---\n\n" + SPACED.translate(str.maketrans("ZJVQX", "00000")), OWN, FRUIT),
    "a stray field line above": (f"@source: daily\n\n{PACKED}\n\n{LIST}", OWN, FRUIT),
    "a flat JSON grid": (json.dumps({"grid": "".join(ROWS), "rows": 7, "cols": 9}), GIVEN, BARE),
    "flat JSON cells": (json.dumps([{"grid": list("".join(ROWS)), "height": 7, "width": 9}] * 2), GIVEN, BARE * 2),
    "JSON rows in a line": (json.dumps({"grid": "/".join(ROWS)}), GIVEN, BARE),
    "a sheet of words after each grid": (xlsx({"A": map(list, ROWS), "B": [[word] for word in WORDS], "C": map(list, ROWS), "D": [[word] for word in WORDS[1:]]}), OWN, [*FRUIT, (ROWS, WORDS[1:])]),
    "a bare JSON grid": (json.dumps(ROWS), GIVEN, BARE),
    "bare JSON cells": (json.dumps([list(row) for row in ROWS]), GIVEN, BARE),
    "bare JSON grids": (json.dumps([ROWS, ROWS]), GIVEN, BARE * 2),
    "JSON rows with spaces": (json.dumps({"grid": SPACED, "words": ", ".join(WORDS)}), OWN, FRUIT),
    "JSON holes": ('{"board": [["A", null], ["", "QU"]]}', GIVEN, [([("A", ""), ("", "QU")], None)]),
    "a puzzle's name beside its grid": (json.dumps({"puzzle": "one", "grid": ROWS}), GIVEN, BARE),
    "a title in brackets": (f"[Fruit]\n\n{SPACED}", GIVEN, BARE),
    "words on a sheet of their own": (xlsx({"Grid": map(list, ROWS), "List": [[word] for word in WORDS]}), OWN, FRUIT),
    "an empty sheet": (ods({"A": [], "B": [list(row) for row in ROWS]}), GIVEN, BARE),
    "system files in an archive": (zipped({"a/p.txt": PACKED, "__MACOSX/a/._p.txt": "\0", "a/.DS_Store": "\0"}), GIVEN, BARE),
    "an archive in an archive": (zipped({"p.gz": gzip.compress(PACKED.encode()), "q.xlsx": xlsx({"A": map(list, ROWS)})}), GIVEN, BARE * 2),
}  # fmt: skip

REFUSED = {
    "a short row": ("CATX\nXXXX\nXXX\nXXXX", "p:3: this row has 3 cells, the rows above have 4"),
    "a short first row": ("CAT\nXXXX\nXXXX\nXXXX", "p:1: this row has 3 cells, the rows below have 4"),
    "a long last row": (f"{PACKED}X", "p:7: this row has 10 cells"),
    "a ragged spaced row": ("C A T\nX X\nX X X", "p:2: this row has 2 cells"),
    "a row of one cell": ("C A T\nX X X\nX", "p:3: this row has 1 cell"),
    "cells run together": ("C A T S\nX XX X\nX X X X", "p:2: this row has 3 cells"),
    "a ragged comma row": ("C,A,T\nX,X,X,X\nX,X,X", "p:2: this row has 4 cells"),
    "a padded short row": ("C;A;T;;\nX;X;;;\nX;X;X;;", "p:2: this row has 2 cells, the row above has 3; if the"),
    "a ragged double-spaced row": ("CATX\n\nXXXX\n\nXXX\n\nXXXX\n\nXXXX", "p:5: this row has 3 cells"),
    "a ragged row under a title": (f"My fruit\n{PACKED[:25]}{PACKED[26:]}", "p:4: this row has 8 cells"),
    "a gap in a row": ("CATX\nX XX\nXXXX\nXXXX", "p:2: this row has gaps"),
    "two ragged rows": ("XXXXX\nXXXX\nXXXXX\nXXXXXX\nXXXXX", "p:2: "),
    "a word in a grid": ("C,A,T\nX,horse,X\nX,X,X", "p:2: 'horse' is too long"),
    "a line break in a cell": ('X,X,X,,cat\nC,A,T,,"sea\nlion"', "p:2: a quoted cell holds a line break"),
    "a control character": ("CAT\nX\x1bX", "p:2: this row holds the control character U+001B"),
    "prose": ("Dear reader, this is not a puzzle.\nIt is a letter to you.", "p:1: no grid was found"),
    "a word list": (LIST, "p:1: no grid was found"),
    "a word list with one in capitals": ("the\nof\nwater\nI\nwith\nas\nanother\nyou", "no grid was found"),
    "blank lines": ("\n \n", "p: the file is empty"),
    "an old encoding": ("CAT\nNIÑ".encode("cp1252"), "p:2: this line is not UTF-8; name the file's encoding"),
    "UTF-16 without a BOM": ("CAT\nDOG".encode("utf-16-le"), "give --encoding utf-16-le"),
    "too few rows": ("3 3\nCAT\nXXX", "p:1: the header on line 1 says 3 x 3, but the grid has 2 rows"),
    "too many rows": ("2 3\nCAT\nXXX\nYYY", "p:4: the grid goes on here"),
    "too many rows, then words": ("2 3\nCAT\nXXX\nYYY\ncat\nhorse", "p:4: the grid goes on here"),
    "too many spaced rows": ("2x3\nC A T\nX X X\nY Y Y\nCAT", "p:4: the grid goes on here"),
    "columns first": ("3 2\nCAT\nXXX", "it must give the rows first"),
    "too few columns": ("2 4\nCAT\nXXX", "p:2: this row has 3 cells, but the header"),
    "a wrong count": ("2 3\nCAT\nXXX\n3\ncat\ndog", "p:4: the count says 3, but the list has 2 words"),
    "no rows": ("0 3", "p:1: a grid needs at least one row"),
    "code": ("C & A & T\nD & O & G", "p:1: '&' would be a cell of this grid"),
    "a list with a stray blank line": ("STARWARS\nOBIWAN\nLUKE\n\nVADER\nR2D2\nC3PO\nLEIA\nYODA\nEMPERADOR\nSITH", "no grid was found"),
    "a huge header": ("2000000000 2000000000\nCAT", "p:1: a grid of 2,000,000,000 x 2,000,000,000 is past"),
    "too few cases": ("2\n\n1 3\ncat\n1\ncat", "p:1: this line promises 2 cases, but there are 1"),
    "a ragged case": ("1\n\n2 3\ncat\nxx\n1\ncat", "p:5: this row has 2 cells, but line 3 says 2 x 3"),
    "a last row with a gap": ("C A T S\nD O G X\nF I S H\nBI RD", "p:4: this row has 2 cells"),
    "a JSON size that disagrees": ('{"grid": ["CAT", "XXX"], "rows": 3}\n' * 2, '"rows" says 3, but the grid has 2'),
    "ragged JSON": ('{"grid": ["CAT", "XX"]}', "p:1: row 2 of the grid has 2 cells"),
    "broken JSON": ('{\n"grid": ["CAT"]\n"words": []}', "p:3: this is not valid JSON"),
    "JSON without a grid": ('{"rows": ["CAT"]}', 'p:1: this object has no "grid"'),
    "JSON with two grids": ('{"grid": ["CAT"], "board": ["DOG"]}', "gives its grid twice"),
    "a word that is not text": ('{"grid": ["CAT"], "words": [null]}', "the word 'null' is not text"),
    "a cut-off array": ('[{"grid": ["CAT"]},\n{"grid": ["CAT"]}', "the JSON array is cut off"),
    "deep JSON": ("[" * 100_000, "nested past the limit"),
    "a cut-off gzip file": (gzip.compress(PACKED.encode() * 50)[:-12], "the archive is cut off"),
    "a cut-off zip file": (zipped({"p.txt": PACKED})[:-30], "cut off or damaged"),
    "an empty archive": (zipped({".hidden": PACKED}), "holds no files"),
    "a far-flung sheet": (xlsx({"A": [["A", "B"], *[[]] * 5000, [""] * 5000 + ["C"]]}), "spans more than the limit"),
}  # fmt: skip

LISTS = {
    "lines": ("cat\r\n\r\n ice cream \r\nT-rex", ["cat", "ice cream", "T-rex"]),
    "mixed delimiters": ("cat, dog;pig\tice cream,\ncow", ["cat", "dog", "pig", "ice cream", "cow"]),
    "quoted": ('"cat","ice cream"', ["cat", "ice cream"]),
    "JSON": ('["cat", "one, two"]', ["cat", "one, two"]),
    "a JSON object": ('{"Words": ["cat"]}', ["cat"]),
    "numbers and bullets": ("1. cat\n2)dog\n(3) pig\n• cow\n- hen\n* ox\n[ ] eel", ["cat", "dog", "pig", "cow", "hen", "ox", "eel"]),
    "numbers in a line": ("1. cat 2. ice cream 3. dog", ["cat", "ice cream", "dog"]),
    "bare numbers": ("1 cat\n2 ice cream\n3 red plum", ["cat", "ice cream", "red plum"]),
    "a column of numbers": ("1,cat\n2,dog", ["cat", "dog"]),
    "a count": ("2\ncat\ndog", ["cat", "dog"]),
    "digits that belong": ("101 Dalmatians\n7 Up\n3.14\n42", ["101 Dalmatians", "7 Up", "3.14", "42"]),
    "spaces": ("cat dog pig\ncow hen ox\neel", ["cat", "dog", "pig", "cow", "hen", "ox", "eel"]),
    "one long phrase": ("cat\nman of war\ndog", ["cat", "man of war", "dog"]),
    "columns": ("cat       dog\nice cream   pig", ["cat", "dog", "ice cream", "pig"]),
    "a heading": ("Words to find:\ncat\nwords", ["cat", "words"]),
    "a comment": ("# Pets\ncat\ndog", ["cat", "dog"]),
    "named columns": ("word,clue\ncat,a small pet\ndog,a loyal friend", ["cat", "dog"]),
    "letters for numbers": ("a) cat\nb) dog\nE. coli", ["cat", "dog", "E. coli"]),
    "as Python prints it": ("['cat', 'ice cream', 'dog']", ["cat", "ice cream", "dog"]),
    "quotes and bold": ("“cat”\n- **dog**\no\tpig\no'clock", ["cat", "dog", "pig", "o'clock"]),
    "boxes": ("[ ] cat\n[x] ice cream\n1. [ ] dog", ["cat", "ice cream", "dog"]),
    "ticks and blanks": ("cat ✓\nice cream ____\ndog ...... 3\nc_w", ["cat", "ice cream", "dog", "c_w"]),
    "a whole puzzle": (f"{PACKED}\n\nmelon\nfig\ncherry", ["melon", "fig", "cherry"]),
    "sorted by length": ("cats\ndogs\npigs\nhens\n\ncat\ndog\npig", ["cats", "dogs", "pigs", "hens", "cat", "dog", "pig"]),
    "a title over numbers": ("Week 3 spellings\n1. cat\n2. dog", ["cat", "dog"]),
    "markup": ("[bold]\n=1+1", ["[bold]", "=1+1"]),
    "a workbook": (xlsx({"A": [["cat", "dog"], ["pig"]]}), ["cat", "dog", "pig"]),
    "gzip and UTF-16": (gzip.compress("niño\ncat".encode("utf-16")), ["niño", "cat"]),
}  # fmt: skip


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, words_given=True, **options):
        (tmp_path / "p").write_bytes(content if isinstance(content, bytes) else content.encode())
        batches = fastsearch.read("p", **options).batches(words_given)
        return [batch.puzzle(index) for batch in batches for index in range(len(batch))]

    return read


@pytest.mark.parametrize("name", READ)
def test_files_are_read_as_they_are(read, name):
    content, words_given, expected = READ[name]
    assert [(puzzle.error or list(puzzle.grid), puzzle.words) for puzzle in read(content, words_given)] == expected


@pytest.mark.parametrize("name", REFUSED)
def test_bad_files_are_refused_with_line_and_cause(read, name):
    content, message = REFUSED[name]
    assert message in (read(content)[-1].error or "")


@pytest.mark.parametrize("name", LISTS)
def test_word_lists(tmp_path, name):
    content, expected = LISTS[name]
    (tmp_path / "w").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert fastsearch.read_words(tmp_path / "w") == expected


@pytest.mark.parametrize(
    "form", ["{grid}\n\n{words}", "{grid}\n{words}", "{words}\n{grid}", "Fruit\n{grid}\nWords\n{words}"]
)
def test_a_whole_puzzle_given_as_a_list_gives_its_words(tmp_path, caplog, form):
    words = ["MELON", "LIME", "FIG", "PEAR", "GRAPE", "PLUM", "DATE", "MANGO"]
    grid = "\n".join(f"QZ{word}XKWJV"[:10] for word in words)
    (tmp_path / "w").write_text(form.format(grid=grid, words="\n".join(words)))
    assert fastsearch.read_words(tmp_path / "w") == words
    assert "holds a grid as well" in caplog.text


def test_split_settles_spaces(tmp_path, caplog):
    (tmp_path / "w").write_text("man of war\nice cream cone")
    assert fastsearch.read_words(tmp_path / "w", split="lines") == ["man of war", "ice cream cone"]
    assert not caplog.text
    assert len(fastsearch.read_words(tmp_path / "w")) == 6
    assert "--split lines" in caplog.text


@pytest.mark.parametrize(
    ("content", "layout", "grids"),
    [
        ("C;A;T\nX;X;\nX;X;X", "sheet", [["CAT", ("X", "X", ""), "XXX"]]),
        (" A\nBCD\nE F", "grids", [holed("_A_", "BCD", "E_F")]),
        (f"FRUIT\n\n{PACKED}", "grids", [["FRUIT"], ROWS]),
        ("CAT\nXXX\n\nDOG\nFISH", "puzzle", [["CAT", "XXX"]]),
        ("C,A,T\nX,,X\nD,O,G", "grids", [holed("CAT", "X_X", "DOG")]),
        ("2 2\n1 2\n3 4", "sized", [["12", "34"]]),
    ],
)
def test_layout_settles_a_reading(read, content, layout, grids):
    assert [list(puzzle.grid) for puzzle in read(content, layout=layout)] == grids


@pytest.mark.parametrize(
    "content",
    [
        "CAT\nXXX\n\nCAT\nXX\nXXX\n\nTAC\nXXX",
        "CAT\nXXX\n\nCAT\nX\xd1X\n\nTAC\nXXX".encode("cp1252"),
        "2 3\nCAT\nXXX\n3 3\nCAT\nXXX\n2 3\nTAC\nXXX",
        "3\n\n1 3\ncat\n1\ncat\n\n2 3\ncat\nxx\n1\ncat\n\n1 3\ntac\n1\ncat",
        '[{"grid": ["CAT"]}, {"grid": 7}, {"grid": ["TAC"]}]',
        zipped({"a": "CAT", "b": b"\0\1", "c": "TAC"}),
    ],
)
def test_the_puzzles_around_a_bad_one_are_read(read, content):
    assert [puzzle.error is None for puzzle in read(content)] == [True, False, True]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"FRUIT\n\n{PACKED}", "p:1: this line is read as a title"),
        (f"{PACKED}\n\nXXX\nXXXXXXX\nX\nXXXXX", "p:9: these lines are read as the puzzle's own words"),
        ("CATS\nXXXX\n\nYYYY\nZZZZ", "p:4: the blank line above separates two grids"),
        ("C,A,T,S\nX,X,X,X\n\nY,Y,Y,Y", "p:4: the blank line above separates two grids"),
        ("CA TS\nD O G X\nB I R D", "p:1: this line is as long as a row"),
        ("C,A,T,S\nD,O,G,X\nFISH,,,", "p:3: this line is as long as a row"),
        ("C,A,T,S\nD,O,,X\nB,I,R,D", "p:2: an empty cell in this row is read as a hole"),
        ("C,A,T,,x\nD,O,G,,x", "p:1: the letters on both sides of an empty column"),
        ("C-A-T\nD-O-G", "p:1: '-' is read as part of the grid"),
        ("Pets\nCATS\nDOGX", "p:1: this line is read as a row"),
        ("1 3\nATC\nwrap\ncat", "p:3: this line is read as a word"),
        ('{"grid": [["CAT"], ["DOG"]]}', "p:1: each text in the inner lists is read as one cell"),
        ("    A\n  B C D\nE F   G H", "p:1: the gaps in this grid are read as holes"),
        ("*****\n*CAT*\n*DOG*\n*****", "p:1: the border of '*' is read as part of the grid"),
        ("".join(ROWS)[:36], "p:1: these letters are read as one row; --reshape 6x6"),
        ("\n".join("".join(ROWS)[:36]), "p:1: these letters are read as a grid of 6 x 6"),
        (f"9 7\n{PACKED}", "p:1: this size is read as the columns and then the rows"),
        ("C,A,T,S,X,,cat\nD,O,G,X,X,,dog\n\nP,I,G,X,X,,pig\nH,E,N,X,X,,hen", "p:4: the blank line above separates"),
        (f"{PACKED}\n\n{LIST}\n# passion", "p:13: this line is not read"),
        ("QWERTY\nUIOPAS\nDFGHJK\nLZXCVB\nNMQWER\nOAK\nELM\nPINE\nFIR", "p:5: this line is read as the last row"),
        ("C A T S\nD OG X\nBI R D\nP I G S", "p:1: some rows of this grid lack spaces"),
        ("1 C A T\n2 X Y Z\n3 P Q R", "p:1: the numbers of the rows or columns are not read as cells"),
    ],
)
def test_a_guess_is_never_silent(read, caplog, content, said):
    read(content)
    assert said in caplog.text


@pytest.mark.parametrize("copies", [2, 400])
@pytest.mark.parametrize("words", ["fig\nmelon\ncherry", "fig, melon, cherry", "fig melon cherry"])
def test_a_few_words_before_each_grid_are_its_list_at_any_length(read, words, copies):
    puzzles = read(f"{words}\n\n{PACKED}\n\n" * copies, False)
    assert [puzzle.words for puzzle in puzzles] == [["fig", "melon", "cherry"]] * copies


@pytest.mark.parametrize("grid", [PACKED, SPACED], ids=["packed", "spaced"])
@pytest.mark.parametrize(
    "entry",
    ["{} 1{n} pts", "{} ........ {n}", "{} ..... ✓", "{} ✓", "{} _____", "{} x{n}", "x {}", "#{n} {}", "[ ] {}", "- [x] {}", "{} ... a fruit"],
)  # fmt: skip
def test_what_decorates_each_entry_is_dropped(read, caplog, grid, entry):
    words = ["Melon", "Fig", "Red plum", "Cherry", "Passion", "Kiwi"]
    (puzzle,) = read("\n".join([grid, "", *(entry.format(word, n=n) for n, word in enumerate(words))]), OWN)
    assert (puzzle.words, caplog.text) == (words, "")


def test_spaces_in_packed_rows_are_holes_in_each_grid(read):
    puzzles = read("CATS\nX  X\n DOG\n\n" * 3, layout="grids")
    assert [list(one.grid) for one in puzzles] == [holed("CATS", "X__X", "_DOG")] * 3


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        (PACKED, {"layout": "sized"}, "p:1: there is no size here"),
        (beside(SPACED.split("\n"), ["melon"], "    "), {"layout": "grids"}, "p:1: 'melon' is not a cell"),
        ("CATDO", {"reshape": "2x3"}, "p:1: this line has 5 cells, but --reshape says 2 x 3"),
    ],
)
def test_a_text_that_belies_its_option_is_refused(read, content, options, said):
    assert said in read(content, **options)[0].error


def test_reshape_folds_each_line(read):
    puzzles = read("CATDOG\nC A T D O G\nC,A,T,D,O,G\nCAT/DOG\n", reshape="2x3")
    assert [list(one.grid) for one in puzzles] == [["CAT", "DOG"]] * 4


@pytest.mark.parametrize(
    "content", ["1 2 3 cat dog 1 cat", "1\n2 3\ncat dog\n1 cat", "1\n2 3\nc\na\nt\nd\no\ng\n1\ncat"]
)
def test_any_whitespace_parts_a_judges_input(read, content):
    assert [(list(one.grid), one.words) for one in read(content, False)] == [(["cat", "dog"], ["cat"])]


@pytest.mark.parametrize(
    ("limit", "size", "said"),
    [("WORDS", 2, "2 words"), ("WORDS", 1, "1 words"), ("WORD_LETTERS", 5, "5 letters"), ("LIST_BYTES", 9, "0 MB")],
)
def test_a_list_past_a_limit_is_refused(tmp_path, monkeypatch, limit, size, said):
    monkeypatch.setattr(f"fastsearch.support.limits.{limit}", size)
    (tmp_path / "w").write_text(LIST)
    with pytest.raises(fastsearch.InputError, match=f"past the limit of {said}"):
        fastsearch.read_words(tmp_path / "w")


@pytest.mark.parametrize("limit", ["PUZZLE_LINES", "LINE_FIELDS"])
def test_so_is_a_puzzle(read, monkeypatch, limit):
    monkeypatch.setattr(f"fastsearch.support.limits.{limit}", 2)
    assert "past the limit" in read(f"{PACKED}\n\n{', '.join(WORDS)}")[0].error


def test_json_may_ask_for_wrapping(read):
    puzzles = read("\n".join(json.dumps({"grid": ROWS, "wrap": wrap}) for wrap in (True, False, "vertical")))
    assert [puzzle.wrap for puzzle in puzzles] == ["both", None, "vertical"]


def test_a_named_encoding_is_obeyed_though_the_bytes_be_valid_utf8(tmp_path):
    (tmp_path / "w").write_bytes("ВЁ".encode("cp1251"))
    assert fastsearch.read_words(tmp_path / "w", encoding="cp1251") == ["ВЁ"]


def test_titles_and_keys(read):
    text = f" WORD SEARCH \n{SPACED}\nFind words going E, and, S:\nMELON, FIG\n\nAnswer Key: NOLEM E @ (2,\n1)"
    (puzzle,) = read(text, False)
    assert (puzzle.title, puzzle.key) == ("WORD SEARCH", [fastsearch.KeyEntry("MELON", 0, 1, "E")])


def test_folders_are_read_in_name_order_without_hidden_files(tmp_path):
    for name in ("b/2.txt", "b/1.txt", "a.txt", "c.txt", ".git/x", "b/Thumbs.db", "~$book.xlsx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("CAT")
    (tmp_path / "b/loop").symlink_to(tmp_path)
    ids = [puzzle.id.removeprefix(f"{tmp_path}/") for puzzle in fastsearch.read(tmp_path)]
    assert ids == ["a.txt#1", "b/1.txt#1", "b/2.txt#1", "c.txt#1"]


@pytest.mark.parametrize(("count", "is_quiet"), [(2, True), (3, False), (7, False)])
def test_a_right_count_of_grids_needs_no_note(count, is_quiet, call):
    files = {"g.txt": f"{count}\nMOLE\nQZKJ\nHARE\n\nVOLE\nXWVB\nNEWT\n"}
    run = call("solve", "g.txt", "--word", "mole", "-f", "jsonl", files=files)
    assert (run.status, len(run.records) == 2 and run.err == "", "note" in run.err) == (0, is_quiet, not is_quiet)


@pytest.fixture
def lines_classified(monkeypatch):
    from fastsearch.readers.text import lines

    seen, classify = [], lines.classify
    monkeypatch.setattr(lines, "classify", lambda *line: seen.append(1) or classify(*line))
    return seen


def test_too_many_lines_are_refused_before_most_are_read(call, monkeypatch, lines_classified):
    monkeypatch.setattr("fastsearch.support.limits.PUZZLE_LINES", 200_000)
    monkeypatch.setattr("fastsearch.readers.text.careful._MANY_LINES", 1000)
    run = call("solve", "g.txt", "--word", "cat", files={"g.txt": "ABCDEFGHIJKLMNOPQRSTUVWXYZ\n" * 210_000})
    assert (run.status, "g.txt:1: the puzzle that starts here is past the limit" in run.err) == (2, True)
    assert len(lines_classified) < 20_000


def test_grids_larger_than_the_opening_are_read_by_the_compiled_parser(call, use_kernels, lines_classified):
    use_kernels(True)
    run = call("solve", "g.txt", "--word", "cat", "-f", "jsonl", files={"g.txt": (f"{'XY' * 150}\n" * 300 + "\n") * 20})
    assert [(record["rows"], record["columns"]) for record in run.records] == [(300, 300)] * 20
    assert 300 < len(lines_classified) < 2000


def test_long_rows_beyond_ascii_keep_their_letters(call):
    run = call("solve", "g.txt", "--word", "ёж", "-f", "jsonl", files={"g.txt": f"{'ЯA' * 400}ЁЖ\n{'ЮБ' * 401}\n"})
    assert [(match["row"], match["column"]) for match in run.records[0]["matches"]] == [(0, 800)]


@pytest.mark.parametrize("table", ["Word,Clue\ncat,pet\ndog,barks\n", "id;Hint;Answer\n1;pet;cat\n2;barks;dog\n"])
def test_a_list_whose_columns_are_named_gives_only_its_words(table, call):
    (record,) = call(
        "convert", "g.txt", "-w", "w.csv", "-f", "jsonl", files={"g.txt": "CAT\nXYZ", "w.csv": table}
    ).records
    assert record["words"] == ["cat", "dog"]
