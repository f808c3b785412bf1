"""`oneaway.solve`."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from oneaway.errors import InputError
from oneaway.puzzle.board import Board
from oneaway.puzzle.clues import make_clues
from oneaway.solvers.base import Solver
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver, solver_options
from oneaway.solvers.solution import Solution


def solve(
    cards: Iterable[str],
    solver: str | Solver | None = None,
    correct: Iterable[Sequence[str]] = (),
    one_away: Iterable[Sequence[str]] = (),
    wrong: Iterable[Sequence[str]] = (),
    *,
    alternatives: int = 0,
    **options: Any,
) -> Solution:
    """Group 16, 12, 8 or 4 cards. Each clue is a list of four cards.

    `solver` is a `Solver`, or a solver's name ("instant" by default), which `options` go with. Raises
    `InputError`, a `ValueError`, for a bad board or for clues that contradict each other.
    """
    board, clues = Board(cards), make_clues(correct, one_away, wrong)
    return chosen_solver(solver, **options).solve(board, clues, alternatives)


def chosen_solver(solver: str | Solver | None = None, **options: Any) -> Solver:
    if not isinstance(solver, Solver):
        checked = solver_options(solver, **options)
        return _kept_solver(checked, tuple(map(_version, checked.files().values())))
    if options:
        raise InputError(f"Give {', '.join(options)} to the solver's class: this solver is already made.")
    return solver


@lru_cache(maxsize=2)
def _kept_solver(options: SolverOptions, file_versions: object) -> Solver:
    """Kept between calls, until one of its files changes."""
    return make_solver(options)


def _version(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
