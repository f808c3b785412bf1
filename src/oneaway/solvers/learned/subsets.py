"""Index arrays that lead between a board's cards, pairs, triples and groups."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from oneaway.search.groups import Indices, group_table


class Subsets(NamedTuple):
    """Index arrays, with a column for each pair, triple or group."""

    pair_cards: Indices
    triple_cards: Indices
    group_cards: Indices
    group_pairs: Indices  # ab, ac, ad, bc, bd, cd
    group_triples: Indices
    group_halves: Indices  # the place of (ab, cd) in a flattened table of pairs by pairs


@cache
def subsets(cards: int) -> Subsets:
    members = group_table(cards).members.T.copy()
    smaller, within = [], []
    for size in (2, 3):
        chosen = np.array(list(combinations(range(cards), size))).T.copy()
        numbers = np.zeros((cards,) * size, dtype=np.intp)
        numbers[tuple(chosen)] = np.arange(chosen.shape[1])
        smaller.append(chosen)
        within.append(np.array([numbers[places] for places in combinations(members, size)]))
    return Subsets._make([*smaller, members, *within, within[0][0] * smaller[0].shape[1] + within[0][5]])
