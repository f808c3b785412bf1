"""`oneaway eval`: one solver's scores on a set of puzzles."""

import csv
import io
import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

from oneaway.lab.cells import Cell
from oneaway.lab.keys import puzzle_key
from oneaway.lab.metrics import HEADLINE, Calibration, calibration, in_metric_order
from oneaway.lab.runner import run
from oneaway.lab.schedule import Schedule, Tally
from oneaway.lab.store import Store
from oneaway.lab.trial import PuzzleResult, statements
from oneaway.puzzle.puzzle import Puzzle
from oneaway.stats import mean_interval

_SHARES = ("pair_auc", "order_gap", "yes_no_mass", "invalid", "constrained", "estimated", "found_optimum")


@dataclass(frozen=True)
class Estimate:
    """A metric's mean and 95% interval, over the `n` puzzles that have it."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0


def estimate(metric: str, values: Iterable[float]) -> Estimate:
    """NaN stands for a puzzle that lacks the metric."""
    known = [value for value in values if not math.isnan(value)]
    if not known:
        return Estimate()
    mean, low, high = mean_interval(known, HEADLINE.get(metric))
    if not math.isfinite(high):
        return Estimate(mean, n=len(known))
    floor = 0.0 if min(known) >= 0 else low
    ceiling = 1.0 if metric in _SHARES and max(known) <= 1 else high
    return Estimate(mean, max(low, floor), min(high, ceiling), len(known))


@dataclass(frozen=True)
class Evaluation:
    cell: Cell
    puzzles: list[Puzzle]
    results: list[PuzzleResult]

    @property
    def estimates(self) -> dict[str, Estimate]:
        names = in_metric_order(set(HEADLINE).union(*(result.metrics for result in self.results)))
        return {name: estimate(name, (r.metrics.get(name, math.nan) for r in self.results)) for name in names}

    @property
    def calibration(self) -> Calibration | None:
        stated = [pair for r in self.results for pair in statements(r.grouping, r.probabilities)]
        return calibration([probability for probability, _ in stated], [right for _, right in stated])

    @property
    def seen(self) -> int:
        """How many of the puzzles the solver was trained on."""
        return sum(map(self.cell.run.has_seen, self.puzzles))

    @property
    def undated(self) -> int:
        return sum(puzzle.date is None for puzzle in self.puzzles)

    def as_json(self) -> dict[str, Any]:
        period, calibrated = self.cell.run.training_period, self.calibration
        return {
            "n": len(self.puzzles),
            **{name: asdict(value) for name, value in self.estimates.items()},
            "calibration_error": calibrated and calibrated.error,
            "calibration_bins": [asdict(part) for part in calibrated.bins] if calibrated else [],
            "training_period": period and [str(date) for date in period],
            "in_training_period": self.seen,
            "undated": self.undated,
            "settings": self.cell.run.settings,
        }

    def as_csv(self) -> str:
        """A row per puzzle. A metric that a puzzle lacks is an empty cell."""
        text = io.StringIO()
        writer = csv.DictWriter(text, ["puzzle", "date", *self.estimates], lineterminator="\n")
        writer.writeheader()
        for puzzle, result in zip(self.puzzles, self.results, strict=True):
            numbers = {name: f"{value:.10g}" for name, value in result.metrics.items()}
            writer.writerow({"puzzle": puzzle.digest, "date": puzzle.date, **numbers})
        return text.getvalue()


def evaluate(
    cell: Cell,
    puzzles: list[Puzzle],
    seed: int,
    store: Store,
    on_progress: Callable[[Tally, Cell], None] = lambda tally, cell: None,
) -> Evaluation:
    """Score the cell on canonical puzzles. The first failure is raised: a mean with holes would mislead."""

    def stop_at_failure(tally: Tally, cell: Cell) -> None:
        if tally.failures:
            raise tally.failures[cell].as_error()
        on_progress(tally, cell)

    run(Schedule(store, [cell], puzzles, stop_at_failure), seed)
    results = store.results(cell.run.key)
    return Evaluation(cell, puzzles, [results[puzzle_key(puzzle)] for puzzle in puzzles])
