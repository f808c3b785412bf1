"""Schuirmann's (1987) two one-sided tests: is each model at most a margin worse than the other?"""

import numpy as np

from oneaway.stats.data import Mask
from oneaway.stats.inference.estimates import Estimates
from oneaway.stats.inference.evidence import Evidence


def no_worse(evidence: Evidence, margin: float, alpha: float) -> tuple[Mask, Mask]:
    """Whether that is shown for each pair's first model, and for its second."""
    plain, found = evidence.differences, evidence.intervals or evidence.differences
    variances, allowance = np.where(found.variances > 0, found.variances, np.nan), np.zeros(len(plain.means))
    if evidence.both_zero_one.any():
        # A true difference of `margin` takes at least that share of disagreements.
        whole, n = getattr(evidence.data, "whole", 1), evidence.effects.get("n")
        n = np.minimum(evidence.counts[evidence.first], evidence.counts[evidence.second]) if n is None else n
        variances = np.where(
            evidence.both_zero_one, np.maximum(variances, margin * (whole - margin) / n), variances
        )
        allowance = np.where(evidence.both_zero_one, whole / (2 * n), 0)  # a continuity correction
    if (
        "higher" in evidence.effects
    ):  # scores that never differ: a rare item could still differ by the whole range
        lowest, highest = evidence.plan.bounds
        agree = (evidence.effects["higher"] + evidence.effects["lower"] == 0) & np.isnan(variances)
        unseen = (highest - lowest) * (1 - alpha ** (1 / (plain.df + 1)))
        variances, allowance = np.where(agree, 0, variances), np.where(agree, unseen, allowance)
    reach = Estimates(plain.means, variances, found.df).margins(2 * alpha) + allowance
    gain = -plain.means if evidence.plan.lower_is_better else plain.means
    return gain - reach > -margin, gain + reach < margin
