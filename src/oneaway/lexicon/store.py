"""The lexicon on disk: a folder of `.npy` arrays, memory-mapped, so that opening it costs nothing."""

import zlib
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oneaway.errors import InputError
from oneaway.lexicon.vectors import Float32s, normalise, unpack_vectors
from oneaway.search.groups import Indices

SHIPPED = Path(__file__).with_name("data")
MAX_KEY_LENGTH = 20
UNKNOWN = -1
ANY_LETTER = "?"

_LETTERS = np.frombuffer(ascii_lowercase.encode(), np.uint8)


class Kind(IntEnum):
    """What a tag says of the entries that carry it."""

    SYNONYM = 0  # in a list of synonyms
    THING = 1  # in a list of things
    NAME = 2  # in a list of names
    PART = 3  # the first word, or the last, of members of a list
    SENSE = 4  # a WordNet sense, or one link from it
    CLASS = 5  # under a WordNet class
    GLOSS = 6  # a word of its definitions
    BLANK = 7  # goes before or after a word
    TOPIC = 8  # in any list of things or names with this word in its title


# The columns of `traits`, each from 0 to 1.
TRAITS = ("frequency", "noun", "verb", "adjective", "name", "senses", "listed")


def familiar(traits: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Whether a player would know each entry: it is in a list, or used twice in a million words."""
    known: NDArray[np.bool_] = (traits[:, TRAITS.index("listed")] > 0) | (
        traits[:, TRAITS.index("frequency")] > 105
    )
    return known


def relation_code(relation: str) -> int:
    return zlib.crc32(relation.encode())


def spans(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """Every index in these ranges, and which range each came from."""
    lengths = stops - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(owners)) + (starts - (np.cumsum(lengths) - lengths))[owners], owners


class Lexicon:
    """Entries are numbered in the order of their sorted keys. docs/how-it-works.md lists the arrays."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        if not (folder / "keys.npy").is_file():
            raise InputError(f"{folder} is not a lexicon.")
        self.folder = folder
        self.digest = str(self.array("digest")[0])
        self.keys = self.array("keys")
        self.traits = self.array("traits")
        self.rhymes = self.array("rhymes")
        self.tag_kinds = self.array("tag_kinds")
        self.tag_sizes = self.array("tag_sizes")
        self._vectors = self.array("vectors")
        self._tag_starts, self._tags = self.array("tag_starts"), self.array("tags")
        self._relations = self.array("relations")
        self._name_starts, self._names = self.array("name_starts"), self.array("names")

    def array(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))

    def find(self, keys: Sequence[str]) -> Indices:
        """The entry of each key, or `UNKNOWN`."""
        return self._find(self._as_stored(keys))

    def matching(self, keys: Sequence[str]) -> tuple[Indices, Indices]:
        """Each match, as a place in `keys` and an entry. A key may hold one `ANY_LETTER`."""
        wanted = self._as_stored(keys)
        copies = np.where(np.strings.find(wanted, ANY_LETTER.encode()) < 0, 1, len(_LETTERS))
        places = np.repeat(np.arange(len(keys)), copies)
        wanted = wanted.take(places)
        characters = wanted.view(np.uint8)
        characters[characters == ord(ANY_LETTER)] = np.tile(_LETTERS, np.count_nonzero(copies > 1))
        entries = self._find(wanted)
        return places[entries != UNKNOWN], entries[entries != UNKNOWN]

    def _as_stored(self, keys: Sequence[str]) -> NDArray[np.bytes_]:
        return np.array([key if len(key) <= MAX_KEY_LENGTH else "" for key in keys], dtype=self.keys.dtype)

    def _find(self, wanted: NDArray[np.bytes_]) -> Indices:
        entries = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        return np.where(self.keys[entries] == wanted, entries, UNKNOWN)

    def starting_with(self, key: str) -> Indices:
        if len(key) >= MAX_KEY_LENGTH:
            return np.arange(0)
        first, last = np.searchsorted(self.keys, np.array([key, key + "~"], dtype=self.keys.dtype))
        return np.arange(first, last)

    def related(self, relation: str) -> Indices:
        """The entries filed under a relation, such as "sounds like nite" or "letters aet"."""
        codes, entries = self._relations
        code = np.uint32(relation_code(relation))
        found: Indices = entries[np.searchsorted(codes, code) : np.searchsorted(codes, code, "right")]
        return found.astype(np.intp)

    def vectors(self, entries: Indices) -> Float32s:
        return normalise(unpack_vectors(self._vectors[entries]))

    def tags(self, entries: Indices) -> tuple[Indices, Indices, Float32s]:
        """For each tag of these entries: its place in `entries`, the tag, and a weight from 0 to 1."""
        places, owners = spans(self._tag_starts[entries], self._tag_starts[entries + 1])
        packed = self._tags[places]
        return owners, (packed >> 8).astype(np.intp), (packed & 255).astype(np.float32) / 255

    def members(self, tag: int) -> Indices:
        """The entries that carry a tag. It scans every tag, so it is for the odd theme, not for scoring."""
        return np.searchsorted(self._tag_starts, np.flatnonzero(self._tags >> 8 == tag), "right") - 1

    def tag_name(self, tag: int) -> str:
        return bytes(self._names[self._name_starts[tag] : self._name_starts[tag + 1]]).decode()

    @cached_property
    def centres(self) -> tuple[Indices, Float32s]:
        """The tags of the word lists, and the unit centre of each list's members in the meaning space."""
        vectors = unpack_vectors(self.array("centres"))
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return self.array("centre_tags").astype(np.intp), vectors

    def anchors(self) -> list[str]:
        """A random sample of entries, spelt as the language model read them."""
        return bytes(self.array("anchors")).decode().split("\n")
