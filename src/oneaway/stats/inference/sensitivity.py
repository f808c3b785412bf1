"""The chance that each default test finds a true difference (Card et al. 2020; Miller 2024)."""

from functools import lru_cache

import numpy as np
from scipy import stats

from oneaway.stats.data import Floats

_MOST_SIMULATED = 12  # items; beyond this the sign-flip test is as powerful as Student's
_SIMULATIONS = 4_000
_MOST_SUMMED = 2_000  # items; beyond this two proportions are as good as normal


def _of_t(df: float, shift: float, alpha: float) -> float:
    return float(np.nan_to_num(stats.nct.sf(stats.t.isf(alpha / 2, df), df, shift), nan=1.0))


def of_sign_flips(n: int, effect: float, alpha: float) -> float:
    """`effect` is the mean of normal differences over their standard deviation."""
    if 2.0 ** (1 - min(n, 1000)) > alpha:
        return 0.0
    if n > _MOST_SIMULATED:
        return _of_t(n - 1, effect * n**0.5, alpha)
    return float(np.interp(effect, _least_effects(n, alpha), np.linspace(0, 1, _SIMULATIONS)))


@lru_cache
def _least_effects(n: int, alpha: float) -> Floats:
    """For samples of noise, the shift that makes each significant, from its subsets' means."""
    members = (np.arange(1, 2**n) >> np.arange(n)[:, None] & 1).astype(np.float32)
    means = np.random.default_rng(0).standard_normal((_SIMULATIONS, n), np.float32) @ (
        members / members.sum(axis=0)
    )
    place = int(alpha / 2 * 2**n + 1e-9) - 1
    return np.sort(-np.partition(means, place)[:, place]).astype(float)


def of_welch(n: int, effect: float, alpha: float) -> float:
    """With `n` scores each. Welch's degrees of freedom depend on how the two samples' variances fall."""
    shares = stats.beta.ppf((np.arange(100) + 0.5) / 100, (n - 1) / 2, (n - 1) / 2)
    critical = stats.t.isf(alpha / 2, (n - 1) / (shares**2 + (1 - shares) ** 2))
    return float(np.nan_to_num(stats.nct.sf(critical, 2 * n - 2, effect * (n / 2) ** 0.5), nan=1.0).mean())


def _likely_counts(n: int, share: float) -> tuple[Floats, Floats]:
    """Values of a binomial count, and their chances; every so many of them, if they are many."""
    low, high = stats.binom.ppf([1e-7, 1 - 1e-7], n, share)
    counts = np.arange(low, high + 1, (high - low) // 1000 + 1)
    chances = stats.binom.pmf(counts, n, share)
    return counts, chances / chances.sum()


def of_mcnemar(n: int, disagreement: float, difference: float, alpha: float) -> float:
    """The exact test, summed over the number of items on which the two disagree."""
    counts, chances = _likely_counts(n, disagreement)
    most_lost = stats.binom.ppf(alpha / 2 * (1 + 1e-12), counts, 0.5) - 1
    return float(chances @ stats.binom.cdf(most_lost, counts, max(1 - difference / disagreement, 0) / 2))


def of_two_shares(n: int, weaker: float, stronger: float, alpha: float) -> float:
    """The pooled z-test, with `n` items each."""
    critical, mean = stats.norm.isf(alpha / 2), (weaker + stronger) / 2
    if n > _MOST_SUMMED:
        spread = (weaker * (1 - weaker) + stronger * (1 - stronger)) ** 0.5
        return float(
            stats.norm.cdf(
                ((stronger - weaker) * n**0.5 - critical * (2 * mean * (1 - mean)) ** 0.5) / spread
            )
        )
    (few, few_chances), (many, many_chances) = _likely_counts(n, weaker), _likely_counts(n, stronger)
    right = few[:, None] + many
    return float(
        few_chances
        @ (many - few[:, None] > critical * np.sqrt(right * (2 * n - right) / (2 * n - 1)))
        @ many_chances
    )
