"""Attempts puzzles for a study, in this process or as a Ray actor."""

from functools import lru_cache

from oneaway.errors import UnavailableError
from oneaway.lab.cells import Cell, Failure, run_settings
from oneaway.lab.trial import PuzzleResult, attempt
from oneaway.puzzle.puzzle import Puzzle
from oneaway.solvers.base import Solver
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver

_SOLVERS_KEPT = 64


class Worker:
    """Holds one model at a time."""

    def __init__(self) -> None:
        self._model: object = None
        self._solver = lru_cache(_SOLVERS_KEPT)(self._build)

    @staticmethod
    def _build(options: SolverOptions, play: bool) -> tuple[Solver, dict[str, object]]:
        solver = make_solver(options)
        return solver, run_settings(solver, play)

    def attempt(self, cell: Cell, puzzle: Puzzle, seed: int) -> PuzzleResult | Failure:
        if cell.model != self._model:
            self._solver.cache_clear()
            self._model = cell.model
        try:
            solver, settings = self._solver(cell.options, cell.play)
            if settings != cell.run.settings:
                changed = sorted({name for name, _ in settings.items() ^ cell.run.settings.items()})
                raise UnavailableError(
                    f"The solver's {', '.join(changed)} changed since the start, or differs on this worker."
                )
            return attempt(solver, puzzle, seed, cell.play)
        except Exception as error:  # a study goes on, whatever one model does
            return Failure.from_error(error)
