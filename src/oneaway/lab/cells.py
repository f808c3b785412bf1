"""A cell: one combination of solver settings, whose results make one run."""

import datetime
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any

from oneaway.errors import InputError, UnavailableError, stop_if_interrupted
from oneaway.lab.keys import content_key
from oneaway.lm.catalog import describe_model
from oneaway.puzzle.board import printable
from oneaway.puzzle.puzzle import Puzzle
from oneaway.solvers.base import Solver
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver

ModelKey = tuple[Any, ...]
Period = tuple[datetime.date, datetime.date]

_SECRETS = ("OPENAI_API_KEY", "HF_TOKEN")


@dataclass(frozen=True)
class Run:
    """What the store knows about a cell, or about a set of published scores."""

    settings: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)
    training_period: Period | None = None
    # A language model's "parameters" and "family", as far as they are known.
    model_facts: dict[str, Any] = field(default_factory=dict)
    # The digests of the puzzles that its solver was trained on.
    trained_on: frozenset[str] = frozenset()

    def has_seen(self, puzzle: Puzzle, appeared: Period | None = None) -> bool:
        """Whether the solver was trained on the puzzle. `appeared` stands in for a date that it lacks."""
        if self.trained_on or not self.training_period:
            return bool(self.trained_on) and puzzle.digest in self.trained_on
        # A run from a version 1 store has only the first and last dates.
        appeared = (puzzle.date, puzzle.date) if puzzle.date else appeared
        return bool(
            appeared and self.training_period[0] <= appeared[1] and appeared[0] <= self.training_period[1]
        )

    @property
    def key(self) -> str:
        return content_key(self.settings)

    @property
    def published(self) -> bool:
        return "published" in self.settings


@dataclass(frozen=True)
class Failure:
    """Why something could not be done. `bad_input` says that the user's settings are the cause."""

    reason: str
    bad_input: bool = False

    @classmethod
    def from_error(cls, error: Exception) -> "Failure":
        stop_if_interrupted()
        expected = isinstance(error, InputError | UnavailableError)
        reason = str(error) if expected else f"{type(error).__name__}: {error}"
        # Servers quote a rejected key back.
        for secret in filter(None, map(os.environ.get, _SECRETS)):
            reason = reason.replace(secret, "[key]")
        return cls(printable(reason)[:1000], isinstance(error, InputError))

    def as_error(self) -> Exception:
        return (InputError if self.bad_input else UnavailableError)(self.reason)


@dataclass(frozen=True, eq=False)
class Cell:
    options: SolverOptions
    play: bool
    run: Run
    # Set where the solver could not say what it is, as when its model cannot be found.
    failure: Failure | None = None

    @property
    def model(self) -> ModelKey:
        """Equal for cells that can use one loaded model."""
        if "model" not in self.run.settings:
            return (self.options.solver,)
        return tuple(map(self.run.settings.get, ("model", "revision", "bits", "base_url")))

    @property
    def loads_model(self) -> bool:
        return "model" in self.run.settings and not self.run.settings.get("base_url")

    @property
    def judgements(self) -> tuple[Any, ...]:
        """Equal for cells that put the same questions to the same model."""
        declared = self.options.declared().values()
        return (
            self.options.solver,
            *(getattr(self.options, o.name) for o in declared if not o.after_judging),
        )


def run_settings(solver: Solver, play: bool) -> dict[str, Any]:
    settings = solver.identity().settings
    if "identity" not in vars(type(solver)):  # an inherited one knows nothing of this class's code or options
        settings = Solver.identity(solver).settings | settings
    return settings | {"solver": solver.options.solver} | _play_setting(play)


def _play_setting(play: bool) -> dict[str, Any]:
    return {} if play else {"play": False}


@cache
def _model_facts(model: str) -> dict[str, Any]:
    return asdict(describe_model(model))


def make_cell(options: SolverOptions, play: bool = True) -> Cell:
    """Check the options, loading no model. Bad ones raise; what is merely unavailable fails the cell."""
    try:
        solver = make_solver(options)
        settings = run_settings(solver, play)
    except UnavailableError as error:
        stated = {name: value for name, value in asdict(options).items() if value is not None}
        return Cell(
            options, play, Run(stated | _play_setting(play), asdict(options)), Failure.from_error(error)
        )
    model = settings.get("model")
    facts = _model_facts(getattr(options, "model", None) or str(model)) if model else {}
    identity = solver.identity()
    run = Run(settings, asdict(options), identity.training_period, facts, identity.trained_on)
    return Cell(options, play, run)


def distinct(cells: Sequence[Cell]) -> list[Cell]:
    """One of each: cells are the same if they differ only in options that their solver ignores."""
    by_key: dict[str, Cell] = {}
    for cell in cells:
        by_key.setdefault(cell.run.key, cell)
    return list(by_key.values())
