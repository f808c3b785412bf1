"""Which colour each group of a partition has, from a log-score for each group in each colour."""

from itertools import permutations

import numpy as np

from oneaway.search.groups import Floats, Indices

ORDERS: Indices = np.array(list(permutations(range(4))))  # a row gives each group's level


def order_probabilities(scores: Floats) -> Floats:
    """The probability of each of `ORDERS`. `scores` ends in (groups, colours)."""
    totals = scores[..., np.arange(4), ORDERS].sum(axis=-1)
    weights: Floats = np.exp(totals - totals.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def colour_probabilities(scores: Floats) -> Floats:
    """The probability that each group has each colour, shaped like `scores`."""
    table: Floats = np.tensordot(order_probabilities(scores), np.eye(4)[ORDERS], 1)
    return table


def likeliest_order(scores: Floats) -> list[int]:
    """The order that gets the most colours right on average."""
    expected = colour_probabilities(scores)[np.arange(4), ORDERS].sum(axis=1)
    return list(map(int, ORDERS[expected.argmax()]))
