"""The page in a real browser: from `serve`, as a static site, and as that site with its host gone."""

import base64
import io
import json
import re
from contextlib import ExitStack

import pytest
from PIL import Image
from playwright.sync_api import expect

from oneaway.puzzle.samples import sample_puzzles

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 640}
PUZZLE = sample_puzzles()[0]
CARDS = list(PUZZLE.board().cards)
GROUPS = [list(group.cards) for group in PUZZLE.groups]
MISSES = [list(cards) for cards in zip(*GROUPS, strict=True)]
# Fails or delays the requests that hold some text, whether they go to the server or to the worker.
FAULTS = """
const holds = (body, text) => text && JSON.stringify(body ?? "").includes(text);
const realFetch = fetch, realPost = Worker.prototype.postMessage;
window.fetch = async (url, options) => {
  if (holds(options, window.failing)) throw new TypeError("failed");
  if (holds(options, window.held)) await new Promise((go) => (window.release = go));
  return realFetch(url, options);
};
Worker.prototype.postMessage = function (message) {
  if (holds(message, window.failing)) throw new Error("It failed.");
  if (holds(message, window.held)) window.release = () => realPost.call(this, message);
  else realPost.call(this, message);
};"""
CAPTURE = """<body style="margin: 8px; font: bold 15px sans-serif; text-align: center">
<p>Create four groups of four!</p>
<div style="display: grid; grid: repeat(4, 80px) / repeat(4, 1fr); gap: 8px">
<style>div div {{ display: grid; align-content: center; background: #efefe6; border-radius: 6px }}
i {{ display: inline-block; width: 16px; height: 16px; margin: 4px; border-radius: 8px; background: #555 }}
</style><div style="grid-column: span 4; background: #a0c35a">SEASONS<br>SPRING, SUMMER, FALL, WINTER</div>
{}</div><p style="font-weight: 400">Mistakes Remaining: <i></i><i></i></p>"""


@pytest.fixture(scope="module", params=["serve", "static", "offline"])
def opened(request, new_profile, url, newspaper, file_server):
    """One tab for all of a host's tests, since starting Python in it takes seconds."""
    with ExitStack() as host, new_profile(viewport=PHONE) as context:
        if request.param != "serve":
            url = host.enter_context(file_server(request.getfixturevalue("site").parents[1])) + "some/path/"
        context.add_init_script(FAULTS)
        page = context.new_page()
        page.goto(url)
        if request.param == "offline":
            load_day(page, "2024-05-01")
            button(page, "New board").click()
            expect(page.locator("#offline")).to_contain_text("works offline")
            host.close()
            page.reload()
        page.home, page.host, page.faults = url, request.param, []
        page.on("pageerror", lambda error: page.faults.append(error))
        allowed = (url, f"{newspaper}/archive.json", "data:", "blob:")
        context.on("request", lambda sent: sent.url.startswith(allowed) or page.faults.append(sent.url))
        yield page


@pytest.fixture
def page(opened, runtime_cache, monkeypatch):
    """The tab on its first screen. A script error, or a request to anywhere else, fails the test."""
    monkeypatch.setenv("ONEAWAY_CACHE", str(runtime_cache))
    opened.set_viewport_size(PHONE)
    opened.evaluate("localStorage.clear(); window.failing = window.held = null; location.hash = 'x'")
    opened.evaluate("location.hash = ''")
    opened.get_by_label("Help with my game").check()
    opened.faults.clear()
    yield opened
    assert opened.faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def settle(page):
    expect(page.locator("#game")).to_be_visible()
    expect(page.locator("#said")).to_have_attribute("aria-busy", "false")


def press(page, name):
    button(page, name).click()
    settle(page)


def paste(page, lines):
    page.get_by_label("Paste or type the cards").fill("\n".join(lines))
    press(page, "Start")


def load_day(page, day):
    page.get_by_label("Pick a day’s NYT puzzle").fill(day)
    press(page, "Load that day")


def select(page, cards):
    """Not by Playwright's clicks, of which a whole game takes too many."""
    page.locator("#deselect").dispatch_event("click")
    tap = "(tiles, cards) => cards.forEach(card => tiles.find(tile => tile.textContent === card).click())"
    page.locator(".tile").evaluate_all(tap, list(cards))


def guess(page, cards, reply):
    select(page, cards)
    press(page, reply)


def hints(page):
    settle(page)
    return page.locator("#hints li").count()


def upload(page, name, content, kind="text/plain"):
    page.locator("#file").set_input_files({"name": name, "mimeType": kind, "buffer": content})


def test_an_assisted_game_shows_only_what_was_just_asked_for(page):
    paste(page, CARDS)
    expect(page.locator("#outlook")).to_contain_text("likely")
    assert not any(card in page.locator("#side").inner_text() for card in CARDS)
    select(page, GROUPS[0])
    press(page, "Rate my four")
    expect(page.locator("#rating")).to_contain_text("% correct")
    button(page, GROUPS[0][0]).click()
    button(page, GROUPS[1][0]).click()
    expect(page.locator("#rating")).to_have_count(0)
    press(page, "One away")
    press(page, "Odd one out")
    expect(page.locator("#said")).to_contain_text(f"is {GROUPS[1][0]}")
    for found in range(1, 5):
        expect(page.locator("#suggestion")).to_have_count(0)
        press(page, "Suggest a guess")
        press(page, "Select these")
        if found == 4:
            press(page, "Wrong")
            expect(page.locator("#error")).to_contain_text("contradict")
        press(page, "Correct")
        expect(page.locator("#found li")).to_have_count(found)
    expect(page.locator("#summary")).to_have_text("You won with 1 mistake.")


def test_no_slip_gives_an_extra_hint_and_no_control_moves(page):
    paste(page, CARDS)
    places = "all => all.map(one => [one.getBoundingClientRect().x, one.getBoundingClientRect().y])"
    controls = page.locator(".row button:visible")
    before = controls.evaluate_all(places)
    page.evaluate("window.failing = 'next_hint'")
    for _ in range(2):
        page.locator("#hint").click()
        expect(page.locator("#error")).to_be_visible()
    assert page.locator("#failure").bounding_box()["y"] > page.locator("#hint").bounding_box()["y"] + 44
    button(page, "Dismiss").click()
    expect(page.locator("#error")).to_be_hidden()
    page.evaluate("window.failing = null")
    double_tap = "one => { one.click(); return new Promise(go => setTimeout(() => go(one.click()), 200)) }"
    expect(page.locator("#hint")).to_be_enabled()
    page.locator("#hint").evaluate(double_tap)
    assert hints(page) == 1
    for _ in range(2):
        page.locator("#hint").click()
    assert hints(page) == 3
    expect(page.locator("#hints li").first).to_be_in_viewport(ratio=1)
    guess(page, MISSES[0], "Wrong")
    assert hints(page) == 3
    press(page, "Suggest a guess")
    press(page, "Select these")
    press(page, "Correct")
    assert (hints(page), controls.evaluate_all(places)) == (0, before)
    page.locator("#undo").evaluate(double_tap)
    assert (hints(page), page.locator("#guesses li").count()) == (3, 1)


def test_edits_pencil_marks_and_hints_survive_a_reload_but_stay_out_of_the_link(page):
    cards = ["CRÈME BRÛLÉE", "20,000", "🌮", "SCREEECH", *(card for card in CARDS if card != "SCREECH")][:16]
    paste(page, cards)
    guess(page, cards[2:6], "Wrong")
    link = page.url
    page.locator("#hint").click()
    select(page, cards[2:4])
    button(page, "Pencil purple").click()
    button(page, cards[0]).drag_to(button(page, cards[5]))
    button(page, cards[3]).press("Shift+ArrowDown")
    page.keyboard.press("1")
    assert page.url == link
    press(page, "Change to SCREECH")
    button(page, "20,000").press("e")
    page.get_by_label("It should say").fill(cards[0])
    press(page, "Save")
    expect(page.locator("#edit-dialog")).to_contain_text("twice")
    page.get_by_label("It should say").fill("30,000")
    press(page, "Save")
    arranged = [cards[5], "30,000", cards[2], cards[7], cards[4], cards[0], cards[6], "SCREECH", *cards[8:]]
    page.reload()
    expect(page.locator(".tile")).to_have_text(arranged)
    expect(button(page, "SCREECH")).to_have_attribute("title", "pencilled yellow and purple")
    expect(page.locator("#guesses")).to_contain_text("SCREECH")
    assert hints(page) == 1
    page.evaluate("localStorage.clear(); location.hash = ''")
    page.go_back()
    assert hints(page) == 0


def test_links_of_the_first_format_still_open(page):
    link = "#eyJ2IjoxLCJtb2RlIjoiYXNzaXN0IiwiYm9hcmQiOnsiY2FyZHMiOlsiQSIsIkIiLCJDIiwiRCJdfSwiZ3Vl"
    link += "c3NlcyI6W3siY2FyZHMiOlsiQSIsIkIiLCJDIiwiRCJdLCJyZXBseSI6ImNvcnJlY3QifV19"
    follow = "hash => location.hash = hash"
    page.evaluate(follow, link)
    expect(page.locator("#found li")).to_contain_text("A, B, C, D")
    answer = [{"title": group.title, "cards": group.cards} for group in PUZZLE.groups]
    for count, board in enumerate([{"example": 1}, {"date": "2024-05-01"}, {"answer": answer}], 1):
        guesses = [{"cards": group, "reply": "correct"} for group in GROUPS[:count]]
        game = json.dumps({"v": 1, "mode": "game", "board": board, "guesses": guesses})
        page.evaluate(follow, base64.urlsafe_b64encode(game.encode()).decode().rstrip("="))
        expect(page.locator("#found b")).to_have_text([group.title for group in PUZZLE.groups[:count]])
    page.evaluate(follow, link[:-30])
    expect(page.locator("#error")).to_contain_text("damaged")


def test_a_player_joins_half_way(page):
    paste(page, GROUPS[1] + GROUPS[2] + GROUPS[3])
    expect(page.locator("#mistakes")).to_contain_text("up to 4")
    press(page, "Add earlier mistakes and guesses")
    page.get_by_label("Mistakes made before").select_option("2")
    settle(page)
    page.get_by_label("Add an earlier guess").fill(", ".join([*GROUPS[1][:3], GROUPS[0][0]]).lower())
    page.get_by_label("Its reply").select_option("One away")
    press(page, "Add")
    press(page, "Done")
    expect(page.locator("#guesses li")).to_contain_text("One away")
    for group in GROUPS[1:]:
        guess(page, group, "Correct")
    expect(page.locator("#summary")).to_have_text("You won with 2 mistakes.")


def test_the_last_day_chosen_opens_and_a_loss_stays_on_screen(page):
    page.get_by_label("Play here").check()
    page.get_by_label("Pick a day’s NYT puzzle").fill("2024-05-03")
    button(page, "Load that day").click()
    expect(page.locator("#error")).to_contain_text("no puzzle for 2024-05-03")
    page.evaluate("window.held = '2024-05-04'")
    page.get_by_label("Pick a day’s NYT puzzle").fill("2024-05-04")
    button(page, "Load that day").click()
    expect(page.locator("#status")).to_contain_text("Loading the puzzle for 2024-05-04")
    load_day(page, "2024-05-01")
    page.evaluate("release()")
    page.locator("#hint").click()
    expect(page.locator("#hints")).to_contain_text("cards are true")
    assert PUZZLE.groups[0].title not in page.content()
    guess(page, GROUPS[0], "Submit")
    for card in GROUPS[3]:
        guess(page, [*GROUPS[1][:3], card], "Submit")
    expect(page.locator("#name")).to_have_text("Wed 1 May 2024")
    expect(page.locator("#summary")).to_have_text("You lost, with 1 group found.")
    expect(page.locator("#summary")).to_be_in_viewport(ratio=1)
    remarks = ["yellow", "green, missed", "blue, missed", "purple, missed"]
    expect(page.locator("#found small")).to_have_text(remarks)
    expect(page.locator("figcaption").last).to_contain_text("The solver")
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text) }")
    button(page, "Copy result").click()
    assert page.evaluate("copied").splitlines()[:3] == ["Connections 2024-05-01", "🟨🟨🟨🟨", "🟩🟩🟩🟪"]


def test_a_large_file_of_several_puzzles_is_played_by_keyboard_in_a_small_window(page):
    page.set_viewport_size({"width": 960, "height": 650})
    page.get_by_label("Play here").press("Space")
    upload(page, "board.csv", "CAFÉ, TEA, MILK, COLA".encode("cp1252"))
    expect(page.locator("#error")).to_contain_text("not UTF-8")
    records = [
        {
            "date": f"2020-01-0{day}",
            "answers": [{"group": g.title, "members": g.cards} for g in one.groups],
        }
        for day, one in zip((2, 1), sample_puzzles(), strict=False)
    ]
    upload(page, "archive.json", json.dumps(records[::-1]).encode() + b" " * 200_000)
    page.get_by_label("Puzzle", exact=True).select_option("Thu 2 Jan 2020")
    press(page, "Open this one")
    expect(page.locator("#name")).to_have_text("Thu 2 Jan 2020")
    page.keyboard.press("h")
    assert (hints(page), page.evaluate("scrollY")) == (1, 0)
    for group in GROUPS:
        cards = page.locator(".tile").all_inner_texts()
        for row, column in (divmod(cards.index(card), 4) for card in group):
            for key in ["Home", *["ArrowDown"] * row, *["ArrowRight"] * column, "Space"]:
                page.keyboard.press(key)
        page.keyboard.press("g")
        settle(page)
    expect(page.locator("#result")).to_be_focused()
    expect(page.locator("#result")).to_have_css("outline-style", "solid")


def test_typed_cards_are_checked_and_long_ones_stay_legible_text(page):
    typed = page.get_by_label("Paste or type the cards")
    typed.fill(" ".join(["ICE CREAM", *CARDS[:14]]))
    button(page, "Start").click()
    expect(page.locator("#to-check")).to_contain_text("ICE CREAM may be one card or two")
    expect(typed).to_have_value(re.compile("^ICE\nCREAM\n"))
    long = ["<img src=x onerror=alert(1)>", "INCOMPREHENSIBLE", "THE HUNCHBACK OF NOTRE DAME", "__proto__"]
    paste(page, ["My cards:", *long, *CARDS[4:]])
    expect(page.locator("#notes")).to_contain_text("Left out, as not cards: My cards:")
    faults = """all => all.filter(text => {
      const [inner, outer] = [text, text.parentNode].map(one => one.getBoundingClientRect());
      return parseFloat(text.style.fontSize) < 12 || inner.width > outer.width || inner.height > outer.height
        || text.scrollWidth > text.clientWidth;
    }).map(text => text.textContent)"""
    assert page.locator(".tile span").evaluate_all(faults) == []
    select(page, long)
    button(page, "Pencil blue").click()
    button(page, "Pencil blue").click()
    press(page, "Correct")
    expect(page.locator("#found")).to_contain_text(long[0])
    assert page.locator("main img").count() == 0
    assert page.evaluate("[document.documentElement.scrollWidth, document.body.scrollHeight]") == [360, 640]


def test_a_dropped_screenshot_gives_the_cards_solved_rows_and_mistakes(page):
    cards = ["OAK", "ELM", "ICE CREAM", "FIR", "RED", "TEAL", "PINK", "NAVY", "ONE", "TWO", "SIX", "ZXQVAB"]
    with page.context.new_page() as game:
        game.set_content(CAPTURE.format("".join(f"<div>{card}</div>" for card in cards)))
        picture = game.screenshot()
    Image.effect_noise((300, 400), 40).save(noise := io.BytesIO(), "PNG")
    upload(page, "holiday.png", noise.getvalue(), "image/png")
    expect(page.locator("#error")).to_have_text("There is no Connections board in that picture.")
    drop = """bytes => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "game.png", { type: "image/png" }));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, list(picture))
    settle(page)
    assert page.locator(".tile").all_inner_texts()[:11] == cards[:11]
    expect(page.locator("#found")).to_contain_text("SPRING, SUMMER, FALL, WINTER")
    expect(page.locator("#mistakes")).to_contain_text("Mistakes left: 2")
    expect(page.locator(".tile").last).to_have_attribute("title", "check its spelling")


def test_choices_are_remembered_and_the_api_page_leads_back_to_the_game(page):
    if page.host != "serve":
        pytest.skip("only the server has an API")
    page.get_by_label("Play here").check()
    page.get_by_label("Example", exact=True).select_option("Example 7")
    button(page, "Dark mode").click()
    press(page, "Try an example")
    button(page, "New board").click()
    page.reload()
    expect(page.get_by_label("Play here")).to_be_checked()
    expect(page.get_by_label("Example", exact=True)).to_have_value("8")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 20, 19)")
    page.get_by_role("link", name="API").click()
    expect(page.get_by_role("heading", name="POST /api/solve", exact=True)).to_be_visible()
    page.get_by_role("link", name="Back to the game").click()
    expect(page.locator("#name")).to_have_text("Example 7")


def more_hints(page, name):
    page.get_by_text("More hints").click()
    press(page, name)


def test_a_checked_puzzle_is_played_from_its_link_with_hints_and_a_review(page):
    lines = [f"{group.title}: {', '.join(group.cards)}" for group in PUZZLE.groups]
    page.get_by_label("Paste or type the cards").fill("\n".join(lines).replace("BEWILDER", "<b>BEWILDER"))
    button(page, "Check a puzzle that I wrote").click()
    expect(page.locator("#findings")).to_contain_text("cannot prove")
    page.get_by_role("link", name="Play it here").click()
    settle(page)
    select(page, ["LIME"])
    more_hints(page, "Selected card")
    expect(page.locator("#hints")).to_contain_text("The same word can go after each")
    more_hints(page, "Another group")
    expect(page.locator("#hints")).not_to_contain_text("The same word")
    more_hints(page, "Red herrings")
    expect(page.locator("#traps")).to_be_visible()
    press(page, "Solver’s groups")
    expect(page.locator(".listing mark")).to_have_count(0)
    more_hints(page, "Show the solver’s groups with guessed colours")
    expect(page.locator("#difficulty")).to_contain_text("This board looks")
    for cards in [GROUPS[0][:3] + GROUPS[1][:1], *GROUPS]:
        guess(page, cards, "Submit")
    expect(page.locator("#review")).to_contain_text("after <b>BEWILDER: it has STUMP, not ANVIL")
    expect(page.locator("#review")).to_contain_text("LIME + stone")
