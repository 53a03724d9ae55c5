"""The HTML page in a real browser."""

import io
import json
import os
import shutil

import pytest
from pypdf import PdfReader

HOSTILE = "<script>document.title='owned'</script><img src=x>"
PUZZLE = {"title": HOSTILE, "grid": ["CATX", "XDOG", "XPIG"], "words": ["cat", "dog", "emu", "<b>&amp;"]}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        is_root = os.geteuid() == 0
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not is_root)
        yield browser
        browser.close()


@pytest.fixture
def opened(browser, call, tmp_path):
    """Renders and opens a page, and afterwards checks that it asked for nothing else and had no error."""
    page, events = browser.new_page(), []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", events.append)
    page.on("console", events.append)

    def open_page(*options):
        assert call("render", "p.json", "-o", "p.html", *options, files={"p.json": json.dumps(PUZZLE)}).status == 0
        page.goto((tmp_path / "p.html").as_uri())
        return page

    yield open_page
    page.close()
    assert events == [(tmp_path / "p.html").as_uri()]


def lit_letters(page, kind):
    """The letters that lie inside a ring that stands out."""
    return page.locator(f".page.{kind}").evaluate(
        """page => {
          const rings = [...page.querySelectorAll(":is(.ring, .peek) path")].filter(ring => {
            const style = getComputedStyle(ring);
            return style.visibility == "visible" && style.fillOpacity > 0.3;
          });
          return [...page.querySelectorAll(".letters text")].filter(letter => {
            const box = letter.getBBox();
            const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
            return rings.some(ring => ring.isPointInFill(middle));
          }).map(letter => letter.textContent).join("");
        }"""
    )


def test_the_page_lights_words_keeps_text_as_text_and_prints(opened):
    page = opened()
    assert page.title() == HOSTILE
    assert page.locator("img, b").count() == 0
    assert page.locator(".missing").all_text_contents() == ["emu", "<b>&amp;"]
    assert (lit_letters(page, "puzzle"), lit_letters(page, "answer")) == ("", "")

    page.locator(".answer .word", has_text="dog").hover()
    assert (lit_letters(page, "puzzle"), lit_letters(page, "answer")) == ("", "DOG")
    page.mouse.move(1, 1)
    assert lit_letters(page, "answer") == ""

    page.keyboard.press("Tab")
    assert lit_letters(page, "puzzle") == "CAT"
    page.keyboard.press("Tab")
    assert lit_letters(page, "puzzle") == "DOG"

    page.emulate_media(media="print")
    assert lit_letters(page, "puzzle") == ""
    printed = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert ["Answers" in content.extract_text() for content in printed] == [False, True]


def test_without_answers_the_page_gives_nothing_away(opened):
    page = opened("--no-answers")
    page.locator(".word", has_text="dog").hover()
    assert page.locator(".page").count() == 1
    assert page.locator(".ring, .peek, .missing").count() == 0
