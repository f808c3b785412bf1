"""`instant`'s time for a board, warm and as a new process, beside that of another checkout.

Usage: python benchmarks/solver_speed.py PUZZLES.json [OTHER_CHECKOUT]
The two take turns, three times over, and each keeps its best.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from oneaway.puzzle.readers import read_puzzles

WARM = """
import json, resource, statistics, sys, time, oneaway
boards, times = json.load(sys.stdin), []
for cards in [boards[0], *boards]:
    started = time.perf_counter()
    oneaway.solve(cards)
    times.append(1000 * (time.perf_counter() - started))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(statistics.median(times[1:]), peak)
"""


def python(checkout, *arguments, given=""):
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, *arguments]
    return subprocess.run(command, input=given, env=environment, capture_output=True, text=True, check=True)


def measure(checkout, boards):
    warm, peak = map(float, python(checkout, "-c", WARM, given=json.dumps(boards)).stdout.split())
    starts = []
    for cards in boards[:5]:
        started = time.perf_counter()
        python(checkout, "-m", "oneaway", "solve", *cards)
        starts.append(1000 * (time.perf_counter() - started))
    return warm, min(starts), peak


def main():
    boards = [puzzle.board().cards for puzzle in read_puzzles(sys.argv[1]).puzzles]
    checkouts = [Path(__file__).parents[1], *map(Path, sys.argv[2:3])]
    rounds = [[measure(checkout, boards) for checkout in checkouts] for _ in range(3)]
    best = [list(map(min, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
    for name, (warm, start, peak) in zip(("this checkout", "the other"), best, strict=False):
        print(f"{name}: a board in {warm:.1f} ms warm, {start:.0f} ms as a new process; peak {peak:.0f} MB")
    if len(best) == 2:
        print(f"ratio: {best[0][0] / best[1][0]:.2f} warm, {best[0][1] / best[1][1]:.2f} as a new process")


if __name__ == "__main__":
    main()
