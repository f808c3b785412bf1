"""Lays tags and vectors out as the arrays that `Lexicon` reads."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oneaway.lexicon.builder.tags import LIST_KINDS, Tag
from oneaway.lexicon.store import Kind
from oneaway.lexicon.vectors import MEANING, Float32s, pack_vectors

Arrays = dict[str, NDArray[Any]]

# A tag on more entries than this says next to nothing about a group.
_LARGEST_TAG = 1200


def useful_tags(tags: Iterable[Tag], entries: dict[str, int]) -> list[Tag]:
    """The tags that can join cards, cut down to the members that the lexicon holds."""
    kept = []
    for tag in tags:
        members = {key: weight for key, weight in tag.members.items() if key in entries}
        if (2 if tag.kind is Kind.SENSE else 4) <= len(members) <= _LARGEST_TAG:
            kept.append(Tag(tag.kind, tag.name, members))
    return kept


def list_members(tags: Sequence[Tag], entries: dict[str, int]) -> dict[int, list[int]]:
    """The entries of each word list, by tag."""
    lists = {number: tag for number, tag in enumerate(tags) if tag.kind in LIST_KINDS.values()}
    return {number: [entries[key] for key in tag.members] for number, tag in lists.items()}


def tag_arrays(tags: Sequence[Tag], entries: dict[str, int]) -> Arrays:
    pairs = sorted(
        (entries[key], number << 8 | round(255 * weight))
        for number, tag in enumerate(tags)
        for key, weight in tag.members.items()
    )
    owners, packed = np.array(pairs, dtype=np.uint32).T
    names = [tag.name.encode() for tag in tags]
    return {
        "tag_starts": np.searchsorted(owners, np.arange(len(entries) + 1)).astype(np.int32),
        "tags": packed.copy(),
        "tag_kinds": np.array([tag.kind for tag in tags], dtype=np.uint8),
        # Doubtful members count for little, so that noise does not make a sharp tag look vague.
        "tag_sizes": np.array([max(2, sum(w * w for w in tag.members.values())) for tag in tags], np.uint16),
        "name_starts": np.cumsum([0, *map(len, names)], dtype=np.int32),
        "names": np.frombuffer(b"".join(names), dtype=np.uint8),
    }


def vector_arrays(vectors: Float32s, lists: dict[int, list[int]]) -> Arrays:
    centres = [vectors[entries, MEANING].mean(axis=0) for entries in lists.values()]
    return {
        "vectors": pack_vectors(vectors),
        "centres": pack_vectors(np.array(centres)),
        "centre_tags": np.array(list(lists), dtype=np.int32),
    }
