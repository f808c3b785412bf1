"""`oneaway report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oneaway.cli.grid import DEFAULT_STORE, StoreOption
from oneaway.errors import InputError
from oneaway.files import check_output, write_output

if TYPE_CHECKING:
    from oneaway.lab.report.findings import Findings
    from oneaway.lab.report.standings import Standing

_ROWS_SHOWN = 20


def report(
    store: StoreOption = DEFAULT_STORE,
    out: Annotated[
        Path | None, typer.Option(help="The HTML file to write.", show_default="the store's name, as .html")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(help="Also write a row per run and puzzle to this file.")
    ] = None,
    metric: Annotated[
        str, typer.Option(help="Rank and test by groups, solved, wins or weighted.")
    ] = "groups",
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Keep the runs whose name contains this. Repeatable."),
    ] = None,
) -> None:
    """Write the report on everything in the run store, and print its summary."""
    from oneaway.lab.metrics import HEADLINE
    from oneaway.lab.report.scores import load_scores
    from oneaway.lab.store import Store, is_writable

    if metric.lower() not in HEADLINE:
        raise InputError(f"There is no metric {metric}; choose from {', '.join(HEADLINE)}.")
    with Store(store, read_only=True) as results:
        beside = store.with_suffix(".html")
        out = out or (beside if is_writable(beside) or beside.exists() else Path(beside.name))
        check_output(out, (".html", ".htm"), [store, csv])
        check_output(csv, (".csv",), [store])
        scores = load_scores(results, only or ())

    from oneaway.lab.report.findings import Findings
    from oneaway.lab.report.page import render
    from oneaway.lab.report.table import as_csv

    findings = Findings(scores, metric.lower())
    if csv:
        write_output(csv, as_csv(scores))
    write_output(out, render(findings))
    _show(findings)
    print(f"\nWrote {out}" + (f" and {csv}." if csv else "."))


def _show(findings: "Findings") -> None:
    from oneaway.lab.terminal import plain_console

    console, scores = plain_console(), findings.scores
    for ranking in findings.rankings:
        console.print(f"Ranked on the {ranking.puzzles:,} puzzles that these runs share:")
        _show_rows(findings, ranking.rows)
    if findings.unranked:
        console.print("Not ranked, each on its own puzzles:")
        _show_rows(findings, findings.unranked)
    for line in findings.headlines + scores.notes:
        console.print(line)
    for gap in scores.gaps[:_ROWS_SHOWN]:
        console.print(f"Missing: {gap.name} lacks {gap.missing} of {gap.missing + gap.done}. {gap.reason}")
    if len(scores.gaps) > _ROWS_SHOWN:
        console.print(f"… and {len(scores.gaps) - _ROWS_SHOWN} more runs have gaps.")


def _show_rows(findings: "Findings", rows: "list[Standing]") -> None:
    from oneaway.lab.metrics import written
    from oneaway.lab.report.standings import HELD_BACK
    from oneaway.lab.terminal import plain_console, plain_table

    console, shown = plain_console(), rows[:_ROWS_SHOWN]
    table = plain_table(
        ">", "run", "n>", f"{findings.metric}>", "95% interval>", *["why"] * (not rows[0].place)
    )
    for row in shown:
        score, why = row.score, [] if row.place else [findings.why_unranked(row.entry)]
        interval = f"{written(score.low)} to {written(score.high)}" if score.n else ""
        name = row.entry.marked_name + " *" * row.held_back
        table.add_row(row.shown_place, name, str(score.n), written(score.mean), interval, *why)
    console.print(table)
    if len(rows) > len(shown):
        console.print(f"… and {len(rows) - len(shown)} more.")
    if any(row.held_back for row in shown):
        console.print(f"* {HELD_BACK}")
    console.print()
