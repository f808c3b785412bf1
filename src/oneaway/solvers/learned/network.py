"""The network that turns features into a score per group. The same code runs on numpy and on torch.

Training puts a batch of boards on the first axis of every array.
"""

from collections.abc import Mapping
from functools import reduce
from itertools import accumulate, pairwise
from types import ModuleType
from typing import Any

import numpy as np

from oneaway.lexicon.vectors import Float32s
from oneaway.solvers.learned.candidates import FAMILIES
from oneaway.solvers.learned.features import Features
from oneaway.solvers.learned.subsets import Subsets

Network = dict[str, Float32s]

PAIR_HIDDEN, PAIR_OUTPUTS, FIT_HIDDEN, GROUP_HIDDEN = 32, 8, 24, 32
_FAMILY_ROWS = [slice(*ends) for ends in pairwise(accumulate(FAMILIES.values(), initial=0))]
_LOG_FITS = (-12, 6)  # so that a product of four stays within float32


def layer_shapes(features: Features) -> dict[str, tuple[int, int]]:
    return {
        "pair_in": (features.pairs.shape[-1], PAIR_HIDDEN),
        "pair_out": (PAIR_HIDDEN, PAIR_OUTPUTS),
        "fit_in": (features.fits.shape[-1], FIT_HIDDEN),
        "candidate_in": (features.candidates.shape[-1], FIT_HIDDEN),
        "card_in": (features.cards.shape[-1], FIT_HIDDEN),
        "fit_out": (FIT_HIDDEN, 1),
        "group_in": (3 * PAIR_OUTPUTS + len(FAMILIES), GROUP_HIDDEN),
        "group_out": (GROUP_HIDDEN, 1),
    }


def _layer(weights: Mapping[str, Any], name: str, inputs: Any) -> Any:
    return inputs @ weights[name] + weights[f"{name}_bias"]


def card_fits(weights: Mapping[str, Any], features: Any, xp: ModuleType = np) -> Any:
    """How well each card fits each candidate theme. A theme's support for a group is the product of four."""
    hidden = (
        features.fits @ weights["fit_in"]
        + _layer(weights, "candidate_in", features.candidates)[..., None, :]
        + _layer(weights, "card_in", features.cards)[..., None, :, :]
    )
    logs = _layer(weights, "fit_out", hidden.clip(min=0))[..., 0] - 1
    return xp.exp(logs.clip(*_LOG_FITS)) * features.candidates[..., :1]


def _supports(fits: Any, index: Subsets) -> list[Any]:
    """For each family, its themes' total support for each group, as products of two pairs' products."""
    first, second = index.pair_cards
    pairs = fits[..., first] * fits[..., second]
    tables = (pairs[..., rows, :].swapaxes(-1, -2) @ pairs[..., rows, :] for rows in _FAMILY_ROWS)
    return [table.reshape(*table.shape[:-2], -1)[..., index.group_halves] for table in tables]


def forward(
    weights: Mapping[str, Any], features: Any, index: Subsets, xp: ModuleType = np
) -> tuple[Any, Any]:
    """A log-score for each group, and the `card_fits` behind them."""
    judged = _layer(weights, "pair_out", _layer(weights, "pair_in", features.pairs).clip(min=0))
    ab, ac, ad, bc, bd, cd = (judged[..., numbers, :] for numbers in index.group_pairs)
    ties = [ab + ac + ad, ab + bc + bd, ac + bc + cd, ad + bd + cd]  # of each card to the other three
    pooled = [sum(ties) / 12, reduce(xp.minimum, ties) / 3, reduce(xp.minimum, [ab, ac, ad, bc, bd, cd])]
    fits = card_fits(weights, features, xp)
    supports = _supports(fits, index)
    themed = [xp.log(support + 1e-3)[..., None] / 4 for support in supports]
    inputs = xp.concatenate([*pooled, *themed], axis=-1)
    scores = _layer(weights, "group_out", _layer(weights, "group_in", inputs).clip(min=0))[..., 0]
    return scores + xp.log1p(sum(supports)), fits
