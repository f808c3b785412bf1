"""What the runner and the store add to `instant`, against a bare loop that solves and plays the same puzzles.

Usage: python benchmarks/lab_runner.py PUZZLES...
"""

import sys
import tempfile
import time
from pathlib import Path

from oneaway.lab.cells import make_cell
from oneaway.lab.runner import run
from oneaway.lab.schedule import Schedule
from oneaway.lab.selection import Selection
from oneaway.lab.store import Store
from oneaway.lab.terminal import show_progress
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.autoplay import autoplay
from oneaway.solvers.registry import make_solver, solver_options


def bare_loop(puzzles):
    solver = make_solver(solver_options())
    for puzzle in puzzles:
        autoplay(solver.read(puzzle.board()), puzzle)


def grid(puzzles, path):
    cell = make_cell(solver_options())
    with Store(path) as store, show_progress({cell: "instant"}) as on_progress:
        schedule = Schedule(store, [cell], Selection().pick(puzzles), on_progress)
        run(schedule, seed=0)
    assert not schedule.tally.failures


def timed(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def main(paths):
    puzzles = [puzzle for path in paths for puzzle in read_puzzles(path).puzzles]
    bare_loop(puzzles[:20])
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "runs.sqlite"
        # Each half goes in the other order, so that neither side gains from the other's warm caches.
        first, second = puzzles[::2], puzzles[1::2]
        bare, whole = timed(bare_loop, first), timed(grid, first, store)
        whole, bare = whole + timed(grid, second, store), bare + timed(bare_loop, second)
        again = timed(grid, puzzles, store)
    print(f"{len(puzzles)} puzzles: bare loop {bare:.1f} s, runner {whole:.1f} s ({whole / bare - 1:+.1%})")
    print(f"the finished grid again: {again:.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
