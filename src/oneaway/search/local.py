"""Labelle's local search by card swaps, and annealing. Either can miss the best partition."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from oneaway.search.exact import board_size
from oneaway.search.groups import Floats, Indices, group_table

# `random` draws its k partitions from this many times k of the best.
_RANDOM_POOL = 3
_ANNEALING_STEPS = 100
_COOLING = 30  # the first temperature over the last


@dataclass(frozen=True)
class LocalSearch:
    """`beam` is Labelle's k. Within a search, a partition is a row of its groups' bit masks."""

    strategy: str = "greedy"
    beam: int = 10
    patience: int = 0
    seed: int = 42

    def best(self, scores: Floats) -> Indices:
        """The best partition found, as group numbers. The same scores always give the same one."""
        table = group_table(board_size(scores))
        if table.cards == 4:
            return np.zeros(1, dtype=np.intp)
        by_mask = np.zeros(1 << table.cards)
        by_mask[table.masks] = scores
        chance = np.random.default_rng(self.seed)
        deals = chance.permuted(np.tile(np.arange(table.cards), (self.beam, 1)), axis=1)
        partitions = (1 << deals).reshape(self.beam, -1, 4).sum(axis=2)
        if self.strategy == "annealing":
            partitions = _anneal(partitions, by_mask, chance)
        found = self._climb(partitions, by_mask, chance)
        return np.flatnonzero(np.isin(table.masks, found))

    def _climb(self, partitions: Indices, by_mask: Floats, chance: "np.random.Generator") -> Indices:
        """Try every swap of every kept partition, until `patience` further rounds bring no gain."""
        totals = by_mask[np.sort(partitions, axis=1)].sum(axis=1)
        best, best_total, stale = partitions[totals.argmax()], totals.max(), 0
        while stale <= self.patience:
            swapped = _distinct(_all_swaps(partitions))
            totals = by_mask[swapped].sum(axis=1)
            ranked = np.argsort(-totals, kind="stable")
            stale += 1
            if totals[ranked[0]] > best_total:
                best, best_total, stale = swapped[ranked[0]], totals[ranked[0]], 0
            if self.strategy == "random":
                ranked = chance.permutation(ranked[: _RANDOM_POOL * self.beam])
            partitions = swapped[ranked[: self.beam]]
        found: Indices = best
        return found


@cache
def _card_pairs(cards: int) -> Indices:
    return np.array([1 << a | 1 << b for a, b in combinations(range(cards), 2)])


def _swap(partitions: Indices, pairs: Indices) -> Indices:
    """Exchange two cards. Only a group that holds one of them changes."""
    return np.where(np.bitwise_count(partitions & pairs) == 1, partitions ^ pairs, partitions)


def _all_swaps(partitions: Indices) -> Indices:
    swapped = _swap(partitions[:, None], _card_pairs(4 * partitions.shape[1])[:, None])
    changed: Indices = swapped[(swapped != partitions[:, None]).any(axis=2)]
    return changed


def _distinct(partitions: Indices) -> Indices:
    partitions = np.sort(partitions, axis=1)
    # The last group follows from the others, which fit in one integer.
    keys = (partitions[:, :-1] << 16 * np.arange(partitions.shape[1] - 1)).sum(axis=1)
    return partitions[np.unique(keys, return_index=True)[1]]


def _anneal(partitions: Indices, by_mask: Floats, chance: "np.random.Generator") -> Indices:
    """The best partition that each chain meets. A step draws one of all the swaps by its Boltzmann weight."""
    pairs, chains = _card_pairs(4 * partitions.shape[1])[:, None], np.arange(len(partitions))
    best, best_totals = partitions.copy(), by_mask[partitions].sum(axis=1)
    # The median, since clues add huge bonuses to a few groups.
    scale = np.median(np.abs(by_mask[_swap(partitions[:, None], pairs)].sum(axis=2) - best_totals[:, None]))
    for temperature in scale * np.geomspace(1, 1 / _COOLING, _ANNEALING_STEPS):
        swapped = _swap(partitions[:, None], pairs)
        totals = by_mask[swapped].sum(axis=2)
        drawn = (totals + temperature * chance.gumbel(size=totals.shape)).argmax(axis=1)
        partitions, totals = swapped[chains, drawn], totals[chains, drawn]
        better = totals > best_totals
        best[better], best_totals[better] = partitions[better], totals[better]
    return best
