"""A study's TOML file, checked as a whole and multiplied out into cells."""

import datetime
import math
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any

from oneaway.errors import InputError
from oneaway.files import parse_toml, read_text
from oneaway.lab.cells import Cell, distinct, make_cell
from oneaway.lab.selection import DEFAULT_SEED, Selection
from oneaway.puzzle.dates import parse_date
from oneaway.solvers.options import Option, SolverOptions
from oneaway.solvers.registry import options_by_solver, options_of, solver_name, solver_options

MAX_CELLS = 10_000

_STUDY_KEYS = ("puzzles", "from", "to", "sample", "seed", "runs")


@dataclass(frozen=True)
class Grid:
    puzzles: str  # as written: a path from `folder`, or the name of a built-in source
    folder: Path
    selection: Selection
    cells: list[Cell]
    notes: list[str]


def _known(
    table: dict[str, Any], keys: Collection[str], others: Collection[str], home: str
) -> dict[str, Any]:
    """The table with its keys in their one spelling. `others` are right too, but belong at `home`."""
    checked = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key in checked:
            raise InputError(f"The key {key} is given twice.")
        if key not in keys:
            nearest = next(iter(get_close_matches(key, [*keys, *others], 1, cutoff=0.5)), None)
            if nearest == key:
                raise InputError(f"The key {written} belongs {home}.")
            advice = f"did you mean {nearest}?" if nearest else f"choose from {', '.join(keys)}."
            raise InputError(f"There is no key {written}; {advice}")
        checked[key] = value
    return checked


def _whole_number(study: dict[str, Any], key: str) -> int | None:
    value = study.get(key)
    if value is not None and type(value) is not int:
        raise InputError(f"The key {key} must be a whole number, not {value!r}.")
    return value


def _date(study: dict[str, Any], key: str) -> datetime.date | None:
    return parse_date(str(study[key])) if key in study else None


def _located(option: Option, value: Any, folder: Path) -> Any:
    """A path is taken from the grid file's folder. A model's or a prompt's name stays a name."""
    if not option.is_path(value):
        return value
    path = (folder / Path(value).expanduser()).absolute()
    return value if option.or_name and not path.exists() else str(path)


def _run_keys() -> list[str]:
    options = dict.fromkeys(name for options in options_by_solver().values() for name in options)
    return ["solver", *options, "play"]


def _choices(table: dict[str, Any], keys: Collection[str]) -> dict[str, list[Any]]:
    run = _known(table, keys, _STUDY_KEYS, "at the top of the file, above the first [[runs]]")
    for key, value in run.items():
        if value == []:
            raise InputError(f"The list for {key} is empty.")
    return {key: value if isinstance(value, list) else [value] for key, value in run.items()}


def _applicable(solver: object, values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The values that matter to this solver. One table may list several solvers, or both searches."""
    declared = options_of(solver_name(solver))
    if solver is None:  # the user may have forgotten it, so nothing is dropped
        solver_options(**{name: value for name, value in values.items() if name not in declared})
    own = {name: declared[name].checked(value) for name, value in values.items() if name in declared}
    every = {name: option.default for name, option in declared.items()} | own
    return {
        name: _located(declared[name], value, folder)
        for name, value in own.items()
        if not declared[name].unmet(every)
    }


def _expand(
    choices: dict[str, list[Any]], folder: Path
) -> tuple[list[tuple[SolverOptions, bool]], list[str]]:
    """Each combination's options and whether it plays; and the keys that no combination uses."""
    combinations, used = [], {"solver", "play"}
    for combination in product(*choices.values()):
        values = dict(zip(choices, combination, strict=True))
        solver, play = values.pop("solver", None), values.pop("play", True)
        if not isinstance(play, bool):
            raise InputError(f"The key play must be true or false, not {play!r}.")
        values = _applicable(solver, values, folder)
        used.update(values)
        combinations.append((solver_options(solver, **values), play))
    return combinations, [key for key in choices if key not in used]


def _grid(document: dict[str, Any], folder: Path) -> Grid:
    run_keys = _run_keys()
    study = _known(document, _STUDY_KEYS, run_keys, "under a [[runs]] line")
    if not (isinstance(study.get("puzzles"), str) and study["puzzles"].strip()):
        raise InputError('It must name its puzzles, as in puzzles = "puzzles.json", "archive" or "samples".')
    tables = study.get("runs")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("It must have at least one [[runs]] table, written with two brackets.")
    seed = _whole_number(study, "seed")
    selection = Selection(
        _date(study, "from"),
        _date(study, "to"),
        _whole_number(study, "sample"),
        DEFAULT_SEED if seed is None else seed,
    )
    choices = [_choices(table, run_keys) for table in tables]
    count = sum(math.prod(map(len, run.values())) for run in choices)
    if count > MAX_CELLS:
        raise InputError(f"It has {count:,} cells, and the limit is {MAX_CELLS:,}.")
    # Every value is checked before any solver is built.
    expanded = [_expand(run, folder) for run in choices]
    cells = distinct([make_cell(*each) for combinations, _ in expanded for each in combinations])
    notes = [
        f"In [[runs]] number {number}, {key} is ignored: none of its cells uses that option."
        for number, (_, unused) in enumerate(expanded, 1)
        for key in unused
    ]
    return Grid(study["puzzles"], folder, selection, cells, notes)


def read_grid(path: Path) -> Grid:
    """Check the whole file. No model is loaded."""
    text = read_text(path)
    try:
        document = parse_toml(text)
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}.") from None
    try:
        return _grid(document, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
