"""Accuracy, calibration and the lexicon's coverage on each game, from weights that never saw the puzzle.

Every FOLDS-th puzzle of each file is held out, and the solver is trained on the rest. With --all-folds, each
puzzle is held out in turn. Files after --check are scored with the shipped weights.

Usage: python benchmarks/solver_accuracy.py PUZZLES.json... [--solver deep] [--lexicon FOLDER] [--all-folds]
       [--check PUZZLES.json] [--keep WEIGHTS.npz]
"""

import argparse
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from oneaway.lab.metrics import calibration, find_hits
from oneaway.lexicon.store import open_lexicon
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.autoplay import autoplay
from oneaway.solvers.learned.fitting import Recipe
from oneaway.solvers.registry import make_solver, solver_options
from oneaway.solvers.training import TrainingSet

FOLDS = 3


def outcome(solver, puzzle):
    reading = solver.read(puzzle.board())
    groups = reading.solve().groups
    right = [any(find_hits(puzzle, [group.words])) for group in groups]
    return (
        right,
        [g.probability for g in groups],
        autoplay(reading, puzzle).won,
        1 - len(reading.unknown) / 16,
    )


def report(name, outcomes):
    right, stated, won, known = (np.ravel(column) for column in zip(*outcomes, strict=True))
    sure = right[stated > 0.99]
    print(
        f"{name}: {len(outcomes)} puzzles, groups {right.mean():.3f}, wins {won.mean():.3f}, "
        f"stated {stated.mean():.3f}, calibration error {calibration(stated, right).error:.3f}, "
        f">99% right {sure.sum()} of {len(sure)}, cards known {known.mean():.3f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--solver", default="instant")
    parser.add_argument("--lexicon")
    parser.add_argument("--networks", type=int, default=Recipe().networks)
    parser.add_argument("--all-folds", action="store_true")
    parser.add_argument("--check", type=Path)
    parser.add_argument("--keep", type=Path, help="where to keep the last fold's weights")
    given = parser.parse_args()

    if given.check:
        shipped = make_solver(solver_options(given.solver))
        report(given.check.stem, [outcome(shipped, puzzle) for puzzle in read_puzzles(given.check).puzzles])

    named = [(path.stem, puzzle) for path in given.files for puzzle in read_puzzles(path).puzzles]
    training = TrainingSet(
        [p for _, p in named], given.solver, None, 24_000, lexicon=open_lexicon(given.lexicon)
    )
    outcomes = defaultdict(list)
    for fold in range(FOLDS if given.all_folds else 1):
        numbers = range(fold, len(named), FOLDS)
        with TemporaryDirectory() as folder:
            with (path := given.keep or Path(folder, "weights.npz")).open("wb") as file:
                training.train(Recipe(given.networks), leave_out=numbers).save(file)
            solver = make_solver(solver_options(given.solver, weights=path, lexicon=given.lexicon))
        for name, puzzle in (named[number] for number in numbers):
            outcomes[name].append(outcome(solver, puzzle))
    for name, each in outcomes.items():
        report(name, each)


if __name__ == "__main__":
    main()
