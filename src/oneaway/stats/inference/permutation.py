"""Fisher's paired permutation (sign-flip) test of a mean difference, for many pairs at once.

Under the null hypothesis each difference is as likely to have the other sign.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr

from oneaway.stats.data import Floats, Ints, Scores, rounded
from oneaway.stats.inference.estimates import cluster_totals
from oneaway.stats.inference.evidence import Evidence, Outcome
from oneaway.stats.inference.pairs import over_differences
from oneaway.stats.inference.subsets import Subsets, order_by_content

EXACT, RESAMPLED, SADDLEPOINT = "exact", "resampled", "saddlepoint"
MOST_ENUMERATED = 24  # non-zero differences
TAIL = 0.01  # below this, resampling has under 100 hits to go by, and the saddlepoint is more precise
_FINEST_LATTICE = 1_000
_BLOCK_PAIRS = 32
_UNBINNED = 1024  # differences that the saddlepoint takes one by one


def permutation_test(evidence: Evidence) -> Outcome:
    scores, first, second = evidence.scores, evidence.first, evidence.second
    p_values, sizes, totals, norms = over_differences(
        lambda own, _: exact_p_values(own), scores, first, second
    )
    found = Outcome(p_values, evidence.differences.means, np.full(len(first), EXACT, object))
    if evidence.zero_one.all():
        return found

    resampled, found.low, found.high = _resample(evidence, totals, norms)
    open_pairs = np.isnan(found.p_values)
    found.p_values[open_pairs], found.methods[open_pairs] = resampled[open_pairs], RESAMPLED
    tail = np.flatnonzero(found.p_values < TAIL * open_pairs)
    if len(tail):
        times = _bin_sizes(
            scores.values.shape[1] if scores.cluster_starts is None else len(scores.cluster_starts)
        )
        (approximate,) = over_differences(
            lambda own, _: [_tail_p_values(own, times)], scores, first[tail], second[tail]
        )
        found.p_values[tail] = np.maximum(approximate, 2.0 ** (1 - sizes[tail]))
        found.methods[tail] = SADDLEPOINT
    return found


def exact_p_values(differences: Floats) -> tuple[Floats, Ints, Floats, Floats]:
    """Two-sided p-values where they can be counted (NaN elsewhere); each row's non-zeros, sum and norm."""
    magnitudes, totals = np.abs(differences), differences.sum(axis=1)
    norms = np.sqrt(np.einsum("ij,ij->i", differences, differences))
    sizes, most, observed = (
        (differences != 0).sum(axis=1, dtype=np.int32),
        magnitudes.sum(axis=1),
        np.abs(totals),
    )
    p_values = np.full(len(sizes), np.nan)
    # With one magnitude (0/1 scores: McNemar's test) or one sign, the tail is binomial at any size.
    binomial = (most >= norms * np.sqrt(sizes) * (1 - 1e-13)) | (observed >= most * (1 - 1e-12))
    minority = np.rint(np.nan_to_num((1 - observed / most) * sizes / 2)).clip(0).astype(int)
    p_values[binomial] = 2 * bdtr(minority[binomial], sizes[binomial], 0.5)
    for row in np.flatnonzero(~binomial & (sizes <= MOST_ENUMERATED)):
        own = magnitudes[row, magnitudes[row] > 0]
        p_values[row] = _enumerate(own / own.max(), observed[row] / own.max())
    return np.minimum(p_values, 1.0), sizes, totals, norms


def _enumerate(weights: Floats, observed: float) -> float:
    """Count all 2^n sign patterns in 2^(n/2) steps, by joining the sums of two halves."""
    left, right = (np.sort(_sign_patterns(len(half)) @ half) for half in (weights[::2], weights[1::2]))
    below = np.searchsorted(left, observed - 1e-10 - right).sum()
    return float(2 * (1 - below / 2 ** len(weights)))


@lru_cache
def _sign_patterns(length: int) -> Floats:
    return 1.0 - 2.0 * (np.arange(2**length)[:, None] >> np.arange(length) & 1)


def _resample(evidence: Evidence, totals: Floats, norms: Floats) -> tuple[Floats, Floats, Floats]:
    """P-values, and the intervals that invert the test: quantiles of the halves' means (Hartigan 1969).

    A bound is NaN where the items are too few to rule out any difference.
    """
    scores, plan = evidence.scores, evidence.plan
    subsets = Subsets.draw(
        order_by_content(cluster_totals(scores.values, scores.cluster_starts)[0]), plan.seed
    )
    observed = 0 if subsets.is_complete else 1  # counts as one more subset
    rank = int(plan.alpha / 2 * (subsets.count + observed) + 1e-9) - observed
    unit = np.nanmax(np.abs(scores.values)) or 1
    hits, low, high = np.full((3, len(totals)), np.nan)
    for pairs, sums, sizes, slack in _subset_sums(
        scores, unit, subsets, evidence.first, evidence.second, norms
    ):
        total = (totals[pairs, None] / unit).astype(np.float32)
        hits[pairs] = (np.abs(sums - total / 2) >= np.abs(total) / 2 - slack).sum(axis=1, dtype=np.int16)
        empty = sizes < 0.5  # such a half rules nothing out, on either side
        beyond = np.broadcast_to(rank - empty.sum(axis=1), len(sums))
        sums *= 1 / np.where(empty, np.nan, sizes)
        for own in set(beyond[beyond >= 0].tolist()):
            rows = beyond == own
            means = sums if rows.all() else sums[rows]
            for bound, place in ((low, own), (high, subsets.count - 1 - rank)):
                means.partition(place, axis=1)
                bound[pairs[rows]] = means[:, place]
    return subsets.p_values(hits), rounded(low * unit, 6), rounded(high * unit, 6)


Sums = NDArray[np.float32]


def _subset_sums(
    scores: Scores, unit: float, subsets: Subsets, first: Ints, second: Ints, norms: Floats
) -> Iterator[tuple[Ints, Sums, Sums, Sums]]:
    """For a few pairs at a time: their differences' sum over each subset, its size, and the rounding error.

    A pair's sums are those of its first model less those of its second, less the items that either lacks.
    """
    starts, width = scores.cluster_starts, scores.values.shape[1]
    centred, present = cluster_totals((scores.values - np.nanmean(scores.values, axis=0)) / unit, None)
    cluster_of = (
        np.arange(width) if starts is None else np.searchsorted(starts, np.arange(width), "right") - 1
    )
    gapped = np.flatnonzero(~present.all(axis=1))
    rows = np.vstack([centred, present if len(gapped) else present[:1]])
    sums, sizes = np.split(
        subsets.sums(rows if starts is None else np.add.reduceat(rows, starts, axis=1)), [len(centred)]
    )
    errors = 5e-7 * np.abs(centred).sum(axis=1)
    slack = errors[first] + errors[second]
    is_swamped = (slack > 0.01 * norms / unit) & (norms > 0)  # near copies, far from the other models

    for start in range(0, len(first), _BLOCK_PAIRS):
        pairs = np.arange(start, min(start + _BLOCK_PAIRS, len(first)))
        a, b = first[pairs], second[pairs]
        involved = np.intersect1d(gapped, np.r_[a, b]) if len(gapped) else gapped
        own, own_sizes = sums[a] - sums[b], sizes[a if len(involved) else a[:1] * bool(len(gapped))]
        for model in involved:
            lacks, ahead, behind = np.flatnonzero(present[model] == 0), b == model, a == model
            terms = np.vstack(
                [
                    centred[np.ix_(a[ahead], lacks)],
                    present[np.ix_(a[ahead], lacks)],
                    centred[np.ix_(b[behind], lacks)],
                ]
            )
            extra = np.split(subsets.sums(terms, cluster_of[lacks]), [ahead.sum(), 2 * ahead.sum()])
            own[ahead] -= extra[0]
            own_sizes[ahead] -= extra[1]
            own[behind] += extra[2]
        if len(swamped := np.flatnonzero(is_swamped[pairs])):
            (differences,) = over_differences(lambda part, _: [part / unit], scores, a[swamped], b[swamped])
            own[swamped], slack[pairs[swamped]] = (
                subsets.sums(differences),
                5e-7 * np.abs(differences).sum(axis=1),
            )
        yield pairs, own, own_sizes, slack[pairs, None].astype(np.float32)


def _bin_sizes(width: int) -> Ints:
    """A long row's differences go in bins by size, with one in each of the largest bins."""
    starts = np.unique(width - np.geomspace(1, width, _UNBINNED // 2).round().astype(int))
    return np.ones(width, int) if width <= _UNBINNED else np.diff(starts, append=width)


def _tail_p_values(differences: Floats, times: Ints) -> Floats:
    """By the saddlepoint, with each bin's root mean square over the largest magnitude as its weight."""
    observed = np.abs(differences.sum(axis=1))
    weights = np.abs(differences, out=differences)
    largest = weights.max(axis=1)
    weights /= largest[:, None]
    steps = _lattice_steps(weights[:, : 2 * _UNBINNED])
    if len(times) < weights.shape[1]:
        squares = np.square(weights.astype(np.float32))
        squares.sort()
        weights = np.sqrt(np.add.reduceat(squares, np.cumsum(times) - times, axis=1) / times)
    # Sums on a lattice lie two steps apart, so this is the continuity correction.
    return _saddlepoint(weights, times, observed / largest - steps, steps)


def _lattice_steps(weights: Floats) -> Floats:
    """Each row's greatest common divisor, by Euclid's algorithm; 0 where the values are continuous."""
    steps: Floats = np.where(weights > 0, weights, 1.0).min(axis=1)
    rows = np.flatnonzero(steps >= 1 / _FINEST_LATTICE)
    while len(rows):
        multiples = weights[rows] / steps[rows, None]
        rests = np.abs(multiples - np.rint(multiples))
        shrink = np.where(rests > 1e-6, rests, 1.0).min(axis=1)
        steps[rows] *= shrink
        rows = rows[(shrink < 1) & (steps[rows] >= 1 / _FINEST_LATTICE)]
    return np.where(steps >= 1 / _FINEST_LATTICE, steps, 0.0)


def _saddlepoint(weights: Floats, times: Ints, threshold: Floats, steps: Floats) -> Floats:
    """The permutation distribution's tail, from its cumulant function K(t) = Σ log cosh(t·weight).

    This is Robinson's (1982) approximation in Barndorff-Nielsen's r* form, with Daniels's (1987)
    correction on a lattice. Chernoff's bound caps it where a few large differences make it too high.
    """
    tilt = threshold / (weights**2 @ times)
    curvature = np.empty_like(tilt)
    rows = np.arange(len(weights))
    for _ in range(200):  # K' is concave, so Newton's method climbs to the root without overshooting
        active = weights[rows]
        means = active * np.tanh(tilt[rows, None] * active)
        curvature[rows] = (((active - means) * (active + means)) @ times).clip(1e-300)
        shortfall = (threshold[rows] - means @ times).clip(0)
        step = shortfall / curvature[rows]
        moving = (step > 1e-4 * tilt[rows]) & (shortfall > 1e-13 * threshold[rows])
        rows = rows[moving]
        if not len(rows):
            break
        tilt[rows] += step[moving]
    tilted = tilt[:, None] * weights
    exponent = tilt * threshold - (tilted + np.log(0.5 + 0.5 * np.exp(-2 * tilted))) @ times
    w = np.sqrt(2 * exponent)
    u = np.divide(np.sinh(tilt * steps), steps, out=tilt.copy(), where=steps > 0) * np.sqrt(curvature)
    p_values: Floats = 2 * np.minimum(ndtr(-w - np.log(u / w) / w), np.exp(-exponent))
    return p_values
