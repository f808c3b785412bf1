"""Evidence as numbers for the network: a row for each pair of cards and for each group."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.spelling import singulars
from oneaway.lexicon.vectors import SPACES, Float32s
from oneaway.search.groups import Indices, group_table
from oneaway.solvers.learned.evidence import PATTERNS, Evidence, Links

Named = Iterator[tuple[str, Float32s]]


class Features(NamedTuple):
    pairs: Float32s  # (pairs, features)
    groups: Float32s  # (groups, features)


class Subsets(NamedTuple):
    """Index arrays, with a column for each pair, triple or group."""

    pair_cards: Indices
    triple_cards: Indices
    group_cards: Indices
    group_pairs: Indices  # ab, ac, ad, bc, bd, cd
    group_triples: Indices


@cache
def subsets(cards: int) -> Subsets:
    members = group_table(cards).members.T.copy()
    smaller, within = [], []
    for size in (2, 3):
        chosen = np.array(list(combinations(range(cards), size))).T.copy()
        numbers = np.zeros((cards,) * size, dtype=np.intp)
        numbers[tuple(chosen)] = np.arange(chosen.shape[1])
        smaller.append(chosen)
        within.append(np.array([numbers[places] for places in combinations(members, size)]))
    return Subsets._make([*smaller, members, *within])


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


def _shared(links: Links, index: Subsets) -> dict[str, Float32s]:
    """How well the best tag covers each group: all four cards, or three of them."""
    threes, fours = links.shared_by(3), links.shared_by(4)
    in_triples = (threes.strengths * threes.sharpness[:, None]).take(index.triple_cards, axis=1)
    triples = in_triples.min(axis=1).max(axis=0, initial=0).take(index.group_triples)
    members = (fours.strengths * fours.sharpness[:, None]).take(index.group_cards, axis=1)
    weakest = members.min(axis=1)
    # A tag that more than four cards have is spread over the groups that they could form.
    rivals = (4 / fours.strengths.sum(axis=1, keepdims=True).clip(min=4)) ** 2
    return {
        "four": weakest.max(axis=0, initial=0),
        "only four": (members.sum(axis=1) * (weakest > 0) * (rivals / 4)).max(axis=0, initial=0),
        "many fours": np.log1p(np.square(weakest).sum(axis=0)),
        "best three": triples.max(axis=0),
        "usual three": triples.sum(axis=0) / 4,
    }


def _near(links: Links, index: Subsets) -> dict[str, Float32s]:
    """How near each group is to the centre of one list, and how much nearer than the other cards."""
    cosines = 4 * links.strengths.T
    members = cosines[index.group_cards]
    weakest, mean = members.min(axis=0), members.mean(axis=0)
    outsiders = (cosines.sum(axis=0) - 4 * mean) / max(1, len(cosines) - 4)
    fifth = np.sort(cosines, axis=0)[-min(5, len(cosines))]
    return {
        "weakest": weakest.max(axis=1),
        "mean": mean.max(axis=1),
        "both": (weakest + mean - outsiders).max(axis=1) / 2,
        "margin": (weakest - fifth + mean / 2).max(axis=1),
    }


def _group_features(evidence: Evidence) -> Named:
    index = subsets(len(evidence.lookup))
    for kind, links in evidence.tagged.items():
        for name, values in _shared(links, index).items():
            yield f"{kind.name} {name}", values
    plays = [_shared(links, index) for links in evidence.wordplay]
    for number, play in enumerate(plays):
        for name in ("only four", "best three"):
            yield f"wordplay {number} {name}", play[name]
    for name in plays[0]:
        yield f"wordplay {name}", np.max([play[name] for play in plays], axis=0)
    for name, values in _near(evidence.nearest, index).items():
        yield f"centre {name}", values
    yield "pattern four", _shared(evidence.patterns.where(evidence.patterns.tags < 4), index)["only four"]


def feature_names(evidence: Evidence) -> tuple[list[str], list[str]]:
    return [name for name, _ in _pair_features(evidence)], [name for name, _ in _group_features(evidence)]


def features(evidence: Evidence) -> Features:
    columns = ([values for _, values in named(evidence)] for named in (_pair_features, _group_features))
    return Features(*(np.array(values, dtype=np.float32).T.copy() for values in columns))
