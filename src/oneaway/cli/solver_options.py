"""Gives a command `--solver`, and a flag for each option that a solver declares."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import wraps
from itertools import pairwise
from typing import Annotated, Any

import typer

from oneaway.errors import InputError, UnavailableError
from oneaway.solvers.options import DEFAULT_SOLVER, Option
from oneaway.solvers.registry import options_by_solver, options_of, solver_name, solver_names, solver_options

Command = Callable[..., None]


def with_solver_options(command: Command) -> Command:
    """Mark a command whose keyword-only `options: SolverOptions` is to come from flags."""
    command.for_arguments = lambda arguments: _with_flags(command, arguments)  # type: ignore[attr-defined]
    return command


def _with_flags(command: Command, arguments: Sequence[str]) -> Command:
    own = {name: p for name, p in inspect.signature(command).parameters.items() if name != "options"}
    taken = {*own, *_flag_names(own.values())}
    asks_for_help = not arguments or "--help" in arguments
    offered = _every_flag() if asks_for_help else _flags_in_use(arguments, taken)
    flags = {name: flag for name, flag in offered.items() if name not in taken}

    @wraps(command)
    def run(**values: Any) -> None:
        given = {name: value for name in flags if (value := values.pop(name)) is not None}
        command(**values, options=solver_options(**given))

    return _taking(run, [*own.values(), *flags.values()])


def _taking(function: Command, parameters: Sequence[inspect.Parameter]) -> Command:
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def _flag_names(parameters: Iterable[inspect.Parameter]) -> set[str]:
    """The flags that these parameters make, such as --json, spelt as options are."""

    def bare(**values: Any) -> None: ...

    app = typer.Typer(add_completion=False)
    app.command()(_taking(bare, list(parameters)))
    made = typer.main.get_command(app).params
    return {_option_name(flag) for each in made for flag in (*each.opts, *each.secondary_opts)}


def _option_name(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")


def _every_flag() -> dict[str, inspect.Parameter]:
    """For help, which has a panel for each set of solvers that share options."""
    by_solver = options_by_solver()
    flags = {
        "solver": _flag("solver", str, f"One of {', '.join(solver_names())}. Default: {DEFAULT_SOLVER}.")
    }
    for options in by_solver.values():
        for name, option in options.items():
            owners = ", ".join(solver for solver, its_options in by_solver.items() if name in its_options)
            flags.setdefault(name, _flag(name, option.kind, _help(option), panel=f"For {owners}"))
    return flags


def _flags_in_use(arguments: Sequence[str], taken: set[str]) -> dict[str, inspect.Parameter]:
    """Only the solver that is named is imported, which starts faster."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    named = [value for flag, value in pairwise(words) if flag == "--solver"]
    options = {}
    with suppress(InputError, UnavailableError):  # reported once the flags are read
        options = options_of(solver_name(named[-1] if named else None))
    # Another solver's flag is read too, so that the refusal can say whose it is.
    if {_option_name(word) for word in words if word.startswith("--")} - {"solver", *taken, *options}:
        options = {n: o for others in options_by_solver().values() for n, o in others.items()} | options
    return {"solver": _flag("solver", str)} | {name: _flag(name, o.kind) for name, o in options.items()}


def _help(option: Option) -> str:
    choices = f" One of {', '.join(map(str, option.choices))}." if option.choices else ""
    default = "" if option.default is None else f" Default: {option.default}."
    return f"{option.help}{choices}{default}".replace("[", r"\[")  # or it would be read as markup


def _flag(name: str, kind: type, help: str = "", panel: str = "Solver") -> inspect.Parameter:
    """Its value is None unless it is given."""
    flag = typer.Option(help=help, show_default=False, rich_help_panel=panel)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, flag]
    )
