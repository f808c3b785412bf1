"""The textbook tests: t, z, Wilcoxon's, Mann and Whitney's, Conover's and Nemenyi's."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from oneaway.stats.data import Floats, Ints, rounded
from oneaway.stats.errors import StatsError, option
from oneaway.stats.inference.estimates import cluster_means
from oneaway.stats.inference.evidence import Evidence, Outcome
from oneaway.stats.inference.permutation import EXACT, exact_p_values
from oneaway.stats.inference.ranks import Ranking

_EXACT_WILCOXON = 13  # scipy enumerates tied ranks up to this many differences
_FEWEST_EXPECTED = 10  # right or wrong answers, for the normal approximation


def t_test(evidence: Evidence) -> Outcome:
    """Also the z-test, whose degrees of freedom are infinite."""
    differences = evidence.differences
    p_values = differences.p_values()
    if evidence.design == "paired":  # a constant difference leaves t undefined, but the signs still count
        p_values = np.where(np.isnan(p_values), 0.5**differences.df, p_values)
    return Outcome(p_values, differences.means)


def two_shares(evidence: Evidence) -> Outcome:
    """The pooled z-test of two proportions; Fisher's exact test where answers of one kind are few."""
    summaries, first, second = evidence.summaries, evidence.first, evidence.second
    shares, n = summaries.means / (summaries.whole or 1), summaries.counts
    right, total = shares[first] * n[first] + shares[second] * n[second], n[first] + n[second]
    error = np.sqrt(right * (total - right) / (total * n[first] * n[second]))
    found = Outcome(
        2 * ndtr(-np.abs(shares[first] - shares[second]) / error),
        evidence.differences.means,
        np.full(len(first), None),
    )
    if len(
        few := np.flatnonzero(
            np.minimum(right, total - right) / total * np.minimum(n[first], n[second]) < _FEWEST_EXPECTED
        )
    ):
        from scipy.stats import hypergeom

        whole = np.rint(shares * n)
        own, table = whole[first[few]], (total[few], whole[first[few]] + whole[second[few]], n[first[few]])
        found.p_values[few] = (
            2 * np.minimum(hypergeom.cdf(own, *table), hypergeom.sf(own - 1, *table))
        ).clip(max=1)
        found.methods[few] = EXACT
    return found


def wilcoxon(evidence: Evidence) -> Outcome:
    """The signed-rank test, on cluster means where there are clusters."""
    from scipy import stats

    scores, p_values = evidence.scores, np.ones(len(evidence.first))
    for pair, (a, b) in enumerate(zip(evidence.first, evidence.second, strict=True)):
        differences = cluster_means(scores.values[[a]] - scores.values[[b]], scores.cluster_starts)[0]
        differences = rounded(differences[~np.isnan(differences)], 9)
        non_zero = differences[differences != 0]
        if len(non_zero) > _EXACT_WILCOXON:
            p_values[pair] = stats.wilcoxon(differences).pvalue
        elif len(non_zero):  # among many zeros scipy would use its normal approximation on these few
            ranks = (np.sign(non_zero) * stats.rankdata(np.abs(non_zero)))[None]
            p_values[pair] = exact_p_values(ranks)[0][0]
    return Outcome(p_values, evidence.effects["rank_biserial"])


def mann_whitney(evidence: Evidence) -> Outcome:
    """The U test. Its rank-biserial r (Cliff's delta) replaces the paired one."""
    from scipy import stats

    scores, (p_values, effects) = evidence.scores, np.full((2, len(evidence.first)), np.nan)
    for pair, models in enumerate(zip(evidence.first, evidence.second, strict=True)):
        both = scores.values[list(models)]
        if "n" in evidence.effects:  # paired scores: only the items that both have
            both[:, np.isnan(both).any(axis=0)] = np.nan
        x, y = (row[~np.isnan(row)] for row in cluster_means(both, scores.cluster_starts))
        if len(x) and len(y):
            u, p_value = stats.mannwhitneyu(x, y)
            p_values[pair] = 1.0 if np.isnan(p_value) else p_value  # every score is the same
            effects[pair] = 2 * u / (len(x) * len(y)) - 1
    evidence.effects["rank_biserial"] = effects
    return Outcome(p_values, effects)


def of_mean_ranks(post_hoc: Callable[[Ranking, Ints, Ints], Floats]) -> Callable[[Evidence], Outcome]:
    def run(evidence: Evidence) -> Outcome:
        if (ranking := evidence.ranking) is None:
            raise StatsError(
                "A test of mean ranks needs two or more items that every model has; pick some with"
                f" {option('models')}."
            )
        gaps = ranking.means[evidence.first] - ranking.means[evidence.second]
        return Outcome(
            post_hoc(ranking, evidence.first, evidence.second),
            gaps if evidence.plan.lower_is_better else -gaps,
        )

    return run
