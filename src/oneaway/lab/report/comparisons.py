"""Tests between runs, and the sets of runs that can be compared because they share puzzles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oneaway import stats
from oneaway.errors import InputError
from oneaway.lab.report.scores import Entry
from oneaway.search.groups import Floats

# A run with less than this done does not decide which puzzles others are ranked on.
NEARLY_FINISHED = 0.9
# Runs get another cohort only if it gives them this many times the puzzles of their largest so far.
_WORTH_ANOTHER = 1.2
_SETS_INTERSECTED = 30


@dataclass(frozen=True)
class Cohort:
    """Entries, and the puzzles that all of them have."""

    entries: list[Entry]
    shared: NDArray[np.bool_]

    @property
    def size(self) -> int:
        return int(self.shared.sum())


def cohorts(entries: Sequence[Entry], metric: str, least: int) -> list[Cohort]:
    """Sets of `least` or more entries with puzzles in common. Each adds as many results as it can."""
    present = np.array([entry.has(metric) for entry in entries])
    own = [row for row, entry in zip(present, entries, strict=True) if entry.share_done >= NEARLY_FINISHED]
    if len(entries) < least or not own:
        return []
    sets = sorted(np.unique(own, axis=0), key=lambda row: -row.sum())
    overlaps = [a & b for a, b in combinations(sets[:_SETS_INTERSECTED], 2)]
    candidates = np.unique([*sets, *overlaps, np.all(sets, axis=0)], axis=0)
    sizes = candidates.sum(axis=1, keepdims=True)
    covers = candidates.astype(np.float32) @ present.T == sizes
    covers &= (covers.sum(axis=1, keepdims=True) >= least) & (sizes > 1)
    found, largest = [], np.zeros(len(entries))
    while (gains := ((sizes - largest) * covers * (sizes > _WORTH_ANOTHER * largest)).sum(axis=1)).any():
        best = gains.argmax()
        found.append(Cohort(list(compress(entries, covers[best])), candidates[best]))
        largest = np.maximum(largest, sizes[best] * covers[best])
    return found


def most_shared(scores: Sequence[Floats]) -> int:
    """The most puzzles that any two of the rows both have."""
    present = ~np.isnan(np.array(scores, ndmin=2))
    return int(np.triu(present.astype(np.float32) @ present.T, k=1).max(initial=0))


def compare_scores(scores: Mapping[str, Floats], metric: str) -> stats.Comparison | None:
    """Each two on the puzzles that both have; None if no two have enough in common."""
    if most_shared(list(scores.values())) < 2:
        return None
    table = pd.DataFrame(scores).dropna(how="all").rename_axis("puzzle").reset_index()
    return replace(stats.compare(table, item="puzzle", models=list(scores)), metric=metric)


def compare_entries(entries: Sequence[Entry], metric: str) -> stats.Comparison | None:
    try:
        return compare_scores({entry.name: entry.scores[metric] for entry in entries}, metric)
    except stats.StatsError as error:  # too many runs
        raise InputError(
            f"{str(error).partition(';')[0].rstrip('.')}; narrow the report with --only."
        ) from None
