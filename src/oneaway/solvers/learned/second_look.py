"""Where `deep` is unsure, its model reads three cards together and says which card would come next.

Reading cards one at a time misses a link that shows only in company: "scoop" belongs with "anchor, desk,
deadline" for a sense that it does not have alone.
"""

from collections.abc import Callable, Sequence

import numpy as np

from oneaway.search.exact import ExactSearch
from oneaway.search.groups import Floats, Indices
from oneaway.solvers.learned.subsets import Subsets, subsets

# For each start of a list, how likely each card is to come next: logits, shaped (starts, cards).
NextCards = Callable[[Sequence[Sequence[str]], Sequence[str]], Floats]

_SURE = 0.9  # the probability of the best partition, above which the model is not asked
_TRIPLES = 20
_TEMPERATURE = 1.5  # spreads the questions over more rivals than the scores alone would


def _doubtful_triples(scores: Floats, index: Subsets) -> Indices:
    chances = ExactSearch(scores / _TEMPERATURE).probabilities
    doubt = np.bincount(index.group_triples.ravel(), np.tile(chances * (1 - chances), 4))
    return np.argsort(-doubt, kind="stable")[:_TRIPLES]


def _above_usual(logits: Floats, outside: np.ndarray) -> Floats:
    """Removes what is usual for each triple, and for each card: a common word follows anything."""
    for axis in (1, 0) * 3 + (1,):
        counts = outside.sum(axis, keepdims=True).clip(min=1)
        logits = logits - (logits * outside).sum(axis, keepdims=True) / counts
    return logits


def second_look(scores: Floats, texts: Sequence[str], next_cards: NextCards) -> Floats | None:
    """Two rows to blend: the scores, and how well each group's cards follow its other three.

    None where the scores are sure enough without it.
    """
    _, (best_chance,) = ExactSearch(scores).top(1)
    if best_chance >= _SURE:
        return None
    index = subsets(len(texts))
    triples = _doubtful_triples(scores, index)
    members = index.triple_cards.T[triples]
    outside = (members[:, :, None] != np.arange(len(texts))).all(axis=1)
    follows = np.zeros((index.triple_cards.shape[1], len(texts)))
    logits = next_cards([[texts[card] for card in triple] for triple in members], texts)
    follows[triples] = _above_usual(logits, outside)
    # A group's triples leave out its last card first.
    total = follows[index.group_triples, index.group_cards[::-1]].sum(axis=0)
    asked = np.isin(index.group_triples, triples).sum(axis=0)
    return np.array([scores, total / asked.clip(min=1)])
