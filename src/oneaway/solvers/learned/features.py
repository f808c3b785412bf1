"""Evidence as numbers for the network: for each card, pair of cards and candidate theme."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.spelling import singulars
from oneaway.lexicon.vectors import SPACES, Float32s
from oneaway.solvers.learned.candidates import Candidates, candidates
from oneaway.solvers.learned.evidence import PATTERNS, Evidence
from oneaway.solvers.learned.subsets import subsets

Named = Iterator[tuple[str, Float32s]]


class Features(NamedTuple):
    pairs: Float32s  # (pairs, features)
    cards: Float32s  # (cards, features)
    candidates: Float32s  # (candidate themes, features)
    fits: Float32s  # (candidate themes, cards, features)


def _card_features(lookup: Lookup) -> Float32s:
    shapes = [
        (
            len(words) > 1,
            min(len(key), 15) / 10,
            any(singulars(key)),
            key.endswith(("ing", "ed")),
            len(key) <= 2 or not key.isalpha(),
        )
        for key, words in zip(lookup.keys, lookup.words, strict=True)
    ]
    return np.column_stack([lookup.traits, ~lookup.known, shapes]).astype(np.float32)


def _similarities(evidence: Evidence) -> Named:
    """Square tables of how alike each two cards are."""
    lookup = evidence.lookup
    for name, space in SPACES.items():
        yield name, 4 * lookup.vectors[:, space] @ lookup.vectors[:, space].T
    for number, view in enumerate(evidence.views):
        yield f"view {number}", 5 * view @ view.T
    for kind, links in evidence.tagged.items():
        weights = links.strengths * links.sharpness[:, None] ** 2
        yield kind.name, np.log1p(2 * weights.T @ weights)


def _pair_features(evidence: Evidence) -> Named:
    cards = len(evidence.lookup)
    first, second = subsets(cards).pair_cards
    for name, table in _similarities(evidence):
        np.fill_diagonal(table, 0)
        usual = table.sum(axis=0) / (cards - 1)
        yield name, table[first, second]
        yield f"{name} above usual", table[first, second] - (usual[first] + usual[second]) / 2
        if name in SPACES:
            third_best = np.sort(table, axis=0)[-3]
            yield (
                f"{name} above rivals",
                table[first, second] - np.maximum(third_best[first], third_best[second]),
            )
    for number, pattern in enumerate(PATTERNS):
        rows = evidence.patterns.strengths[evidence.patterns.tags == number]
        yield f"pattern {pattern}", (rows[:, first] * rows[:, second]).max(axis=0, initial=0)
    for number, values in enumerate(_card_features(evidence.lookup).T):
        yield f"card {number} low", np.minimum(values[first], values[second])
        yield f"card {number} high", np.maximum(values[first], values[second])


def features(evidence: Evidence, themes: Candidates | None = None) -> Features:
    themes = themes or candidates(evidence)
    pairs = np.array([values for _, values in _pair_features(evidence)], dtype=np.float32).T.copy()
    return Features(pairs, _card_features(evidence.lookup), themes.traits, themes.fits)
