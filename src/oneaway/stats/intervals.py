"""A confidence interval for one mean, without pandas or scipy.stats."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from oneaway.stats.data import Floats
from oneaway.stats.errors import StatsError, check_alpha


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def wilson(shares: Floats, n: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Wilson's (1927) interval for shares of `n` items."""
    z = -NormalDist().inv_cdf(alpha / 2)
    centre, half = n * shares + z**2 / 2, z * np.sqrt(n * shares * (1 - shares) + z**2 / 4)
    return np.clip((centre - half) / (n + z**2), 0, shares), np.clip((centre + half) / (n + z**2), shares, 1)


def mean_interval(
    values: Iterable[float | None], bounds: tuple[float, float] | None = None, alpha: float = 0.05
) -> Interval:
    """The mean of `values` and its 1 − alpha interval. None and NaN are left out.

    Scores that are all 0 or 1 get Wilson's (1927) interval. Other scores with `bounds`, the least and
    most that one can be, get Agresti and Coull's (1998): z²/2 imagined scores at each bound keep it
    honest when few scores, or none, differ. The rest get Student's t, which is infinite for one score.
    """
    check_alpha(alpha)
    scores = np.array(list(values), dtype=float)
    scores = scores[~np.isnan(scores)]
    if not len(scores) or np.isinf(scores).any():
        raise StatsError("An interval needs at least one score, and every score must be finite.")
    n, mean, z = len(scores), float(scores.mean()), -NormalDist().inv_cdf(alpha / 2)
    least, most = bounds or (0, 1)
    if bounds and not (least <= scores.min() and scores.max() <= most and least < most):
        raise StatsError(f"The scores do not lie between the bounds {least:g} and {most:g}.")

    if np.isin(scores, (least, most)).all():
        shares = wilson(np.array([(scores == most).mean()]), np.array([n], float), alpha)
        return Interval(mean, *(float(least + (most - least) * own[0]) for own in shares))
    if not bounds:
        from scipy.special import stdtrit

        half = float(-stdtrit(n - 1, alpha / 2) * scores.std(ddof=1) / math.sqrt(n)) if n > 1 else math.inf
        return Interval(mean, mean - half, mean + half)

    centre = (n * mean + z**2 * (least + most) / 2) / (n + z**2)
    squares = ((scores - centre) ** 2).sum() + z**2 / 2 * ((least - centre) ** 2 + (most - centre) ** 2)
    half = z * math.sqrt(squares) / (n + z**2)
    low, high = min(centre - half, mean), max(centre + half, mean)
    return Interval(mean, float(max(low, least)), float(min(high, most)))
