"""What a comparison finds, as plain records. `comparison.py` gives them their words and plots."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from oneaway.stats.errors import StatsError


def finite(value: float) -> float | None:
    """NaN and infinity are not JSON; in a result they are None."""
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True)
class Model:
    """One model's mean over all of its own items, with a 1 − alpha interval."""

    name: str
    mean: float
    low: float | None
    high: float | None
    n: int | None
    gaps: int | None = None
    runs: int | None = None
    mean_rank: float | None = None


@dataclass
class Pair:
    """Model `a` against model `b`. Signed values are a − b, whichever direction is better."""

    a: str
    b: str
    n: int | None  # items that both have
    difference: float | None
    low: float | None  # a 1 − alpha interval for this pair alone, which agrees with `p_value`
    high: float | None
    test: str
    method: str | None  # how the p-value was found, for a test that has several ways
    p_value: float | None  # None if the two share too few items
    p_adjusted: float | None
    significant: bool
    winner: str | None  # only where significant
    cohens_d: float | None
    effect: str | None  # its size in words
    rank_biserial: float | None
    detectable: float | None  # where nothing was found: the least difference with 80% power
    sd: float | None = None  # of the differences on single items or clusters; if unpaired, of single scores
    paired_d: float | None = None  # the difference over the standard deviation of the differences
    higher: int | None = None  # items on which a scores higher
    lower: int | None = None
    equivalent: bool | None = None  # with a margin: the difference is shown to lie within it
    no_worse: tuple[str, ...] | None = None  # with a margin: those shown to be at most that much worse

    def __hash__(self) -> int:  # not frozen, as that makes 100,000 pairs slow to build
        return hash((self.a, self.b, self.p_value))

    def swapped(self) -> "Pair":
        """The same result as b − a."""

        def minus(value: float | None) -> float | None:
            return value and -value

        return replace(
            self,
            a=self.b,
            b=self.a,
            difference=minus(self.difference),
            low=minus(self.high),
            high=minus(self.low),
            cohens_d=minus(self.cohens_d),
            rank_biserial=minus(self.rank_biserial),
            paired_d=minus(self.paired_d),
            higher=self.lower,
            lower=self.higher,
        )


@dataclass(frozen=True)
class Friedman:
    """Whether the models' ranks differ at all, over the `n` items (or clusters) that all have."""

    statistic: float
    p_value: float
    n: int
    iman_davenport: float | None  # None where every item ranks the models alike: F is then infinite
    iman_davenport_p_value: float
    critical_difference: float | None  # of Nemenyi's test, if that was run


@dataclass(frozen=True, repr=False)
class Findings:
    """The models, best first, and a test of each pair."""

    models: tuple[Model, ...]
    pairs: tuple[Pair, ...]
    friedman: Friedman | None
    design: str
    test: str
    alpha: float
    lower_is_better: bool
    metric: str | None
    baseline: str | None
    seed: int
    margin: float | None
    unit: str  # what the test takes as independent: item, task, run, fold or cluster
    items: int | None
    clusters: int | None
    folds: int | None  # in one round of cross-validation
    corrected_over: int  # tests
    too_few: bool  # no scores whatever could have given a significant result
    caveats: tuple[str, ...]  # part of the verdict
    notes: tuple[str, ...]
    read_as: str
    left_out: tuple[str, ...]

    @property
    def mean_ranks(self) -> dict[str, float] | None:
        """1 is best. None without two items that every model has."""
        return {model.name: model.mean_rank for model in self.models if model.mean_rank is not None} or None

    @property
    def best(self) -> tuple[str, ...] | None:
        """The leader, and every model that cannot be told from it. None if that was not tested."""
        if self.baseline is not None or all(pair.p_value is None for pair in self.pairs):
            return None
        leaders = [model.name for model in self.models if model.mean == self.models[0].mean]
        return tuple(
            model.name
            for model in self.models
            if any(own == model.name or self.pair(own, model.name).winner != own for own in leaders)
        )

    @cached_property
    def _by_names(self) -> dict[tuple[str, str], Pair]:
        return {(pair.a, pair.b): pair for pair in self.pairs}

    def pair(self, a: str, b: str) -> Pair:
        """The result for two models, as a − b."""
        if (b, a) in self._by_names:
            return self._by_names[b, a].swapped()
        if (a, b) not in self._by_names:
            raise StatsError(f"{a} and {b} were not compared.")
        return self._by_names[a, b]


@dataclass(frozen=True, repr=False)
class TableFindings:
    """A comparison for each task, and one over them all, under one correction."""

    by: dict[str, Findings]
    overall: Findings
    column: str
    claim: str  # what `overall` is about: "these tasks" or "tasks like these"
    average: str  # mean, rank or improvement
    notes: tuple[str, ...]
    read_as: str
    left_out: tuple[str, ...]
