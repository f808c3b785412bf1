"""What range scores can have, and whether they are all on one scale."""

import numpy as np

from oneaway.stats.data import Floats
from oneaway.stats.inputs.headings import WORDS, words

_FAR_LARGER = 5


def _says(metric: str | None, *kinds: str) -> bool:
    return any(WORDS[kind].intersection(words(metric or "")) for kind in kinds)


def is_share(metric: str | None) -> bool:
    """Whether it may be the share of items that were right."""
    return not _says(metric, "not_a_share", "unbounded", "signed", "cost")


def possible_range(scores: Floats, metric: str | None) -> tuple[float, float]:
    """Scores within 0 to 1, or 0 to 100, are taken to stay there, unless their name says otherwise."""
    least, most = np.nanmin(scores), np.nanmax(scores)
    if _says(metric, "signed") or least < 0:
        is_correlation = _says(metric, "correlations") and -1 <= least <= most <= 1
        return (-1, 1) if is_correlation else (-np.inf, np.inf)
    return 0, np.inf if most > 100 or _says(metric, "unbounded", "cost") else 1 if most <= 1 else 100


def scales_differ(task_means: Floats, metric: str | None) -> bool:
    """`task_means` is models × tasks."""
    sizes = np.nanmax(np.abs(task_means), axis=0)
    if (most := possible_range(task_means, metric)[1]) == 1:
        return False
    return bool(sizes.max() > sizes.min() * (50 if most == 100 else _FAR_LARGER))


def outsized_items(values: Floats) -> np.ndarray:
    """The few items whose scores are far larger than the rest's, if they hold most of the differences."""
    sizes, ranges = np.nanmean(np.abs(values), axis=0), np.nanmax(values, axis=0) - np.nanmin(values, axis=0)
    large = (
        np.flatnonzero(sizes > _FAR_LARGER * np.median(sizes[sizes > 0]))
        if sizes.any()
        else np.array([], int)
    )
    return large[np.argsort(-sizes[large])] if ranges[large].sum() > ranges.sum() / 2 else large[:0]


def in_other_units(means: Floats, largest: Floats, metric: str | None) -> np.ndarray:
    """The models whose scores look like fractions, beside others' percentages."""
    small = largest <= 1
    if small.all() or not small.any() or largest.max() > 100 or _says(metric, "unbounded", "signed", "cost"):
        return np.array([], int)
    others = means[~small]
    return np.flatnonzero(small & (others.min() > 10) & (100 * means > others.min() / 2) & (means < 1))


def missing_mark(scores: Floats, metric: str | None) -> float | None:
    """−1 or −999, if it is the only negative value among scores that are otherwise graded."""
    negative = np.unique(scores[scores < 0])
    if (
        len(negative) == 0
        or not np.isin(negative, (-1, -99, -100, -999, -9999)).all()
        or _says(metric, "signed")
    ):
        return None
    rest = scores[scores >= 0]
    return (
        float(negative[0])
        if len(rest) > 4 * (scores < 0).sum() and ((rest % 1).any() or rest.min() > 10)
        else None
    )
