"""Lays tags and vectors out as the arrays that `Lexicon` reads."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oneaway.lexicon.builder.tags import Tag
from oneaway.lexicon.spelling import squash
from oneaway.lexicon.store import THEME_KINDS, Kind, relation_code
from oneaway.lexicon.vectors import MEANING, Float32s, pack_vectors

Arrays = dict[str, NDArray[Any]]

# A tag on more entries than this says next to nothing about a group.
_LARGEST_TAG = {Kind.DESCRIPTOR: 5000, Kind.TOPIC: 2000}
_LARGEST_OTHER_TAG = 1200
_SMALLEST_TAG = {Kind.DESCRIPTOR: 3, Kind.SENSE: 2}


def useful_tags(tags: Iterable[Tag], entries: dict[str, int]) -> list[Tag]:
    """The tags that can join cards, cut down to the members that the lexicon holds. Themes come first."""
    kept = []
    for tag in tags:
        members = {key: weight for key, weight in tag.members.items() if key in entries}
        if _SMALLEST_TAG.get(tag.kind, 4) <= len(members) <= _LARGEST_TAG.get(tag.kind, _LARGEST_OTHER_TAG):
            kept.append(Tag(tag.kind, tag.name, members))
    return sorted(kept, key=lambda tag: tag.kind not in THEME_KINDS)


def relation_table(relations: Iterable[tuple[str, int]], tags: Sequence[Tag]) -> NDArray[np.uint32]:
    """The table behind `Lexicon.related`: these relations, and each descriptor and topic by its name."""
    named = [
        (f"{tag.kind.name.lower()} {squash(tag.name)}", number)
        for number, tag in enumerate(tags)
        if tag.kind in (Kind.DESCRIPTOR, Kind.TOPIC)
    ]
    rows = sorted((relation_code(name), number) for name, number in (*relations, *named))
    return np.array(rows, dtype=np.uint32).T.copy()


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
        "tag_kinds": np.array([tag.kind.value for tag in tags], dtype=np.uint8),
        # Doubtful members count for little, so that noise does not make a sharp tag look vague.
        "tag_sizes": np.array([max(2, sum(w * w for w in tag.members.values())) for tag in tags], np.uint16),
        "name_starts": np.cumsum([0, *map(len, names)], dtype=np.int32),
        "names": np.frombuffer(b"".join(names), dtype=np.uint8),
    }


def vector_arrays(vectors: Float32s, themes: Sequence[list[int]]) -> Arrays:
    """`themes` holds the entries of each theme."""
    centres = np.array([vectors[entries, MEANING].mean(axis=0) for entries in themes])
    return {
        "vectors": pack_vectors(vectors),
        "centres": pack_vectors(centres),
    }
