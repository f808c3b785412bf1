"""The lexicon on disk: a folder of `.npy` arrays, memory-mapped, so that opening it costs nothing."""

import zlib
from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oneaway.errors import InputError
from oneaway.lexicon.spelling import squash, words_of
from oneaway.lexicon.vectors import Float32s, normalise, unit_rows, unpack_vectors
from oneaway.search.groups import Indices

SHIPPED = Path(__file__).with_name("data")
MAX_KEY_LENGTH = 20
UNKNOWN = -1
ANY_LETTER = "?"

_LETTERS = np.frombuffer(ascii_lowercase.encode(), np.uint8)


class Kind(Enum):
    """What a tag says of the entries that carry it.

    Not an `IntEnum`: numpy swallows a Ctrl-C that arrives while it inspects one, so arrays meet only `value`.
    """

    SYNONYM = 0  # in a list of synonyms
    THING = 1  # in a list of things
    NAME = 2  # in a list of names
    PART = 3  # the first word, or the last, of members of a list
    SENSE = 4  # a WordNet sense, or one link from it
    CLASS = 5  # under a WordNet class
    BLANK = 6  # goes before or after a word
    TOPIC = 7  # this word is in one of its descriptors, or in the title of one of its lists
    DESCRIPTOR = 8  # one of its descriptors
    ASSOCIATE = 9  # it is one of this word's descriptors


LIST_KINDS = (Kind.SYNONYM, Kind.THING, Kind.NAME)
# The tags that name a theme outright. They are numbered first, and have a centre.
THEME_KINDS = (*LIST_KINDS, Kind.DESCRIPTOR)


# The columns of `traits`, each from 0 to 1.
TRAITS = ("frequency", "noun", "verb", "adjective", "name", "senses", "listed", "described")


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
        self._centres = self.array("centres")
        self.theme_count = len(self._centres)

    def array(self, name: str) -> NDArray[Any]:
        try:
            return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))
        except (OSError, EOFError, ValueError):
            raise InputError(
                f"{self.folder} is not a whole lexicon: {name}.npy is missing or damaged. "
                "`oneaway build-lexicon` makes one."
            ) from None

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
        """What is filed under a relation: entries under "sounds like nite", a tag under "topic bird"."""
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

    def descriptor_tags(self, descriptor: str) -> Indices:
        """The descriptor's own tag and its words' topics, where the lexicon has them."""
        relations = [f"descriptor {squash(descriptor)}", *(f"topic {w}" for w in words_of(descriptor))]
        return np.concatenate([self.related(relation) for relation in relations])

    def centres(self, themes: Indices) -> Float32s:
        """The unit centre of each theme's members in the meaning space."""
        return unit_rows(unpack_vectors(self._centres[themes]))

    def anchors(self) -> list[str]:
        """A random sample of entries, spelt as the language model read them."""
        return bytes(self.array("anchors")).decode().split("\n")


def open_lexicon(folder: str | Path | None) -> Lexicon:
    """The lexicon in a user's folder, or the shipped one."""
    return Lexicon(Path(folder).expanduser() if folder else SHIPPED)
