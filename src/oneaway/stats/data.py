"""The shapes that the canonical table is reduced to, and the plan for analysing them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass
class Scores:
    """One score for each model and item (or run, or fold), with repeated samples already averaged."""

    values: Floats  # models × items; NaN is a gap
    cluster_starts: Ints | None = None  # items are sorted by cluster; where each cluster begins
    run_means: list[Floats] | None = None  # for each model, the mean score of each trained copy
    folds: int = 0  # in one round, if the items are folds of cross-validation


@dataclass
class Summaries:
    """A mean and its standard error for each model."""

    means: Floats
    errors: Floats
    counts: Floats  # NaN where unknown
    whole: float | None = None  # 1 or 100, if the means are shares of `counts` items


@dataclass(frozen=True)
class Plan:
    names: list[str]
    baseline: str | None = None
    alpha: float = 0.05
    lower_is_better: bool = False
    seed: int = 0
    margin: float | None = None
    bounds: tuple[float, float] = (-np.inf, np.inf)  # of a score
    tasks: int = 1  # that one correction will cover

    def pairs(self) -> tuple[Ints, Ints]:
        """The positions of each pair's first and second model. A baseline comes second."""
        if self.baseline is None:
            first, second = np.triu_indices(len(self.names), 1)
            return first, second
        base = self.names.index(self.baseline)
        others = np.delete(np.arange(len(self.names)), base)
        return others, np.full_like(others, base)


def rounded(values: Floats, digits: int) -> Floats:
    """Round to significant digits, so that floating-point noise (0.1 + 0.2 against 0.3) breaks no tie."""
    scale = np.abs(values, dtype=float)  # worked on in place, as new arrays cost more than the arithmetic
    scale[scale == 0] = 1
    np.floor(np.log10(scale, out=scale), out=scale)
    np.power(10.0, np.subtract(digits - 1, scale, out=scale).clip(0, 300, out=scale), out=scale)
    result: Floats = values * scale
    return np.divide(np.rint(result, out=result), scale, out=result)
