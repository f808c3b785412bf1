"""How many screenshots the page reads exactly, and how fast.

Usage: python benchmarks/play_screenshots.py PUZZLES [--real FOLDER] [--count 48] [--seed 0] [--keep FOLDER]

It draws whole-screen phone captures of boards from PUZZLES, laid out like the game: light and dark, with
solved rows and selected tiles, at full size, halved and as JPEG. FOLDER holds real captures and a cards.json.
A board is exact if every tile and solved card is right, apart from the style of its quotes and dashes.
"""

import argparse
import base64
import io
import json
import random
import time
from html import escape
from pathlib import Path

import numpy as np
from PIL import Image
from play_browser import chromium, hosted_site

from oneaway.puzzle.board import card_key
from oneaway.puzzle.readers import read_puzzles
from oneaway.web.runtimes import NpmPackage

# The nearest open typeface to the game's.
FONT = NpmPackage(
    "@fontsource/libre-franklin", "5.3.0", "8c2f1a01cf1d38fc38da4818248e699d22a069ad947f319c5cbacec4a5bb01c7"
)
PHONES = [(390, 844, 3), (360, 800, 3), (375, 667, 2), (412, 915, 2.625), (430, 932, 3)]
TREATMENTS = [(1, "PNG"), (1, "JPEG"), (0.5, "PNG"), (0.5, "JPEG")]
SHADES = ["#f9df6d", "#a0c35a", "#b0c4ef", "#ba81c5"]
THEMES = [("#fff", "#000", "#efefe6", "#000"), ("#121212", "#f8f8f8", "#cdcdbf", "#000")]
THEMES += [THEMES[0], ("#121212", "#f8f8f8", "#3a3a38", "#fff")]
SCREEN = """<style>{fonts}
body {{ margin: 0 }}
#screen {{ zoom: {zoom}; width: {width}px; height: {height}px; background: {page}; color: {ink};
  font: 500 16px Franklin; text-align: center; position: relative }}
header, nav {{ display: flex; justify-content: space-between; padding: 12px; border-bottom: 1px solid }}
main {{ display: grid; grid: repeat(4, {row}px) / repeat(4, minmax(0, 1fr)); gap: 8px; margin: 0 8px }}
main div {{ display: grid; place-content: center; border-radius: 6px; background: {tile}; color: {letters};
  font-weight: 700; line-height: 1.15; overflow: hidden }}
main .on {{ background: #5a594e; color: #fff }}
main .band {{ grid-column: span 4; color: #000 }} .band span + span {{ font-weight: 500 }}
i {{ display: inline-block; width: 16px; height: 16px; margin: -2px 5px; border-radius: 50%;
  background: #77766b }}
u {{ display: inline-block; padding: 12px 15px; margin: 4px; border: 1px solid; border-radius: 30px;
  text-decoration: none }}
footer {{ position: absolute; inset: auto 24px 24px; padding: 12px; border-radius: 12px; background: #8884 }}
</style><div id="screen"><header><b>9:41</b><span>5G 87%</span></header><nav><b>&lt;</b><b>? ? ?</b></nav>
<p style="margin: 40px 0 20px">Create four groups of four!</p><main>{cells}</main>
<p style="margin: 24px">Mistakes Remaining: {dots}</p><u>Shuffle</u><u>Deselect All</u><u>Submit</u>
<footer>example.com</footer></div>"""
FIT = """async () => {
  await Promise.all([...document.fonts].map((font) => font.load()));
  for (const cell of document.querySelectorAll("main div")) {
    const tooLarge = () => [...cell.children].some((text) => text.offsetWidth > cell.clientWidth - 6)
      || cell.scrollHeight > cell.clientHeight;
    for (let size = 16; size > 7 && tooLarge(); ) cell.style.fontSize = `${--size}px`;
  }
}"""
READ = """async ([folder, bytes]) => {
  const { reader } = await import(`${folder}actions.js`);
  const { view } = await import(`${folder}backend.js`);
  const picture = new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]);
  const start = performance.now();
  const read = await view("screenshot", await reader.call({ picture }))
    .catch(() => ({ board: { cards: [] } }));
  return { ...read, seconds: (performance.now() - start) / 1000 };
}"""


def rendered(page, puzzles, count, chance):
    """Each capture's name, bytes, cards (the solved ones first) and mistakes."""
    files = FONT.files()
    fonts = "".join(
        f"@font-face {{ font-family: Franklin; font-weight: {weight}; src: url(data:font/woff2;base64,"
        f"{base64.b64encode(files[f'files/libre-franklin-latin-{weight}-normal.woff2']).decode()}) }}"
        for weight in (500, 700)
    )
    for number, puzzle in enumerate(chance.sample(puzzles, count)):
        width, height, zoom = chance.choice(PHONES)
        solved = chance.sample(range(4), chance.choice([0, 0, 0, 1, 2, 3]))
        groups = [puzzle.groups[level] for level in solved]
        gone = [card for group in groups for card in group.cards]
        tiles = [card for card in puzzle.board(number).cards if card not in gone]
        chosen, mistakes = chance.sample(tiles, chance.choice([0, 0, 2, 4])), chance.randrange(4)
        cells = [
            f'<div class="band" style="background: {SHADES[level]}"><span>{escape(group.title)}</span>'
            f"<span>{escape(', '.join(group.cards))}</span></div>"
            for level, group in zip(solved, groups, strict=True)
        ] + [f'<div class="{"on" * (card in chosen)}"><span>{escape(card)}</span></div>' for card in tiles]
        colours = dict(zip(("page", "ink", "tile", "letters"), THEMES[number // 4 % 4], strict=True))
        sizes = {"width": width, "height": height, "zoom": zoom, "row": (width - 40) // 4}
        page.set_viewport_size({"width": int(width * zoom), "height": int(height * zoom)})
        dots = "<i></i>" * (4 - mistakes)
        page.set_content(SCREEN.format(fonts=fonts, cells="".join(cells), dots=dots, **colours, **sizes))
        page.evaluate(FIT)
        picture, (scale, kind) = Image.open(io.BytesIO(page.screenshot())), TREATMENTS[number % 4]
        picture = picture.convert("RGB").resize([round(scale * side) for side in picture.size])
        picture.save(file := io.BytesIO(), kind, quality=70, compress_level=1)
        yield f"{number}-{puzzle.date}.{kind.lower()}", file.getvalue(), gone + tiles, mistakes


def real(folder):
    for name, truth in json.loads((folder / "cards.json").read_text()).items():
        cards = [card for group in truth["solved"] for card in group] + truth["cards"]
        yield name, (folder / name).read_bytes(), cards, None


def score(title, captures, read):
    exact, marked, dots, doubts, seconds = [], [], [], [], []
    for name, content, cards, mistakes in captures:
        found = read(content)
        got = found["board"]["cards"]
        exact.append(list(map(card_key, got)) == list(map(card_key, cards)))
        wrong = [(a, b) for a, b in zip(cards, got, strict=False) if card_key(a) != card_key(b)]
        marked += [card in found["doubtful"] for _, card in wrong]
        doubts.append(len(found.get("doubtful", ())))
        dots += [] if mistakes is None else [found["board"].get("earlier_mistakes") == mistakes]
        seconds.append(found["seconds"])
        if not exact[-1]:
            print(f"  {name}: {len(got)} of {len(cards)} cards; misread {wrong[:4]}")
    print(f"{title}: {sum(exact)} of {len(exact)} exact ({np.mean(exact):.0%})")
    print(f"  median {np.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    print(f"  misread cards marked as doubtful: {sum(marked)} of {len(marked)}")
    print(f"  cards marked on each board: {np.mean(doubts):.1f}")
    if dots:
        print(f"  mistakes left: {sum(dots)} of {len(dots)} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles")
    parser.add_argument("--real", type=Path)
    parser.add_argument("--count", type=int, default=48)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="save the drawn captures here")
    options = parser.parse_args()
    puzzles = read_puzzles(options.puzzles).puzzles
    with hosted_site() as (url, _, _), chromium() as browser:
        page = browser.new_page()
        captures = list(rendered(page, puzzles, options.count, random.Random(options.seed)))
        for name, content, *_ in captures if options.keep else ():
            (options.keep / name).write_bytes(content)
        page.goto(url)
        page.wait_for_selector("text=works offline")
        folder = page.evaluate("document.querySelector('script').src").removesuffix("page.js")

        def read(content):
            return page.evaluate(READ, [folder, base64.b64encode(content).decode()])

        start = time.perf_counter()
        read(captures[0][1])
        print(f"The first picture, with the reader's start: {time.perf_counter() - start:.2f} s")
        if options.real:
            score("Real captures", real(options.real), read)
        score("Drawn phone captures", captures, read)


if __name__ == "__main__":
    main()
