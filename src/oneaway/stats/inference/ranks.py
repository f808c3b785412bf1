"""Friedman's test on ranks within each item, and the two post-hoc tests that follow it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc, gammaln

from oneaway.stats.data import Floats, Ints
from oneaway.stats.inference.estimates import Estimates


@dataclass
class Ranking:
    """Ranks within each complete item: 1 is best, and ties share their mean rank."""

    n: int
    means: Floats
    between: float  # sum of squares between the models
    residual: float  # what is left of the ranks' sum of squares
    chance_of_agreement: float  # that every item ranks as the first does, if the models are alike

    def friedman(self) -> tuple[float, float]:
        """The tie-corrected χ² and its p-value (Conover 1999, section 5.8)."""
        k = len(self.means)
        statistic = self.n * (k - 1) * self.between / (self.between + self.residual) if self.between else 0.0
        return statistic, float(chdtrc(k - 1, statistic))

    def iman_davenport(self) -> tuple[float, float]:
        """F and its p-value. Where all items agree F is infinite, and the p-value is counted exactly."""
        if not self.residual:
            return (math.inf, self.chance_of_agreement) if self.between else (0.0, 1.0)
        df = len(self.means) - 1
        statistic = (self.n - 1) * self.between / self.residual
        return statistic, float(fdtrc(df, df * (self.n - 1), statistic))

    def conover(self, first: Ints, second: Ints) -> Floats:
        """Unadjusted p-values: a t-test of mean ranks on the residual variance of all the models."""
        gaps = self.means[first] - self.means[second]
        if not self.residual:
            return np.where(gaps == 0, 1.0, self.chance_of_agreement)
        df = np.full_like(gaps, (self.n - 1) * (len(self.means) - 1))
        return Estimates(gaps, 2 * self.residual / (self.n * df), df).p_values()

    def nemenyi(self, first: Ints, second: Ints) -> Floats:
        """P-values from the studentised range, which already allow for every pair (Demšar 2006)."""
        from scipy.stats import studentized_range

        gaps, where = np.unique(np.abs(self.means[first] - self.means[second]).round(12), return_inverse=True)
        p_values: Floats = studentized_range.sf(gaps / self._rank_error(), len(self.means), np.inf)[where]
        return p_values.clip(np.finfo(float).eps)  # it is 1 − cdf, so it cannot see below this

    def critical_difference(self, alpha: float) -> float:
        """The least gap in mean rank that Nemenyi's test calls a difference."""
        from scipy.stats import studentized_range

        return float(studentized_range.isf(alpha, len(self.means), np.inf)) * self._rank_error()

    def _rank_error(self) -> float:
        k = len(self.means)
        return math.sqrt(k * (k + 1) / (12 * self.n))


def mid_ranks(rows: Floats) -> Floats:
    """Ranks within each row, from 1 for the least; ties share their mean. scipy.stats is slow to import."""
    order = np.argsort(rows := np.ascontiguousarray(rows))
    ordered, opens_tie = np.take_along_axis(rows, order, axis=1), np.ones(rows.shape, bool)
    opens_tie[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    places = np.broadcast_to(np.arange(1.0, rows.shape[1] + 1), rows.shape)
    if not opens_tie.all():
        starts = np.flatnonzero(opens_tie)
        lengths = np.diff(starts, append=rows.size)
        places = np.repeat(starts % rows.shape[1] + (lengths + 1) / 2, lengths).reshape(rows.shape)
    ranks = np.empty(rows.shape)
    np.put_along_axis(ranks, order, places, axis=1)
    return ranks


def rank_models(values: Floats, lower_is_better: bool) -> Ranking | None:
    """Rank the models (rows) on the items (columns) that all have; None if those are fewer than two."""
    complete = values[:, ~np.isnan(values).any(axis=0)]
    k, n = complete.shape
    if n < 2:
        return None
    ranks = mid_ranks(complete.T if lower_is_better else -complete.T).T
    means = ranks.mean(axis=1)
    ties = np.unique(ranks[:, 0], return_counts=True)[1]
    log_orderings = gammaln(k + 1) - gammaln(ties + 1).sum()
    return Ranking(
        n=n,
        means=means,
        between=float(n * ((means - (k + 1) / 2) ** 2).sum()),
        residual=float(((ranks - means[:, None]) ** 2).sum()),
        chance_of_agreement=math.exp(-(n - 1) * log_orderings),
    )
