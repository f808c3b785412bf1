"""The report's own charts. Each marks a run with its place on the first leaderboard."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from oneaway.lab.report.standings import Standing

MAX_CURVES = 6
_AUC_BINS = 10
_LEGEND: dict[str, Any] = {
    "loc": "upper center",
    "bbox_to_anchor": (0.45, -0.18),
    "ncols": 3,
    "columnspacing": 1,
    "handletextpad": 0.3,
    "frameon": False,
}
_LABEL_PIXELS = (20, 13)
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00")
# In inches: a phone shows this at full size.
_SIZE = (3.7, 3.2)


def as_image(figure: Figure) -> str:
    """A data URL for an <img>, in which nothing can run."""
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "oneaway"}):
        figure.savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _axes(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(_SIZE)
    axes = figure.subplots()
    axes.set(xlabel=across, ylabel=up, axisbelow=True)
    axes.set_prop_cycle(color=_COLOURS)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e8e8e8")
    return figure, axes


def _scatter(axes: Axes, points: dict[Standing, float]) -> None:
    """Each run's score against its value in `points`."""
    solvers = {row: row.entry.name.split()[0] for row in points}
    for solver in dict.fromkeys(solvers.values()):
        rows = [row for row in points if solvers[row] == solver]
        across, up = [points[row] for row in rows], np.array([row.score.mean for row in rows], dtype=float)
        axes.scatter(across, up, s=32, alpha=0.8, label=solver.replace("$", r"\$"))
    axes.margins(0.1)
    axes.autoscale_view()
    taken = np.empty((0, 2))
    for row, value in points.items():  # best first, so a crowd shows its best run's number
        spot = axes.transData.transform((value, row.score.mean or 0))
        if not (np.abs(taken - spot) < _LABEL_PIXELS).all(axis=1).any():
            taken = np.vstack([taken, spot])
            axes.annotate(
                row.shown_place, (value, row.score.mean or 0), (3, 4), textcoords="offset points", size=9
            )
    axes.legend(**_LEGEND)


def accuracy_against_time(rows: Sequence[Standing], metric: str) -> Figure | None:
    points = {row: row.seconds for row in rows if row.seconds}
    if not points:
        return None
    figure, axes = _axes("median seconds per puzzle", metric)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(numticks=6))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlim(min(points.values()) / 4, max(points.values()) * 4)
    _scatter(axes, points)
    return figure


def auc_against_accuracy(rows: Sequence[Standing], metric: str) -> list[Figure]:
    """Run by run, and then puzzle by puzzle over all runs."""
    judges = [row for row in rows if (row.entry.has("pair_auc") & row.puzzles).any()]
    if not judges:
        return []
    by_run, axes = _axes("mean pair AUC of a run", metric)
    _scatter(axes, {row: float(np.nanmean(row.entry.scores["pair_auc"][row.puzzles])) for row in judges})

    results = np.hstack([[row.entry.scores["pair_auc"], row.entry.scores[metric]] for row in judges]).T
    results = results[~np.isnan(results).any(axis=1)]
    if len(results) < 2 * _AUC_BINS:
        return [by_run]
    bins = np.array_split(results[results[:, 0].argsort(kind="stable")], _AUC_BINS)
    by_puzzle, axes = _axes("pair AUC on one puzzle, in ten bins", metric)
    axes.plot(*np.transpose([part.mean(axis=0) for part in bins]), "o-", color="#333")
    return [by_run, by_puzzle]


def reliability(rows: Sequence[Standing]) -> Figure | None:
    curves = {row: row.entry.calibration for row in rows if row.entry.calibration}
    if not curves:
        return None
    figure, axes = _axes("stated probability", "share of groups right")
    axes.plot([0, 1], [0, 1], "--", color="#999", linewidth=1)
    for row, curve in list(curves.items())[:MAX_CURVES]:
        stated, observed = [part.stated for part in curve.bins], [part.observed for part in curve.bins]
        axes.plot(stated, observed, "o-", markersize=4, label=f"place {row.shown_place}")
    if rows[0].place:
        axes.legend(**_LEGEND)
    return figure
