"""Fits the small models on top of the networks, from scores of boards that a network never saw."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import minimize

from oneaway.search.colours import colour_probabilities, order_probabilities
from oneaway.search.exact import ExactSearch
from oneaway.search.groups import Floats
from oneaway.solvers.learned.temperature import LOG_SCALES

Loss = Callable[[Floats], tuple[float, Floats]]  # a value and its gradient

# Partitions this far below the best hardly move a gradient, and leaving them out halves the time.
MARGIN = 9
_BLEND_PRIOR, _TEMPERATURE_PRIOR, _COLOUR_PRIOR = 10, 30, 2
_GRID = np.linspace(*LOG_SCALES, 5)


def _ridge(loss: Loss, start: Floats, prior: float) -> Floats:
    """The weights with the least loss. Few boards leave them near `start`."""

    def penalised(weights: Floats) -> tuple[float, Floats]:
        total, gradient = loss(weights)
        return total + prior * np.square(weights - start).sum() / 2, gradient + prior * (weights - start)

    found: Floats = minimize(penalised, start, jac=True, method="L-BFGS-B", tol=1e-6).x
    return found


def fit_blend(looks: Sequence[tuple[Floats, list[int]]]) -> list[float]:
    """The weights of `second_look`'s rows, from looks and answers."""

    def loss(blend: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros(2)
        for look, answer in looks:
            search = ExactSearch(blend @ look, MARGIN)
            total += search.log_total - search.scores[answer].sum()
            gradient += look @ search.probabilities - look[:, answer].sum(axis=1)
        return total, gradient

    return [round(weight, 3) for weight in _ridge(loss, np.array([1.0, 0.0]), _BLEND_PRIOR).tolist()]


def stated_losses(scores: Floats, answer: list[int]) -> list[float]:
    """At each scale of the grid, the log loss of the probabilities stated for the best partition's groups."""
    best = ExactSearch(scores).best()
    stated = np.array([ExactSearch(scores * scale, MARGIN).probabilities[best] for scale in np.exp(_GRID)])
    return list(-np.log(np.where(np.isin(best, answer), stated, 1 - stated) + 1e-4).sum(axis=1))


def fit_temperature(signs: Floats, losses: Floats) -> Floats:
    """The weights of `trust_signs`, from each board's signs and `stated_losses`."""
    curves = CubicSpline(_GRID, np.eye(len(_GRID)))

    def loss(weights: Floats) -> tuple[float, Floats]:
        free = signs @ weights
        at = free.clip(*LOG_SCALES)
        slopes = (curves(at, 1) * losses).sum(axis=1) * (at == free)
        return (curves(at) * losses).sum(), slopes @ signs

    return _ridge(loss, np.zeros(signs.shape[1]), _TEMPERATURE_PRIOR)


def fit_colours(signs: Floats) -> Floats:
    """A column of weights for each colour. `signs` is (puzzles, groups from yellow to purple, signs)."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = signs @ weights.reshape(-1, 4)
        errors = colour_probabilities(scores) - np.eye(4)
        return -np.log(order_probabilities(scores)[:, 0]).sum(), np.einsum(
            "pgs,pgc->sc", signs, errors
        ).ravel()

    return _ridge(loss, np.zeros(4 * signs.shape[-1]), _COLOUR_PRIOR).reshape(-1, 4)
