"""How an answer is scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from oneaway.puzzle.board import Board, card_key
from oneaway.puzzle.puzzle import Puzzle
from oneaway.search.groups import Floats

# The metrics that every solver has, and the least and most that each can be.
HEADLINE = {"groups": (0, 1), "solved": (0, 1), "wins": (0, 1), "weighted": (0, 10)}
CALIBRATION_BINS = 5

MEANINGS = {
    "groups": "share of the four groups right in one shot",
    "solved": "all four right in one shot",
    "wins": "games won under NYT rules",
    "weighted": "yellow 1 to purple 4, summed over right groups",
    "pair_auc": "a related pair outscores an unrelated one",
    "order_gap": "how far the two orders of a pair disagree",
    "yes_no_mass": "share of probability on yes and no",
    "invalid": "answers that were not a partition of the board",
    "constrained": "answers that the model's backend held to their form",
    "estimated": "replies that listed only one of yes and no",
    "found_optimum": "boards on which local search found the best partition",
    "questions": "yes-or-no questions per answer",
    "tokens": "read and written per answer",
    "seconds": "per answer, as first computed",
}


def in_metric_order(names: Iterable[str]) -> list[str]:
    """Known metrics in the order above, then any others that a solver measures."""
    names = set(names)
    return [name for name in MEANINGS if name in names] + sorted(names - MEANINGS.keys())


def written(value: float | None) -> str:
    """A metric's value for a table."""
    return "–" if value is None else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3f}"


def find_hits(puzzle: Puzzle, groups: Iterable[Iterable[str]]) -> list[bool]:
    """For each group of the answer, whether it is among `groups`."""
    given = {frozenset(map(card_key, group)) for group in groups}
    return [true_group.keys in given for true_group in puzzle.groups]


def one_shot_metrics(puzzle: Puzzle, hits: Sequence[bool]) -> dict[str, float]:
    """groups, solved, and weighted where the puzzle has levels."""
    metrics = {"groups": sum(hits) / len(hits), "solved": float(all(hits))}
    points = [true_group.level + 1 for true_group in puzzle.groups if true_group.level is not None]
    if len(points) == len(hits):
        metrics["weighted"] = float(sum(point for point, hit in zip(points, hits, strict=True) if hit))
    return metrics


def pair_auc(puzzle: Puzzle, board: Board, pair_scores: Floats) -> float | None:
    """The chance that two cards of one group outscore two of different groups; a tie counts half."""
    group_of = {card: n for n, true_group in enumerate(puzzle.groups) for card in true_group.cards}
    groups = np.array([group_of[card] for card in board.cards])
    scores = pair_scores + pair_scores.T
    judged = np.tri(len(board), k=-1, dtype=bool) & ~np.isnan(scores)
    together = groups[:, None] == groups
    related, unrelated = scores[judged & together, None], scores[judged & ~together]
    if not related.size or not unrelated.size:
        return None
    wins = np.count_nonzero(related > unrelated) + np.count_nonzero(related == unrelated) / 2
    return float(wins / (related.size * unrelated.size))


@dataclass(frozen=True)
class CalibrationBin:
    n: int
    stated: float
    observed: float


@dataclass(frozen=True)
class Calibration:
    """`error` is the mean gap between stated probability and observed accuracy, weighted by bin size."""

    error: float
    bins: list[CalibrationBin]


def calibration(stated: ArrayLike, right: ArrayLike) -> Calibration | None:
    """Calibration over five equal-count bins, or None with fewer than five statements."""
    probabilities = np.asarray(stated, dtype=float)
    if len(probabilities) < CALIBRATION_BINS:
        return None
    # Equal statements share their outcomes, so that the order of the puzzles cannot matter.
    values, which, counts = np.unique(probabilities, return_inverse=True, return_counts=True)
    accuracy = np.bincount(which, np.asarray(right, dtype=float)) / counts
    ordered = np.repeat(np.column_stack([values, accuracy]), counts, axis=0)
    parts = np.array_split(ordered, CALIBRATION_BINS)
    bins = [CalibrationBin(len(part), *part.mean(axis=0).tolist()) for part in parts]
    return Calibration(sum(b.n * abs(b.stated - b.observed) for b in bins) / len(ordered), bins)
