"""`oneaway grid`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oneaway.errors import InputError

if TYPE_CHECKING:
    from oneaway.lab.cells import Cell
    from oneaway.puzzle.puzzle import Puzzle

StoreOption = Annotated[Path, typer.Option(help="The run store: an SQLite file.")]
DEFAULT_STORE = Path("oneaway.sqlite")


def grid(
    file: Annotated[Path, typer.Argument(help="The study, as a TOML file.")],
    store: StoreOption = DEFAULT_STORE,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the cells, and run nothing.")] = False,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on Ray: local, auto or HOST:PORT.")
    ] = None,
    workers: Annotated[int | None, typer.Option(help="How many Ray workers share the cluster.")] = None,
) -> None:
    """Run every cell of a study that is not in the store yet."""
    from oneaway.errors import UnavailableError
    from oneaway.lab.gridfile import read_grid
    from oneaway.lab.names import name_runs
    from oneaway.lab.runner import run
    from oneaway.lab.schedule import Schedule
    from oneaway.lab.selection import load_puzzles
    from oneaway.lab.store import Store
    from oneaway.lab.terminal import plain_console, show_progress

    if workers is not None and (ray is None or not 1 <= workers <= 10_000):
        raise InputError("--workers goes with --ray, and is from 1 to 10,000.")
    log = plain_console(stderr=True)
    study = read_grid(file)
    for note in study.notes:
        log.print(note)
    names = dict(zip(study.cells, name_runs([cell.run for cell in study.cells]), strict=True))
    try:
        found = load_puzzles(study.puzzles, study.folder)
    except UnavailableError as error:
        if not dry_run:
            raise
        log.print(f"{error} The cells are listed without their puzzles.")
        return _list_cells(names, None, store)
    puzzles = study.selection.pick(found.puzzles)
    for note in study.selection.notes(found, len(puzzles)):
        log.print(note)
    if dry_run:
        return _list_cells(names, puzzles, store)

    try:
        with Store(store) as results, show_progress(names) as on_progress:
            schedule = Schedule(results, study.cells, puzzles, on_progress)
            run(schedule, study.selection.seed, ray, workers)
    except KeyboardInterrupt:
        log.print(f"Stopped. Finished results are in {store}; run the same command to continue.")
        raise typer.Exit(130) from None
    tally = schedule.tally
    print(f"{tally.finished} new results and {tally.stored} earlier ones are in {store}.")
    for cell, failure in tally.failures.items():
        log.print(f"Failed: {names[cell]}: {failure.reason}")
    if tally.failures:
        raise UnavailableError(
            f"{len(tally.failures)} of {len(names)} cells failed, leaving {tally.failed} results missing; "
            "run the same command to try them again."
        )


def _list_cells(names: "dict[Cell, str]", puzzles: "list[Puzzle] | None", path: Path) -> None:
    from collections import Counter

    from oneaway.lab.keys import puzzle_key
    from oneaway.lab.store import Store

    keys, complete = set(map(puzzle_key, puzzles or [])), 0
    with Store(path if path.exists() else None, read_only=True) as store:
        for cell, name in names.items():
            done = len(keys & store.done(cell.run.key))
            tried = any(reason for key, reason in store.missing(cell.run.key).items() if key in keys)
            state = "done" if keys and done == len(keys) else "retry" if tried else "to do"
            complete += state == "done"
            count = f"{done}/{len(keys) or '?'}"
            print(f"{state:<6}{count:>10}  {name}" + (f"  ({cell.failure.reason})" if cell.failure else ""))
    solvers = ", ".join(f"{n} {solver}" for solver, n in Counter(c.options.solver for c in names).items())
    print(f"{len(names)} cells ({solvers})" + (f" on {len(keys)} puzzles; {complete} done." if keys else "."))
