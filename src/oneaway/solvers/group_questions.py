"""Questions about four cards at once, spent on the groups that search finds likeliest."""

import numpy as np
from numpy.typing import NDArray

from oneaway.search.exact import ExactSearch
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.judge import Judge

_ROUNDS = 5
# One answer about a group weighs as much as the answers about its six pairs.
_WEIGHT = 6


def rescore_likeliest(judge: Judge, scores: Floats, eligible: NDArray[np.bool_], groups: int) -> Floats:
    """Add the model's verdict to the scores of up to `groups` eligible groups.

    Each round searches again, so a group that the model rejects makes way for its rivals. A group that is
    never asked about gets the verdict of a poor one that was: the lower quartile.
    """
    members = group_table(len(judge.board)).members
    verdicts, current = np.full(len(scores), np.nan), scores
    for share in np.array_split(np.arange(groups), _ROUNDS):
        candidates = np.flatnonzero(eligible & np.isnan(verdicts))
        likelihood = ExactSearch(current).probabilities[candidates]
        chosen = candidates[np.lexsort((-current[candidates], -likelihood))[: len(share)]]
        if not len(chosen):
            break
        verdicts[chosen] = judge.ask([tuple(cards) for cards in members[chosen].tolist()])
        current = scores + _WEIGHT * np.where(np.isnan(verdicts), np.nanquantile(verdicts, 0.25), verdicts)
    return current
