"""First hints: a sentence that points towards a theme and stops short of it."""

import numpy as np

from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.store import TRAITS
from oneaway.search.groups import Indices

_PARTS_OF_SPEECH = {"verb": "verbs", "adjective": "adjectives", "noun": "nouns"}


def meaning_nudge(lookup: Lookup, group: Indices) -> str:
    shares = {name: lookup.traits[group, TRAITS.index(part)] for part, name in _PARTS_OF_SPEECH.items()}
    shared = [name for name, values in shares.items() if np.count_nonzero(values) == len(group)]
    # Where all four can be both, there is no telling which is meant.
    cards = f"four {shared[0]}" if len(shared) == 1 and shared[0] != "nouns" else "four cards"
    return f"Look for {cards} that can mean much the same."


def blank_nudge(theme: str) -> str:
    return f"Try putting one word {'after' if theme.startswith('_') else 'before'} each card."
