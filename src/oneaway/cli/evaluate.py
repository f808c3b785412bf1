"""`oneaway eval`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oneaway.cli.solver_options import with_solver_options
from oneaway.errors import InputError
from oneaway.files import check_output, write_output
from oneaway.solvers.options import SolverOptions

if TYPE_CHECKING:
    from oneaway.lab.evaluation import Evaluation


@with_solver_options
def evaluate(
    puzzles: Annotated[
        str | None,
        typer.Argument(
            help="A puzzle file, `samples` or `archive`. "
            "With none: the archive's puzzles that the solver was not trained on."
        ),
    ] = None,
    first: Annotated[str | None, typer.Option("--from", metavar="DATE", help="The first date.")] = None,
    last: Annotated[str | None, typer.Option("--to", metavar="DATE", help="The last date.")] = None,
    sample: Annotated[int | None, typer.Option(help="Score this many, drawn at random.")] = None,
    seed: Annotated[int, typer.Option(help="Seeds the sample and the shuffle of the cards.")] = 42,
    play: Annotated[bool, typer.Option(help="Also play each game out, to measure wins.")] = True,
    out: Annotated[Path | None, typer.Option(help="Write a row per puzzle to this CSV file.")] = None,
    store: Annotated[
        Path | None, typer.Option(help="Keep results in this run store, and reuse them.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    *,
    options: SolverOptions,
) -> None:
    """Score a solver on puzzles whose answers are known."""
    from oneaway.lab import evaluation
    from oneaway.lab.cells import make_cell
    from oneaway.lab.names import name_runs
    from oneaway.lab.selection import ARCHIVE, Selection, load_puzzles
    from oneaway.lab.store import Store
    from oneaway.lab.terminal import plain_console, show_progress
    from oneaway.puzzle.dates import parse_date

    dates = [None if text is None else parse_date(text) for text in (first, last)]
    selection = Selection(dates[0], dates[1], sample, seed)
    inputs = [store, Path(puzzles or ARCHIVE).expanduser(), *options.files().values()]
    check_output(out, (".csv",), inputs)
    cell = make_cell(options, play)
    if cell.failure:
        raise cell.failure.as_error()

    found = load_puzzles(ARCHIVE if puzzles is None else puzzles)
    candidates = found.puzzles
    if puzzles is None and not selection.first:
        candidates = [
            puzzle for puzzle in selection.within_dates(candidates) if not cell.run.has_seen(puzzle)
        ]
        if not candidates:
            raise InputError(
                "The solver was trained on all these puzzles; `oneaway eval archive` scores them anyway."
            )
    chosen = selection.pick(candidates)
    for note in selection.notes(found, len(chosen)):
        plain_console(stderr=True).print(note)
    (name,) = name_runs([cell.run])
    with Store(store) as results, show_progress({cell: name}) as on_progress:
        scored = evaluation.evaluate(cell, chosen, seed, results, on_progress)

    if out:
        write_output(out, scored.as_csv(), inputs)
    if as_json:
        print(json.dumps(scored.as_json() | {"skipped": found.skipped, "seed": seed}, indent=2))
    else:
        _show(name, scored)


def _show(name: str, scored: "Evaluation") -> None:
    from oneaway.lab.metrics import MEANINGS, written
    from oneaway.lab.terminal import plain_console, plain_table

    console, count = plain_console(), len(scored.puzzles)
    dates = [puzzle.date for puzzle in scored.puzzles if puzzle.date]
    span = f", {min(dates)} to {max(dates)}" if dates else ""
    console.print(f"{name} on {count} puzzle{'s' * (count != 1)}{span}\n")
    table = plain_table("metric", "mean>", "95% interval>", "n>", "")
    for metric, value in scored.estimates.items():
        interval = "" if value.low is None else f"{written(value.low)} to {written(value.high)}"
        table.add_row(metric, written(value.mean), interval, str(value.n), MEANINGS.get(metric))
    console.print(table)
    console.print()
    if calibration := scored.calibration:
        console.print(f"Calibration error of the stated probabilities: {calibration.error:.3f}.")
    if not (scored.cell.run.trained_on or scored.cell.run.training_period):
        console.print("The solver lists no training puzzles, but a language model may have read these.")
    elif scored.seen:
        console.print(f"The solver was trained on {scored.seen} of these {count}, so the scores flatter it.")
    else:
        console.print("The solver was trained on none of these puzzles.")
