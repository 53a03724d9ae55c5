"""HTML, Markdown and docx: only what a reader would see is read."""

import pytest

import fastsearch
from fastsearch.support import limits
from tests.layouts import zipped
from tests.readers.saved import ROWS, WORDS, read_saved


def each(template, items):
    return "".join(template.format(item) for item in items)


def grid(row, cell, rows=ROWS):
    return each(row, (each(cell, letters) for letters in rows))


TABLE = f"<table>\n{grid('<tr>{}</tr>' + chr(10), '<td>{}</td>')}</table>"
BACKWARDS = [row[::-1] for row in ROWS]
MIRRORED = f"<table>{grid('<tr>{}', '<td>{}', BACKWARDS)}</table>"
LIST = f"<ul>{each('<li>{}</li>', WORDS)}</ul>"
SPACED = "\n".join(map(" ".join, ROWS))
BROKEN = "<br>".join(WORDS)
CELLS = each("<div>{}</div>", "".join(ROWS))
PAGES = {
    "a table": TABLE + LIST,
    "no end tags": f"<TABLE>{grid('<TR>{}', '<TD><FONT size=2><B>{}')}</TABLE><UL>{each('<LI>{}', WORDS)}",
    "paragraphs in the cells": f"<table><tbody>{grid('<tr>{}</tr>', '<td> <p><span>{}</span>&nbsp;</p> </td>')}</table>{LIST}",
    "pre": f"<pre>\r\n{SPACED.replace('M A P', '<span>M</span> <b>A P</b>')}\r\n</pre>{LIST}",
    "white-space": f"<style>.g {{ white-space: pre-wrap }}</style><div class=g>{SPACED}</div>{LIST}",
    "line breaks": f"<p>{each('{}<br/>' + chr(10), ROWS)}</p><p>{BROKEN}</p>",
    "a paragraph for each row": f"{grid('<p>{}</p>', '{}&nbsp;')}<p>{', '.join(WORDS)}</p>",
    "divs": f"<div>{grid('<div>{}</div>', '<div> {} </div>')}</div><div>{each('<div>{}</div>', WORDS)}</div>",
    "spans": f"<div>{grid('<div>{}</div>', '<span>{}</span>')}</div><p>{each('<span class=w>{}</span>', WORDS)}</p>",
    "a list for each row": f"<div>{grid('<ul>{}</ul>', '<li>{}</li>')}</div>{LIST}",
    "a table for each row": f"<div>{grid('<table><tr>{}</table>', '<td>{}')}</div>{LIST}",
    "fields": f"<table>{grid('<tr>{}', '<td><input value={}>')}</table>{LIST}",
    "pictures of letters": f"<p>{grid('{}<br>', '<img src=x.gif alt={}>')}</p>{LIST}",
    "a CSS grid": f"<style>#g{{grid-template-columns:repeat(7,2em)}}</style><div id=g>{CELLS}</div>{LIST}",
    "layout tables": f"<table><tr><td colspan=2>Trees<tr><td><table><tr><td>{TABLE}</table><td>{BROKEN}</table>",
    "a list that spans the rows": TABLE.replace("</tr>", f"<td rowspan=7>{BROKEN}</td></tr>", 1),
    "a tall cell before the rows": TABLE.replace("<tr>", "<tr><td rowspan=7></td>", 1) + LIST,
    "words that are links": f"{TABLE}<ul>{each('<li><a href=x>{}</a>', WORDS)}</ul>",
    "links of words beside a menu": f"{TABLE}<div><ul>{each('<li><a href=x>{}</a>', WORDS)}</ul><p><a href=x>Home</a> <a href=x>Help</a></div>",
    "words in a caption": f"<figure>{TABLE}<figcaption>{', '.join(WORDS)}</figcaption></figure>",
    "cells that are links": f"<table>{grid('<tr>{}', '<td><a href=#>{}</a>')}</table>{LIST}",
    "a paragraph for each row and word": f"<p>Trees</p>{each('<p>{}</p>', ROWS + WORDS)}",
    "a table of words": f"{TABLE}<table><tr><td>maple<td>birch<tr><td>cherry<td>linden</table>",
    "the foot before the body, and the head after it": "<table><tfoot>{2}<tbody>{1}<thead>{0}</table>".format(
        *(grid("<tr>{}", "<td>{}", part) for part in (ROWS[:2], ROWS[2:5], ROWS[5:]))
    )
    + LIST,
    "a cell that spans all the rows": TABLE.replace("<tr>", "<tr><td rowspan=0></td>", 1) + LIST,
    "a span that ends with its group": TABLE.replace("<tr>", "<thead><tr><td rowspan=3></thead><tr>", 1) + LIST,
    "a caption, and cells in no row": TABLE.replace("<tr>", "<caption>Trees</caption>", 1).replace("</tr>", "", 1)
    + LIST,
    "marked sections": f"<div><![if x]><![odd[ y ]]>{TABLE}<![endif]>{LIST}</div>",
    "tags that close themselves": f"<div/><script src=x.js />{TABLE}{LIST}",
    "a collapsed row": TABLE.replace("</tr>", "</tr><tr style=visibility:collapse><td>A<td>B</tr>", 1) + LIST,
    "breaks as end tags": f"<p>{each('{}</br>', ROWS)}</p><div>Trees</p>{each('{}</br>', WORDS)}</div>",
    "an open dialog": f"<dialog open>{TABLE}{LIST}</dialog><dialog>{TABLE}</dialog>",
    "from right to left": MIRRORED.replace("<table", "<table dir=RTL") + LIST,
    "a page from right to left": f"<html dir=rtl>{MIRRORED}<table><tr><td>maple<td>birch<tr><td>cherry<td>linden</table>",
    "from right to left by a style": f"<style>body {{ direction: rtl }}</style>{MIRRORED}{LIST}",
    "from left to right again": f"<body dir=rtl><div dir=ltr>{TABLE}</div>{LIST}",
    "spans from right to left": f"<div dir=rtl>{grid('<div>{}</div>', '<span>{}</span>', BACKWARDS)}</div>{LIST}",
    "a CSS grid from right to left": f"<div dir=rtl style='grid-template-columns:repeat(7,2em)'>{grid('{}', '<div>{}</div>', BACKWARDS)}</div>{LIST}",
    "important rules": (
        "<style>.off { display: none !important } #a { display: block } .on { display: block ! important }</style>"
        f"<div class=off id=a style='display:block'>{TABLE}</div><div class=on style='display:none'>{TABLE}</div>{LIST}"
    ),
    "rules for what lies inside": (
        "<style>.key table, .page > ul, body > li { display: none } body, .dim { visibility: hidden } .dim ul { visibility: visible }</style>"
        f"<div class=key><div>{TABLE}</div></div><div class=page>{TABLE}{LIST}<div class=dim>oak{LIST}</div></div>"
    ),
    "what is not shown": (
        f"<!DOCTYPE html><title>oak</title><script>write('{TABLE}')</script><!-- {TABLE} --><nav>{LIST}</nav>"
        "<style>.key, p.x { display: none } .key.on { display: block } @media print { ul { display: none } }</style>"
        f"<div class='key on'>{TABLE}</div><div hidden>{TABLE}</div><div class=key>{TABLE}</div>"
        + LIST.replace("<li>", "<li style='DISPLAY: none'>oak<li>", 1)
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_html_is_read_as_it_is_seen(tmp_path, caplog, name):
    assert read_saved(tmp_path, "p", PAGES[name]) == [(ROWS, WORDS)]
    assert not caplog.text


MENU = each("<a href=x>{}</a> | ", ["Home", "More games", "Print"])


@pytest.mark.parametrize(
    "words", [WORDS, ["maple"], ["oak", "elm tree"], ["Douglas fir", *WORDS, "great coast redwood tree"]]
)
@pytest.mark.parametrize("entry", ["<p>{}</p>", "<div>{}</div>", "<li>{}</li>"])
def test_menus_and_captions_are_neither_title_nor_words(tmp_path, words, entry):
    links = f"<ul>{each('<li><a href=x>{}</a>', ['farm', 'space', 'sea'])}</ul>"
    figure = "<figure><img src=a><figcaption>A <b>maple</b> in autumn</figcaption></figure>"
    (tmp_path / "p").write_text(f"<div>{MENU}</div><h1>Trees</h1>{TABLE}{each(entry, words)}{figure}{links}<p>{MENU}")
    assert [(puzzle.title, puzzle.words) for puzzle in fastsearch.read(tmp_path / "p")] == [("Trees", words)]


def test_cells_with_no_rows_make_a_square_with_a_note(tmp_path, caplog):
    assert read_saved(tmp_path, "p", f"<div>{CELLS}</div>{LIST}") == [(ROWS, WORDS)]
    assert "p:1: the page does not say where the rows" in caplog.text


def test_cells_that_make_no_square_are_one_row_with_a_note(tmp_path, caplog):
    assert read_saved(tmp_path, "p", f"<div>{CELLS}<div>A</div></div>", True) == [(["".join(ROWS) + "A"], None)]
    assert "so they are one row" in caplog.text


def test_cells_keep_their_boundaries(tmp_path):
    page = f"<div>{grid('<div>{}</div>', '<span>{}</span>', [['QU', 'I', 'T'], 'ABC', 'DEF'])}</div>"
    assert read_saved(tmp_path, "p", page, True) == [([("QU", "I", "T"), "ABC", "DEF"], None)]


FENCED = f"```text\n{SPACED}\n```"
MARKDOWN = {
    "a fence": f"# Trees\n\n{FENCED}\n\n<!-- oak -->\n" + each("- **{}**\n", WORDS),
    "a table": "| " * 7 + "|\n" + "|:-:" * 7 + "|\n" + grid("{}|\n", "| {} ") + "\n" + each("1. [{0}](#{0})\n", WORDS),
    "plain lines": SPACED.replace("M A P L E", "**M A P L E**") + "\n\n" + each("`{}`\n", WORDS),
    "links by reference": f"{FENCED}\n\n" + each("- [{}][a]\n", WORDS) + "\n[a]: x",
    "HTML": f"{TABLE}\n\n" + each("* {}\n", WORDS),
}


@pytest.mark.parametrize("name", MARKDOWN)
def test_markdown_is_read_as_it_is_seen(tmp_path, name):
    assert read_saved(tmp_path, "p.md", MARKDOWN[name]) == [(ROWS, WORDS)]
    assert read_saved(tmp_path, "p", MARKDOWN[name].replace(TABLE, FENCED), layout="document") == [(ROWS, WORDS)]


STYLES = """<w:styles xmlns:w='w'>
    <w:style w:styleId='Off'><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId='Key'><w:basedOn w:val='Off'/></w:style>
    <w:style w:styleId='On'><w:basedOn w:val='Key'/><w:rPr><w:vanish w:val='0'/></w:rPr></w:style>
    <w:style w:styleId='Loop'><w:basedOn w:val='Loop'/></w:style>
    <w:style w:styleId='berschrift1'><w:name w:val='heading 1'/></w:style>
    <w:style w:styleId='Liste'><w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr></w:style>
</w:styles>"""


def paragraph(text, own="", of_run=""):
    return f"<w:p><w:pPr>{own}</w:pPr><w:r><w:rPr>{of_run}</w:rPr><w:t>{text}</w:t></w:r></w:p>"


def docx(body, start=""):
    document = f"{start}<w:document xmlns:w='w'><w:body>{body}</w:body></w:document>"
    links = "<Relationships><Relationship Id='a' Type='x/styles' Target='looks.xml'/></Relationships>"
    parts = {"word/document.xml": document, "word/_rels/document.xml.rels": links, "word/looks.xml": STYLES}
    return zipped({"[Content_Types].xml": "<Types/>", **parts})


RUN = "<w:r><w:t>{}</w:t></w:r>"
PARAGRAPH = f"<w:p>{RUN}</w:p>"
WORD_TABLE = f"<w:tbl>{grid('<w:tr>{}</w:tr>', f'<w:tc>{PARAGRAPH}</w:tc>')}</w:tbl>"
WORD_LIST = each(PARAGRAPH, WORDS)
BOX = f"<w:txbxContent>{WORD_LIST}</w:txbxContent>"
BODIES = {
    "a table": WORD_TABLE + WORD_LIST,
    "paragraphs": grid("<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{}</w:p>", RUN) + "<w:p/>" + WORD_LIST,
    "tabs and breaks": f"<w:p><w:r>{grid('{}<w:br/>', '<w:t>{}</w:t><w:tab/>')}</w:r></w:p><w:p/>{WORD_LIST}",
    "a table in a table": f"<w:tbl><w:tr><w:tc>{WORD_TABLE}<w:p/></w:tc><w:tc>{WORD_LIST}</w:tc></w:tr></w:tbl>",
    "a text box": f"{WORD_TABLE}<w:p><w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r></w:p>",
    "a deleted row and a hidden one": WORD_TABLE.replace(
        "</w:tr>", "</w:tr>" + each("<w:tr><w:trPr><w:{}/></w:trPr><w:tc><w:p/></w:tc></w:tr>", ["del", "hidden"]), 1
    )
    + WORD_LIST,
    "a deleted column": WORD_TABLE.replace("</w:tc>", "</w:tc><w:tc><w:tcPr><w:cellDel/></w:tcPr><w:p/></w:tc>", 1)
    + WORD_LIST,
    "a deleted line": each(PARAGRAPH, ROWS).replace("</w:p>", "</w:p>" + paragraph("", "<w:rPr><w:del/></w:rPr>"), 3)
    + "<w:p/>"
    + WORD_LIST,
    "lines joined by a deletion": WORD_TABLE
    + paragraph("ma", "<w:rPr><w:del/></w:rPr>")
    + WORD_LIST.replace("maple", "ple"),
    "text hidden by styles": WORD_TABLE
    + paragraph("oak", "<w:pStyle w:val='Key'/>")
    + paragraph("maple", "<w:pStyle w:val='On'/>", "<w:rStyle w:val='Loop'/>")
    + paragraph("birch", "", "<w:rStyle w:val='Key'/><w:vanish w:val='false'/>")
    + paragraph("cherry", "<w:pStyle w:val='Key'/><w:rPr><w:vanish w:val='0'/></w:rPr>", "<w:rStyle w:val='Off'/>")
    + paragraph("linden")
    + paragraph("elm", "", "<w:rStyle w:val='Key'/>"),
    "a heading and bullets by style": WORD_TABLE
    + paragraph("Bäume", "<w:pStyle w:val='berschrift1'/>")
    + each(paragraph("{}", "<w:pStyle w:val='Liste'/>"), WORDS),
    "from right to left": f"<w:tbl><w:tblPr><w:bidiVisual/></w:tblPr>{grid('<w:tr>{}</w:tr>', f'<w:tc>{PARAGRAPH}</w:tc>', BACKWARDS)}</w:tbl>{WORD_LIST}",
    "merged and skipped cells": WORD_TABLE.replace(
        "<w:tr>", "<w:tr><w:trPr><w:gridBefore w:val='2'/></w:trPr>", 3
    ).replace("<w:tr><w:tc>", "<w:tr><w:tc><w:tcPr><w:gridSpan w:val='2'/></w:tcPr></w:tc><w:tc>")
    + WORD_LIST,
    "deleted and hidden text": WORD_TABLE
    + WORD_LIST.replace("<w:r>", f"<w:del>{RUN}</w:del><w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r><w:r>"),
}


@pytest.mark.parametrize("name", BODIES)
def test_docx_is_read_as_it_is_seen(tmp_path, name):
    assert read_saved(tmp_path, "p", docx(BODIES[name])) == [(ROWS, WORDS)]


def test_the_body_of_a_docx_may_have_any_name(tmp_path):
    parts = {
        "[Content_Types].xml": "<Override ContentType='x.wordprocessingml.document.main+xml'/>",
        "_rels/.rels": "<Relationship Type='x/officeDocument' Target='/Text/Main.xml'/>",
        "text/main.xml": f"<w:body>{WORD_TABLE}{WORD_LIST}</w:body>",
    }
    assert read_saved(tmp_path, "p", zipped(parts)) == [(ROWS, WORDS)]


RAGGED = SPACED.replace("X J B", "X B")
REFUSED = {
    "a short row in pre": ("p.html", f"<h1>Trees</h1>\n\n<pre>\n{RAGGED}</pre>", "p.html:6: this row has 6 cells"),
    "a short row after breaks": ("p", f"<div>\n{RAGGED}".replace("\n", "<br>\n"), "p:4: this row has 6 cells"),
    "a short row in a fence": ("p.md", f"# Trees\n\n```\n{RAGGED}\n```", "p.md:6: this row has 6 cells"),
    "a short row in a paragraph": ("p.md", f"Trees\n=====\n\n\n{RAGGED}", "p.md:7: this row has 6 cells"),
    "a short row in docx": ("p", docx(each(PARAGRAPH, RAGGED.split("\n"))), "p:3: this row has 6 cells"),
    "an old encoding": ("p", "<p>x</p><!-- é -->\n<pre>NIÑO</pre>".encode("cp1252"), "p:2: this line is not UTF-8"),
    "only a script": ("p", "<html><script>draw()</script>", "drawn by a script"),
    "tags that never end": ("p.html", "<a " * 20_000, "shows no text"),
    "deep HTML": ("p", "<div>" * 1000, "nested past the limit"),
    "deep tables": ("p", "<table><tr><td>" * 1000, "nested past the limit"),
    "deep Markdown": ("p.md", ">" * 1000 + " x", "nested past the limit"),
    "a long paragraph of marks": ("p.md", "x\n\n" + "[a](*b" * 600_000, "p.md:3: this Markdown is past the limit"),
    "many links": ("p.md", ("[a](*b" * 1000 + "\n\n") * 11, "past the limit of 10,000 links"),
    "many cells in Markdown": ("p.md", "|a" * 1_000_001, "1,000,000 elements"),
    "many elements": ("p.html", "<br>" * 1_000_001, "1,000,000 elements"),
    "many end tags": ("p.html", "</a>" * 1_000_001, "1,000,000 elements"),
    "many lines": ("p.html", "<pre>" + "\n" * 2_000_002, "2,000,000 lines"),
    "deep docx": ("p", docx("<w:x>" * 1000), "nested past the limit"),
    "wide spans": ("p", "<table><tr>" + "<td colspan=1000>" * 20 + "<tr><td>" * 1000, "spans more than the limit"),
    "entities": ("p", docx("&a;", "<!DOCTYPE d [<!ENTITY a 'b'>]>"), "declares XML entities"),
    "broken XML": ("p", docx("<w:p>"), "this file is damaged"),
    "no body": ("p", zipped({"[Content_Types].xml": "", "word/a.xml": ""}), "it has no body"),
    "a damaged part": ("p", docx(WORD_TABLE)[:150] + bytes(20) + docx(WORD_TABLE)[170:], "damaged"),
    "slides": ("p", zipped({"[Content_Types].xml": "", "ppt/a.xml": ""}), "neither a workbook nor docx"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_bad_documents_are_refused_with_line_and_cause(tmp_path, name):
    file, content, message = REFUSED[name]
    assert message in read_saved(tmp_path, file, content, True)[0]


@pytest.mark.parametrize("limit", ["DOCUMENT_BYTES", "DOCUMENT_ELEMENTS"])
@pytest.mark.parametrize("content", [TABLE, docx(WORD_TABLE)], ids=["html", "docx"])
def test_large_documents_are_refused(tmp_path, monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, 20)
    assert "past the limit" in read_saved(tmp_path, "p", content)[0]


def test_the_deepest_page_allowed_is_read(tmp_path):
    page = "<table><td>" * (limits.DOCUMENT_DEPTH // 2 - 2) + TABLE + LIST
    assert read_saved(tmp_path, "p", page) == [(ROWS, WORDS)]


@pytest.mark.parametrize(
    "content",
    [LIST.encode(), f"<ul>{each('<li><a href=x>{}</a>', WORDS)}".encode(), docx(WORD_LIST)],
    ids=["html", "links", "docx"],
)
def test_a_word_list_may_be_a_document(tmp_path, content):
    (tmp_path / "w").write_bytes(content)
    assert fastsearch.read_words(tmp_path / "w") == WORDS
