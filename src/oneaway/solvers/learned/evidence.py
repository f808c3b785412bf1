"""What several cards of a board have in common, as tables of (link, card) strengths."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oneaway.lexicon.cards import Entries, Lookup, Tagged
from oneaway.lexicon.store import UNKNOWN, Kind, Lexicon, spans
from oneaway.lexicon.vectors import Float32s
from oneaway.lexicon.wordplay import WORDPLAY, transformed
from oneaway.search.groups import Indices

# How far each kind of tag is trusted after wordplay, which meets many tags by chance.
_AFTER_WORDPLAY = np.array([1, 1, 1, 0.85, 0.7, 0.7, 0, 0.95, 1, 0], dtype=np.float32)
_ENTRY_BITS = 24
PATTERNS = (
    "the same letters",
    "rhymes",
    "palindromes",
    "a doubled sound",
    "the same start",
    "the same ending",
    "a shared word",
)


class Links(NamedTuple):
    """A row for each tag that the cards may share, and a column for each card."""

    tags: Indices
    strengths: Float32s  # how surely the card has the tag
    sharpness: Float32s  # near 1 for a tag that few words have, near 0 for a vague one
    entries: Indices  # the entry through which the card has it, or `UNKNOWN`

    @classmethod
    def joined(cls, parts: Sequence["Links"]) -> "Links":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, keep: np.ndarray) -> "Links":
        return Links(*(part[keep] for part in self))

    def shared_by(self, cards: int) -> "Links":
        return self.where(np.count_nonzero(self.strengths, axis=1) >= cards)


def _sharpness(lexicon: Lexicon, tags: Indices) -> Float32s:
    return np.array(1 - np.log(lexicon.tag_sizes[tags].clip(min=8) / 8) / 7, dtype=np.float32)


def _links(lookup: Lookup, tagged: Tagged, at_least: int, themes_at_least: int) -> Links:
    """The tags that enough cards have."""
    lexicon, cards = lookup.lexicon, len(lookup)
    # One sort brings together each tag's cards, and puts a card's greatest weight for it last.
    packed = (tagged.tags.astype(np.int64) * cards + tagged.cards) << 8 | (tagged.weights * 255).astype(
        np.intp
    )
    packed = np.sort(packed << _ENTRY_BITS | (tagged.entries - UNKNOWN))
    packed = packed[np.diff(packed >> _ENTRY_BITS + 8, append=-1) != 0]
    tags, holders = np.divmod((packed >> _ENTRY_BITS + 8).astype(np.intp), cards)
    starts = np.flatnonzero(np.diff(tags, prepend=-1))
    counts = np.diff(starts, append=len(tags))
    kept = counts >= np.where(tags[starts] < lexicon.theme_count, themes_at_least, at_least)
    places, rows = spans(starts[kept], starts[kept] + counts[kept])
    table = np.zeros((np.count_nonzero(kept), cards), dtype=np.int64)
    table[rows, holders[places]] = packed[places]
    strengths, entries = (table >> _ENTRY_BITS & 255) / 255, table % 2**_ENTRY_BITS + UNKNOWN
    tags = tags[starts[kept]]
    return Links(tags, strengths.astype(np.float32), _sharpness(lexicon, tags), entries.astype(np.intp))


def _after_wordplay(lookup: Lookup, found: Entries) -> Links:
    tagged = found.tagged(lookup.lexicon)
    tagged = tagged._replace(weights=tagged.weights * _AFTER_WORDPLAY[lookup.lexicon.tag_kinds[tagged.tags]])
    trusted = np.flatnonzero(tagged.weights)
    return _links(lookup, Tagged._make(part[trusted] for part in tagged), 3, 3)


def _one_card_each(found: Entries) -> Entries:
    """Two cards that turn into one word are no sign of a theme, so only the likelier keeps it."""
    order = np.argsort(-found.weights, kind="stable")
    return found.where(order[np.unique(found.entries[order], return_index=True)[1]])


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
    return Links(
        tags, strengths, np.ones(len(rows), dtype=np.float32), np.full(strengths.shape, UNKNOWN)
    ).shared_by(2)


class Evidence:
    """Everything that may join the cards of one board. Both the scores and the themes come from it."""

    def __init__(self, lookup: Lookup, views: Sequence[Float32s] = ()) -> None:
        """`views` are further unit vectors for the cards, from a live model."""
        self.lookup, self.views = lookup, views
        direct = _links(lookup, lookup.tagged, 2, 1)
        self.themes = direct.where(direct.tags < lookup.lexicon.theme_count)  # even those of one card
        self.centres = lookup.lexicon.centres(self.themes.tags)
        direct = direct.shared_by(2)
        kinds = lookup.lexicon.tag_kinds[direct.tags]
        self.tagged = {kind: direct.where(kinds == kind.value) for kind in Kind}
        self.wordplay = [
            _after_wordplay(lookup, _one_card_each(transformed(lookup, wordplay))) for wordplay in WORDPLAY
        ]
        self.patterns = _patterns(lookup)
