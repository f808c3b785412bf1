"""Ties weights to the code that made their features.

A digest of that code settles it at once. If the code has been edited, the features and scores of two fixed
boards show whether the edit matters, so that a new comment does not cost anyone their weights.
"""

import pkgutil
from functools import cache

import numpy as np

from oneaway.files import digest_bytes
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.store import Lexicon
from oneaway.lexicon.vectors import GENERAL
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.learned.features import features
from oneaway.solvers.learned.network import Network, forward
from oneaway.solvers.learned.subsets import subsets

_SOURCES = {
    "lexicon": ("cards", "descriptions", "live", "prompt", "spelling", "store", "vectors", "wordplay"),
    "solvers/learned": (
        "candidates",
        "colours",
        "evidence",
        "features",
        "network",
        "second_look",
        "subsets",
        "temperature",
    ),
}
# Between them, these meet every kind of tag, wordplay and unknown card.
_PROBES = (
    "oak, elms, ash, the birch, sprint, dashing, hurried, race, meat, snow, odd, eye, "
    "plumber, figment, limerick, pearl",
    "bare, dear, hoarse, mousse, least, slate, stale, tales, level, ping-pong, 42, 🎺, "
    "red tape, blue moon, green old trumpet, jazzflute",
)
_TOLERANCE = 2e-3  # for another CPU's rounding


@cache
def code_digest() -> str:
    paths = (f"{folder}/{name}.py" for folder, names in _SOURCES.items() for name in names)
    return digest_bytes((b"".join((pkgutil.get_data("oneaway", path) or b"").split()) for path in paths), 16)


def probe(lexicon: Lexicon, network: Network, views: int) -> list[float]:
    """The mean of each feature on the fixed boards, and some scores. `views` counts a live model's."""
    values = []
    for cards in _PROBES:
        lookup = Lookup(lexicon, cards.split(", "))
        found = features(Evidence(lookup, [lookup.vectors[:, GENERAL]] * views))
        values += [part.reshape(-1, part.shape[-1]).mean(axis=0) for part in found]
        values.append(forward(network, found, subsets(len(lookup)))[0][::40])
    return [round(value, 5) for value in np.concatenate(values).tolist()]


def probes_agree(lexicon: Lexicon, network: Network, views: int, recorded: list[float]) -> bool:
    try:
        return bool(np.allclose(probe(lexicon, network, views), recorded, atol=_TOLERANCE))
    except (KeyError, ValueError):  # the number of features or layers has changed
        return False
