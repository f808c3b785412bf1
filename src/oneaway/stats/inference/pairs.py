"""The evidence of each design: means, differences and effect sizes, with their variances."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oneaway.stats.data import Floats, Ints, Plan, Scores, Summaries, rounded
from oneaway.stats.inference.estimates import (
    Estimates,
    cluster_means,
    cluster_totals,
    estimate_means,
    run_noise,
    run_noise_between,
)
from oneaway.stats.inference.evidence import Evidence
from oneaway.stats.inference.ranks import rank_models
from oneaway.stats.intervals import wilson

_BLOCK_CELLS = 2**17  # differences held at once: they fit the cache, and memory stays flat
_FEWEST_THREADED = 16  # blocks


def over_differences(
    work: Callable[[Floats, Floats | None], Sequence[Any]], scores: Scores, first: Ints, second: Ints
) -> list[Any]:
    """The arrays that `work` returns, joined over all the pairs.

    It is given a few pairs at a time: each item's (or cluster's) summed difference, and how many scores that
    holds, or None where all hold 1.
    """
    values, starts = scores.values, scores.cluster_starts
    size, is_plain = max(_BLOCK_CELLS // values.shape[1], 1), starts is None and not np.isnan(values).any()

    @np.errstate(divide="ignore", invalid="ignore")
    def on_block(start: int) -> Sequence[Any]:
        differences = values[first[start : start + size]]
        differences -= values[second[start : start + size]]
        return work(differences, None) if is_plain else work(*cluster_totals(differences, starts))

    blocks = range(0, len(first), size)
    if len(blocks) < _FEWEST_THREADED:
        return [np.concatenate(parts) for parts in zip(*map(on_block, blocks), strict=True)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:  # numpy lets go of the interpreter's lock
        return [np.concatenate(parts) for parts in zip(*pool.map(on_block, blocks), strict=True)]


def paired(scores: Scores, plan: Plan) -> Evidence:
    """Each pair on the items that both have."""
    (first, second), starts = plan.pairs(), scores.cluster_starts
    unit = np.nanmax(np.abs(scores.values)) or 1

    def describe(sums: Floats, counts: Floats | None) -> Sequence[Any]:
        found = estimate_means(sums, counts, clustered=starts is not None)
        n = np.full(len(sums), float(sums.shape[1])) if counts is None else counts.sum(axis=1)
        each = sums if starts is None or counts is None else sums / counts.clip(1)
        return found.means, found.variances, found.df, n, *_signed_ranks(each, unit)

    means, variances, df, n, rank_biserial, higher, lower = over_differences(describe, scores, first, second)
    means[np.abs(means) < 1e-12 * np.sqrt(variances)] = 0.0  # rounding error has no sign

    shared = _variances_on_shared_items(scores.values)
    evidence = _of_scores(
        scores, plan, "folds" if scores.folds else "paired", Estimates(means, variances, df)
    )
    evidence.effects = {
        "n": n,
        "cohens_d": _standardised(means, (shared[first, second] + shared[second, first]) / 2),
        "sd": np.sqrt(variances * (df + 1)),
        "paired_d": _standardised(means, variances * (df + 1)),
        "rank_biserial": rank_biserial,
        "higher": higher,
        "lower": lower,
    }
    evidence.ranking = rank_models(
        scores.values if starts is None else rounded(cluster_means(scores.values, starts), 13),
        plan.lower_is_better,
    )
    if scores.folds:  # training sets overlap, so the variance is not s²/n (Nadeau and Bengio 2003)
        evidence.differences.variances *= 1 + n / (scores.folds - 1)
        evidence.means.variances *= 1 + evidence.counts / (scores.folds - 1)
    # Bonett and Price (2012): without two imagined disagreements, a rare difference seems too sure.
    padded = means * n / (n + 2)
    _use_for_zero_one(
        evidence, padded, ((n * (variances * (n - 1) + means**2) + 2) / (n + 2) - padded**2) / (n + 2)
    )
    return _with_run_noise(evidence)


def unpaired(scores: Scores, plan: Plan) -> Evidence:
    """Each pair on all the scores that each model has."""
    evidence = _of_scores(scores, plan, "unpaired")
    _pad_shares(evidence, 1)
    return _with_run_noise(evidence)


def runs(scores: Scores, plan: Plan) -> Evidence:
    """One score for each separately trained copy. A model trained once borrows its rival's variance."""
    evidence = _of_scores(scores, plan, "runs")
    evidence.zero_one[:], evidence.bounds = False, None
    noise = run_noise_between([row[~np.isnan(row)] for row in scores.values], evidence.first, evidence.second)
    enough = np.maximum(evidence.counts[evidence.first], evidence.counts[evidence.second]) > 1
    evidence.differences = Estimates(
        evidence.differences.means, np.where(enough, noise.variances, np.nan), noise.df
    )
    return evidence


def summarised(summaries: Summaries, plan: Plan, uses_n: bool) -> Evidence:
    """Cohen's d needs the spread of single scores, SE·√n, not the standard error itself."""
    (first, second), counts = plan.pairs(), summaries.counts
    means = Estimates(
        summaries.means, summaries.errors**2, np.where(np.isnan(counts) | (not uses_n), np.inf, counts - 1)
    )
    design = "shares" if summaries.whole else "summaries"
    evidence = Evidence(plan, design, summaries, first, second, means, means[first] - means[second], counts)
    _add_pooled_effects(evidence, means.variances * counts)
    if summaries.whole:
        evidence.zero_one = ~np.isnan(counts)
        low, high = wilson(summaries.means / summaries.whole, counts, plan.alpha)
        evidence.bounds = low * summaries.whole, high * summaries.whole
        _pad_shares(evidence, summaries.whole)
    return evidence


def _of_scores(scores: Scores, plan: Plan, design: str, differences: Estimates | None = None) -> Evidence:
    (first, second), values, starts = plan.pairs(), scores.values, scores.cluster_starts
    means, counts = (
        estimate_means(*cluster_totals(values, starts), clustered=starts is not None),
        (~np.isnan(values)).sum(axis=1).astype(float),
    )
    evidence = Evidence(
        plan, design, scores, first, second, means, differences or means[first] - means[second], counts
    )
    if differences is None:
        _add_pooled_effects(
            evidence, np.nansum((values - means.means[:, None]) ** 2, axis=1) / (counts - 1).clip(1)
        )
    is_independent = starts is None and not scores.run_means and not scores.folds
    evidence.zero_one = ((values == 0) | (values == 1) | np.isnan(values)).all(axis=1) & is_independent
    if evidence.zero_one.any():
        low, high = np.where(
            evidence.zero_one, wilson(means.means, counts, plan.alpha), means.bounds(plan.alpha)
        )
        evidence.bounds = low, high
    return evidence


def _pad_shares(evidence: Evidence, whole: float) -> None:
    """Agresti and Caffo's (2000) interval, with an imagined right and wrong answer for each model."""
    shares = (evidence.means.means / whole * evidence.counts + 1) / (evidence.counts + 2)
    variances, first, second = shares * (1 - shares) / (evidence.counts + 2), evidence.first, evidence.second
    _use_for_zero_one(
        evidence, whole * (shares[first] - shares[second]), whole**2 * (variances[first] + variances[second])
    )


def _use_for_zero_one(evidence: Evidence, means: Floats, variances: Floats) -> None:
    both, plain = evidence.both_zero_one, evidence.differences
    if both.any():
        evidence.intervals = Estimates(
            *np.where(
                both, [means, variances, np.full(len(both), np.inf)], [plain.means, plain.variances, plain.df]
            )
        )


def _with_run_noise(evidence: Evidence) -> Evidence:
    if run_means := evidence.scores.run_means:
        evidence.within_runs = evidence.means, evidence.differences
        evidence.differences = evidence.differences.plus(
            run_noise_between(run_means, evidence.first, evidence.second)
        )
        evidence.means = evidence.means.plus(run_noise(run_means))
    return evidence


def _signed_ranks(differences: Floats, unit: float) -> tuple[Floats, Ints, Ints]:
    """Kerby's (2014) rank-biserial r, and how many differences are positive and negative.

    Single precision makes ties of differences that are equal but for rounding. Moving the sign to the
    lowest bit lets a plain sort carry it along, at a quarter of argsort's cost.
    """
    bits = np.multiply(differences, 1 / unit, out=np.empty(differences.shape, np.float32), casting="unsafe")
    bits += 0  # turns −0 into 0
    keys: NDArray[Any] = bits.view(np.uint32) << 1
    keys |= bits.view(np.uint32) >> 31
    keys.sort()
    width, negative = keys.shape[1], keys & 1
    sizes, lower = (
        np.where(keys[:, -1], width - (keys > 0).argmax(axis=1), 0),
        negative.sum(axis=1, dtype=np.uint32).astype(int),
    )
    negative *= np.arange(width, dtype=np.uint32)
    against = negative.sum(axis=1, dtype=np.int64) + lower * (sizes + 1.0 - width)
    # Among equal magnitudes the negative ones were sorted last, but they share the mean rank.
    rows, places = np.divmod(np.flatnonzero((keys[:, 1:] ^ keys[:, :-1]) == 1), max(width - 1, 1))
    shared, tied = np.full(len(rows), 0.5), keys[rows, places]
    is_long = (keys[rows, places - 1] == tied) | (keys[rows, (places + 2) % width] == tied + 1)
    if is_long.any():
        starts, ends = (_first_not_below(keys, rows[is_long], tied[is_long] + step) for step in (0, 2))
        shared[is_long] = (places[is_long] + 1 - starts) * (ends - places[is_long] - 1) / 2
    against -= np.bincount(rows, shared, len(keys))
    return np.where(sizes > 0, 1 - 4 * against / (sizes * (sizes + 1.0)), 0.0), sizes - lower, lower


def _first_not_below(keys: NDArray[Any], rows: Ints, wanted: NDArray[Any]) -> Ints:
    """`searchsorted`, with a row of its own for each search."""
    found = np.empty(len(rows), np.intp)
    starts = np.flatnonzero(np.diff(rows, prepend=-1)).tolist()
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        found[start:end] = keys[rows[start]].searchsorted(wanted[start:end])
    return found


def _variances_on_shared_items(values: Floats) -> Floats:
    """Entry [a, b] is the variance of model a's scores over the items that b has too."""
    anchors = np.take_along_axis(values, (~np.isnan(values)).argmax(axis=1)[:, None], axis=1)
    centred, present = cluster_totals(values - anchors, None)
    n = present @ present.T
    variances: Floats = (centred**2 @ present.T - (centred @ present.T) ** 2 / n) / (n - 1)
    return variances


def _standardised(differences: Floats, variances: Floats) -> Floats:
    return np.where((differences == 0) & (variances >= 0), 0.0, differences / np.sqrt(variances))


def _add_pooled_effects(evidence: Evidence, variances: Floats) -> None:
    """`variances` are those of single scores."""
    first, second, counts = evidence.first, evidence.second, evidence.counts
    squares = variances * (counts - 1)
    pooled = (squares[first] + squares[second]) / (counts[first] + counts[second] - 2)
    evidence.effects |= {"sd": np.sqrt(pooled), "cohens_d": _standardised(evidence.differences.means, pooled)}
