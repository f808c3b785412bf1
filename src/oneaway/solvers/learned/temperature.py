"""Scales a board's scores by how far they can be trusted. Probabilities change, but never the answer."""

import numpy as np

from oneaway.search.exact import ExactSearch
from oneaway.search.groups import Floats
from oneaway.solvers.learned.features import Features

LOG_SCALES = (-1.0, 0.5)  # the least and the most


def trust_signs(features: Features, scores: Floats) -> Floats:
    """How strong the best groups are, how many rivals they have, and what sort of cards these are."""
    best = np.resize(np.sort(scores[ExactSearch(scores).best()]), 4)
    rivals = np.log((scores[:, None] > best - 2).sum(axis=0))
    strengths = (best - np.median(scores)) / 5
    return np.concatenate([[1], strengths, rivals / 2, 4 * features.cards.mean(axis=0)])


def tempered(scores: Floats, features: Features, weights: Floats) -> Floats:
    scaled: Floats = scores * np.exp(np.clip(trust_signs(features, scores) @ weights, *LOG_SCALES))
    return scaled
