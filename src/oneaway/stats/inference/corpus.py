"""Metrics that are no mean of per-item scores, such as F1, BLEU, ROC AUC or perplexity.

The test swaps two models' answers on random halves of the items; the intervals are bootstrap percentiles.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.special import ndtr

from oneaway.stats.data import Floats, Ints, Plan
from oneaway.stats.inference.estimates import Estimates
from oneaway.stats.inference.evidence import Evidence, Outcome
from oneaway.stats.inference.permutation import EXACT, RESAMPLED
from oneaway.stats.inference.subsets import Subsets

NORMAL = "normal"
_MOST_SUMS = 20_000_000


class Resampled(NamedTuple):
    values: Floats  # each model's metric
    bootstrap: Floats  # models × subsets
    swapped: Floats  # pairs × subsets: the difference, with the answers swapped on that subset


class Corpus(Protocol):
    """Every model's answers to the same items, which come in an order that their content fixes."""

    @property
    def clusters(self) -> Ints:
        """Each item's independent unit, numbered from 0."""

    def resample(self, subsets: Subsets, first: Ints, second: Ints) -> Resampled: ...


@dataclass
class Counts:
    """A metric that is a function of totals, so that only per-item counts need resampling."""

    counts: list[Any]  # for each model, kinds of count × items; dense or sparse
    of_totals: Callable[[Floats], Floats]  # takes the kinds along the first axis
    clusters: Ints

    def resample(self, subsets: Subsets, first: Ints, second: Ints) -> Resampled:
        if isinstance(self.counts[0], np.ndarray):
            rows = np.vstack(self.counts)
        else:
            from scipy import sparse

            rows = sparse.vstack(self.counts, format="csc")
        totals = np.asarray(rows.sum(axis=1), float).reshape(len(self.counts), -1, 1)
        bootstrap, swapped = [], []
        for part in subsets.split(_MOST_SUMS // rows.shape[0]):
            sums = part.sums(rows, self.clusters).reshape(len(totals), -1, part.count).astype(float)
            bootstrap.append([self.of_totals(2 * own) for own in sums])
            moved = (sums[b] - sums[a] for a, b in zip(first, second, strict=True))
            swapped.append(
                [
                    self.of_totals(totals[a] + own) - self.of_totals(totals[b] - own)
                    for a, b, own in zip(first, second, moved, strict=True)
                ]
            )
        return Resampled(
            np.array([self.of_totals(own)[0] for own in totals]), np.hstack(bootstrap), np.hstack(swapped)
        )


@dataclass
class Curves:
    """ROC AUC. Swapping ranks changes a difference of AUCs linearly (Bandos et al. 2005)."""

    ranks: Floats  # models × items
    positive: Any
    clusters: Ints

    def _placements(self, own: int, other: int) -> Floats:
        """Each item's part in the AUC of model `own`'s scores against `other`'s for the opposite class."""
        parts = np.empty(self.ranks.shape[1])
        for mine in (self.positive, ~self.positive):
            rivals, scores = np.sort(self.ranks[other, ~mine]), self.ranks[own, mine]
            below = (rivals.searchsorted(scores) + rivals.searchsorted(scores, "right")) / (2 * len(rivals))
            parts[mine] = (below if mine is self.positive else 1 - below) / len(scores)
        return parts

    def resample(self, subsets: Subsets, first: Ints, second: Ints) -> Resampled:
        own = np.array([self._placements(model, model) for model in range(len(self.ranks))])
        values, sizes = (
            own.sum(axis=1) / 2,
            np.where(self.positive, self.positive.sum(), (~self.positive).sum()),
        )
        terms = (
            np.array(
                [
                    own[a] - own[b] + self._placements(a, b) - self._placements(b, a)
                    for a, b in zip(first, second, strict=True)
                ]
            )
            / 2
        )
        sums = subsets.sums(np.vstack([own - values[:, None] / sizes, terms]), self.clusters).astype(float)
        return Resampled(
            values,
            values[:, None] + 2 * sums[: len(own)],
            (values[first] - values[second])[:, None] - 2 * sums[len(own) :],
        )


@dataclass
class Calls:
    """Any function of the true values and one model's predictions, called afresh for each resample."""

    function: Callable[[Any, Any], float]
    truth: Any
    predictions: Any  # models × items
    clusters: Ints

    def _on_half(self, items: Ints, model: int) -> float:
        try:
            return float(self.function(self.truth[items], self.predictions[model][items]))
        except (ValueError, ZeroDivisionError):  # such as a half with one class
            return np.nan

    def resample(self, subsets: Subsets, first: Ints, second: Ints) -> Resampled:
        values = np.array([float(self.function(self.truth, own)) for own in self.predictions])
        bootstrap, swapped = [], []
        for part in subsets.split(64):
            for half in part.members(self.clusters).T.astype(bool):
                bootstrap.append(
                    [self._on_half(np.flatnonzero(half).repeat(2), model) for model in range(len(values))]
                )
                half = half.reshape(-1, *[1] * (self.predictions.ndim - 2))
                mixed = (
                    [np.where(half, self.predictions[y], self.predictions[x]) for x, y in ((a, b), (b, a))]
                    for a, b in zip(first, second, strict=True)
                )
                swapped.append(
                    [
                        self.function(self.truth, one) - self.function(self.truth, other)
                        for one, other in mixed
                    ]
                )
        return Resampled(values, np.array(bootstrap).T, np.array(swapped).T)


def _percentiles(samples: Floats, alpha: float) -> Floats:
    bounds: Floats = np.nanquantile(samples, [alpha / 2, 1 - alpha / 2], axis=1)
    return bounds


def resampled(corpus: Corpus, plan: Plan) -> Evidence:
    """The evidence, whose `data` is the test's finished outcome."""
    (first, second), units = plan.pairs(), int(corpus.clusters.max()) + 1
    subsets = Subsets.draw(np.arange(units), plan.seed)
    with warnings.catch_warnings(action="ignore"):  # of halves on which the metric is undefined
        values, bootstrap, swapped = corpus.resample(subsets, first, second)
        observed, gaps = values[first] - values[second], bootstrap[first] - bootstrap[second]
        means = Estimates(values, np.nanvar(bootstrap, axis=1), np.full(len(values), units - 1.0))
        differences = Estimates(
            observed,
            np.nanvar(gaps, axis=1) if units > 1 else observed * np.nan,
            np.full(len(first), units - 1.0),
        )
        (low, high), bounds = _percentiles(gaps, plan.alpha), _percentiles(bootstrap, plan.alpha)
    spread = np.sqrt(np.nanmean(swapped**2, axis=1))
    hits = (~(np.abs(swapped) < (np.abs(observed) - 1e-5 * spread)[:, None])).sum(axis=1)
    found = Outcome(
        subsets.p_values(hits),
        observed,
        np.full(len(first), EXACT if subsets.is_complete else RESAMPLED, object),
        low,
        high,
    )
    if plan.alpha / (len(first) * plan.tasks) < 2 / subsets.count:  # the least p-value would decide
        beyond = hits == 0
        found.p_values[beyond] = np.minimum(
            found.p_values, np.maximum(2 * ndtr(-np.abs(observed) / spread), 2.0 ** (1 - units))
        )[beyond]
        found.methods[beyond] = NORMAL
    n = float(len(corpus.clusters))
    effects = {"n": np.full(len(first), n)}
    return Evidence(
        plan,
        "corpus",
        found,
        first,
        second,
        means,
        differences,
        np.full(len(values), n),
        effects,
        (bounds[0], bounds[1]),
    )
