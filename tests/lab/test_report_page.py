"""The report in a real browser, offline."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
HOSTILE = "</script><img src=x onerror=alert(1)>[bold]$x^$"
MODEL = "a-model-with-quite-a-long-name"
BEST, MIDDLE, WORST = (f"pairwise {MODEL} {shots}-shot" for shots in (10, 3, 0))

# Elements that reach past the page's width, or that a scrolling box cuts off.
CUT_OFF = """[...document.querySelectorAll("body *")].filter((e) =>
    e.getBoundingClientRect().right > innerWidth + 1 ||
    e.matches(".scroll, #attempts") &&
    (e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1)
).map((e) => e.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, cli, save, make_run, make_puzzles):
    puzzles = make_puzzles(12)
    first, *others = puzzles[0].groups
    odd = replace(first, title=HOSTILE, cards=(HOSTILE, "CRÈME", "INTERCONTINENTAL", "MISUNDERSTANDING"))
    puzzles[0] = replace(puzzles[0], groups=(odd, *others))
    for shots, found in ((0, [0] * 12), (3, [1, 4] * 6), (10, [4] * 12)):
        save(make_run(model=MODEL, shots=shots), puzzles, found, theme=HOSTILE + "|")
    save(make_run("$x^$", model="<b>$x^$[bold]"), puzzles, [0] * 12)
    assert "<b>$x^$[bold]" in cli("report").out
    page, trouble = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "console", "requestfailed"):
        page.on(event, lambda detail: trouble.append(detail))
    page.goto(Path("oneaway.html").resolve().as_uri())
    yield page
    page.close()
    assert not trouble


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def test_text_stays_text_and_pairs_say_who_is_better(page):
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 5
    assert texts(page, "#answer .card")[0] == HOSTILE
    assert texts(page, "#attempts .caption")[0] == f"✓ 90% {HOSTILE}|"
    assert "yellow 1 to purple 4" in page.inner_text("#leaderboard")
    assert len(texts(page, "#pair-rows tr")) == 6
    page.select_option("#pair-run", WORST)
    assert texts(page, "#pair-rows tr > *")[:2] == [f"{BEST} is better than {WORST}", "+1.000"]
    assert len(texts(page, "#pair-rows tr")) == 3


def test_a_runs_misses_can_be_found_and_the_address_holds_the_view(page):
    page.fill("#run-filter", "0-shot")
    assert texts(page, "#attempts h3") == [f"{WORST}: 0 of 4"]
    page.fill("#run-filter", "")
    page.select_option("#run", MIDDLE)
    page.check("#missed")
    assert [option.split(" · ")[1] for option in texts(page, "#puzzle option")] == ["1 of 4"] * 6
    page.click("#next")
    view = page.inner_text("#browser")
    assert "The answer for 2030-01-03" in view and texts(page, "#attempts h3") == [f"{MIDDLE}: 1 of 4"]

    page.select_option("#run", BEST)
    assert (page.inner_text("#matches"), texts(page, ".board")) == ("No puzzle was missed.", [])
    for move in (page.go_back, page.reload, lambda: (page.goto("about:blank"), page.go_back())):
        move()
        page.wait_for_selector(".board")
        assert (page.input_value("#run"), page.is_checked("#missed")) == (MIDDLE, True)
        assert page.inner_text("#browser") == view

    for search, dates in {
        "creme": ["01"],
        "ONERROR": ["01"],
        "5 january": ["05"],
        "2030-01-11": ["11"],
    }.items():
        page.fill("#search", search)
        assert [option[8:10] for option in texts(page, "#puzzle option")] == dates
    page.fill("#search", "no such (card")
    assert page.inner_text("#matches") == "No missed puzzle matches that search."


def test_a_phone_paper_and_a_dark_screen_show_everything(page):
    page.set_viewport_size({"width": 390, "height": 400})
    assert page.evaluate(CUT_OFF) == []
    scales = page.evaluate(
        "[...document.images].filter((i) => i.offsetWidth).map((i) => i.width / i.naturalWidth)"
    )
    assert min(scales) > 0.85
    assert len(texts(page, ".ranks li:visible")) == 4
    lines = (
        "(card) => { const r = new Range(); r.selectNodeContents(card); return r.getClientRects().length }"
    )
    assert page.locator("#answer .card", has_text="MISUNDERSTANDING").evaluate(lines) == 1

    page.set_viewport_size({"width": 700, "height": 400})  # A4, within its margins
    page.emulate_media(media="print")
    assert page.evaluate(CUT_OFF) == []

    page.emulate_media(media="screen", color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(23, 24, 26)"
