"""The static site in Chromium behind a plain file server: transfer, start-up, speed, memory and answers.

Usage: python benchmarks/play_site.py PUZZLES [--visits 3]

A repeat visit is timed from navigation to the first advice. Its baseline is a worker that only loads Pyodide
and imports numpy, from the same host with a warm HTTP cache. Visits and baselines alternate, as do the
browser and native Python on each board.
"""

import argparse
import io
import time
import zipfile

import numpy as np
import psutil
from play_browser import chromium, hosted_site

from oneaway.play.adviser import Adviser
from oneaway.play.views.advice import AdviceRequest, advice
from oneaway.play.views.messages import from_json
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.instant import InstantSolver
from oneaway.web import runtimes

BASELINE = """import { loadPyodide } from "./pyodide.mjs";
const [pyodide, wheel] = await Promise.all([loadPyodide(), fetch("numpy.zip").then((r) => r.arrayBuffer())]);
pyodide.unpackArchive(wheel, "wheel");
pyodide.runPython("import numpy");
postMessage("ready");"""
START_BASELINE = """<script>
new Worker("worker.js", { type: "module" }).onmessage = () => (window.readyAt = performance.now());
</script>"""
NOTE_READY = """new MutationObserver(() => {
  if (document.querySelector(".tile")) window.boardAt ??= performance.now();
  if (document.getElementById("outlook")) window.readyAt ??= performance.now();
}).observe(document, { childList: true, subtree: true });"""
ASK = """async (body) => {
  const { view } = await import(document.querySelector("script").src.replace("page.js", "backend.js"));
  const start = performance.now();
  return [await view("advice", body), (performance.now() - start) / 1000];
}"""


class Native:
    def __init__(self):
        self.adviser = Adviser(InstantSolver())


def write_baseline(folder):
    """It gets numpy without its tests, as the site does."""
    folder.mkdir()
    for name, content in runtimes.PYODIDE.files().items():
        (folder / name).write_bytes(content)
    with zipfile.ZipFile(wheel := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in runtimes.NUMPY.files().items():
            if "/tests/" not in name and not name.endswith(".pyi"):
                archive.writestr(name, content)
    (folder / "numpy.zip").write_bytes(wheel.getvalue())
    (folder / "worker.js").write_text(BASELINE)
    (folder / "index.html").write_text(START_BASELINE)


def visit(browser, url):
    """Seconds until the board shows, and until the page is ready."""
    with browser.new_page() as page:
        page.goto(url)
        page.wait_for_function("() => window.readyAt", polling=200)
        return page.evaluate("[(window.boardAt ?? 0) / 1000, readyAt / 1000]")


def tab_megabytes():
    """The memory that only the largest renderer process uses. It holds the page and its workers."""
    children = psutil.Process().children(recursive=True)
    renderers = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
    return max(renderer.memory_full_info().uss for renderer in renderers) / 1e6


def compare_boards(page, puzzles):
    native, seconds, same = Native(), [], 0
    for puzzle in puzzles:
        body = {"board": {"cards": list(puzzle.board().cards)}, "show": ["outlook", "spelling", "groups"]}
        theirs, in_browser = page.evaluate(ASK, body)
        start = time.perf_counter()
        ours = advice(native, from_json(AdviceRequest, body))
        seconds.append((in_browser, time.perf_counter() - start))
        same += sorted(g["words"] for g in theirs["groups"]) == sorted(g.words for g in ours.groups)
    in_browser, natively = np.median(seconds, axis=0) * 1000
    print(f"Same groups as native Python: {same} of {len(puzzles)} boards")
    print(
        f"A new board: {in_browser:.0f} ms, against {natively:.0f} ms natively: {in_browser / natively:.1f}x"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles")
    parser.add_argument("--visits", type=int, default=3)
    options = parser.parse_args()
    puzzles = read_puzzles(options.puzzles).puzzles
    with hosted_site() as (url, folder, sent), chromium() as browser:
        browser.add_init_script(NOTE_READY)
        page = browser.new_page()
        page.goto(url)
        page.fill("#typed", "\n".join(puzzles[0].board().cards))
        page.click("#typed-form button")
        page.wait_for_selector("#outlook")
        print(f"Transfer until the first advice: {sum(sent) / 1e6:.1f} MB")
        game = page.url
        page.click("#new-board")
        page.wait_for_selector("text=works offline")
        print(f"Transfer in all: {sum(sent) / 1e6:.1f} MB")
        compare_boards(page, puzzles)
        print(f"The tab's memory after those boards: {tab_megabytes():.0f} MB")
        page.close()

        write_baseline(folder.parent / "baseline")
        baseline = url.replace("/site/", "/baseline/")
        visit(browser, baseline)
        times = [(*visit(browser, game), visit(browser, baseline)[1]) for _ in range(options.visits)]
        board, ready, bare = np.median(times, axis=0)
        print(f"A repeat visit: the board after {board:.2f} s, and advice after {ready:.2f} s")
        print(f"Pyodide and numpy alone: {bare:.2f} s; the visit takes {ready / bare:.2f}x that")


if __name__ == "__main__":
    main()
