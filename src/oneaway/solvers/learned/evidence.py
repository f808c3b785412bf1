"""What several cards of a board have in common, as tables of (link, card) strengths."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oneaway.lexicon.cards import Entries, Lookup
from oneaway.lexicon.store import UNKNOWN, Kind, Lexicon
from oneaway.lexicon.vectors import MEANING, Float32s
from oneaway.lexicon.wordplay import WORDPLAY, transformed
from oneaway.search.groups import Indices

# How far each kind of tag is trusted after wordplay, which meets many tags by chance.
_AFTER_WORDPLAY = np.array([1, 1, 1, 0.85, 0.7, 0.7, 0, 0, 0.95], dtype=np.float32)
_NEAREST_LISTS = 96
PATTERNS = (
    "the same letters",
    "rhymes",
    "palindromes",
    "a doubled sound",
    "the same start",
    "the same ending",
    "a shared word",
)


@dataclass(frozen=True)
class Links:
    """A row for each tag that the cards may share, and a column for each card."""

    tags: Indices
    strengths: Float32s  # how surely the card has the tag
    sharpness: Float32s  # near 1 for a tag that few words have, near 0 for a vague one

    def where(self, keep: np.ndarray) -> "Links":
        return Links(self.tags[keep], self.strengths[keep], self.sharpness[keep])

    def shared_by(self, cards: int) -> "Links":
        return self.where(np.count_nonzero(self.strengths, axis=1) >= cards)


def _sharpness(lexicon: Lexicon, tags: Indices) -> Float32s:
    return np.array(1 - np.log(lexicon.tag_sizes[tags].clip(min=8) / 8) / 7, dtype=np.float32)


def _shared_tags(lookup: Lookup, found: Entries, at_least: int, trust: Float32s | None = None) -> Links:
    lexicon = lookup.lexicon
    rows, tags, weights = lexicon.tags(found.entries)
    weights *= found.weights[rows]
    if trust is not None:
        weights *= trust[lexicon.tag_kinds[tags]]
        trusted = weights > 0
        rows, tags, weights = rows[trusted], tags[trusted], weights[trusted]
    unique, places = np.unique(tags, return_inverse=True)
    strengths = np.zeros(len(unique) * len(lookup), dtype=np.float32)
    np.maximum.at(strengths, places * len(lookup) + found.cards[rows], weights)
    table = strengths.reshape(len(unique), len(lookup))
    keep = np.count_nonzero(table, axis=1) >= at_least
    return Links(unique[keep], table[keep], _sharpness(lexicon, unique[keep]))


def _one_card_each(found: Entries) -> Entries:
    """Two cards that turn into one word are no sign of a theme, so only the likelier keeps it."""
    order = np.argsort(-found.weights, kind="stable")
    return found.where(order[np.unique(found.entries[order], return_index=True)[1]])


def _nearest_lists(lookup: Lookup) -> Links:
    """The lists whose centres are nearest to four cards, and each card's cosine with them."""
    tags, centres = lookup.lexicon.centres
    cosines = centres @ np.ascontiguousarray(lookup.vectors[:, MEANING].T)
    closest = np.sort(cosines, axis=1)[:, -4:]
    count = min(_NEAREST_LISTS, len(tags))
    nearest = np.argpartition(closest[:, 0] + closest[:, 1], -count)[-count:]
    return Links(tags[nearest], cosines[nearest], np.ones(count, dtype=np.float32))


def _patterns(lookup: Lookup) -> Links:
    """Likenesses of spelling and sound. A row's tag is its place in `PATTERNS`."""
    rows: defaultdict[tuple[int, object], Float32s] = defaultdict(lambda: np.zeros(len(lookup), np.float32))
    for card, (key, words, entry) in enumerate(zip(lookup.keys, lookup.words, lookup.entries, strict=True)):
        half = len(key) // 2
        values = (
            ["".join(sorted(key))],
            [entry != UNKNOWN and lookup.lexicon.rhymes[entry]],
            [len(key) > 2 and key == key[::-1]],
            [half > 1 and (key[1:half] == key[half + 1 :] or (half > 2 and key[2:half] == key[half + 2 :]))],
            [key[:3]],
            [len(key) > 3 and key[-3:]],
            words,
        )
        for pattern, candidates in enumerate(values):
            for value in filter(None, candidates):
                rows[pattern, value][card] = 1
    strengths = np.array(list(rows.values()), dtype=np.float32).reshape(-1, len(lookup))
    tags = np.array([pattern for pattern, _ in rows], dtype=np.intp)
    return Links(tags, strengths, np.ones(len(rows), dtype=np.float32)).shared_by(2)


class Evidence:
    """Everything that may join the cards of one board. Both the scores and the themes come from it."""

    def __init__(self, lookup: Lookup, views: Sequence[Float32s] = ()) -> None:
        """`views` are further unit vectors for the cards, from a live model."""
        self.lookup, self.views = lookup, views
        direct = _shared_tags(lookup, lookup.tagged, 2)
        kinds = lookup.lexicon.tag_kinds[direct.tags]
        self.tagged = {kind: direct.where(kinds == kind) for kind in Kind}
        self.wordplay = [
            _shared_tags(lookup, _one_card_each(transformed(lookup, wordplay)), 3, _AFTER_WORDPLAY)
            for wordplay in WORDPLAY
        ]
        self.nearest = _nearest_lists(lookup)
        self.patterns = _patterns(lookup)
