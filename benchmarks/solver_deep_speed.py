"""`deep`'s time for a new board, once its model is loaded, with an empty cache.

Usage: python benchmarks/solver_deep_speed.py PUZZLES.json
"""

import os
import statistics
import sys
import time
from tempfile import TemporaryDirectory

import oneaway
from oneaway.puzzle.readers import read_puzzles


def main():
    seconds = []
    for puzzle in read_puzzles(sys.argv[1]).puzzles:
        started = time.perf_counter()
        oneaway.solve(puzzle.board().cards, "deep")
        seconds.append(time.perf_counter() - started)
    first, *rest = seconds
    median, slow = statistics.median(rest), statistics.quantiles(rest, n=20)[-1]
    print(f"deep: the first board {first:.1f} s; then median {median:.2f} s, p95 {slow:.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["ONEAWAY_CACHE"]:
        main()
