"""Correlation and regression, for `factors`."""

from typing import NamedTuple

import numpy as np

from oneaway.stats.data import Floats
from oneaway.stats.inference.estimates import SMALLEST_P

_MOST_ENUMERATED = 7


def spearman(x: Floats, y: Floats) -> tuple[float, float]:
    """ρ and its p-value, on the rows that have `x`.

    scipy's t approximation gives p = 0 for a perfect order, even of three rows. So with few rows, or
    a perfect order, the orderings are counted instead.
    """
    from scipy import special, stats

    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if len(y) < 3 or not (np.ptp(x) and np.ptp(y)):
        return np.nan, np.nan
    rho, p_value = stats.spearmanr(x, y)
    if len(y) <= _MOST_ENUMERATED:
        x_ranks, y_ranks = stats.rankdata([x, y], axis=1)
        p_value = stats.permutation_test(
            (x_ranks,), lambda ranks, axis: ranks @ y_ranks, permutation_type="pairings"
        ).pvalue
    elif abs(rho) > 1 - 1e-12:
        ties = np.unique(x, return_counts=True)[1]
        p_value = 2 * np.exp(special.gammaln(ties + 1).sum() - special.gammaln(len(x) + 1))
    return float(rho), max(float(p_value), SMALLEST_P)


def _z_scores(rows: Floats) -> Floats:
    scores: Floats = (rows - rows.mean(axis=-1, keepdims=True)) / rows.std(axis=-1, keepdims=True)
    return scores


def confounding(settings: dict[str, Floats]) -> dict[str, tuple[str, ...]]:
    """The settings (terms × rows) that simpler or earlier ones determine, each with those others."""

    def rank(names: list[str]) -> int:
        return int(np.linalg.matrix_rank(_z_scores(np.vstack([settings[name] for name in names])), rtol=1e-8))

    kept: list[str] = []
    confounded = {}
    for name in sorted(settings, key=lambda name: len(settings[name])):
        joint = rank([*kept, name])
        if joint == sum(len(settings[own]) for own in (*kept, name)):
            kept.append(name)
        else:  # the others involved are those whose removal loses less rank than they have terms
            without = {other: rank([own for own in (*kept, name) if own != other]) for other in kept}
            confounded[name] = tuple(other for other in kept if joint - without[other] < len(settings[other]))
    return confounded


class Fit(NamedTuple):
    slopes: Floats
    intervals: Floats
    p_values: Floats
    inflation: Floats  # each term's variance inflation factor
    r_squared: float


def least_squares(terms: Floats, outcome: Floats, alpha: float) -> Fit:
    """Regress the standardised outcome on the standardised terms (rows)."""
    from statsmodels.regression.linear_model import OLS

    fit = OLS(_z_scores(outcome), np.vstack([np.ones(len(outcome)), _z_scores(terms)]).T).fit()
    with np.errstate(divide="ignore", invalid="ignore"):
        # In a perfect fit, rounding error would otherwise pass for a finding.
        p_values = np.where(np.abs(fit.params) < 1e-9, 1.0, fit.pvalues).clip(SMALLEST_P)
    inflation = len(outcome) * np.diag(fit.normalized_cov_params)
    return Fit(fit.params[1:], fit.conf_int(alpha)[1:], p_values[1:], inflation[1:], float(fit.rsquared))
