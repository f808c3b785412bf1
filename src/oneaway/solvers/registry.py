"""Solvers by name: the built-in ones, and those that other packages add. Each is imported when asked for."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from oneaway.errors import InputError, UnavailableError
from oneaway.solvers.base import Solver
from oneaway.solvers.options import DEFAULT_SOLVER, Option, SolverOptions

ENTRY_POINT_GROUP = "oneaway.solvers"
BUILT_IN = {
    "instant": "oneaway.solvers.instant:InstantSolver",
    "deep": "oneaway.solvers.deep:DeepSolver",
    "ask": "oneaway.solvers.ask:AskSolver",
    "pairwise": "oneaway.solvers.pairwise:PairwiseSolver",
    "hybrid": "oneaway.solvers.hybrid:HybridSolver",
    "generative": "oneaway.solvers.generative:GenerativeSolver",
}


@cache
def _plugins() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {entry.name.lower(): entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)}


def solver_names() -> list[str]:
    return [*BUILT_IN, *sorted(_plugins().keys() - BUILT_IN.keys())]


def solver_name(name: object) -> str:
    """The name as it is registered. None stands for the default solver."""
    spelling = DEFAULT_SOLVER if name is None else str(name).strip().lower()
    if spelling not in BUILT_IN and spelling not in _plugins():
        raise InputError(f"There is no solver {name!r}; choose from {', '.join(solver_names())}.")
    return spelling


def solver_class(name: str) -> type[Solver]:
    place = BUILT_IN.get(name) or _plugins()[name]
    try:
        found: type[Solver] = resolve_name(place)
        if not issubclass(found, Solver):
            raise TypeError("it is not a subclass of Solver")
        found.Options.declared()
    except Exception as error:  # another package's code
        raise UnavailableError(f"Cannot load the solver {name} from {place}: {error}") from error
    return found


def options_of(name: str) -> dict[str, Option]:
    return solver_class(name).Options.declared()


def options_by_solver() -> dict[str, dict[str, Option]]:
    """Every solver's options. A solver that cannot be loaded is left out, and says why when it is named."""
    found = {}
    for name in solver_names():
        try:
            found[name] = options_of(name)
        except UnavailableError:
            continue
    return found


def solver_options(solver: str | None = None, **values: Any) -> SolverOptions:
    """Check a solver's name and options. One that it would ignore is refused, as it would seem to count."""
    name = solver_name(solver)
    for key in values:
        if key not in options_of(name):
            owners = ", ".join(other for other, options in options_by_solver().items() if key in options)
            if not owners:
                advice = f"its options are {', '.join(options_of(name)) or 'none'}"
            else:
                advice = f"that is for {owners}" if solver else f"name a solver that has it ({owners})"
            raise InputError(f"The {name if solver else 'default'} solver has no option {key}; {advice}.")
    return solver_class(name).Options(solver=name, **values)


def make_solver(options: SolverOptions) -> Solver:
    return solver_class(solver_name(options.solver))(**vars(options))
