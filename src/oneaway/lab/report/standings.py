"""Who is ahead. Runs are ranked only against runs with the same puzzles, and only on those puzzles."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from oneaway import stats
from oneaway.lab.evaluation import Estimate, estimate
from oneaway.lab.metrics import HEADLINE
from oneaway.lab.report.comparisons import Cohort, compare_scores
from oneaway.lab.report.scores import Entry

MAX_IN_DIAGRAM = 20
HELD_BACK = (
    "Placed below its mean, since a run above it is significantly better on all the puzzles they share."
)


@dataclass(frozen=True, eq=False)
class Standing:
    """A row of a leaderboard: an entry's scores on some puzzles. Runs that tie share a place."""

    entry: Entry
    metric: str
    puzzles: NDArray[np.bool_]
    place: int | None = None
    tied: bool = False
    held_back: bool = False

    @cached_property
    def means(self) -> dict[str, Estimate]:
        scores = self.entry.scores
        return {
            name: estimate(name, scores[name][self.puzzles] if name in scores else ()) for name in HEADLINE
        }

    @property
    def score(self) -> Estimate:
        return self.means[self.metric]

    @cached_property
    def overall(self) -> Estimate:
        """On all the entry's own puzzles."""
        return estimate(self.metric, self.entry.scores.get(self.metric, ()))

    @property
    def has_more(self) -> bool:
        """Whether the entry has scores on other puzzles too."""
        return bool((self.entry.has(self.metric) & ~self.puzzles).any())

    @property
    def seconds(self) -> float | None:
        return self.entry.typical_seconds(self.puzzles)

    @property
    def shown_place(self) -> str:
        return "=" * self.tied + str(self.place or "")


@dataclass(frozen=True)
class RankSpan:
    """A run's mean rank, and the range of mean ranks of the runs that it is not shown to differ from."""

    name: str
    rank: float
    low: float
    high: float


@dataclass(frozen=True)
class Ranking:
    """Two or more runs, best first, on the puzzles that they all have."""

    rows: list[Standing]
    puzzles: int
    tests: stats.Comparison  # of all the report's runs

    @property
    def leaders(self) -> list[Standing]:
        return [row for row in self.rows if row.place == 1]

    @cached_property
    def diagram(self) -> stats.Comparison | None:
        """The mean ranks of the best runs, if there are three or more."""
        shown = self.rows[:MAX_IN_DIAGRAM]
        scores = {r.entry.name: np.where(r.puzzles, r.entry.scores[r.metric], math.nan) for r in shown}
        ranked = compare_scores(scores, shown[0].metric) if len(shown) > 2 else None
        # The bars follow the report's own tests: testing only the best again would overstate them.
        return ranked and replace(ranked, pairs=tuple(self.tests.pair(p.a, p.b) for p in ranked.pairs))

    @property
    def rank_spans(self) -> list[RankSpan]:
        """The diagram as a list, which fits a phone."""
        ranks, spans = (self.diagram and self.diagram.mean_ranks) or {}, []
        for name in sorted(ranks, key=ranks.__getitem__):
            alike = [ranks[o] for o in ranks if o == name or not self.tests.pair(name, o).significant]
            spans.append(RankSpan(name, ranks[name], min(alike), max(alike)))
        return spans


def rank(cohort: Cohort, metric: str, tests: stats.Comparison) -> Ranking:
    """By mean, except that no run is placed above one that is significantly better on all that they share."""
    means = {
        entry.name: round(float(entry.scores[metric][cohort.shared].mean()), 9) for entry in cohort.entries
    }
    betters: dict[str, set[str]] = {name: set() for name in means}
    for pair in tests.pairs:
        if pair.winner and pair.a in means and pair.b in means:
            betters[pair.a if pair.winner == pair.b else pair.b].add(pair.winner)
    places: dict[str, int] = {}
    while left := means.keys() - places.keys():
        unbeaten = [name for name in left if not betters[name] & left] or list(left)
        best = max(means[name] for name in unbeaten)
        places |= dict.fromkeys((name for name in unbeaten if means[name] == best), len(places) + 1)

    sharing, rows, lowest = Counter(places.values()), [], math.inf
    for entry in sorted(cohort.entries, key=lambda entry: places[entry.name]):
        place, mean = places[entry.name], means[entry.name]
        rows.append(Standing(entry, metric, cohort.shared, place, sharing[place] > 1, mean > lowest))
        lowest = min(lowest, mean)
    return Ranking(rows, cohort.size, tests)
