"""`oneaway report` on a simulated store of 200 runs × 1,000 puzzles, and its page in Chromium.

Usage: python benchmarks/lab_report.py [FOLDER]    (FOLDER keeps the store and the page)
"""

import datetime
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path

from oneaway.lab.cells import Run
from oneaway.lab.keys import canonical, puzzle_key
from oneaway.lab.metrics import one_shot_metrics
from oneaway.lab.store import Store
from oneaway.lab.trial import PuzzleResult
from oneaway.puzzle.puzzle import Puzzle, TrueGroup, cards_digest

RUNS, PUZZLES = 200, 1000
MODELS = [("llama", 1), ("llama", 3), ("llama", 8), ("qwen", 1.5), ("qwen", 3), ("qwen", 7), ("qwen", 14)]
GROUPS = ["0123", "4567", "89ab", "cdef"]


def simulated_puzzle(day):
    groups = [
        TrueGroup(f"THEME {day}.{level}", tuple(f"W{day}{digit}" for digit in GROUPS[level]), level)
        for level in range(4)
    ]
    return canonical(Puzzle(tuple(groups), datetime.date(2030, 1, 1) + datetime.timedelta(day)))


def simulated_runs():
    structured = product(["pairwise"], MODELS, (4, 8, 16), ("default", "themed"), (0, 1, 3, 5))
    generative = product(["generative"], MODELS, (16,), ("default",), (0, 1, 3, 5, 10))
    for solver, (family, size), bits, prompt, shots in islice([*structured, *generative], RUNS):
        settings = {
            "solver": solver,
            "model": f"{family}-{size}B",
            "bits": bits,
            "prompt": prompt,
            "shots": shots,
        }
        yield Run(settings, settings, None, {"parameters": size * 1e9, "family": family})


def simulated_result(run, puzzle, draw):
    size = run.model_facts["parameters"] / 1e9
    skill = 0.08 + 0.012 * size + 0.01 * run.settings["shots"] + 0.1 * (run.settings["solver"] == "pairwise")
    hits = [draw.random() < skill for _ in GROUPS]
    hits = [True] * 4 if sum(hits) == 3 else hits
    missed = [group for group, hit in zip(GROUPS, hits, strict=True) if not hit]
    mixed = [group[:3] + missed[n - 1][3] for n, group in enumerate(missed)]
    grouping = " ".join([group for group in GROUPS if group not in missed] + mixed)
    metrics = one_shot_metrics(puzzle, hits) | {
        "wins": float(draw.random() < skill),
        **(
            {"invalid": 0}
            if run.settings["solver"] == "generative"
            else {"pair_auc": 0.55 + 0.1 * sum(hits) + 0.05 * draw.random()}
        ),
        "order_gap": draw.random() / 4,
        "yes_no_mass": draw.random(),
        "tokens": draw.randrange(40_000, 45_000),
        "seconds": size * (1 + draw.random()),
    }
    probabilities = [round(draw.random(), 4) for _ in GROUPS]
    return PuzzleResult(
        metrics, "".join(str(int(hit)) for hit in hits), grouping, probabilities, [None] * 4, 42
    )


def fill(path):
    draw, puzzles = random.Random(0), [simulated_puzzle(day) for day in range(PUZZLES)]
    keys = list(map(puzzle_key, puzzles))
    with Store(path) as store:
        runs = list(simulated_runs())
        store.plan(runs, puzzles)
        store.add_knowledge_types(
            {cards_digest(c.cards): draw.choice("abcdefgh") for p in puzzles for c in p.groups}
        )
        for number, run in enumerate(runs):
            holes = draw.sample(keys, 10) if number % 20 == 19 else []
            wanted = [(key, puzzle) for key, puzzle in zip(keys, puzzles, strict=True) if key not in holes]
            store.add(run.key, {key: simulated_result(run, puzzle, draw) for key, puzzle in wanted})


def time_page(path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        actions = {
            "open the page": lambda: page.goto(path.as_uri()),
            "compare another run": lambda: page.select_option("#pair-run", index=100),
            "show another puzzle": lambda: page.select_option("#puzzle", index=500),
        }
        for name, action in actions.items():
            started = time.perf_counter()
            action()
            page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
            print(f"{name}: {time.perf_counter() - started:.2f} s")


def main(folder):
    store, page = folder / "simulated.sqlite", folder / "simulated.html"
    if not store.exists():
        fill(store)
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "oneaway", "report", "--store", store], check=True, stdout=subprocess.DEVNULL
    )
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"report: {seconds:.1f} s, {peak / 1e6:.0f} MB peak, a page of {page.stat().st_size / 1e6:.1f} MB")
    time_page(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else temporary).resolve())
