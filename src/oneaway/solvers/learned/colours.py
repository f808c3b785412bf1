"""A group's log-score for each colour: a linear model on what joins it, and on its cards."""

import numpy as np

from oneaway.lexicon.vectors import Float32s
from oneaway.search.groups import Floats
from oneaway.solvers.learned.features import Features
from oneaway.solvers.learned.subsets import subsets


def colour_signs(features: Features, fits: Float32s, scores: Floats, group: int) -> Float32s:
    """How strong the group's themes are and of which kinds, and what its cards and pairs are like."""
    index = subsets(len(features.cards))
    cards = index.group_cards[:, group]
    supports = fits[:, cards].prod(axis=1)
    shares = supports / (supports.sum() + 0.1)
    tagged = (features.fits[:, cards, 0] > 0).all(axis=1)
    signs = [
        [(scores[group] - np.median(scores)) / 5, np.log(supports.sum() + 1e-3) / 5],
        shares @ features.candidates,
        (features.candidates * (tagged * np.log1p(supports))[:, None]).max(axis=0) / 4,
        shares @ features.fits[:, cards].mean(axis=1),
        features.cards[cards].mean(axis=0),
        features.pairs[index.group_pairs[:, group]].mean(axis=0),
    ]
    return np.concatenate(signs, dtype=np.float32)
