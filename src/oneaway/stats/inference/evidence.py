"""What the data show before any test, and what a test adds. NaN stands for "does not apply"."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oneaway.stats.data import Floats, Ints, Mask, Plan, Scores, Summaries
from oneaway.stats.inference.estimates import Estimates
from oneaway.stats.inference.ranks import Ranking

EFFECTS = ("n", "sd", "cohens_d", "paired_d", "rank_biserial", "higher", "lower")


@dataclass
class Outcome:
    """A test's result for each pair."""

    p_values: Floats
    leads: Floats  # what the test compares; positive where the first model is higher
    methods: Any = None  # how each p-value was found, for a test that has several ways
    low: Floats | None = None  # an interval of the test's own
    high: Floats | None = None


@dataclass
class Evidence:
    """Estimates for each model, and for each pair as first − second."""

    plan: Plan
    design: str
    data: Any  # what the design's tests work on
    first: Ints
    second: Ints
    means: Estimates
    differences: Estimates
    counts: Floats  # of each model's scores
    effects: dict[str, NDArray[Any]] = field(default_factory=dict)  # those of EFFECTS that apply
    bounds: tuple[Floats, Floats] | None = None  # of the means, where they are not Student's
    intervals: Estimates | None = None  # for the pairs, where they are not built on `differences`
    zero_one: Mask = field(default_factory=lambda: np.zeros(1, bool))  # models with independent 0/1 scores
    ranking: Ranking | None = None
    within_runs: tuple[Estimates, Estimates] | None = None  # `means` and `differences`, less the runs' noise

    @property
    def scores(self) -> Scores:
        assert isinstance(self.data, Scores)
        return self.data

    @property
    def summaries(self) -> Summaries:
        assert isinstance(self.data, Summaries)
        return self.data

    @property
    def both_zero_one(self) -> Mask:
        each = np.broadcast_to(self.zero_one, len(self.plan.names))
        both: Mask = each[self.first] & each[self.second]
        return both
