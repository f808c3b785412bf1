"""The broad subject of a group, such as "sport" or "size and amount", for a first hint."""

import re
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

import numpy as np

from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.spelling import squash
from oneaway.lexicon.store import Lexicon
from oneaway.lexicon.vectors import MEANING, Float32s, unit_rows

# The least cosine with a subject. Cards with no theme may be wordplay, so they must lie nearer.
_NEAR, _NEAR_WITHOUT_THEME = 0.39, 0.5
_TWO_NEAREST = np.array([0.35, 0.65])  # one marker alone may match a card's other sense
_FILLER = re.compile(
    r"\b(kinds?|types?|things|items|parts?|words|that|are|in|on|for|with|to|do|as|at)\b", re.I
)


@lru_cache(maxsize=2)
def _markers(lexicon: Lexicon) -> dict[str, Float32s]:
    """The centres of each subject's descriptors."""
    centres = {}
    for line in files(__package__).joinpath("subjects.txt").read_text(encoding="utf-8").splitlines()[1:]:
        subject, descriptors = line.split(": ")
        tags = np.concatenate([lexicon.related(f"descriptor {squash(d)}") for d in descriptors.split(", ")])
        if len(tags := tags[tags < lexicon.theme_count]) >= len(_TWO_NEAREST):
            centres[subject] = lexicon.centres(tags)
    return centres


def subject_of(lexicon: Lexicon, cards: Sequence[str], theme: str | None) -> str | None:
    """The cards have many senses, and the theme's words pick out the one that is meant."""
    vectors = Lookup(lexicon, [*cards, _FILLER.sub(" ", theme or "")]).vectors[:, MEANING]
    target = unit_rows(unit_rows(vectors[:-1].sum(axis=0, keepdims=True)) + vectors[-1:])[0]
    nearness = {
        subject: float(np.sort(centres @ target)[-2:] @ _TWO_NEAREST)
        for subject, centres in _markers(lexicon).items()
    }
    least = _NEAR if theme else _NEAR_WITHOUT_THEME
    return max((s for s in nearness if nearness[s] >= least), key=nearness.__getitem__, default=None)
