"""The probability of improvement (Agarwal et al. 2021), for runs on tasks whose scales differ."""

import numpy as np

from oneaway.stats.data import Floats, Plan
from oneaway.stats.inference.estimates import Estimates
from oneaway.stats.inference.evidence import Evidence, Outcome
from oneaway.stats.inference.ranks import mid_ranks


def improvement(tasks: list[Floats], plan: Plan) -> Evidence:
    """`tasks` holds each task's models × runs, with higher better.

    A model's mean is the chance that its run beats another model's on a random task. A pair's difference
    is the chance that the first one's run wins, less the chance that it loses.
    """
    k = len(plan.names)
    leads, variances, steps = np.zeros((3, k, k))
    for values in tasks:
        runs = [row[~np.isnan(row)] for row in values]
        for a, b in zip(*np.triu_indices(k, 1), strict=True):
            m, n = len(runs[a]), len(runs[b])
            ranks = mid_ranks(np.concatenate([runs[a], runs[b]])[None])[0]
            leads[a, b] += 2 * (ranks[:m].mean() - ranks.mean()) / n / len(tasks)
            variances[a, b] += (
                4 * ranks.var(ddof=1) / (m * n * (m + n)) / len(tasks) ** 2
            )  # if the two are alike
            steps[a, b] = max(steps[a, b], 1 / (m * n * len(tasks)))
    leads, variances, steps, (first, second) = (
        leads - leads.T,
        variances + variances.T,
        steps + steps.T,
        plan.pairs(),
    )
    unknown, endless = np.full(k, np.nan), np.full(len(first), np.inf)
    means = Estimates(0.5 + leads.sum(axis=1) / (2 * (k - 1)), unknown, unknown)
    differences = Estimates(leads[first, second], variances[first, second], endless)
    return Evidence(
        plan,
        "improvement",
        steps[first, second],
        first,
        second,
        means,
        differences,
        np.full(k, float(len(tasks))),
    )


def van_elteren(evidence: Evidence) -> Outcome:
    """The normal approximation, with a continuity correction."""
    found = evidence.differences
    return Outcome(
        Estimates((np.abs(found.means) - evidence.data).clip(0), found.variances, found.df).p_values(),
        found.means,
    )
