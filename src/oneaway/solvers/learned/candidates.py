"""Candidate themes for a board, with signs of how well each card fits each.

A card may fit a theme that it is not tagged with: its vector lies near the theme's members, or one of its
own themes has similar members. That is how a card gets predicted descriptors.
"""

from typing import NamedTuple

import numpy as np

from oneaway.lexicon.store import THEME_KINDS, TRAITS, UNKNOWN, Kind
from oneaway.lexicon.vectors import GENERAL, MEANING, Float32s
from oneaway.lexicon.wordplay import WORDPLAY
from oneaway.search.groups import Indices
from oneaway.solvers.learned.evidence import Evidence, Links

# How many candidates are kept from the cards' themes, from their other tags, and after wordplay.
FAMILIES = {"themes": 64, "tags": 48, "wordplay": 48}
NO_WORDPLAY = -1
_SHORTLIST = 192  # themes whose soft matches are worked out
_SOFT_SIGNS = 4  # two as they are, then the same two less the board's mean
_USAGE = TRAITS.index("frequency"), TRAITS.index("listed")


class Candidates(NamedTuple):
    """A row for each candidate, family after family. A family that falls short is padded."""

    tags: Indices
    wordplay: Indices  # a place in `WORDPLAY`, or `NO_WORDPLAY`
    entries: Indices  # (candidates, cards): the entry through which a card has the tag
    fits: Float32s  # (candidates, cards, signs); the first sign is how surely the card has the tag
    traits: Float32s  # (candidates, traits); the first is 0 for padding


def _best_four(values: Float32s) -> Float32s:
    """How well each row covers its best four cards, with most weight on the weakest."""
    best = np.sort(values, axis=1)[:, -4:]
    covered: Float32s = best @ np.array([0.4, 0.3, 0.2, 0.1], dtype=np.float32)
    return covered


def _top(promise: Float32s, count: int) -> Indices:
    # Rounded, so that a CPU's last digits do not decide a near tie.
    return np.argsort(-promise.round(3), kind="stable")[:count]


def _best_match(vectors: Float32s, rows: Indices, strengths: Float32s) -> Float32s:
    """For each of these rows and each card, the best cosine with one of the card's own rows."""
    cards, own = np.nonzero(strengths.T)
    best = np.zeros((strengths.shape[1], len(rows)), dtype=np.float32)
    if len(own):
        cosines = (vectors @ np.ascontiguousarray(vectors[rows].T))[own] * strengths[own, cards, None] ** 0.5
        starts = np.flatnonzero(np.diff(cards, prepend=-1))
        best[cards[starts]] = np.maximum.reduceat(cosines, starts)
    return best.T


def _from_themes(evidence: Evidence) -> tuple[Links, Float32s]:
    lookup, links, centres = evidence.lookup, evidence.themes, evidence.centres
    near = centres @ np.ascontiguousarray(lookup.vectors[:, MEANING].T)
    rows = _top(_best_four(near - near.mean(axis=1, keepdims=True) / 2 + 0.15 * links.strengths), _SHORTLIST)
    signs = np.stack([2 * near[rows], _best_match(centres, rows, links.strengths)], axis=-1)
    signs = np.concatenate([signs, signs - signs.mean(axis=1, keepdims=True)], axis=-1)
    kept = _top(_best_four(signs[..., 2:].sum(axis=-1)), FAMILIES["themes"])
    return links.where(rows[kept]), 2 * signs[kept]


def _sharpest(links: Links, count: int) -> Indices:
    surplus = links.strengths.sum(axis=1).clip(min=5) / 5
    return _top(_best_four(links.strengths) * links.sharpness / surplus, count)


def _family(
    evidence: Evidence, links: Links, wordplay: Indices, soft: Float32s | None, size: int
) -> Candidates:
    lookup, strengths = evidence.lookup, links.strengths
    count, cards = strengths.shape
    # How near each card is to the cards that have the tag, itself aside.
    others = (strengths.sum(axis=1, keepdims=True) - strengths).clip(min=0.5)
    nearness = []
    for vectors in (lookup.vectors[:, MEANING], lookup.vectors[:, GENERAL], *evidence.views):
        nearness.append(
            4 * strengths @ (vectors @ vectors.T * (1 - np.eye(cards, dtype=np.float32))) / others
        )
    if soft is None:
        soft = np.zeros((count, cards, _SOFT_SIGNS), dtype=np.float32)
    overall = strengths + soft[..., 2:].sum(axis=-1) / 3
    ranked = np.sort(np.pad(overall, ((0, 0), (1, 0))), axis=1)
    signs = [strengths, strengths > 0, overall - ranked[:, -5:-3].mean(axis=1, keepdims=True), *nearness]
    # Short and rare words turn up by chance in wordplay, and a phrase's words say less than it does.
    held, lengths = links.entries != UNKNOWN, np.strings.str_len(lookup.lexicon.keys[links.entries])
    own_lengths = np.array([max(1, len(key)) for key in lookup.keys])
    signs += [held * (lengths.clip(max=7) - 4) / 2, held * (lengths / own_lengths - 1).clip(max=1)]
    signs += [held * (lookup.lexicon.traits[links.entries, column] / 64 - 2) for column in _USAGE]
    fits = np.concatenate([np.stack(signs, axis=-1), soft], axis=-1)
    traits = np.column_stack(
        [
            np.ones(count),
            2 * links.sharpness - 1,
            np.log(lookup.lexicon.tag_sizes[links.tags].clip(max=16) / 16, dtype=np.float32),
            np.log(np.count_nonzero(strengths, axis=1) / 3),
            ranked[:, -5:-2],
            lookup.lexicon.tag_kinds[links.tags, None] == np.arange(len(Kind)),
            wordplay[:, None] == np.arange(len(WORDPLAY)),
        ]
    )
    parts = links.tags, wordplay, links.entries, fits.astype(np.float32), traits.astype(np.float32)
    return Candidates._make(
        np.concatenate([p, np.zeros((size - count, *p.shape[1:]), p.dtype)]) for p in parts
    )


def candidates(evidence: Evidence) -> Candidates:
    themes, soft = _from_themes(evidence)
    tags = Links.joined([links for kind, links in evidence.tagged.items() if kind not in THEME_KINDS])
    tags = tags.where(_sharpest(tags, FAMILIES["tags"]))
    played = Links.joined(evidence.wordplay)
    plays = np.repeat(np.arange(len(WORDPLAY)), [len(links.tags) for links in evidence.wordplay])
    rows = _sharpest(played, FAMILIES["wordplay"])
    families = [
        _family(evidence, themes, np.full(len(themes.tags), NO_WORDPLAY), soft, FAMILIES["themes"]),
        _family(evidence, tags, np.full(len(tags.tags), NO_WORDPLAY), None, FAMILIES["tags"]),
        _family(evidence, played.where(rows), plays[rows], None, FAMILIES["wordplay"]),
    ]
    return Candidates._make(np.concatenate(parts) for parts in zip(*families, strict=True))
