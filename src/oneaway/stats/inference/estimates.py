"""Means with their sampling variance, and what Student's t makes of them.

These use scipy.special, because importing scipy.stats takes longer than a whole comparison.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

from oneaway.stats.data import Floats, Ints

POWER = 0.8
SMALLEST_P = 1e-300  # so that underflow never reports p = 0


@dataclass
class Estimates:
    """Several means, the variance of each, and that variance's degrees of freedom (infinite for z)."""

    means: Floats
    variances: Floats
    df: Floats

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(self.means[rows], self.variances[rows], self.df[rows])

    def __sub__(self, other: "Estimates") -> Self:
        """The difference of independent estimates, with Welch and Satterthwaite's degrees of freedom."""
        variances = self.variances + other.variances
        share = self.variances / variances
        df = 1 / (share**2 / self.df + (1 - share) ** 2 / other.df)
        return type(self)(self.means - other.means, variances, np.where(variances > 0, df, self.df))

    def plus(self, noise: "Estimates") -> Self:
        """With the variance between runs added.

        A few runs that happen to agree would win too many of Satterthwaite's degrees of freedom. So the
        runs' own are raised only by the total's ratio to their variance, not by its square.
        """
        total = self - noise
        total.df = np.where(
            np.isnan(total.df), np.nan, np.fmin(total.df, noise.df * total.variances / noise.variances)
        )
        return total

    def _quantiles(self, level: float) -> Floats:
        """Of Student's t. They are slow to find, and the degrees of freedom are often all the same."""
        quantiles: Floats = stdtrit(self.df[:1] if (self.df == self.df[:1]).all() else self.df, level)
        return quantiles

    def margins(self, alpha: float) -> Floats:
        """Half the width of each 1 − alpha interval."""
        margins: Floats = self._quantiles(1 - alpha / 2) * np.sqrt(self.variances)
        return margins

    def bounds(self, alpha: float) -> tuple[Floats, Floats]:
        margins = self.margins(alpha)
        return self.means - margins, self.means + margins

    def p_values(self) -> Floats:
        """Two-sided, against a mean of 0; NaN where another mean has no variance to be judged by."""
        t = np.where(self.means == 0, 0.0, np.abs(self.means) / np.sqrt(self.variances))
        return np.where(t < 1e9, 2 * stdtr(self.df, -t), np.nan)

    def detectable(self, alpha: float) -> Floats:
        """The smallest true mean that a test at `alpha` would find with probability POWER."""
        sizes = self.margins(alpha) + self._quantiles(POWER) * np.sqrt(self.variances)
        return np.where(self.variances > 0, sizes, np.nan)


def cluster_totals(rows: Floats, starts: Ints | None) -> tuple[Floats, Floats]:
    """The sum and the number of each row's scores in each cluster; without clusters, in each item."""
    present = ~np.isnan(rows)
    sums, counts = np.where(present, rows, 0.0), present.astype(float)
    if starts is None:
        return sums, counts
    return np.add.reduceat(sums, starts, axis=1), np.add.reduceat(counts, starts, axis=1)


def cluster_means(rows: Floats, starts: Ints | None) -> Floats:
    return rows if starts is None else np.divide(*cluster_totals(rows, starts))


def estimate_means(sums: Floats, counts: Floats | None, clustered: bool) -> Estimates:
    """Each row's mean over items. Its variance is s²/n, or the leave-one-cluster-out jackknife's."""
    if counts is None:  # one score for each item
        width, means = sums.shape[1], sums.mean(axis=1)
        residuals = sums - means[:, None]
        variances = np.einsum("ij,ij->i", residuals, residuals) / (width * (width - 1))
        return Estimates(means, variances, np.full(len(sums), width - 1 or np.nan, float))
    n, units = counts.sum(axis=1), np.count_nonzero(counts, axis=1)
    means = sums.sum(axis=1) / n
    residuals = sums - counts * means[:, None]
    if clustered:
        residuals /= n[:, None] - counts
    squares = np.einsum("ij,ij->i", residuals, residuals)
    variances = squares * (units - 1) / units if clustered else squares / (n * (n - 1))
    return Estimates(means, variances, np.where(units > 1, units - 1.0, np.nan))


def run_noise(run_means: list[Floats]) -> Estimates:
    """What training each model again adds to its mean: nothing on average, with variance s²/runs."""
    runs = np.array([len(means) for means in run_means])
    variances = np.array([means.var(ddof=1) if len(means) > 1 else 0.0 for means in run_means])
    return Estimates(np.zeros(len(runs)), variances / runs, np.maximum(runs - 1.0, 1.0))


def run_noise_between(run_means: list[Floats], first: Ints, second: Ints) -> Estimates:
    """The same for pairs. A model trained once is taken to vary as much as the one that it faces."""
    noise = run_noise(run_means)
    runs = np.array([len(means) for means in run_means])
    between = noise[first] - noise[second]
    between.variances *= np.where(np.minimum(runs[first], runs[second]) == 1, runs[first] + runs[second], 1)
    return between


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) adjusted p-values; NaN stays NaN and is not counted.

    statsmodels' version runs the garbage collector on each call, which takes longer than the tests do.
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full_like(p_values, np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
